"""The discs of Drop7 as bits, so that one operation works on all 49 cells at once.

A *mask* is a set of cells: a whole number with one bit for each. These are the bits' indices:

            7  15  23  31  39  47  55    always 0, so that a shift never leaks into the next column
    row 6   6  14  22  30  38  46  54    the top row
    ...
    row 1   1   9  17  25  33  41  49
    row 0   0   8  16  24  32  40  48    the bottom row

So `mask << UP` moves every cell up a row, and `mask << ACROSS` moves every cell to the right.

A *grid* is four masks, which hold the four binary digits of each cell's code:

                 eights  fours  twos  ones
    empty           0      0      0     0
    a number        0      its three digits
    grey            1      0      0     0
    cracked         1      0      0     1
    opened          1      0      1     0
"""

from collections.abc import Sequence
from typing import Final, TypeAlias

from puzzlekit.core import bits
from puzzlekit.core.compiled import inline_kernel
from puzzlekit.games.drop7.rules import SIZE

Mask: TypeAlias = int
Grid: TypeAlias = tuple[Mask, Mask, Mask, Mask]
Lengths: TypeAlias = tuple[Mask, Mask, Mask]  # three digits hold a number up to 7 for each cell
Columns: TypeAlias = tuple[tuple[int, ...], ...]  # the codes in each column, from the floor up

# The index of each binary digit, in a Grid or in Lengths.
ONES: Final = 0
TWOS: Final = 1
FOURS: Final = 2
EIGHTS: Final = 3

# The shift to a neighbouring cell.
UP = 1
ACROSS = 8

LEFT_COLUMN = 0b111_1111
BOTTOM_ROW = 0x01_01_01_01_01_01_01
TOP_ROW = BOTTOM_ROW << (SIZE - 1)
EVERY_CELL = BOTTOM_ROW * LEFT_COLUMN
EMPTY_GRID = (0, 0, 0, 0)


@inline_kernel
def occupied(grid: Grid) -> Mask:
    """The cells that hold a disc."""
    return grid[ONES] | grid[TWOS] | grid[FOURS] | grid[EIGHTS]


@inline_kernel
def numbered(grid: Grid) -> Mask:
    """The discs that show a number."""
    return occupied(grid) & ~grid[EIGHTS]


@inline_kernel
def unnumbered(grid: Grid) -> Mask:
    """The greys, whether whole, cracked or opened."""
    return grid[EIGHTS]


@inline_kernel
def cracked(grid: Grid) -> Mask:
    """The greys that have been hit once."""
    return grid[EIGHTS] & grid[ONES]


@inline_kernel
def opened(grid: Grid) -> Mask:
    """The greys that are waiting for their numbers."""
    return grid[EIGHTS] & grid[TWOS]


@inline_kernel
def beside(cells: Mask) -> Mask:
    """The neighbours of these cells. Some of the bits may lie off the board."""
    return (cells << UP) | (cells >> UP) | (cells << ACROSS) | (cells >> ACROSS)


@inline_kernel
def bit_index(column: int, row: int) -> int:
    """The index of a cell's bit in a mask."""
    return ACROSS * column + row


@inline_kernel
def bit_at(mask: int, index: int) -> int:
    """One bit of a number, as 0 or 1."""
    return (mask >> index) & 1


@inline_kernel
def code_at(grid: Grid, index: int) -> int:
    """The code of the cell with this bit index."""
    return (
        bit_at(grid[ONES], index)
        + 2 * bit_at(grid[TWOS], index)
        + 4 * bit_at(grid[FOURS], index)
        + 8 * bit_at(grid[EIGHTS], index)
    )


@inline_kernel
def length_at(lengths: Lengths, index: int) -> int:
    """The run length of the cell with this bit index."""
    ones, twos, fours = lengths
    return code_at((ones, twos, fours, 0), index)


@inline_kernel
def height_of(discs: Mask, column: int) -> int:
    """The number of discs in a column."""
    return bits.count((discs >> (ACROSS * column)) & LEFT_COLUMN)


@inline_kernel
def with_code(grid: Grid, cells: Mask, code: int) -> Grid:
    """The grid with this code in each of these cells."""
    others = ~cells
    return (
        (grid[ONES] & others) | (cells * bit_at(code, ONES)),
        (grid[TWOS] & others) | (cells * bit_at(code, TWOS)),
        (grid[FOURS] & others) | (cells * bit_at(code, FOURS)),
        (grid[EIGHTS] & others) | (cells * bit_at(code, EIGHTS)),
    )


