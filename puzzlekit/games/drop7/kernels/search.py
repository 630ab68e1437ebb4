"""Expectimax, with the numbers of opened greys sampled, and only the best replies followed."""

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.core.keys import DICE, MOVE, START, below, derive
from puzzlekit.games.drop7.features import Vector
from puzzlekit.games.drop7.kernels.bitboard import opened, with_code
from puzzlekit.games.drop7.kernels.rules import GRID, LOST, Board, drop, has_room, run_chain, settle
from puzzlekit.games.drop7.kernels.values import ValueFunction, value
from puzzlekit.games.drop7.rules import RULE_SETS, SIZE

RULED_OUT = -1.0  # in place of the value of a column that is full, or has been searched


@kernel
def chance_value(
    V: ValueFunction,
    rule_set: int,
    after: Board,
    depth: int,
    samples: int,
    width: int,
    stratified: bool,
    key: int,
    scratch: NDArray[np.float64],
) -> float:
    """The drops that are expected to follow an afterstate, looking `depth` more drops ahead.

    Every next disc is tried. Where a grey has opened, each is tried on `samples` reveals of its
    own, and deeper down on one. Of the replies, the `width` that look best are searched further.
    If the samples are `stratified`, every number comes up equally often under each opened grey.
    `scratch` has a row for each depth, with room for the value of each column.

    Call it from Python only: numba cannot load a cached kernel that calls a recursive one.
    """
    if depth == 0 or after[LOST]:
        return value(V, after)
    disc_kinds = RULE_SETS[rule_set].disc_kinds
    outcomes = disc_kinds * samples if opened(after[GRID]) else disc_kinds
    one_sample = min(1, samples)  # numba cannot recurse on a plain 1
    reply_values = scratch[depth]

    total = 0.0
    for outcome in range(outcomes):
        outcome_key = derive(key, DICE, outcome)
        disc = 1 + outcome % disc_kinds
        board = after
        if stratified and opened(after[GRID]):
            board, _ = run_chain(rule_set, _revealed_evenly(after, key, outcome))
        board, _ = settle(rule_set, board, outcome_key)
        if board[LOST]:
            continue
        best = _value_replies(V, rule_set, board, disc, reply_values)
        if depth > 1:
            best = 0.0
            for _ in range(width):
                column = _argmax(reply_values)
                if reply_values[column] == RULED_OUT:
                    break
                reply_values[column] = RULED_OUT
                reply, _ = drop(rule_set, board, disc, column)
                deeper = chance_value(
                    V,
                    rule_set,
                    reply,
                    depth - 1,
                    one_sample,
                    width,
                    stratified,
                    outcome_key,
                    scratch,
                )
                best = max(best, deeper)
        total += 1 + best  # the reply is one more drop
    return total / outcomes


@inline_kernel
def _revealed_evenly(after: Board, key: int, outcome: int) -> Board:
    """Give each opened grey a number, so that seven outcomes in a row give it all seven.

    Each grey counts through the numbers from a random start, in random strides. Seven is prime,
    so any stride reaches them all. Each lap starts one further on, to meet other discs in hand.
    """
    grid, until_rise, level, wave, lost = after
    lap = outcome // SIZE
    waiting = opened(grid)
    draws = 0
    while waiting:
        cell = waiting & -waiting  # the lowest bit that is set
        waiting ^= cell
        start = below(derive(key, START, draws), SIZE)
        stride = 1 + below(derive(key, MOVE, draws), SIZE - 1)
        draws += 1
        grid = with_code(grid, cell, 1 + (start + lap + stride * outcome) % SIZE)
    return grid, until_rise, level, wave, lost


@inline_kernel
def _value_replies(
    V: ValueFunction, rule_set: int, board: Board, disc: int, reply_values: Vector
) -> float:
    """Fill in the value of dropping the disc into each column, and return the highest."""
    best = 0.0
    for column in range(SIZE):
        if has_room(board, column):
            reply, _ = drop(rule_set, board, disc, column)
            reply_values[column] = value(V, reply)
            best = max(best, reply_values[column])
        else:
            reply_values[column] = RULED_OUT
    return best


@inline_kernel
def _argmax(reply_values: Vector) -> int:
    """The first column with the highest value."""
    best = 0
    for column in range(1, SIZE):
        if reply_values[column] > reply_values[best]:
            best = column
    return best
