"""What both kinds of network need, to turn the small patterns of a board into indices.

A *pattern* is a few small numbers that describe one part of a board, such as a disc's code and the
lengths of its runs. A *table* has an entry for each pattern of one kind. The entries of the
patterns that are on a board are *active*.

Arrays are indexed by np.uint64 here, which spares numba its test for a negative index.
"""

import math
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core.compiled import inline_kernel
from puzzlekit.games.drop7.kernels.bitboard import ACROSS, Grid, bit_index, code_at
from puzzlekit.games.drop7.rules import CODES, CRACKED, EMPTY, GREY, SIZE

Integers: TypeAlias = NDArray[np.int32]

# How many values each part of a pattern can take.
ROWS = SIZE
RUNS = SIZE  # a run's length, less 1
HEIGHTS = SIZE + 1  # 0 to 7
TALLIES = SIZE * SIZE + 1  # 0 to 49 discs
WALL_DISTANCES = 4  # from the nearer wall
DEPTHS = 3  # no disc on top, one, or more
KINDS = 4  # empty, a number, grey or cracked
PHASES = 7  # of a level: see phase_of

KIND_OF_CODE = np.ones(CODES, np.int64)  # a number, or an opened grey that is about to be one
KIND_OF_CODE[EMPTY] = 0
KIND_OF_CODE[GREY] = 2
KIND_OF_CODE[CRACKED] = 3


class Table(NamedTuple):
    """A part of a network's entries, seen as an array with one axis for each part of a pattern."""

    start: int
    shape: tuple[int, ...]

    @property
    def end(self) -> int:
        """The index at which the next table starts."""
        return self.start + math.prod(self.shape)


def room_for_codes() -> Integers:
    """An array for the code of each cell, with an empty column on either side of the board."""
    return np.zeros((SIZE + 2) * ACROSS, np.int32)


@inline_kernel
def fill_codes(grid: Grid, codes: Integers) -> None:
    """Write out the code of each cell, for `code_of` to read."""
    for index in range(SIZE * ACROSS):
        codes[ACROSS + index] = code_at(grid, index)


@inline_kernel
def code_of(codes: Integers, column: int, row: int) -> int:
    """The code of a cell. One that is just off the board is empty."""
    return int(np.int64(codes[np.uint64(bit_index(column + 1, row))]))


@inline_kernel
def halves_of_square(codes: Integers, column: int, row: int) -> tuple[int, int]:
    """The 2×2 square whose lower left cell this is: a number for each side, the lower first."""
    left = code_of(codes, column, row) * CODES + code_of(codes, column, row + 1)
    right = code_of(codes, column + 1, row) * CODES + code_of(codes, column + 1, row + 1)
    return in_order(left, right)


@inline_kernel
def add(active: Integers, count: int, table: Table, pattern: tuple[int, ...]) -> int:
    """Add the index of `table[pattern]` to the `count` active ones, and return the new count."""
    index = 0
    for axis in range(len(pattern)):
        index = index * table.shape[axis] + pattern[axis]
    active[np.uint64(count)] = table.start + index
    return count + 1


@inline_kernel
def in_order(left: int, right: int) -> tuple[int, int]:
    """The lower and then the higher, which are the same in a mirror."""
    return min(left, right), max(left, right)


@inline_kernel
def phase_of(until_rise: int) -> int:
    """The drops until the rise, where 5 to 7 all count as 5, and any more as 6."""
    if until_rise > 7:
        return 6
    return min(until_rise, 5)
