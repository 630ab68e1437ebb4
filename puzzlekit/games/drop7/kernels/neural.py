"""A neural network whose inputs are the patterns of a board.

An n-tuple network has one weight for each pattern, and adds them up. This has a row of 16 weights
for each pattern, and their sum is a hidden layer:

    the active rows --sum--> 16 leaky ReLU units --weighted sum--> sigmoid × 200 drops

So a pattern can count for much on a crowded board and for little on an empty one, which no plain
sum allows. The output weights depend on the drops until the rise. No pattern tells left from
right. All the weights lie in one array, with 16 in each row:

    | OUTPUT | BIAS | DISC | DOWN | SIDEWAYS | SQUARE | SKYLINE | TOTALS |

Stored networks depend on every table here.
"""

import math
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core import bits
from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.core.vectors import ROW_LENGTH, sum_rows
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
from puzzlekit.games.drop7.kernels.values import estimate_versions, nudge_versions
from puzzlekit.games.drop7.rules import CODES, SIZE

Floats32: TypeAlias = NDArray[np.float32]

UNITS = ROW_LENGTH
LEAK = np.float32(0.1)  # the slope of a unit below 0
HIGHEST_VALUE = 200  # that of a game that never ends, at a discount of 0.995
WALL = HEIGHTS  # in place of the height of a column beyond the board
BANDS = 3  # of two rows each

# The functions _add_discs, _add_squares and _add_skyline show what each axis stands for.
OUTPUT = Table(0, (PHASES,))  # the weight of each hidden unit
BIAS = Table(OUTPUT.end, (1,))  # one row, with the output's bias in each phase
DISC = Table(BIAS.end, (CODES, RUNS, RUNS, ROWS, WALL_DISTANCES))
DOWN = Table(DISC.end, (CODES, RUNS, RUNS, CODES, KINDS))
SIDEWAYS = Table(DOWN.end, (CODES, CODES, CODES, RUNS, DEPTHS))
SQUARE = Table(SIDEWAYS.end, (CODES**2, CODES**2, BANDS))
SKYLINE = Table(SQUARE.end, (WALL + 1, HEIGHTS, WALL + 1, WALL_DISTANCES, PHASES))
TOTALS = Table(SKYLINE.end, (TALLIES, TALLIES, PHASES))
ROW_COUNT = TOTALS.end
WEIGHT_COUNT = ROW_COUNT * UNITS

# Each cell has at most four patterns, each column one more, and the whole board one.
MOST_ACTIVE = 4 * SIZE * SIZE + SIZE + 1
COUNT = MOST_ACTIVE  # after the indices of the active rows comes how many there are,
PHASE = MOST_ACTIVE + 1  # and then the board's phase

OUTPUT_SHARE = 0.05  # of a nudge
# A row that has been nudged n times takes steps of (SETTLED_VISITS / n)^¼ times the usual size.
SETTLED_VISITS = 400_000
LARGEST_BOOST = 8


class NeuralNetwork(NamedTuple):
    """The weights, and scratch space that describes the latest board."""

    weights: Floats32  # [row, unit]
    visits: Floats32  # how often each row has been nudged; empty, unless it is `in_training`
    active: Integers
    codes: Integers
    hidden: Floats32
    gradient: Floats32  # of the output, for each hidden unit


def network_of(weights: Floats32) -> NeuralNetwork:
    """A network with these weights, and scratch space of its own."""
    return NeuralNetwork(
        weights=weights.reshape(ROW_COUNT, UNITS),
        visits=np.zeros(0, np.float32),
        active=np.zeros(PHASE + 1, np.int32),
        codes=patterns.room_for_codes(),
        hidden=np.zeros(UNITS, np.float32),
        gradient=np.zeros(UNITS, np.float32),
    )


def in_training(network: NeuralNetwork, rng: np.random.Generator) -> NeuralNetwork:
    """A new network, ready to be nudged. Units that start alike stay alike, so they get noise."""
    rows = network.weights
    rows[OUTPUT.start : OUTPUT.end] = np.resize([1, -1], UNITS) / math.sqrt(UNITS)
    rows[DISC.start : DISC.end] = rng.normal(0, 0.05, (DISC.end - DISC.start, UNITS))
    return network._replace(visits=np.zeros(ROW_COUNT, np.float32))


