"""Searches to the end of a round in which every hand is known, as kernels.

They treat the picks of a turn as turns: ours first, and then each other seat's in sight of it.
A *ply* is one pick. A round's end is valued by each seat's prospects of winning the game.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.games.sushigo import cards, odds, rules
from puzzlekit.games.sushigo.cards import LEFT, PICK, PLAYERS, Cells, Floats, copy, table_of
from puzzlekit.games.sushigo.odds import Tastes

METHODS = ("max_n", "paranoid", "best_reply")
MAX_N, PARANOID, BEST_REPLY = range(3)
MOST_PLIES = 40


class Work(NamedTuple):
    """The first four have a row for each ply."""

    cells: Cells
    picks: NDArray[np.int64]
    worths: Floats
    values: Floats  # for each seat
    allowance: NDArray[np.int64]  # the picks that may still be tried. Below 0, the search is void.
    me: int
    pruning: bool
    tastes: Tastes


def work_for(cells: Cells, me: int, allowance: int, pruning: bool, tastes: Tastes) -> Work:
    rows = MOST_PLIES + 1
    picks, worths = odds.room_for_picks()
    each = rows, 1
    arrays = np.tile(cells, each), np.tile(picks, each), np.tile(worths, each), np.empty((rows, 5))
    return Work(*arrays, np.array([allowance]), me, pruning, tastes)


@inline_kernel
def _mover(work: Work, ply: int) -> int:
    return int((work.me + ply) % work.cells[0, PLAYERS])


@kernel
def advance(work: Work, ply: int, pick: int) -> None:
    """Make the position of the next ply."""
    cells = work.cells[ply + 1]
    copy(work.cells[ply], cells)
    cells[table_of(_mover(work, ply)) + PICK] = pick
    work.allowance[0] -= 1
    if _mover(work, ply + 1) == work.me:
        rules.reveal(cells)
        if cells[LEFT] == 0:
            rules.close_round(cells)


@kernel
def _ends(work: Work, ply: int) -> bool:
    """If so, its values are filled in."""
    if work.cells[ply, LEFT] and work.allowance[0] >= 0:
        return False
    odds.prospects(work.cells[ply], work.tastes, work.values[ply])
    return True


@kernel
def _ordered(work: Work, ply: int) -> int:
    """List the mover's picks, the best by DPS first, which lets alpha-beta cut the most."""
    cells, picks, worths = work.cells[ply], work.picks[ply], work.worths[ply]
    if cells[LEFT] == 1:
        return rules.list_picks(cells, _mover(work, ply), picks)
    count = odds.rate_picks(cells, _mover(work, ply), work.tastes, picks, worths)
    for last in range(1, count):
        for at in range(last, 0, -1):
            if worths[at] > worths[at - 1]:
                worths[at], worths[at - 1] = worths[at - 1], worths[at]
                picks[at], picks[at - 1] = picks[at - 1], picks[at]
    return count


@kernel
def max_n(work: Work, ply: int) -> float:
    """Each seat does the best for itself (Luckhardt and Irani 1986). Returns our own value."""
    if not _ends(work, ply):
        seat, values = _mover(work, ply), work.values
        values[ply, seat] = -math.inf
        for number in range(rules.list_picks(work.cells[ply], seat, work.picks[ply])):
            advance(work, ply, work.picks[ply, number])
            max_n(work, ply + 1)
            for other in range(
                work.cells[0, PLAYERS] if values[ply + 1, seat] > values[ply, seat] else 0
            ):
                values[ply, other] = values[ply + 1, other]
    return float(work.values[ply, work.me])


@kernel
def paranoid(work: Work, ply: int, alpha: float, beta: float, rebels: int, most: int) -> float:
    """The others do the worst for us (Sturtevant and Korf 2000). For two players, it is minimax.

    In a turn, at most `most` of them leave the pick that DPS likes best; `rebels` have so far.
    With 1, this is best-reply search for games where nobody may pass (Esser and others 2014).
    """
    if _ends(work, ply):
        return float(work.values[ply, work.me])
    ours, count = _mover(work, ply) == work.me, _ordered(work, ply)
    best = -math.inf if ours else math.inf
    for number in range(count if ours or rebels < most else 1):
        advance(work, ply, work.picks[ply, number])
        value = paranoid(work, ply + 1, alpha, beta, 0 if ours else rebels + (number > 0), most)
        best = max(best, value) if ours else min(best, value)
        alpha, beta = (max(alpha, best), beta) if ours else (alpha, min(beta, best))
        if work.pruning and alpha >= beta:
            break
    return best


def pick_values(work: Work, method: int) -> dict[int, float] | None:
    """The value of each of our picks; None if the allowance runs out."""
    picks = np.empty(cards.MOST_PICKS, np.int64)
    values, most = {}, 1 if method == BEST_REPLY else int(work.cells[0, PLAYERS])
    for pick in picks[: rules.list_picks(work.cells[0], work.me, picks)].tolist():
        advance(work, 0, pick)
        window = -math.inf, math.inf
        values[pick] = max_n(work, 1) if method == MAX_N else paranoid(work, 1, *window, 0, most)
    return values if work.allowance[0] >= 0 else None
