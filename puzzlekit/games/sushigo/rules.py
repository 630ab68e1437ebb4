"""The moves of Sushi Go, as kernels that change a position in place.

Seats pick in turn, but a pick stays in its hand until all are revealed together.
"""

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.core.keys import WORLD, below, derive
from puzzlekit.games.sushigo import scoring
from puzzlekit.games.sushigo.cards import (
    CHOPSTICKS,
    DIPPED,
    EGG,
    KINDS,
    LEFT,
    MOVER,
    NO_PICK,
    OVER,
    PICK,
    PLAYERS,
    POOL,
    POOL_SIZE,
    PUDDINGS,
    RETURNED,
    ROUND,
    ROUNDS,
    SCORE,
    SHIFT,
    SPARE_WASABI,
    WASABI,
    Cells,
    Picks,
    cards_of,
    hand_of,
    hand_size,
    is_nigiri,
    pair,
    table_of,
)


@kernel
def list_picks(cells: Cells, seat: int, out: Picks) -> int:
    """Fill `out`, and count them. A pair comes in both orders only if wasabi tells them apart."""
    hand, table, count = hand_of(cells, seat), table_of(seat), 0
    for card in range(KINDS):
        out[count] = card
        count += cells[hand + card] > 0
    singles, spare = count, cells[table + SPARE_WASABI]
    for one in range(singles if cells[table + CHOPSTICKS] else 0):
        for other in range(one, singles):
            first, second = out[one], out[other]
            if first != second or cells[hand + first] > 1:
                out[count], out[count + 1] = pair(first, second), pair(second, first)
                one_is_dipped = is_nigiri(second) and first != second and spare == 1
                order_counts = is_nigiri(first) and (
                    one_is_dipped or (second == WASABI and not spare)
                )
                count += 1 + order_counts
    return count


@inline_kernel
def lay(cells: Cells, seat: int, card: int) -> None:
    table = table_of(seat)
    cells[table + card] += 1
    cells[table + SPARE_WASABI] += card == WASABI
    if is_nigiri(card) and cells[table + SPARE_WASABI]:
        cells[table + SPARE_WASABI] -= 1
        cells[table + DIPPED + card - EGG] += 1


@inline_kernel
def _take(cells: Cells, seat: int, hand: int, card: int) -> None:
    cells[hand + card] -= 1
    if card == CHOPSTICKS and cells[hand + RETURNED]:
        cells[hand + RETURNED] -= 1
    lay(cells, seat, card)


@kernel
def reveal(cells: Cells) -> None:
    """Lay every pick, and pass each hand to the next seat."""
    for seat in range(cells[PLAYERS]):
        hand, table = hand_of(cells, seat), table_of(seat)
        first, second = cards_of(cells[table + PICK])
        _take(cells, seat, hand, first)
        if second != NO_PICK:
            _take(cells, seat, hand, second)
            cells[table + CHOPSTICKS] -= 1
            cells[hand + CHOPSTICKS] += 1
            cells[hand + RETURNED] += 1
        cells[table + PICK] = NO_PICK
    cells[MOVER], cells[LEFT] = 0, cells[LEFT] - 1
    cells[SHIFT] = (cells[SHIFT] or cells[PLAYERS]) - 1


@kernel
def close_round(cells: Cells) -> None:
    """Score the tables. After the last round they stay, to be looked at."""
    over = cells[ROUND] == cells[ROUNDS]
    for seat in range(cells[PLAYERS]):
        points = scoring.table_points(cells, seat) + scoring.maki_points(cells, seat)
        cells[table_of(seat) + SCORE] += points + (
            scoring.pudding_points(cells, seat) if over else 0
        )
    for seat in range(0 if over else cells[PLAYERS]):
        cells[table_of(seat) + PUDDINGS] = scoring.puddings_of(cells, seat)
        for at in range(PUDDINGS):
            cells[table_of(seat) + at] = 0
    cells[OVER], cells[SHIFT] = over, 0
    cells[ROUND] += not over


@inline_kernel
def draw(cells: Cells, hand: int, key: int) -> None:
    """Move a random card from the pool to a hand."""
    luck, card, passed = below(key, cells[POOL_SIZE]), 0, 0
    for kind in range(KINDS - 1):
        passed += cells[POOL + kind]
        card += passed <= luck
    cells[POOL + card] -= 1
    cells[POOL_SIZE] -= 1
    cells[hand + card] += 1


@kernel
def deal(cells: Cells, key: int) -> None:
    cells[LEFT] = size = hand_size(cells[PLAYERS])
    for seat in range(cells[PLAYERS]):
        for number in range(size):
            draw(cells, hand_of(cells, seat), derive(key, WORLD, seat * size + number))


@inline_kernel
def choose(cells: Cells, pick: int) -> None:
    cells[table_of(cells[MOVER]) + PICK] = pick
    cells[MOVER] += 1


@kernel
def settle(cells: Cells, key: int) -> None:
    """The world's half of a move. It does nothing until the last seat has picked."""
    if cells[MOVER] == cells[PLAYERS]:
        reveal(cells)
        if cells[LEFT] == 0:
            close_round(cells)
            if not cells[OVER]:
                deal(cells, key)


@inline_kernel
def random_pick(cells: Cells, seat: int, key: int, picks: Picks) -> int:
    return int(picks[below(key, list_picks(cells, seat, picks))])
