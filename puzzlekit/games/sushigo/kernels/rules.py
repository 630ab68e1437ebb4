"""The moves of Sushi Go. Each changes a position in place.

Seats pick one after another, but a pick stays in its hand until all are revealed together. So
`choose` is the player's half of a move, and `settle` is the world's half.
"""

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.core.keys import WORLD, below, derive
from puzzlekit.games.sushigo.kernels import scoring
from puzzlekit.games.sushigo.kernels.layout import (
    CARDS_LEFT,
    MOVER,
    NO_CARD,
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
    TABLE_SIZE,
    Picks,
    Position,
    cards_of,
    dipped_of,
    hand_of,
    pair,
    pick_buffer,
    table_of,
)
from puzzlekit.games.sushigo.kernels.scoring import is_nigiri
from puzzlekit.games.sushigo.rules import CHOPSTICKS, HAND_SIZES, KINDS, PICKS, WASABI


def legal_picks(position: Position, seat: int) -> tuple[str, ...]:
    """The names of a seat's legal picks, for Python's use."""
    picks = pick_buffer()
    count = list_picks(position, seat, picks)
    return tuple([PICKS[pick] for pick in picks[:count].tolist()])


@kernel
def list_picks(position: Position, seat: int, picks: Picks) -> int:
    """Write a seat's legal picks into `picks`, single cards first, and return their number."""
    hand = hand_of(position, seat)
    table = table_of(seat)
    singles = 0
    for card in range(KINDS):
        picks[singles] = card  # outside the `if`, so that the machine code needs no branch
        if position[hand + card] > 0:
            singles += 1
    if not position[table + CHOPSTICKS]:
        return singles

    count = singles
    spare_wasabi = position[table + SPARE_WASABI]
    for first_index in range(singles):
        for second_index in range(first_index, singles):
            first = picks[first_index]
            second = picks[second_index]
            if first == second and position[hand + first] < 2:
                continue
            picks[count] = pair(first, second)
            count += 1
            if _order_matters(first, second, spare_wasabi):
                picks[count] = pair(second, first)
                count += 1
    return count


@inline_kernel
def _order_matters(first: int, second: int, spare_wasabi: int) -> bool:
    """Whether swapping two cards changes what is dipped. They are given in the order of CARDS."""
    if not is_nigiri(first):
        return False
    if second == WASABI:
        return spare_wasabi == 0
    return is_nigiri(second) and first != second and spare_wasabi == 1


@inline_kernel
def random_pick(position: Position, seat: int, key: int, picks: Picks) -> int:
    """Any of a seat's legal picks, each as likely as the others. `picks` is a buffer."""
    count = list_picks(position, seat, picks)
    return int(picks[below(key, count)])


@inline_kernel
def choose(position: Position, pick: int) -> None:
    """Note the mover's pick, and let the next seat move."""
    position[table_of(position[MOVER]) + PICK] = pick
    position[MOVER] += 1


@kernel
def settle(position: Position, key: int) -> None:
    """Once every seat has picked, end the turn; and after a round's last turn, start the next."""
    if position[MOVER] < position[PLAYERS]:
        return
    reveal(position)
    if position[CARDS_LEFT] == 0:
        close_round(position)
        if not position[OVER]:
            deal(position, key)


@kernel
def reveal(position: Position) -> None:
    """Lay every seat's pick on its table, and pass each hand to the next seat."""
    for seat in range(position[PLAYERS]):
        hand = hand_of(position, seat)
        table = table_of(seat)
        first, second = cards_of(position[table + PICK])
        _take(position, hand, first)
        lay(position, seat, first)
        if second != NO_CARD:
            _take(position, hand, second)
            lay(position, seat, second)
            position[table + CHOPSTICKS] -= 1
            position[hand + CHOPSTICKS] += 1
            position[hand + RETURNED] += 1
        position[table + PICK] = NO_PICK
    position[MOVER] = 0
    position[CARDS_LEFT] -= 1
    position[SHIFT] -= 1
    if position[SHIFT] < 0:
        position[SHIFT] += position[PLAYERS]


@inline_kernel
def _take(position: Position, hand: int, card: int) -> None:
    """Take a card out of a hand."""
    position[hand + card] -= 1
    if card == CHOPSTICKS and position[hand + RETURNED]:
        position[hand + RETURNED] -= 1


@inline_kernel
def lay(position: Position, seat: int, card: int) -> None:
    """Put a card on a seat's table. A nigiri goes on a spare wasabi, if there is one."""
    table = table_of(seat)
    position[table + card] += 1
    if card == WASABI:
        position[table + SPARE_WASABI] += 1
    if is_nigiri(card) and position[table + SPARE_WASABI]:
        position[table + SPARE_WASABI] -= 1
        position[dipped_of(seat, card)] += 1


@kernel
def close_round(position: Position) -> None:
    """Score the tables, and clear them. After the last round they stay, to be looked at."""
    is_last = position[ROUND] == position[ROUNDS]
    for seat in range(position[PLAYERS]):
        points = scoring.table_points(position, seat) + scoring.maki_points(position, seat)
        if is_last:
            points += scoring.pudding_points(position, seat)
        position[table_of(seat) + SCORE] += points
    position[SHIFT] = 0
    if is_last:
        position[OVER] = True
        return

    for seat in range(position[PLAYERS]):
        table = table_of(seat)
        position[table + PUDDINGS] = scoring.puddings_of(position, seat)
        for offset in range(TABLE_SIZE):
            position[table + offset] = 0
    position[ROUND] += 1


@kernel
def deal(position: Position, key: int) -> None:
    """Give every seat a new hand from the pool."""
    size = HAND_SIZES[position[PLAYERS]]
    position[CARDS_LEFT] = size
    for seat in range(position[PLAYERS]):
        hand = hand_of(position, seat)
        for number in range(size):
            draw(position, hand, derive(key, WORLD, seat * size + number))


@inline_kernel
def draw(position: Position, hand: int, key: int) -> None:
    """Move a random card from the pool to a hand."""
    # Picture the pool laid out in the order of CARDS, and count the kinds that end before `index`.
    index = below(key, position[POOL_SIZE])
    card = 0
    cards_passed = 0
    for kind in range(KINDS - 1):
        cards_passed += position[POOL + kind]
        if cards_passed <= index:
            card += 1
    position[POOL + card] -= 1
    position[POOL_SIZE] -= 1
    position[hand + card] += 1


@inline_kernel
def turns_played(position: Position) -> int:
    """The number of turns that this round has had."""
    return int(HAND_SIZES[position[PLAYERS]] - position[CARDS_LEFT])
