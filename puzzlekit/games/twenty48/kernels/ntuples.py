"""N-tuple networks: a board's value is a sum of weights that are looked up in tables.

A tuple is a few cells. Their ranks, read as a hex number, are an index into that tuple's table.
Cells that are neighbours in the bitboard come out with one shift and one mask, so a tuple is kept
as *runs* of such cells. The tuple of the cells 0, 1, 4 and 5 has two:

    board 0xABCD_EF12_...:   (board >> 48) & 0xFF00  +  (board >> 40) & 0x00FF  =  0xABEF

Each tuple is read on all eight *views* of the board, its turns and reflections, which share the
tuple's table. All tables lie end to end in one array of weights. The *layout* has a row for each
tuple:

    | TABLE_START | RUNS_END | shift | mask | shift | mask | ...
                             ^ FIRST_RUN    ^ SECOND_RUN   ^ THIRD_RUN
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core.coherence import coherence_before, no_errors
from puzzlekit.core.compiled import inline_kernel
from puzzlekit.core.prefetching import prefetch_item
from puzzlekit.games.twenty48.kernels.bitboard import (
    CELL_BITS,
    CELL_MASK,
    CELL_SHIFTS,
    SYMMETRIES,
    Bits,
    Eight,
    symmetries,
)
from puzzlekit.games.twenty48.kernels.rules import MOVE_COUNT
from puzzlekit.games.twenty48.kernels.values import nudges, prefetches, reads
from puzzlekit.games.twenty48.rules import DOWN, LEFT, RIGHT, UP

Weights: TypeAlias = NDArray[np.float32]
Layout: TypeAlias = NDArray[np.int64]
Indices: TypeAlias = NDArray[np.uint32]  # into the weights

MAX_CELLS = 6  # in one tuple
FITS_THE_CACHE = 2**23  # a network with no more weights than this gains nothing by prefetching

# The columns of the layout.
TABLE_START = 0  # the index of the first entry of the tuple's table
RUNS_END = 1  # the column after the tuple's last run
RUN_COLUMNS = 2
SHIFT, MASK = range(RUN_COLUMNS)
FIRST_RUN = 2
SECOND_RUN = FIRST_RUN + RUN_COLUMNS
THIRD_RUN = SECOND_RUN + RUN_COLUMNS

# What each move becomes on each of the eight views, in the order of `symmetries`.
MOVE_ON_EACH_VIEW = (
    (UP, UP, DOWN, DOWN, LEFT, RIGHT, LEFT, RIGHT),
    (LEFT, RIGHT, LEFT, RIGHT, UP, UP, DOWN, DOWN),
    (RIGHT, LEFT, RIGHT, LEFT, DOWN, DOWN, UP, UP),
    (DOWN, DOWN, UP, UP, RIGHT, LEFT, RIGHT, LEFT),
)
NO_OFFSETS = (0, 0, 0, 0, 0, 0, 0, 0)


class Tuples(NamedTuple):
    """A network of afterstate values. Each entry of a table is one weight."""

    weights: Weights
    layout: Layout


class MoveTuples(NamedTuple):
    """A network of Q-values. Each entry of a table is four weights, one for each move."""

    weights: Weights
    layout: Layout


class CoherentTuples(NamedTuple):
    """A network of afterstate values in training, where each weight has its own learning rate."""

    weights: Weights
    layout: Layout
    errors: Weights  # a row for each weight, with two sums of the errors that it has met


def with_coherence(network: Tuples) -> CoherentTuples:
    """A network that shares these weights, and has met no errors yet."""
    return CoherentTuples(network.weights, network.layout, no_errors(len(network.weights)))


def table_size(cells: Sequence[int]) -> int:
    """The number of entries in the table of the tuple with these cells."""
    return 1 << (CELL_BITS * len(cells))


def layout_of(tuples: Sequence[Sequence[int]]) -> Layout:
    """The layout of tuples whose cells are in rising order."""
    layout = np.zeros((len(tuples), FIRST_RUN + RUN_COLUMNS * MAX_CELLS), np.int64)
    table_start = 0
    for row, cells in zip(layout, tuples, strict=True):
        run = FIRST_RUN
        for shift, mask in _runs(cells).items():
            row[run + SHIFT] = shift
            row[run + MASK] = mask
            run += RUN_COLUMNS
        row[RUNS_END] = run
        row[TABLE_START] = table_start
        table_start += table_size(cells)
    return layout


def _runs(cells: Sequence[int]) -> dict[int, int]:
    """The {shift: mask} of each run. Cells that need the same shift share a run."""
    masks: dict[int, int] = {}
    for digit, cell in enumerate(reversed(cells)):
        shift_in_index = CELL_BITS * digit
        shift = CELL_SHIFTS[cell] - shift_in_index
        masks[shift] = masks.get(shift, 0) | (CELL_MASK << shift_in_index)
    return masks


@inline_kernel
def _entries(layout: Layout, row: int, views: Eight) -> Eight:
    """The table entry that one tuple reads on each view."""
    start = layout[row, TABLE_START]
    entries = (start, start, start, start, start, start, start, start)
    # Few tuples have more than two runs, so those two need no loop. An unused run adds 0.
    entries = _add_run(entries, views, layout, row, FIRST_RUN)
    entries = _add_run(entries, views, layout, row, SECOND_RUN)
    for run in range(THIRD_RUN, layout[row, RUNS_END], RUN_COLUMNS):
        entries = _add_run(entries, views, layout, row, run)
    return entries


@inline_kernel
def _add_run(entries: Eight, views: Eight, layout: Layout, row: int, run: int) -> Eight:
    shift = layout[row, run + SHIFT]
    mask = layout[row, run + MASK]
    # Written out so that the eight stay in registers, where they become one vector operation.
    return (
        entries[0] + ((views[0] >> shift) & mask),
        entries[1] + ((views[1] >> shift) & mask),
        entries[2] + ((views[2] >> shift) & mask),
        entries[3] + ((views[3] >> shift) & mask),
        entries[4] + ((views[4] >> shift) & mask),
        entries[5] + ((views[5] >> shift) & mask),
        entries[6] + ((views[6] >> shift) & mask),
        entries[7] + ((views[7] >> shift) & mask),
    )


@inline_kernel
def _sum_weights(
    weights: Weights, layout: Layout, board: Bits, entry_size: int, offsets: Eight
) -> float:
    """The sum of a board's weights. `offsets` picks, for each view, one weight of an entry."""
    views = symmetries(board)
    # There are two sums, so that each addition need not wait for the one before it.
    even = np.float32(0)
    odd = np.float32(0)
    for row in range(len(layout)):
        entries = _entries(layout, row, views)
        for view in range(0, SYMMETRIES, 2):
            even += weights[np.uint64(entries[view] * entry_size + offsets[view])]
            odd += weights[np.uint64(entries[view + 1] * entry_size + offsets[view + 1])]
    return float(even + odd)


