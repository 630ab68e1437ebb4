"""Whole games in one call. A seed gives the same game here as it does in an `Episode`."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.core.keys import MOVE, START, agent_stream, below, derive, next_key
from puzzlekit.games.drop7.kernels.rules import (
    GRID,
    LEVEL,
    LOST,
    UNTIL_RISE,
    Board,
    deal,
    drop,
    has_room,
    opening,
    settle,
)
from puzzlekit.games.drop7.kernels.values import ValueFunction, value
from puzzlekit.games.drop7.rules import SIZE

Records: TypeAlias = NDArray[np.void]  # an array whose items have named fields

# How a game ended.
RESULT = np.dtype(
    [("score", np.int64), ("moves", np.int64), ("lost", bool), ("level", np.int64)], align=True
)
# One move of a *trajectory*: as much of its afterstate as a value function looks at.
AFTERSTATE = np.dtype([("grid", np.int64, 4), ("until_rise", np.int64), ("lost", bool)], align=True)


@kernel
def play_randomly(
    rule_set: int, seeds: NDArray[np.int64], max_moves: int, results: Records
) -> None:
    """Play a game for each seed, and fill in its RESULT. With `max_moves=0` none is cut off."""
    for game in range(len(seeds)):
        seed = seeds[game]
        stream = agent_stream(seed, 0)
        board = opening(rule_set)
        disc = deal(rule_set, derive(seed, START, 0))
        score = 0
        moves = 0
        while not board[LOST] and (moves < max_moves or max_moves == 0):
            agent_key, stream = next_key(stream)
            after, points = drop(rule_set, board, disc, _random_column(board, agent_key))
            key = derive(seed, MOVE, moves)
            board, later_points = settle(rule_set, after, key)
            disc = deal(rule_set, key)
            score += points + later_points
            moves += 1
        result = results[game]
        result["score"] = score
        result["moves"] = moves
        result["lost"] = board[LOST]
        result["level"] = board[LEVEL]


@inline_kernel
def _random_column(board: Board, key: int) -> int:
    """One of the columns that have room: the one that `baselines.at_random` picks."""
    count = 0
    columns = 0  # a kernel cannot make a list, so each column goes into one byte of this
    for column in range(SIZE):
        if has_room(board, column):
            columns |= column << (8 * count)
            count += 1
    chosen = below(key, count)
    return (columns >> (8 * chosen)) & 0xFF


@kernel
def play_greedily(
    V: ValueFunction, rule_set: int, seed: int, trajectory: Records
) -> tuple[int, int, bool, int]:
    """Play one game, and record each AFTERSTATE. It is cut off when the trajectory is full.

    Returns the fields of a RESULT.
    """
    board = opening(rule_set)
    disc = deal(rule_set, derive(seed, START, 0))
    score = 0
    moves = 0
    while not board[LOST] and moves < len(trajectory):
        after, points = _best_drop(V, rule_set, board, disc)
        _record(trajectory, moves, after)
        key = derive(seed, MOVE, moves)
        board, later_points = settle(rule_set, after, key)
        disc = deal(rule_set, key)
        score += points + later_points
        moves += 1
    return score, moves, board[LOST], board[LEVEL]


@inline_kernel
def _best_drop(V: ValueFunction, rule_set: int, board: Board, disc: int) -> tuple[Board, int]:
    """The (afterstate, points) of the first drop with the highest value."""
    best = (board, 0)
    best_value = -1.0  # below that of any drop
    for column in range(SIZE):
        if has_room(board, column):
            after, points = drop(rule_set, board, disc, column)
            after_value = value(V, after)
            if after_value > best_value:
                best = (after, points)
                best_value = after_value
    return best


@inline_kernel
def _record(trajectory: Records, move: int, after: Board) -> None:
    record = trajectory[move]
    for digit, mask in enumerate(after[GRID]):
        record["grid"][digit] = mask
    record["until_rise"] = after[UNTIL_RISE]
    record["lost"] = after[LOST]


@inline_kernel
def recorded_afterstate(trajectory: Records, move: int) -> Board:
    """The afterstate of one move of a trajectory. Its level and wave are not kept, and are 0."""
    record = trajectory[move]
    ones, twos, fours, eights = record["grid"]
    return (ones, twos, fours, eights), record["until_rise"], 0, 0, record["lost"]
