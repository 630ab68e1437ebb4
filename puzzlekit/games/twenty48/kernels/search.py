"""Expectimax, over any value function of afterstates.

puzzlekit/agents/expectimax.py is the same search in plain Python, with a function for each kind of
node. Here both are in one function, because numba cannot load from its cache a kernel that calls
a recursive one. For the same reason, call it only from Python.

Different tiles and moves often lead to the same board. So a *transposition table* keeps the value
of each afterstate that has been searched. It saves time, and never changes a value.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.games.twenty48.kernels.bitboard import Bits, count_cells, empty_cells
from puzzlekit.games.twenty48.kernels.rules import MOVE_COUNT, NEW_RANKS, is_among, try_moves
from puzzlekit.games.twenty48.kernels.values import NO_MOVE, ValueFunction, read

BELOW_ANY_VALUE = -1e300

# A row for each depth. A board has one slot in a row, and replaces whatever was there.
Transpositions: TypeAlias = NDArray[np.void]
ENTRY = np.dtype([("board", np.int64), ("value", np.float64)])
HASH_MULTIPLIER = 0x1E37_79B9_7F4A_7C15  # any large odd number with well-mixed bits
MOST_SLOTS = 2**14
NO_BOARD = -1  # sixteen tiles of 32768, which no move can leave


def new_transpositions(depth: int) -> Transpositions:
    """An empty table for one search, with `depth` more moves to make."""
    slots = min(MOST_SLOTS, 64**depth)
    table = np.empty((depth + 1, slots), ENTRY)
    table["board"] = NO_BOARD
    return table


@inline_kernel
def _slot(table: Transpositions, board: Bits) -> int:
    """A board's place in each row of the table, whose length is a power of two."""
    mixed = (board ^ (board >> 32)) * HASH_MULTIPLIER
    return int((mixed >> 40) & (table.shape[1] - 1))


@kernel
def chance_value(
    V: ValueFunction,
    after: Bits,
    depth: int,
    likelihood: float,
    cutoff: float,
    lost: float,
    study_rules: bool,
    table: Transpositions,
) -> float:
    """The value of an afterstate, with `depth` more moves to search.

    `likelihood` is the probability that chance leads here from the root. A node that is less
    likely than `cutoff` is not searched. `lost` is the value of a finished game.
    """
    if depth == 0 or likelihood < cutoff:
        return read(V, after, NO_MOVE)
    entry = table[depth, _slot(table, after)]
    if entry["board"] == after:
        return float(entry["value"])

    # The chance node: the average over every new tile, on every empty cell.
    empty = empty_cells(after)
    empty_count = count_cells(empty)
    expected_value = 0.0
    while empty:
        cell = empty & -empty  # its lowest set bit: a board with a 1 in one empty cell
        empty ^= cell
        for rank, probability_of_rank in NEW_RANKS:
            probability = probability_of_rank / empty_count
            next_likelihood = likelihood * probability
            state = after | (cell * rank)

            # The max node: the best of the legal moves.
            legal, afters, rewards = try_moves(state, study_rules)
            best = BELOW_ANY_VALUE if legal else lost
            for move in range(MOVE_COUNT):
                if not is_among(move, legal):
                    continue
                if depth == 1:  # most nodes are leaves, and this saves a call for each
                    value = _leaf_value(V, afters[move], table)
                else:
                    value = chance_value(
                        V,
                        afters[move],
                        depth - 1,
                        next_likelihood,
                        cutoff,
                        lost,
                        study_rules,
                        table,
                    )
                # In this order, `max` gives NaN when every value is NaN.
                best = max(rewards[move] + value, best)

            expected_value += probability * best

    # With a cutoff, a deeper value depends on how likely its node was, so it is not kept.
    if cutoff == 0 or depth == 1:
        entry["board"] = after
        entry["value"] = expected_value
    return expected_value


@inline_kernel
def _leaf_value(V: ValueFunction, after: Bits, table: Transpositions) -> float:
    """What V gives for an afterstate. The table is quicker to read than a large network."""
    entry = table[0, _slot(table, after)]
    if entry["board"] != after:
        entry["board"] = after
        entry["value"] = read(V, after, NO_MOVE)
    return float(entry["value"])
