"""What a seat may know, and whole positions that agree with it, as kernels."""

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.core.keys import DICE, WORLD, derive
from puzzlekit.games.sushigo import rules
from puzzlekit.games.sushigo.cards import (
    CHOPSTICKS,
    FACE_DOWN,
    KINDS,
    LEFT,
    MOVER,
    NOBODY,
    PICK,
    PLAYERS,
    POOL,
    POOL_SIZE,
    RETURNED,
    UNKNOWN,
    VIEWER,
    Cells,
    Picks,
    hand_of,
    hand_size,
    table_of,
)


@inline_kernel
def turns_played(cells: Cells) -> int:
    return hand_size(cells[PLAYERS]) - int(cells[LEFT])


@kernel
def hide(cells: Cells, seat: int, remembered: int) -> None:
    """Leave in sight this seat's hand, and those of the next `remembered` seats, to which it has
    passed. Every revealed pick is public, so a hand that was once seen is known from then on."""
    cells[VIEWER] = seat
    for steps in range(1, cells[PLAYERS]):
        other = (seat + steps) % cells[PLAYERS]
        if other < cells[MOVER]:
            cells[table_of(other) + PICK] = FACE_DOWN
        hand = hand_of(cells, other)
        for card in range(KINDS if steps > remembered else 0):
            hidden = cells[hand + card] - (cells[hand + RETURNED] if card == CHOPSTICKS else 0)
            cells[hand + card] -= hidden
            cells[hand + UNKNOWN] += hidden
            cells[POOL + card] += hidden
            cells[POOL_SIZE] += hidden


@kernel
def sample(cells: Cells, key: int, picks: Picks) -> None:
    """Deal the hidden cards from the pool, and guess each face-down pick at random."""
    cells[VIEWER] = NOBODY
    for seat in range(cells[PLAYERS]):
        hand = hand_of(cells, seat)
        for number in range(cells[hand + UNKNOWN]):
            rules.draw(cells, hand, derive(key, WORLD, 16 * seat + number))
        cells[hand + UNKNOWN] = 0
        if cells[table_of(seat) + PICK] == FACE_DOWN:
            cells[table_of(seat) + PICK] = rules.random_pick(
                cells, seat, derive(key, DICE, seat), picks
            )


@kernel
def all_known(cells: Cells) -> bool:
    unknown = 0
    for seat in range(cells[PLAYERS]):
        unknown += cells[hand_of(cells, seat) + UNKNOWN]
    return unknown == 0
