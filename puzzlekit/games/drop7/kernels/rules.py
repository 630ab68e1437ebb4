"""A move of Drop7: the drop, its chain of waves, the reveals and the rise. See ../rules.py.

A *board* is all of a position but the disc in hand. It is a plain tuple, because a NamedTuple
takes five times as long to pass between Python and a kernel:

    grid          the discs, as bitboard.py lays them out
    until_rise    the drops that are left in this level
    level
    wave          how many waves this chain has had; 0 when the board is at rest
    lost
"""

from typing import Final, TypeAlias

import numpy as np

from puzzlekit.core import bits
from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.core.keys import WORLD, below, derive
from puzzlekit.games.drop7.kernels.bitboard import (
    ACROSS,
    BOTTOM_ROW,
    EMPTY_GRID,
    EVERY_CELL,
    LEFT_COLUMN,
    TOP_ROW,
    UP,
    Grid,
    Mask,
    beside,
    bit_at,
    bit_index,
    cracked,
    fallen,
    matching,
    occupied,
    opened,
    raised,
    run_lengths,
    unnumbered,
    with_code,
)
from puzzlekit.games.drop7.rules import (
    CRACKED,
    EMPTY,
    LAST_WAVE,
    OPENED,
    RULE_SETS,
    SIZE,
    points_per_disc,
)

Board: TypeAlias = tuple[Grid, int, int, int, bool]

# The index of each part of a Board.
GRID: Final = 0
UNTIL_RISE: Final = 1
LEVEL: Final = 2
WAVE: Final = 3
LOST: Final = 4

# POINTS[rule_set, wave] is what one disc earns.
POINTS = np.array(
    [[points_per_disc(rules, wave) for wave in range(LAST_WAVE + 1)] for rules in RULE_SETS]
)


@inline_kernel
def drops_in_level(rule_set: int, level: int) -> int:
    """How many drops a level has."""
    rules = RULE_SETS[rule_set]
    return max(rules.fewest_drops, rules.first_level_drops - (level - 1))


@inline_kernel
def _start_of_level(rule_set: int, grid: Grid, level: int) -> Board:
    return grid, drops_in_level(rule_set, level), level, 0, False


@kernel
def opening(rule_set: int) -> Board:
    """The board on which a game starts."""
    grid = raised(EMPTY_GRID) if RULE_SETS[rule_set].starts_with_greys else EMPTY_GRID
    return _start_of_level(rule_set, grid, 1)


@inline_kernel
def deal(rule_set: int, key: int) -> int:
    """The next disc in hand. It takes the key's first draw, and reveals take the later ones."""
    return 1 + below(derive(key, WORLD, 0), RULE_SETS[rule_set].disc_kinds)


@inline_kernel
def has_room(board: Board, column: int) -> bool:
    """Whether the top cell of a column is empty."""
    return not bit_at(occupied(board[GRID]), bit_index(column, SIZE - 1))


@inline_kernel
def drop(rule_set: int, board: Board, disc: int, column: int) -> tuple[Board, int]:
    """The player's half of a move: (afterstate, points)."""
    return run_chain(rule_set, landed(board, disc, column))


@inline_kernel
def settle(rule_set: int, board: Board, key: int) -> tuple[Board, int]:
    """The world's half of a move, but for the deal: (board at rest, points)."""
    total = 0
    draws = 0
    while opened(board[GRID]):
        board, draws = reveal(board, key, draws)
        board, points = run_chain(rule_set, board)
        total += points
    return board, total


@inline_kernel
def landed(board: Board, disc: int, column: int) -> Board:
    """The board with the disc in its column, before anything breaks."""
    grid, until_rise, level, _, _ = board
    lowest_empty_cells = occupied(grid) + BOTTOM_ROW  # adding 1 carries through a column's discs
    cell = lowest_empty_cells & (LEFT_COLUMN << (ACROSS * column))
    return with_code(grid, cell, disc), until_rise - 1, level, 0, False


@inline_kernel
def reveal(board: Board, key: int, draws: int) -> tuple[Board, int]:
    """Give each opened grey a number. `draws` counts the numbers that this key has given."""
    grid, until_rise, level, wave, lost = board
    waiting = opened(grid)
    while waiting:
        cell = waiting & -waiting  # the lowest bit that is set
        waiting ^= cell
        draws += 1
        number = 1 + below(derive(key, WORLD, draws), SIZE)
        grid = with_code(grid, cell, number)
    return (grid, until_rise, level, wave, lost), draws


@kernel
def run_chain(rule_set: int, board: Board) -> tuple[Board, int]:
    """Advance until the board is at rest, or a grey has opened. Returns (board, points)."""
    total = 0
    goes_on = True
    while goes_on:
        board, points, goes_on = advance(rule_set, board)
        total += points
    return board, total


@inline_kernel
def advance(rule_set: int, board: Board) -> tuple[Board, int, bool]:
    """Make one thing happen: a wave, or else the rise, or else the board comes to rest.

    Returns (board, points, whether more can happen without chance).
    """
    grid, until_rise, level, wave, _ = board
    broken = breaking(grid)
    if broken:
        wave += 1
        grid = fallen(_break(grid, broken))
        points = bits.count(broken) * POINTS[rule_set, min(wave, LAST_WAVE)]
        if not occupied(grid):
            points += RULE_SETS[rule_set].clear_bonus
        return (grid, until_rise, level, wave, False), points, not opened(grid)

    rise_is_due = until_rise == 0
    if rise_is_due and not (occupied(grid) & TOP_ROW):
        risen = _start_of_level(rule_set, raised(grid), level + 1)
        return risen, RULE_SETS[rule_set].level_bonus, True

    lost = rise_is_due or occupied(grid) == EVERY_CELL
    at_rest = (grid, until_rise, level, 0, lost)
    return at_rest, 0, False


@inline_kernel
def breaking(grid: Grid) -> Mask:
    """The numbered discs that equal the length of their run, down or across."""
    discs = occupied(grid)
    return matching(grid, run_lengths(discs, UP)) | matching(grid, run_lengths(discs, ACROSS))


@inline_kernel
def _break(grid: Grid, broken: Mask) -> Grid:
    """Remove the broken discs. Each of them hits the greys beside it."""
    above = broken << UP
    under = broken >> UP
    right = broken << ACROSS
    left = broken >> ACROSS
    beside_two = (above & under) | (left & right) | ((above | under) & (left | right))
    hit = unnumbered(grid) & beside(broken)
    opening_now = hit & (beside_two | cracked(grid))

    grid = with_code(grid, broken, EMPTY)
    grid = with_code(grid, hit, CRACKED)
    return with_code(grid, opening_now, OPENED)
