"""An n-tuple network: tables of weights, each of which is indexed by a small pattern of the board.

Each pattern on a board makes one weight *active*. The board's value is the sum of its active
weights, plus a weighted sum of the hand-written features, which learn the broad lines quickly.
No pattern tells left from right, so a board and its mirror image share their weights.

All the weights lie end to end in one array:

    | features | DISC | NEIGHBOURS | SQUARE | THREE_DOWN | THREE_ACROSS | SKYLINE | TOTALS |
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core import bits
from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.games.drop7.features import FEATURES, Vector
from puzzlekit.games.drop7.kernels import patterns
from puzzlekit.games.drop7.kernels.bitboard import (
    ACROSS,
    Mask,
    bit_index,
    height_of,
    length_at,
    occupied,
    run_lengths,
    unnumbered,
)
from puzzlekit.games.drop7.kernels.patterns import (
    DEPTHS,
    HEIGHTS,
    KIND_OF_CODE,
    KINDS,
    PHASES,
    ROWS,
    RUNS,
    TALLIES,
    WALL_DISTANCES,
    Integers,
    Table,
    add,
    code_of,
    in_order,
)
from puzzlekit.games.drop7.kernels.rules import GRID, UNTIL_RISE, Board
from puzzlekit.games.drop7.kernels.values import (
    estimate_versions,
    nudge_feature_weights,
    nudge_versions,
    weigh_features,
)
from puzzlekit.games.drop7.rules import CODES, SIZE

WINDOWS = 2  # four columns side by side start at a wall, or one column in from it

# The functions _add_discs, _add_squares and _add_skylines show what each axis stands for.
DISC = Table(len(FEATURES), (CODES, RUNS, RUNS, ROWS, WALL_DISTANCES))
NEIGHBOURS = Table(DISC.end, (CODES, RUNS, RUNS, KINDS, KINDS, KINDS, DEPTHS))
SQUARE = Table(NEIGHBOURS.end, (CODES**2, CODES**2, ROWS - 1))
THREE_DOWN = Table(SQUARE.end, (CODES, CODES, CODES, ROWS, RUNS))
THREE_ACROSS = Table(THREE_DOWN.end, (CODES, CODES, CODES, ROWS, RUNS + 1))
SKYLINE = Table(THREE_ACROSS.end, (HEIGHTS, HEIGHTS, HEIGHTS, HEIGHTS, WINDOWS, PHASES))
TOTALS = Table(SKYLINE.end, (TALLIES, TALLIES, PHASES))
WEIGHT_COUNT = TOTALS.end

# Each cell has at most five patterns, and the board as a whole has five more.
MOST_ACTIVE = 5 * SIZE * SIZE + 5
COUNT = MOST_ACTIVE  # after the indices of the active weights comes how many there are

FEATURES_SHARE = 0.05  # of a nudge


class NTupleNetwork(NamedTuple):
    """The weights, and scratch space that describes the latest board."""

    weights: NDArray[np.float32]
    features: Vector
    active: Integers  # the indices of the active weights; active[COUNT] is their number
    codes: Integers  # of the cells, with an empty column on either side of the board


def network_of(weights: NDArray[np.float32]) -> NTupleNetwork:
    """A network with these weights, and scratch space of its own."""
    features = np.zeros(len(FEATURES))
    active = np.zeros(MOST_ACTIVE + 1, np.int32)
    return NTupleNetwork(weights, features, active, patterns.room_for_codes())


# Arrays are indexed by np.uint64 from here on, which spares numba its test for a negative index.


@estimate_versions.register(NTupleNetwork)
def _estimate(V: NTupleNetwork, board: Board) -> float:
    find_active(board, V.active, V.codes)
    total = np.float32(0)
    for number in range(V.active[COUNT]):
        total += V.weights[np.uint64(V.active[number])]
    return float(total) + weigh_features(V.weights, V.features, board)


@nudge_versions.register(NTupleNetwork)
def _nudge(V: NTupleNetwork, amount: float) -> None:
    nudge_feature_weights(V.weights, V.features, FEATURES_SHARE * amount)
    share = np.float32(amount / V.active[COUNT])
    for number in range(V.active[COUNT]):
        V.weights[np.uint64(V.active[number])] += share


@kernel
def find_active(board: Board, active: Integers, codes: Integers) -> None:
    """Fill `active` with the index of the weight of each pattern on the board."""
    grid = board[GRID]
    discs = occupied(grid)
    patterns.fill_codes(grid, codes)

    count = 0
    for column in range(SIZE):
        count = _add_discs(active, count, codes, discs, column)
        if column < SIZE - 1:
            count = _add_squares(active, count, codes, discs, column)

    phase = patterns.phase_of(board[UNTIL_RISE])
    count = _add_skylines(active, count, discs, phase)
    totals = (bits.count(discs), bits.count(unnumbered(grid)), phase)
    active[COUNT] = add(active, count, TOTALS, totals)


@inline_kernel
def _add_discs(active: Integers, count: int, codes: Integers, discs: Mask, column: int) -> int:
    """Add the four patterns that are centred on each disc of a column."""
    runs_across = run_lengths(discs, ACROSS)
    height = height_of(discs, column)
    wall_distance = min(column, SIZE - 1 - column)
    for row in range(height):
        code = code_of(codes, column, row)
        left = code_of(codes, column - 1, row)
        right = code_of(codes, column + 1, row)
        under = code_of(codes, column, row - 1)
        over = code_of(codes, column, row + 1)
        run = length_at(runs_across, bit_index(column, row))
        depth = min(DEPTHS - 1, height - 1 - row)
        low_side, high_side = in_order(left, right)
        low_kind, high_kind = in_order(KIND_OF_CODE[left], KIND_OF_CODE[right])

        count = add(active, count, DISC, (code, run - 1, height - 1, row, wall_distance))
        neighbours = (code, run - 1, height - 1, low_kind, high_kind, KIND_OF_CODE[under], depth)
        count = add(active, count, NEIGHBOURS, neighbours)
        count = add(active, count, THREE_DOWN, (under, code, over, row, height - 1))
        count = add(active, count, THREE_ACROSS, (low_side, code, high_side, row, run))
    return count


@inline_kernel
def _add_squares(active: Integers, count: int, codes: Integers, discs: Mask, column: int) -> int:
    """Add each 2×2 square that holds a disc, in this column and the next."""
    height = max(height_of(discs, column), height_of(discs, column + 1))
    for row in range(min(height, SIZE - 1)):
        low_half, high_half = patterns.halves_of_square(codes, column, row)
        count = add(active, count, SQUARE, (low_half, high_half, row))
    return count


@inline_kernel
def _add_skylines(active: Integers, count: int, discs: Mask, phase: int) -> int:
    """Add the heights of each four columns side by side, read inwards from the nearer wall."""
    for wall, inwards in ((0, 1), (SIZE - 1, -1)):
        for window in range(WINDOWS):
            start = wall + window * inwards
            first = height_of(discs, start)
            second = height_of(discs, start + inwards)
            third = height_of(discs, start + 2 * inwards)
            fourth = height_of(discs, start + 3 * inwards)
            count = add(active, count, SKYLINE, (first, second, third, fourth, window, phase))
    return count
