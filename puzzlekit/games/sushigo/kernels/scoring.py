"""The points that cards earn, and who has won."""

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.games.sushigo.kernels.layout import (
    OVER,
    PLAYERS,
    PUDDINGS,
    SCORE,
    Position,
    dipped_of,
    table_of,
)
from puzzlekit.games.sushigo.rules import (
    EGG,
    MAKI,
    MAKI1,
    MAKI3,
    MAKI_FIRST_PRIZE,
    MAKI_SECOND_PRIZE,
    MOST_DUMPLINGS,
    NIGIRI,
    PUDDING,
    PUDDING_PENALTY,
    PUDDING_PRIZE,
    SASHIMI,
    SASHIMI_SET_POINTS,
    SASHIMI_SET_SIZE,
    SET_CARDS,
    SQUID,
    TEMPURA,
    TEMPURA_SET_POINTS,
    TEMPURA_SET_SIZE,
    WASABI_FACTOR,
)


@inline_kernel
def is_maki(card: int) -> bool:
    return MAKI1 <= card <= MAKI3


@inline_kernel
def is_nigiri(card: int) -> bool:
    return EGG <= card <= SQUID


@inline_kernel
def maki_icons(card: int) -> int:
    """The number of maki icons on a card of any kind."""
    return card - MAKI1 + 1 if is_maki(card) else 0


@inline_kernel
def face_value(nigiri: int) -> int:
    """The points for a nigiri without wasabi."""
    return nigiri - EGG + 1


@inline_kernel
def set_points(card: int, count: int) -> int:
    """The points for so many tempura, sashimi or dumplings."""
    if card == TEMPURA:
        return count // TEMPURA_SET_SIZE * TEMPURA_SET_POINTS
    if card == SASHIMI:
        return count // SASHIMI_SET_SIZE * SASHIMI_SET_POINTS
    dumplings = min(count, MOST_DUMPLINGS)
    return dumplings * (dumplings + 1) // 2  # 1 + 2 + ... + dumplings


@inline_kernel
def nigiri_points(position: Position, seat: int) -> int:
    """The points for all of a seat's nigiri."""
    total = 0
    for nigiri in NIGIRI:
        dipped = position[dipped_of(seat, nigiri)]
        plain = position[table_of(seat) + nigiri] - dipped
        total += face_value(nigiri) * (plain + WASABI_FACTOR * dipped)
    return total


@inline_kernel
def table_points(position: Position, seat: int) -> int:
    """The points for a seat's nigiri and sets, which do not depend on the other players."""
    total = nigiri_points(position, seat)
    for card in SET_CARDS:
        total += set_points(card, position[table_of(seat) + card])
    return total


@inline_kernel
def maki_of(position: Position, seat: int) -> int:
    """The number of maki icons on a seat's table."""
    total = 0
    for card in MAKI:
        total += maki_icons(card) * position[table_of(seat) + card]
    return total


@inline_kernel
def puddings_of(position: Position, seat: int) -> int:
    """The number of a seat's puddings, from this round and the earlier ones."""
    table = table_of(seat)
    return int(position[table + PUDDINGS] + position[table + PUDDING])


@kernel
def maki_points(position: Position, seat: int) -> int:
    """A seat's share of the prizes for maki."""
    mine = maki_of(position, seat)
    ahead = 0
    level = 0  # includes this seat
    for other in range(position[PLAYERS]):
        theirs = maki_of(position, other)
        if theirs > mine:
            ahead += 1
        if theirs == mine:
            level += 1
    if mine == 0 or ahead > 1:
        return 0
    prize = MAKI_FIRST_PRIZE if ahead == 0 else MAKI_SECOND_PRIZE
    return prize // level


@kernel
def pudding_points(position: Position, seat: int) -> int:
    """A seat's share of the prize or the penalty for puddings."""
    players = position[PLAYERS]
    mine = puddings_of(position, seat)
    ahead = 0
    level = 0  # includes this seat
    for other in range(players):
        theirs = puddings_of(position, other)
        if theirs > mine:
            ahead += 1
        if theirs == mine:
            level += 1
    if level == players:
        return 0
    if ahead == 0:
        return PUDDING_PRIZE // level
    has_fewest = ahead + level == players
    if has_fewest and players > 2:
        return -(PUDDING_PENALTY // level)
    return 0


@inline_kernel
def score_of(position: Position, seat: int) -> int:
    """A seat's score so far. Maki count once their round ends, and puddings once the game does."""
    score = int(position[table_of(seat) + SCORE])
    if position[OVER]:
        return score  # the last table is still there, but has been counted
    return score + table_points(position, seat)


@inline_kernel
def score_range(position: Position) -> tuple[int, int]:
    """The lowest and the highest of the seats' scores."""
    lowest = highest = score_of(position, 0)
    for seat in range(1, position[PLAYERS]):
        score = score_of(position, seat)
        lowest = min(lowest, score)
        highest = max(highest, score)
    return lowest, highest


@kernel
def win_share(position: Position, seat: int) -> float:
    """A seat's share of first place, from 0 to 1. Puddings break a tie."""
    mine = (score_of(position, seat), puddings_of(position, seat))
    level = 0  # includes this seat
    for other in range(position[PLAYERS]):
        theirs = (score_of(position, other), puddings_of(position, other))
        if theirs > mine:
            return 0.0
        if theirs == mine:
            level += 1
    return 1 / level
