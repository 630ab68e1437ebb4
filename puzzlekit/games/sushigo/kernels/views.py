"""What one seat may know, and whole positions that agree with it.

A *view* is a position without what is kept secret from one seat: the hands that it has not
seen, and the others' picks. Guessing them again at random is called *determinization*.
"""

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.core.keys import DICE, WORLD, derive
from puzzlekit.games.sushigo.kernels import rules
from puzzlekit.games.sushigo.kernels.layout import (
    FACE_DOWN,
    MOVER,
    NOBODY,
    PICK,
    PLAYERS,
    POOL,
    POOL_SIZE,
    RETURNED,
    UNKNOWN,
    VIEWER,
    Picks,
    Position,
    hand_of,
    table_of,
)
from puzzlekit.games.sushigo.rules import CHOPSTICKS, KINDS

KEYS_PER_HAND = 16  # more than a hand has cards, so that no two draws share a key


@kernel
def hide(position: Position, seat: int, remembered: int) -> None:
    """Turn a position into a seat's view.

    The seat sees its own hand, and those of the next `remembered` seats, to which it has passed.
    Every revealed pick is public, so a hand that was once seen is known from then on.
    """
    position[VIEWER] = seat
    for distance in range(1, position[PLAYERS]):
        other = (seat + distance) % position[PLAYERS]
        has_picked = other < position[MOVER]
        if has_picked:
            position[table_of(other) + PICK] = FACE_DOWN
        if distance > remembered:
            _hide_hand(position, hand_of(position, other))


@inline_kernel
def _hide_hand(position: Position, hand: int) -> None:
    """Move a hand's cards to the pool, but for any chopsticks that were seen to go back into it."""
    for card in range(KINDS):
        hidden = position[hand + card]
        if card == CHOPSTICKS:
            hidden -= position[hand + RETURNED]
        position[hand + card] -= hidden
        position[hand + UNKNOWN] += hidden
        position[POOL + card] += hidden
        position[POOL_SIZE] += hidden


@kernel
def sample(position: Position, key: int, picks: Picks) -> None:
    """Make a view whole: deal its hidden cards from the pool, and guess each face-down pick."""
    position[VIEWER] = NOBODY
    for seat in range(position[PLAYERS]):
        hand = hand_of(position, seat)
        for number in range(position[hand + UNKNOWN]):
            rules.draw(position, hand, derive(key, WORLD, KEYS_PER_HAND * seat + number))
        position[hand + UNKNOWN] = 0
        if position[table_of(seat) + PICK] == FACE_DOWN:
            guess = rules.random_pick(position, seat, derive(key, DICE, seat), picks)
            position[table_of(seat) + PICK] = guess


@kernel
def unknown_cards(position: Position) -> int:
    """The number of cards, in all the hands, that the viewer does not know."""
    total = 0
    for seat in range(position[PLAYERS]):
        total += position[hand_of(position, seat) + UNKNOWN]
    return total
