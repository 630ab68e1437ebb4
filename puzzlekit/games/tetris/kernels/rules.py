"""The rules of Tetris, on a board of bits.

A board is an array with one whole number for each column, whose bit r is the cell r rows up:

    . # .
    . . .      [0b001, 0b101, 0b000]
    # # .

So a column's height is its bit length, and the full rows are the AND of all columns.
A piece is known by its number, and `left` is the board's column under its leftmost cell.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core import bits
from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.core.keys import WORLD, below, derive
from puzzlekit.games.tetris.kernels.pieces import COLUMN_BITS, PIECE_HEIGHT, PIECE_WIDTH, UNDERSIDE
from puzzlekit.games.tetris.rules import FULL_BAG, NO_BAG, PIECE_COUNT, POINTS_FOR_ROWS

Columns: TypeAlias = NDArray[np.int64]

OVERFLOW = -1  # in place of the number of rows cleared, when a piece sticks out at the top
EVERY_ROW = -1  # a number with every bit set


@inline_kernel
def rows_below(row: int) -> int:
    """A column that is full up to, but not including, this row."""
    return (1 << row) - 1


@inline_kernel
def landing_row(columns: Columns, piece: int, rotation: int, left: int) -> int:
    """Where the piece's lowest cell comes to rest, when it is dropped straight down."""
    row = 0
    for offset in range(PIECE_WIDTH[piece, rotation]):
        column_height = bits.length(columns[left + offset])
        row = max(row, column_height - UNDERSIDE[piece, rotation, offset])
    return row


@inline_kernel
def place(
    columns: Columns, height: int, piece: int, rotation: int, left: int, after: Columns
) -> tuple[int, int, int]:
    """Drop a piece, and write the next board to `after`, which may be `columns` itself.

    Returns the landing row, the rows cleared, and how many of the piece's cells went with them.
    A piece that sticks out at the top is not placed, and its rows cleared are OVERFLOW.
    """
    row = landing_row(columns, piece, rotation, left)
    for x in range(len(columns)):
        after[x] = columns[x]
    if row + PIECE_HEIGHT[piece, rotation] > height:
        return row, OVERFLOW, 0

    for offset in range(PIECE_WIDTH[piece, rotation]):
        after[left + offset] |= COLUMN_BITS[piece, rotation, offset] << row

    full_rows = EVERY_ROW
    for x in range(len(after)):
        full_rows &= after[x]
    if not full_rows:
        return row, 0, 0

    own_cells = 0
    for offset in range(PIECE_WIDTH[piece, rotation]):
        placed = COLUMN_BITS[piece, rotation, offset] << row
        own_cells += bits.count(placed & full_rows)
    _remove_rows(after, full_rows)
    return row, bits.count(full_rows), own_cells


@inline_kernel
def _remove_rows(columns: Columns, rows: int) -> None:
    """Take out the rows whose bits are set in `rows`, the highest first."""
    while rows:
        highest = bits.length(rows) - 1
        beneath = rows_below(highest)
        for x in range(len(columns)):
            staying = columns[x] & beneath
            falling = (columns[x] >> 1) & ~beneath
            columns[x] = staying | falling
        rows &= beneath


@inline_kernel
def points(height: int, piece: int, rotation: int, row: int, cleared: int) -> int:
    """The reward of a piece that landed in `row`, and cleared so many rows."""
    if cleared == OVERFLOW:
        return 0
    rows_fallen = height - PIECE_HEIGHT[piece, rotation] - row
    return int(rows_fallen + POINTS_FOR_ROWS[cleared])


@kernel
def deal(bag: int, key: int, index: int) -> tuple[int, int]:
    """A random piece, and the bag without it. `index` tells apart the pieces of one key."""
    luck = derive(key, WORLD, index)
    if bag == NO_BAG:
        return below(luck, PIECE_COUNT), NO_BAG
    skipped = below(luck, bits.count(bag))
    rest = bag
    for _ in range(skipped):
        rest &= rest - 1  # this clears the lowest set bit
    piece = bits.lowest(rest)
    return piece, bag_without(bag, piece)


@inline_kernel
def bag_without(bag: int, piece: int) -> int:
    """The bag once this piece has been taken. When that leaves it empty, it is filled again."""
    if bag == NO_BAG:
        return NO_BAG
    rest = bag & ~(1 << piece)
    return rest if rest else FULL_BAG
