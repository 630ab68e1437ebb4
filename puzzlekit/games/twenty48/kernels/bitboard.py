"""A bitboard: a 4×4 board packed into one 64-bit number.

Each cell is one hex digit, the tile's rank: 0 is empty, 1 is a 2, 2 is a 4, ... 15 is 32768.
Cell 0 is the highest digit, so a board in hex reads like the board itself:

    cells         tiles
    0 1 2 3       2  .  .  4
    4 5 6 7       .  .  .  .        0x1002_0000_0300_00B1
    8 9 a b       .  8  .  .
    c d e f       .  . 2048 2

The number is signed, because numba turns a mix of signed and unsigned into floats. So every
right shift is followed by a mask.
"""

from collections.abc import Iterable
from typing import TypeAlias

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.games.twenty48.rules import CELLS, SIZE

Bits: TypeAlias = int
Eight: TypeAlias = tuple[int, int, int, int, int, int, int, int]

CELL_BITS = 4
ROW_BITS = SIZE * CELL_BITS
BOARD_BITS = CELLS * CELL_BITS
CELL_MASK = 0xF
ROW_MASK = 0xFFFF
POSSIBLE_ROWS = 2**ROW_BITS
ONE_IN_EVERY_CELL = 0x1111_1111_1111_1111
# For each cell, the right shift that brings it down to the lowest digit.
CELL_SHIFTS = tuple(reversed(range(0, BOARD_BITS, CELL_BITS)))
SYMMETRIES = 8


def from_ranks(ranks: Iterable[int]) -> Bits:
    """The bitboard with these 16 ranks, row by row."""
    digits = "".join(f"{rank:x}" for rank in ranks)
    return int.from_bytes(bytes.fromhex(digits), signed=True)


@kernel
def max_tile(board: Bits) -> int:
    """The number on the largest tile; 0 on an empty board."""
    rank = 0
    for shift in range(0, BOARD_BITS, CELL_BITS):
        rank = max(rank, (board >> shift) & CELL_MASK)
    return 1 << rank if rank else 0


@inline_kernel
def empty_cells(board: Bits) -> Bits:
    """A board with a 1 in each empty cell, and 0 elsewhere."""
    # Fold each cell's four bits onto its lowest, which then says whether any of them is set.
    folded = board | (board >> 2)
    folded |= folded >> 1
    return ~folded & ONE_IN_EVERY_CELL


@inline_kernel
def count_cells(cells: Bits) -> int:
    """How many cells hold a 1, on a board of 0s and 1s."""
    count_in_each_byte = (cells + (cells >> CELL_BITS)) & 0x0F0F_0F0F_0F0F_0F0F
    # Multiplying adds up all eight bytes in the highest one.
    return (count_in_each_byte * 0x0101_0101_0101_0101) >> (BOARD_BITS - 8)


@inline_kernel
def _swap(board: Bits, mask: int, cells: int) -> Bits:
    """Exchange each cell under `mask` with the one that comes so many cells before it."""
    distance = cells * CELL_BITS
    difference = (board ^ (board >> distance)) & mask
    return board ^ difference ^ (difference << distance)


@inline_kernel
def transpose(board: Bits) -> Bits:
    """The board with its rows as columns."""
    board = _swap(board, 0x0000_F0F0_0000_F0F0, cells=3)  # within each 2×2 block
    return _swap(board, 0x0000_0000_FF00_FF00, cells=6)  # the blocks themselves


@inline_kernel
def mirror(board: Bits) -> Bits:
    """The board with left and right exchanged."""
    board = _swap(board, 0x0F0F_0F0F_0F0F_0F0F, cells=1)  # neighbouring columns
    return _swap(board, 0x00FF_00FF_00FF_00FF, cells=2)  # the two halves


@inline_kernel
def flip(board: Bits) -> Bits:
    """The board with top and bottom exchanged."""
    board = _swap(board, 0x0000_FFFF_0000_FFFF, cells=4)  # neighbouring rows
    return _swap(board, 0x0000_0000_FFFF_FFFF, cells=8)  # the two halves


@inline_kernel
def symmetries(board: Bits) -> Eight:
    """The board's eight turns and reflections, itself first."""
    mirrored = mirror(board)
    transposed = transpose(board)
    turned = mirror(transposed)  # a quarter turn clockwise
    return (
        board,
        mirrored,
        flip(board),
        flip(mirrored),
        transposed,
        turned,
        flip(transposed),
        flip(turned),
    )
