"""A heuristic that is a sum over the four rows and the four columns.

Every possible line is valued in advance, by ../features.py, so a board costs eight look-ups.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlekit.games.twenty48.kernels.bitboard import (
    BOARD_BITS,
    ROW_BITS,
    ROW_MASK,
    Bits,
    transpose,
)
from puzzlekit.games.twenty48.kernels.values import reads


class Heuristic(NamedTuple):
    """The value of each line, indexed by the line's 16 bits."""

    line_values: NDArray[np.float64]


@reads.register(Heuristic)
def _read(heuristic: Heuristic, board: Bits, move: int) -> float:
    transposed = transpose(board)
    total = 0.0
    for shift in range(0, BOARD_BITS, ROW_BITS):
        row = (board >> shift) & ROW_MASK
        column = (transposed >> shift) & ROW_MASK
        total += heuristic.line_values[row] + heuristic.line_values[column]
    return total