@inline_kernel
def _add_to_weights(
    weights: Weights, layout: Layout, board: Bits, entry_size: int, offsets: Eight, amount: float
) -> float:
    """Share `amount` equally among a board's weights, and return about their new sum.

    Summing on the way saves a second pass. The sum is a little off when two views use the same
    weight, as that is first read before it has had its second share.
    """
    views = symmetries(board)
    share = np.float32(amount / (SYMMETRIES * len(layout)))
    total = np.float32(0)
    for row in range(len(layout)):
        entries = _entries(layout, row, views)
        for view in range(SYMMETRIES):
            index = np.uint64(entries[view] * entry_size + offsets[view])
            weights[index] += share
            total += weights[index]
    return float(total)


@inline_kernel
def find_active(network: Tuples, board: Bits, active: Indices) -> None:
    """Fill `active` with the index of each of a board's weights, and start to fetch those."""
    views = symmetries(board)
    for row in range(len(network.layout)):
        entries = _entries(network.layout, row, views)
        for view in range(SYMMETRIES):
            active[np.uint64(row * SYMMETRIES + view)] = entries[view]
            prefetch_item(network.weights, entries[view])


# Python calls the next two directly, as passing a NamedTuple would take longer than the sum itself.


@inline_kernel
def afterstate_value(weights: Weights, layout: Layout, after: Bits) -> float:
    """The value of an afterstate, in a network with one weight in each entry."""
    return _sum_weights(weights, layout, after, entry_size=1, offsets=NO_OFFSETS)


@inline_kernel
def nudge_afterstate(weights: Weights, layout: Layout, after: Bits, amount: float) -> float:
    """Add about `amount` to the value of an afterstate, and return about its new value."""
    return _add_to_weights(weights, layout, after, entry_size=1, offsets=NO_OFFSETS, amount=amount)


@reads.register(Tuples)
@reads.register(CoherentTuples)
def _read(network: Tuples, board: Bits, move: int) -> float:
    return afterstate_value(network.weights, network.layout, board)


@nudges.register(Tuples)
def _nudge(network: Tuples, board: Bits, move: int, error: float, alpha: float) -> float:
    return nudge_afterstate(network.weights, network.layout, board, alpha * error)


@prefetches.register(Tuples)
@prefetches.register(CoherentTuples)
def _prefetch(network: Tuples, board: Bits) -> None:
    if len(network.weights) <= FITS_THE_CACHE:
        return
    views = symmetries(board)
    for row in range(len(network.layout)):
        entries = _entries(network.layout, row, views)
        for view in range(SYMMETRIES):
            prefetch_item(network.weights, entries[view])


@reads.register(MoveTuples)
def _read_q(network: MoveTuples, board: Bits, move: int) -> float:
    weights, layout = network
    return _sum_weights(weights, layout, board, MOVE_COUNT, MOVE_ON_EACH_VIEW[move])


@nudges.register(MoveTuples)
def _nudge_q(network: MoveTuples, board: Bits, move: int, error: float, alpha: float) -> float:
    weights, layout = network
    offsets = MOVE_ON_EACH_VIEW[move]
    return _add_to_weights(weights, layout, board, MOVE_COUNT, offsets, alpha * error)


@nudges.register(CoherentTuples)
def _nudge_coherently(
    network: CoherentTuples, board: Bits, move: int, error: float, alpha: float
) -> float:
    weights, layout, errors = network
    views = symmetries(board)
    share = np.float32(alpha * error / (SYMMETRIES * len(layout)))
    total = np.float32(0)
    for row in range(len(layout)):
        entries = _entries(layout, row, views)
        for view in range(SYMMETRIES):
            index = np.uint64(entries[view])
            weights[index] += share * coherence_before(errors, index, np.float32(error))
            total += weights[index]
    return float(total)
