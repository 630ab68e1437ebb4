"""The rules of Tetris, played one placement at a time.

The player turns a piece, chooses a column, and drops it straight down. It stops on the first full
cell that it meets, and cannot slide under a roof. Every row that is then full is cleared, and the
rows above it move down.

The move earns a point for each row that the piece fell from the ceiling, and more for the rows
that it cleared. A piece that sticks out above the ceiling loses the game. It is not placed, even
if it would have cleared a row.

Then comes the next piece. Each of the seven is equally likely, unless they are dealt from a
*bag*: that gives all seven, in a random order, before any comes again.

kernels/rules.py plays by these rules.
"""

from typing import TypeAlias

# The (column, row) of each cell of a piece. Rows are counted up from the bottom.
Cells: TypeAlias = tuple[tuple[int, int], ...]

PIECE_SPAN = 4  # no piece is wider or taller than this
MAX_ROTATIONS = 4

MIN_WIDTH = PIECE_SPAN
MIN_HEIGHT = PIECE_SPAN
MAX_WIDTH = 20
MAX_HEIGHT = 40

POINTS_FOR_ROWS = (0, 400, 1000, 3000, 12000)  # for clearing 0 to 4 rows at once

SHAPES = {
    "I": ["####"],
    "J": ["#..", "###"],
    "L": ["..#", "###"],
    "O": ["##", "##"],
    "S": [".##", "##."],
    "T": [".#.", "###"],
    "Z": ["##.", ".##"],
}
NAMES = "".join(SHAPES)  # a piece's number is its index here
PIECE_COUNT = len(NAMES)

# A bag is a number with a bit for each piece that is left in it.
FULL_BAG = (1 << PIECE_COUNT) - 1
NO_BAG = 0


def pieces_in(bag: int) -> list[int]:
    """The numbers of the pieces that are left in a bag."""
    return [piece for piece in range(PIECE_COUNT) if (bag >> piece) & 1]


def width_of(cells: Cells) -> int:
    """The number of columns that a piece takes up."""
    return 1 + max(column for column, _ in cells)


def height_of(cells: Cells) -> int:
    """The number of rows that a piece takes up."""
    return 1 + max(row for _, row in cells)


def _cells_of(shape: list[str]) -> Cells:
    cells = []
    for row, text in enumerate(reversed(shape)):
        cells += [(column, row) for column, mark in enumerate(text) if mark == "#"]
    return tuple(sorted(cells))


def _turned_clockwise(cells: Cells) -> Cells:
    last_column = width_of(cells) - 1
    return tuple(sorted((row, last_column - column) for column, row in cells))


def _rotations(shape: list[str]) -> list[Cells]:
    rotations = []
    cells = _cells_of(shape)
    while cells not in rotations:
        rotations.append(cells)
        cells = _turned_clockwise(cells)
    return rotations


# Rotation 0 is as drawn in SHAPES, and each further one is a quarter turn clockwise. One that
# looks like an earlier one is left out, so O has one rotation, and I, S and Z have two.
ROTATIONS = {name: _rotations(shape) for name, shape in SHAPES.items()}