@estimate_versions.register(NeuralNetwork)
def _estimate(V: NeuralNetwork, board: Board) -> float:
    find_active(board, V.active, V.codes)
    sum_rows(V.weights, V.active, V.active[COUNT], V.hidden)
    phase = np.uint64(V.active[PHASE])
    output = V.weights[BIAS.start, phase]
    for unit in range(UNITS):
        V.hidden[unit] = max(V.hidden[unit], LEAK * V.hidden[unit])
        output += V.hidden[unit] * V.weights[phase, unit]
    return HIGHEST_VALUE / (1 + math.exp(-output))


@nudge_versions.register(NeuralNetwork)
def _nudge(V: NeuralNetwork, amount: float) -> None:
    """Backpropagation. With a cross-entropy loss, the sigmoid's own slope cancels out."""
    step = np.float32(amount / HIGHEST_VALUE)
    output_step = np.float32(OUTPUT_SHARE * step)
    phase = np.uint64(V.active[PHASE])
    V.weights[BIAS.start, phase] += output_step
    for unit in range(UNITS):
        slope = np.float32(1) if V.hidden[unit] > 0 else LEAK
        V.gradient[unit] = slope * V.weights[phase, unit]
        V.weights[phase, unit] += output_step * V.hidden[unit]

    for number in range(V.active[COUNT]):
        row = np.uint64(V.active[number])
        V.visits[row] += 1
        boost = np.sqrt(np.sqrt(np.float32(SETTLED_VISITS) / V.visits[row]))
        row_step = step * max(np.float32(1), min(np.float32(LARGEST_BOOST), boost))
        for unit in range(UNITS):
            V.weights[row, unit] += row_step * V.gradient[unit]


@kernel
def find_active(board: Board, active: Integers, codes: Integers) -> None:
    """Fill `active` with the index of the row of each pattern on the board."""
    grid = board[GRID]
    discs = occupied(grid)
    phase = patterns.phase_of(board[UNTIL_RISE])
    patterns.fill_codes(grid, codes)
    count = 0
    for column in range(SIZE):
        count = _add_discs(active, count, codes, discs, column)
        count = _add_skyline(active, count, discs, column, phase)
        if column < SIZE - 1:
            count = _add_squares(active, count, codes, discs, column)
    totals = (bits.count(discs), bits.count(unnumbered(grid)), phase)
    active[COUNT] = add(active, count, TOTALS, totals)
    active[PHASE] = phase


@inline_kernel
def _add_discs(active: Integers, count: int, codes: Integers, discs: Mask, column: int) -> int:
    """Add the three patterns that are centred on each disc of a column."""
    runs_across = run_lengths(discs, ACROSS)
    height = height_of(discs, column)
    wall_distance = min(column, SIZE - 1 - column)
    for row in range(height):
        code = code_of(codes, column, row)
        under = code_of(codes, column, row - 1)
        kind_over = KIND_OF_CODE[code_of(codes, column, row + 1)]
        left = code_of(codes, column - 1, row)
        right = code_of(codes, column + 1, row)
        low_side, high_side = in_order(left, right)
        run = length_at(runs_across, bit_index(column, row))
        depth = min(DEPTHS - 1, height - 1 - row)

        count = add(active, count, DISC, (code, run - 1, height - 1, row, wall_distance))
        count = add(active, count, DOWN, (code, run - 1, height - 1, under, kind_over))
        count = add(active, count, SIDEWAYS, (low_side, code, high_side, run - 1, depth))
    return count


@inline_kernel
def _add_squares(active: Integers, count: int, codes: Integers, discs: Mask, column: int) -> int:
    """Add each 2×2 square that holds a disc, in this column and the next."""
    height = max(height_of(discs, column), height_of(discs, column + 1))
    for row in range(min(height, SIZE - 1)):
        low_half, high_half = patterns.halves_of_square(codes, column, row)
        count = add(active, count, SQUARE, (low_half, high_half, row // 2))
    return count


@inline_kernel
def _add_skyline(active: Integers, count: int, discs: Mask, column: int, phase: int) -> int:
    """Add the heights of a column and its two neighbours, read inwards from the nearer wall."""
    left = height_of(discs, column - 1) if column > 0 else WALL
    right = height_of(discs, column + 1) if column < SIZE - 1 else WALL
    if column < SIZE // 2:
        outer, inner = left, right
    elif column > SIZE // 2:
        outer, inner = right, left
    else:
        outer, inner = in_order(left, right)
    wall_distance = min(column, SIZE - 1 - column)
    pattern = (outer, height_of(discs, column), inner, wall_distance, phase)
    return add(active, count, SKYLINE, pattern)
