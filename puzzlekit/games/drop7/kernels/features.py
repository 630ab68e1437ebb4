"""Measuring the hand-written features of a board. ../features.py says what each means."""

from puzzlekit.core import bits
from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.games.drop7.features import FEATURES, SCALE, Vector
from puzzlekit.games.drop7.kernels.bitboard import (
    ACROSS,
    BOTTOM_ROW,
    EVERY_CELL,
    FOURS,
    TWOS,
    UP,
    Grid,
    beside,
    code_at,
    height_of,
    length_at,
    numbered,
    occupied,
    opened,
    run_lengths,
    unnumbered,
)
from puzzlekit.games.drop7.kernels.rules import GRID, UNTIL_RISE, Board
from puzzlekit.games.drop7.rules import GREY

CONSTANT = FEATURES.index("constant")
FIRST_KIND = FEATURES.index("ones")  # the other kinds of disc follow, in the order of their codes
ROW_5 = FEATURES.index("row 5")
ROW_6 = FEATURES.index("row 6")
ROW_7 = FEATURES.index("row 7")
STUCK = FEATURES.index("stuck")
BURIED_GREYS = FEATURES.index("buried greys")
ADJACENT_ONES = FEATURES.index("adjacent ones")
DROPS_UNTIL_RISE = FEATURES.index("until rise")
ONE_SHORT_ACROSS = FEATURES.index("one short across")
ONE_SHORT_DOWN = FEATURES.index("one short down")
TOO_LONG_ACROSS = FEATURES.index("too long across")
GREYS_TOUCHED = FEATURES.index("greys touched")
ROUGHNESS = FEATURES.index("roughness")
STUCK_LOW = FEATURES.index("stuck low")

ALL_BUT_RIGHT_COLUMN = EVERY_CELL >> ACROSS


@kernel
def measure(board: Board, features: Vector) -> None:
    """Fill `features`, in the order of FEATURES."""
    for index in range(len(features)):
        features[index] = 0
    features[CONSTANT] = 1
    features[DROPS_UNTIL_RISE] = SCALE * board[UNTIL_RISE]
    _count_disc_by_disc(board[GRID], features)
    _count_by_masks(board[GRID], features)


@inline_kernel
def _count_disc_by_disc(grid: Grid, features: Vector) -> None:
    """Add up the features that depend on a disc's code and its two runs."""
    discs = occupied(grid)
    runs_across = run_lengths(discs, ACROSS)
    waiting = discs
    while waiting:
        index = bits.lowest(waiting)
        waiting &= waiting - 1  # clears that bit
        code = code_at(grid, index)
        features[FIRST_KIND + code - 1] += SCALE
        if code < GREY:
            across = length_at(runs_across, index)
            down = height_of(discs, index // ACROSS)
            discs_under = index % ACROSS
            too_long_across = code < across
            # A condition counts as 1 or 0. That is faster than an `if` that goes either way.
            features[STUCK] += SCALE * (too_long_across and code < down)
            features[ONE_SHORT_ACROSS] += SCALE * (code == across + 1)
            features[ONE_SHORT_DOWN] += SCALE * (code == down + 1)
            features[TOO_LONG_ACROSS] += SCALE * too_long_across
            features[STUCK_LOW] += SCALE * (too_long_across and code <= discs_under)


@inline_kernel
def _count_by_masks(grid: Grid, features: Vector) -> None:
    """Fill in the features that are the number of cells in some mask."""
    discs = occupied(grid)
    features[ROW_5] = SCALE * bits.count(discs & (BOTTOM_ROW << 4))
    features[ROW_6] = SCALE * bits.count(discs & (BOTTOM_ROW << 5))
    features[ROW_7] = SCALE * bits.count(discs & (BOTTOM_ROW << 6))

    unlike_right_neighbour = discs ^ (discs >> ACROSS)
    features[ROUGHNESS] = SCALE * bits.count(unlike_right_neighbour & ALL_BUT_RIGHT_COLUMN)

    greys = unnumbered(grid) & ~opened(grid)
    features[BURIED_GREYS] = SCALE * bits.count(greys & (greys >> UP))
    features[GREYS_TOUCHED] = SCALE * bits.count(greys & beside(numbered(grid)))

    ones = numbered(grid) & ~grid[TWOS] & ~grid[FOURS]
    pairs_down = bits.count(ones & (ones >> UP))
    pairs_across = bits.count(ones & (ones >> ACROSS))
    features[ADJACENT_ONES] = SCALE * (pairs_down + pairs_across)
