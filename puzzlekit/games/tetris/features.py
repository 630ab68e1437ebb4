"""The hand-written features of a placement. kernels/features.py measures them.

All but the first three describe the board after the move, once its full rows are cleared.
They come in groups, so that an agent spends time only on the groups that it gives a weight to.
"""

import itertools

BASICS = (
    "rows_cleared",
    "landing_height",  # the row of the piece's middle, before any clearing
    "eroded_cells",  # the rows cleared, times the piece's own cells in them
    "holes",  # empty cells with a full one anywhere above
)
HEIGHTS = (
    "weighted_height",  # the greatest height of a column, to the power 1.5
    "total_height",
    "relative_height",  # the greatest height minus the least
    "roughness",  # the sum of the steps between neighbouring columns
)
EDGES = (
    "row_transitions",  # changes between full and empty along the rows; the walls are full
    "column_transitions",  # the same up the columns; the floor is full, and the sky is empty
    "wells",  # for each empty cell between two full ones: 1, plus the empty cells right under it
)
BURIED = (
    "hole_depth",  # the full cells above each hole; holes on top of each other count once
    "rows_with_holes",
)
SURFACE = (
    "diversity",  # the different steps, from −2 to 2, between neighbouring columns
    "misfits",  # the pieces, other than I, that fit nowhere without leaving a hole
    "single_fits",  # those that fit in just one column
    "deep_wells",  # columns at least 3 lower than both neighbours
    "walls",  # how much lower each outer column is than its neighbour, up to 3
    "lid",  # the full cells above the holes of the highest row that has any
    "near_ceiling",  # each column's height into the top four rows, squared; summed, divided by 4
)
GROUPS = (BASICS, HEIGHTS, EDGES, BURIED, SURFACE)
ALL = tuple(itertools.chain(*GROUPS))

_STUDY = (
    "rows_cleared",
    "weighted_height",
    "total_height",
    "relative_height",
    "holes",
    "roughness",
)
_DELLACHERIE = (
    "landing_height",
    "eroded_cells",
    "row_transitions",
    "column_transitions",
    "holes",
    "wells",
)
# The sets of features that the built-in agents and the training methods use.
FEATURES: dict[str, tuple[str, ...]] = {
    "study": _STUDY,
    "dellacherie": _DELLACHERIE,
    "bcts": _DELLACHERIE + BURIED,
    "extended": _DELLACHERIE + BURIED + SURFACE,
}
