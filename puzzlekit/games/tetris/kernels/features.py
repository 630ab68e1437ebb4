"""Measuring the features of a placement. ../features.py says what each one means.

Every function here is given the board `after` the move, and writes to `out`, an array with a
number for each feature. A *step* is how much higher a column is than the one on its left.
"""

import itertools
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core import bits
from puzzlekit.core.compiled import inline_kernel
from puzzlekit.games.tetris.features import ALL, BURIED, EDGES, GROUPS, HEIGHTS, SURFACE
from puzzlekit.games.tetris.kernels.pieces import (
    PIECE_HEIGHT,
    PIECE_WIDTH,
    ROTATION_COUNT,
    UNDERSIDE,
)
from puzzlekit.games.tetris.kernels.rules import Columns, rows_below
from puzzlekit.games.tetris.rules import NAMES

Vector: TypeAlias = NDArray[np.float64]  # a number for each feature, in the order of ALL

FEATURE_COUNT = len(ALL)
ROWS_CLEARED = ALL.index("rows_cleared")
LANDING_HEIGHT = ALL.index("landing_height")
ERODED_CELLS = ALL.index("eroded_cells")
HOLES = ALL.index("holes")
WEIGHTED_HEIGHT = ALL.index("weighted_height")
TOTAL_HEIGHT = ALL.index("total_height")
RELATIVE_HEIGHT = ALL.index("relative_height")
ROUGHNESS = ALL.index("roughness")
ROW_TRANSITIONS = ALL.index("row_transitions")
COLUMN_TRANSITIONS = ALL.index("column_transitions")
WELLS = ALL.index("wells")
HOLE_DEPTH = ALL.index("hole_depth")
ROWS_WITH_HOLES = ALL.index("rows_with_holes")
DIVERSITY = ALL.index("diversity")
MISFITS = ALL.index("misfits")
SINGLE_FITS = ALL.index("single_fits")
DEEP_WELLS = ALL.index("deep_wells")
WALLS = ALL.index("walls")
LID = ALL.index("lid")
NEAR_CEILING = ALL.index("near_ceiling")
COUNT_WITHOUT_SURFACE = FEATURE_COUNT - len(SURFACE)  # that group comes last

# A set of groups is a number with a bit for each.
HEIGHTS_GROUP = 1 << GROUPS.index(HEIGHTS)
EDGES_GROUP = 1 << GROUPS.index(EDGES)
BURIED_GROUP = 1 << GROUPS.index(BURIED)
SURFACE_GROUP = 1 << GROUPS.index(SURFACE)
EVERY_GROUP = (1 << len(GROUPS)) - 1

STEEP = 3  # no piece sits flush on a step this high, so higher ones count as the same
STEPS = range(-STEEP, STEEP + 1)  # a step's index, or its bit, is step + STEEP
GENTLE_STEPS = 0b0111110  # the bits of the steps from −2 to 2
DANGER_ROWS = 4  # at the top of the board

# The I is left out of the fits, as it can stand upright on any column.
FITTED_PIECES = [piece for piece, name in enumerate(NAMES) if name != "I"]
FITTED_COUNT = len(FITTED_PIECES)
ENOUGH_ROOM = 3  # none of those pieces is taller than this


def _fits(piece: int, room: int, steps: list[int]) -> bool:
    """Whether a piece can lie flush on these steps, with `room` rows above their first column."""
    for rotation in range(ROTATION_COUNT[piece]):
        width = PIECE_WIDTH[piece, rotation]
        underside = UNDERSIDE[piece, rotation, :width]
        is_flush = np.diff(underside).tolist() == steps[: width - 1]
        room_needed = PIECE_HEIGHT[piece, rotation] - underside[0]
        if is_flush and room_needed <= room:
            return True
    return False


def _table_of_fits() -> NDArray[np.int64]:
    rooms = range(ENOUGH_ROOM + 1)
    table = np.zeros((len(rooms), len(STEPS), len(STEPS)), np.int64)
    for piece, room, step, next_step in itertools.product(FITTED_PIECES, rooms, STEPS, STEPS):
        if _fits(piece, room, [step, next_step]):
            table[room, step + STEEP, next_step + STEEP] |= 1 << piece
    return table


# By [the room above a column, the step to the next, the step to the one after]: a bit for each
# piece that can start in that column without leaving a hole.
FITS = _table_of_fits()


def groups_of(weights: Vector) -> int:
    """The set of the groups in which some feature has a weight."""
    weighted = {name for name, weight in zip(ALL, weights.tolist(), strict=True) if weight}
    return sum(1 << number for number, group in enumerate(GROUPS) if weighted.intersection(group))


@inline_kernel
def measure(
    after: Columns,
    height: int,
    landing_height: float,
    cleared: int,
    own_cells: int,
    groups: int,
    out: Vector,
) -> None:
    """Measure the basic features, and those of this set of groups.

    The move cleared so many rows, and `own_cells` of its piece with them.
    """
    holes = 0
    for x in range(len(after)):
        holes += bits.length(after[x]) - bits.count(after[x])
    out[ROWS_CLEARED] = cleared
    out[LANDING_HEIGHT] = landing_height
    out[ERODED_CELLS] = cleared * own_cells
    out[HOLES] = holes
    if groups & HEIGHTS_GROUP:
        _measure_heights(after, out)
    if groups & EDGES_GROUP:
        _measure_edges(after, height, out)
    if groups & BURIED_GROUP:
        _measure_buried(after, out)
    if groups & SURFACE_GROUP:
        _measure_steps(after, height, out)
        _measure_dangers(after, height, out)