@inline_kernel
def run_lengths(discs: Mask, direction: int) -> Lengths:
    """For each disc, the length of the run that it sits in. The direction is UP or ACROSS."""
    lengths = (discs, 0, 0)  # each disc counts itself
    # After n rounds, these are the discs whose run goes on for n more cells on that side.
    goes_back = discs
    goes_on = discs
    for _ in range(SIZE - 1):
        goes_back = discs & (goes_back << direction)
        goes_on = discs & (goes_on >> direction)
        lengths = _add_one(lengths, goes_back)
        lengths = _add_one(lengths, goes_on)
    return lengths


@inline_kernel
def _add_one(lengths: Lengths, cells: Mask) -> Lengths:
    """Add 1 to the length of each of these cells, by binary addition."""
    ones, twos, fours = lengths
    carry_to_twos = ones & cells
    carry_to_fours = twos & carry_to_twos
    return ones ^ cells, twos ^ carry_to_twos, fours | carry_to_fours


@inline_kernel
def matching(grid: Grid, lengths: Lengths) -> Mask:
    """The numbered discs whose number equals their length."""
    differing = (
        (grid[ONES] ^ lengths[ONES]) | (grid[TWOS] ^ lengths[TWOS]) | (grid[FOURS] ^ lengths[FOURS])
    )
    return numbered(grid) & ~differing


@inline_kernel
def fallen(grid: Grid) -> Grid:
    """The grid once every disc has fallen as far as it can."""
    while True:
        discs = occupied(grid)
        resting = discs & ~(discs + BOTTOM_ROW)  # adding 1 carries through a column's lowest run
        if resting == discs:
            return grid
        falling = ~resting
        ones, twos, fours, eights = grid
        grid = (
            (ones & resting) | ((ones & falling) >> UP),
            (twos & resting) | ((twos & falling) >> UP),
            (fours & resting) | ((fours & falling) >> UP),
            (eights & resting) | ((eights & falling) >> UP),
        )


@inline_kernel
def raised(grid: Grid) -> Grid:
    """The grid one row higher, on a new row of greys. Its top row must be empty."""
    ones, twos, fours, eights = grid
    return ones << UP, twos << UP, fours << UP, (eights << UP) | BOTTOM_ROW


# The rest is plain Python, which turns masks into columns and cells, and back.


def grid_of(columns: Sequence[Sequence[int]]) -> Grid:
    """The grid that has these codes in its columns, from the floor up."""

    def mask_of(digit: int) -> Mask:
        mask = 0
        for column, codes in enumerate(columns):
            for row, code in enumerate(codes):
                if code & (1 << digit):
                    mask |= _cell_mask(column, row)
        return mask

    return mask_of(ONES), mask_of(TWOS), mask_of(FOURS), mask_of(EIGHTS)


def _spread(column_bits: int) -> int:
    """Move each bit of a column into a byte of its own: 0b101 becomes 0x01_00_01."""
    return int.from_bytes([(column_bits >> row) & 1 for row in range(SIZE)], "little")


SPREAD = [_spread(column_bits) for column_bits in range(LEFT_COLUMN + 1)]


def columns_of(grid: Grid) -> Columns:
    """The codes of the discs in each column, from the floor up."""
    masks = [mask.to_bytes(SIZE, "little") for mask in grid]  # each column is one byte
    columns = []
    for ones, twos, fours, eights in zip(*masks, strict=True):
        packed = SPREAD[ones] + 2 * SPREAD[twos] + 4 * SPREAD[fours] + 8 * SPREAD[eights]
        codes = packed.to_bytes(SIZE, "little")  # each row is one byte
        columns.append(tuple(codes.rstrip(b"\0")))  # without the empty cells on top
    return tuple(columns)


def cells_of(mask: Mask) -> list[tuple[int, int]]:
    """The (column, row) of each cell in a mask."""
    return [
        (column, row)
        for column in range(SIZE)
        for row in range(SIZE)
        if mask & _cell_mask(column, row)
    ]


def _cell_mask(column: int, row: int) -> Mask:
    return 1 << (ACROSS * column + row)
