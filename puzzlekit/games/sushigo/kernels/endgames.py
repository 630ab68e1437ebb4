"""Searches to the end of a round in which every hand is known.

They treat the picks of a turn as if they were made in the open: ours first, and then each other
seat's in sight of it. A *ply* is one pick. The end of a round is valued by each seat's chance of
winning the game, as dps.py estimates it.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.games.sushigo.kernels import dps, rules
from puzzlekit.games.sushigo.kernels.layout import (
    CARDS_LEFT,
    MOST_PICKS,
    PICK,
    PLAYERS,
    Floats,
    Picks,
    Position,
    copy,
    table_of,
)
from puzzlekit.games.sushigo.rules import MOST_PLAYERS

METHODS = ("max_n", "paranoid", "best_reply")
MOST_PLIES = 40  # more than any round has


class Search(NamedTuple):
    """A search in progress. Its first four arrays have a row for each ply, as a stack would."""

    positions: Position
    picks: Picks  # the mover's
    ratings: Floats  # of those picks, by DPS
    values: Floats  # of the position, for each seat
    budget: NDArray[np.int64]  # its one entry counts down the picks that may still be tried
    me: int
    pruning: bool  # whether to use alpha-beta
    parameters: dps.Parameters


def new_search(position: Position, me: int, budget: int, pruning: bool = True) -> Search:
    """A search for the seat `me`, which may try `budget` picks."""
    rows = MOST_PLIES + 1
    return Search(
        positions=np.tile(position, (rows, 1)),
        picks=np.empty((rows, MOST_PICKS), np.int64),
        ratings=np.empty((rows, dps.VALUE_BUFFER_SIZE)),
        values=np.empty((rows, MOST_PLAYERS)),
        budget=np.array([budget]),
        me=me,
        pruning=pruning,
        parameters=dps.Parameters(),
    )


def pick_values(search: Search, method: str) -> dict[int, float] | None:
    """The value of each of our picks, by one of METHODS; or None, if the budget runs out."""
    position = search.positions[0]
    picks = search.picks[0]
    count = rules.list_picks(position, search.me, picks)
    deviations = 1 if method == "best_reply" else int(position[PLAYERS])
    values = {}
    for pick in picks[:count].tolist():
        _advance(search, 0, pick)
        if method == "max_n":
            values[pick] = max_n(search, 1)
        else:
            values[pick] = paranoid(search, 1, -math.inf, math.inf, deviations, deviations)
    return values if search.budget[0] >= 0 else None


@kernel
def max_n(search: Search, ply: int) -> float:
    """Our value, if each seat does the best for itself (Luckhardt and Irani 1986).

    Every seat's value is left in `search.values[ply]`.
    """
    if _is_leaf(search, ply):
        return _evaluate(search, ply)
    mover = _mover(search, ply)
    values = search.values[ply]
    child_values = search.values[ply + 1]
    values[mover] = -math.inf
    for index in range(rules.list_picks(search.positions[ply], mover, search.picks[ply])):
        _advance(search, ply, search.picks[ply, index])
        max_n(search, ply + 1)
        if child_values[mover] > values[mover]:
            for seat in range(search.positions[ply, PLAYERS]):
                values[seat] = child_values[seat]
    return float(values[search.me])


@kernel
def paranoid(
    search: Search, ply: int, alpha: float, beta: float, deviations: int, per_turn: int
) -> float:
    """Our value, if the other seats do the worst for us (Sturtevant and Korf 2000).

    For two players, this is minimax with alpha-beta pruning.

    An opponent *deviates* when it does not take the pick that DPS likes best. In each turn at most
    `per_turn` of them may, and `deviations` of those are left. With one a turn, this is best-reply
    search for games in which nobody may pass (Esser and others 2014).
    """
    if _is_leaf(search, ply):
        return _evaluate(search, ply)
    count = _list_best_first(search, ply)

    if _mover(search, ply) == search.me:
        highest = -math.inf
        for index in range(count):
            _advance(search, ply, search.picks[ply, index])
            highest = max(highest, paranoid(search, ply + 1, alpha, beta, per_turn, per_turn))
            alpha = max(alpha, highest)
            if search.pruning and alpha >= beta:
                break
        return highest

    if deviations == 0:
        count = 1
    lowest = math.inf
    for index in range(count):
        _advance(search, ply, search.picks[ply, index])
        deviations_left = deviations if index == 0 else deviations - 1
        lowest = min(lowest, paranoid(search, ply + 1, alpha, beta, deviations_left, per_turn))
        beta = min(beta, lowest)
        if search.pruning and alpha >= beta:
            break
    return lowest


@inline_kernel
def _mover(search: Search, ply: int) -> int:
    return int((search.me + ply) % search.positions[0, PLAYERS])


@inline_kernel
def _is_leaf(search: Search, ply: int) -> bool:
    """Whether the round has ended, or the budget has run out."""
    return bool(search.positions[ply, CARDS_LEFT] == 0 or search.budget[0] < 0)


@inline_kernel
def _evaluate(search: Search, ply: int) -> float:
    """Fill in every seat's value for a leaf, and return ours."""
    dps.win_chances(search.positions[ply], search.parameters, search.values[ply])
    return float(search.values[ply, search.me])


@kernel
def _advance(search: Search, ply: int, pick: int) -> None:
    """Make the position of the next ply, by the mover's pick."""
    position = search.positions[ply + 1]
    copy(search.positions[ply], position)
    position[table_of(_mover(search, ply)) + PICK] = pick
    search.budget[0] -= 1
    all_have_picked = _mover(search, ply + 1) == search.me
    if all_have_picked:
        rules.reveal(position)
        if position[CARDS_LEFT] == 0:
            rules.close_round(position)


@kernel
def _list_best_first(search: Search, ply: int) -> int:
    """List and count the mover's picks. The best by DPS comes first, so alpha-beta prunes most."""
    position = search.positions[ply]
    picks = search.picks[ply]
    ratings = search.ratings[ply]
    mover = _mover(search, ply)
    if position[CARDS_LEFT] == 1:
        return rules.list_picks(position, mover, picks)
    count = dps.rate_picks(position, mover, search.parameters, picks, ratings)
    for unsorted in range(1, count):  # an insertion sort
        index = unsorted
        while index > 0 and ratings[index] > ratings[index - 1]:
            ratings[index], ratings[index - 1] = ratings[index - 1], ratings[index]
            picks[index], picks[index - 1] = picks[index - 1], picks[index]
            index -= 1
    return count