@inline_kernel
def _holes_in(column: int) -> int:
    """A bit for each empty cell under the top of a column."""
    return ~column & rows_below(bits.length(column))


@inline_kernel
def _measure_heights(after: Columns, out: Vector) -> None:
    previous = bits.length(after[0])
    lowest = previous
    highest = previous
    total = previous
    roughness = 0
    for x in range(1, len(after)):
        top = bits.length(after[x])
        lowest = min(lowest, top)
        highest = max(highest, top)
        total += top
        roughness += abs(top - previous)
        previous = top
    out[WEIGHTED_HEIGHT] = highest * np.sqrt(highest)
    out[TOTAL_HEIGHT] = total
    out[RELATIVE_HEIGHT] = highest - lowest
    out[ROUGHNESS] = roughness


@inline_kernel
def _measure_edges(after: Columns, height: int, out: Vector) -> None:
    wall = rows_below(height)
    row_transitions = 0
    column_transitions = 0
    wells = 0
    left = wall
    for x in range(len(after)):
        column = after[x]
        right = after[x + 1] if x + 1 < len(after) else wall
        cells_underneath = (column << 1) | 1  # the 1 is the floor
        row_transitions += bits.count(left ^ column)
        column_transitions += bits.count(column ^ cells_underneath)
        well_cells = left & right & ~column
        while well_cells:  # all of them sink a row at a time, and count until they hit a full cell
            wells += bits.count(well_cells)
            well_cells = (well_cells >> 1) & ~column
        left = column
    out[ROW_TRANSITIONS] = row_transitions + bits.count(left ^ wall)
    out[COLUMN_TRANSITIONS] = column_transitions
    out[WELLS] = wells


@inline_kernel
def _measure_buried(after: Columns, out: Vector) -> None:
    depth = 0
    rows_with_holes = 0  # a bit for each
    for x in range(len(after)):
        column = after[x]
        rows_with_holes |= _holes_in(column)
        roofed = ~column & (column >> 1)  # the holes that are right under a full cell
        while roofed:
            depth += bits.count(column >> bits.lowest(roofed))
            roofed &= roofed - 1  # this clears the lowest set bit
    out[HOLE_DEPTH] = depth
    out[ROWS_WITH_HOLES] = bits.count(rows_with_holes)


@inline_kernel
def _measure_steps(after: Columns, height: int, out: Vector) -> None:
    """Measure how varied the steps are, and which pieces fit on them. It goes right to left."""
    steps_seen = 0  # a bit for each step
    fit_somewhere = 0  # a bit for each piece
    fit_twice = 0
    next_step = STEEP  # up the right wall
    for x in range(len(after) - 2, -1, -1):
        top = bits.length(after[x])
        step = bits.length(after[x + 1]) - top
        step = max(-STEEP, min(STEEP, step))
        steps_seen |= 1 << (step + STEEP)
        room = min(ENOUGH_ROOM, height - top)
        fit_here = FITS[room, step + STEEP, next_step + STEEP]
        fit_twice |= fit_somewhere & fit_here
        fit_somewhere |= fit_here
        next_step = step
    out[DIVERSITY] = bits.count(steps_seen & GENTLE_STEPS)
    out[MISFITS] = FITTED_COUNT - bits.count(fit_somewhere)
    out[SINGLE_FITS] = bits.count(fit_somewhere & ~fit_twice)


@inline_kernel
def _measure_dangers(after: Columns, height: int, out: Vector) -> None:
    """Measure the deep wells, the dips at the walls, the lid, and the nearness of the ceiling."""
    last = len(after) - 1
    deep_wells = 0
    rows_with_holes = 0  # a bit for each
    near_ceiling = 0
    left_top = height
    for x in range(len(after)):
        top = bits.length(after[x])
        right_top = bits.length(after[x + 1]) if x < last else height
        if min(left_top, right_top) - top >= STEEP:
            deep_wells += 1
        rows_with_holes |= _holes_in(after[x])
        rows_in_danger = max(0, top - (height - DANGER_ROWS))
        near_ceiling += rows_in_danger**2
        left_top = top
    out[DEEP_WELLS] = deep_wells
    out[WALLS] = _dip(after[0], after[1]) + _dip(after[last], after[last - 1])
    out[LID] = _lid(after, rows_with_holes)
    out[NEAR_CEILING] = near_ceiling / DANGER_ROWS


@inline_kernel
def _dip(column: int, neighbour: int) -> int:
    """How much lower a column is than its neighbour, from 0 to STEEP."""
    dip = bits.length(neighbour) - bits.length(column)
    return min(STEEP, max(0, dip))


@inline_kernel
def _lid(after: Columns, rows_with_holes: int) -> int:
    """The number of full cells above the holes of the highest row that has any."""
    if not rows_with_holes:
        return 0
    row = bits.length(rows_with_holes) - 1
    lid = 0
    for x in range(len(after)):
        from_that_row_up = after[x] >> row
        is_full = from_that_row_up & 1
        lid += 0 if is_full else bits.count(from_that_row_up)
    return lid
