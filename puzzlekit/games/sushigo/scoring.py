"""What cards are worth, by Gamewright's rules, as kernels."""

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.games.sushigo import cards
from puzzlekit.games.sushigo.cards import (
    DIPPED,
    DUMPLING,
    EGG,
    OVER,
    PLAYERS,
    PUDDING,
    PUDDINGS,
    SASHIMI,
    SCORE,
    TEMPURA,
    Cells,
    table_of,
)

FIRST_PRIZE, SECOND_PRIZE = 6, 3


@inline_kernel
def set_points(card: int, count: int) -> int:
    if card == TEMPURA:
        return count // 2 * 5
    if card == SASHIMI:
        return count // 3 * 10
    return min(count, 5) * (min(count, 5) + 1) // 2


@inline_kernel
def nigiri_points(cells: Cells, seat: int) -> int:
    table, total = table_of(seat), 0
    for kind in range(3):
        total += (kind + 1) * (cells[table + EGG + kind] + 2 * cells[table + DIPPED + kind])
    return total


@inline_kernel
def table_points(cells: Cells, seat: int) -> int:
    """All that does not depend on the other players."""
    total = nigiri_points(cells, seat)
    for card in (TEMPURA, SASHIMI, DUMPLING):
        total += set_points(card, cells[table_of(seat) + card])
    return total


@inline_kernel
def maki_of(cells: Cells, seat: int) -> int:
    at = table_of(seat) + cards.MAKI1
    return int(cells[at] + 2 * cells[at + 1] + 3 * cells[at + 2])


@inline_kernel
def puddings_of(cells: Cells, seat: int) -> int:
    return int(cells[table_of(seat) + PUDDINGS] + cells[table_of(seat) + PUDDING])


@kernel
def maki_points(cells: Cells, seat: int) -> int:
    """A tie splits its prize, rounded down. After a tie for first there is no second."""
    mine, ahead, level = maki_of(cells, seat), 0, 0
    for other in range(cells[PLAYERS]):
        ahead += maki_of(cells, other) > mine
        level += maki_of(cells, other) == mine
    return 0 if mine == 0 or ahead > 1 else (SECOND_PRIZE if ahead else FIRST_PRIZE) // level


@kernel
def pudding_points(cells: Cells, seat: int) -> int:
    """Nothing if all are level, and no penalty for two players."""
    mine, players, ahead, level = puddings_of(cells, seat), cells[PLAYERS], 0, 0
    for other in range(players):
        ahead += puddings_of(cells, other) > mine
        level += puddings_of(cells, other) == mine
    if level == players:
        return 0
    if ahead == 0:
        return FIRST_PRIZE // level
    return -(FIRST_PRIZE // level) if ahead + level == players > 2 else 0


@inline_kernel
def score_of(cells: Cells, seat: int) -> int:
    """Maki count once their round has ended, and puddings once the game has."""
    return int(cells[table_of(seat) + SCORE]) + (0 if cells[OVER] else table_points(cells, seat))


@kernel
def win_share(cells: Cells, seat: int) -> float:
    """Of first place. Puddings break a tie."""
    mine, level = (score_of(cells, seat), puddings_of(cells, seat)), 0
    for other in range(cells[PLAYERS]):
        theirs = score_of(cells, other), puddings_of(cells, other)
        if theirs > mine:
            return 0.0
        level += theirs == mine
    return 1 / level
