"""The hand-written features of Cho et al. (2023), and the heuristic that weighs them.

Each is measured on the ranks of one line, and summed over the four rows and the four columns.

    empty          the empty cells
    merges         the pairs of equal neighbours, once the gaps are closed
    monotonicity   minus the smaller of the total rise and the total fall, in squared ranks

The study gives their names and weights, but does not define them. These definitions are ours.
"""

import numpy as np
from numpy.typing import NDArray

from puzzlekit.games.twenty48.kernels.bitboard import CELL_MASK, CELL_SHIFTS, POSSIBLE_ROWS
from puzzlekit.games.twenty48.kernels.heuristic import Heuristic
from puzzlekit.games.twenty48.rules import SIZE


def line_features(lines: NDArray[np.int64]) -> NDArray[np.int64]:
    """For each line of four ranks, a row of its features: empty, merges and monotonicity."""
    is_empty = lines == 0
    empty = is_empty.sum(axis=1)

    tiles_first = np.argsort(is_empty, kind="stable")
    closed_up = np.take_along_axis(lines, tiles_first, axis=1)
    left = closed_up[:, :-1]
    right = closed_up[:, 1:]
    merges = ((left == right) & (right > 0)).sum(axis=1)

    steps = np.diff(lines**2)
    rise = np.maximum(steps, 0).sum(axis=1)
    fall = np.maximum(-steps, 0).sum(axis=1)
    monotonicity = -np.minimum(rise, fall)

    return np.column_stack([empty, merges, monotonicity])


def heuristic(empty: float, merges: float, monotonicity: float) -> Heuristic:
    """The value function that gives the three features these weights."""
    rows = np.arange(POSSIBLE_ROWS)
    bottom_row_shifts = CELL_SHIFTS[-SIZE:]
    lines = np.column_stack([(rows >> shift) & CELL_MASK for shift in bottom_row_shifts])
    weights = np.array([empty, merges, monotonicity], float)
    return Heuristic((line_features(lines) * weights).sum(axis=1))
