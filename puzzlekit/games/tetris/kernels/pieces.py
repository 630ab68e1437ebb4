"""The shapes of the pieces, as arrays that kernels can read. For a T that points down:

    # # #      COLUMN_BITS   [0b10, 0b11, 0b10]
    . # .      UNDERSIDE     [1, 0, 1]

Its PIECE_WIDTH is 3, and its PIECE_HEIGHT is 2.
"""

import numpy as np

from puzzlekit.games.tetris.rules import (
    MAX_ROTATIONS,
    PIECE_COUNT,
    PIECE_SPAN,
    ROTATIONS,
    height_of,
    width_of,
)

# By [piece].
ROTATION_COUNT = np.array([len(rotations) for rotations in ROTATIONS.values()])
# By [piece, rotation].
PIECE_WIDTH = np.zeros((PIECE_COUNT, MAX_ROTATIONS), np.int64)
PIECE_HEIGHT = np.zeros((PIECE_COUNT, MAX_ROTATIONS), np.int64)
# By [piece, rotation, the piece's own column]: a bit for each cell there, and the lowest one's row.
COLUMN_BITS = np.zeros((PIECE_COUNT, MAX_ROTATIONS, PIECE_SPAN), np.int64)
UNDERSIDE = np.zeros((PIECE_COUNT, MAX_ROTATIONS, PIECE_SPAN), np.int64)


def _fill_tables() -> None:
    for piece, rotations in enumerate(ROTATIONS.values()):
        for rotation, cells in enumerate(rotations):
            PIECE_WIDTH[piece, rotation] = width_of(cells)
            PIECE_HEIGHT[piece, rotation] = height_of(cells)
            for column in range(width_of(cells)):
                rows = [y for x, y in cells if x == column]
                COLUMN_BITS[piece, rotation, column] = sum(1 << row for row in rows)
                UNDERSIDE[piece, rotation, column] = min(rows)


_fill_tables()
