"""The rules of 2048, on a bitboard.

A row has only 65,536 possible contents, so each is slid once, in advance. A move then costs four
look-ups in a table. To move up or down, the board is transposed first.

A set of moves is a number with a bit for each: bit 0 for UP, bit 1 for LEFT, and so on.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.core.keys import WORLD, below, derive
from puzzlekit.games.twenty48.kernels.bitboard import (
    BOARD_BITS,
    CELL_BITS,
    CELL_MASK,
    ONE_IN_EVERY_CELL,
    POSSIBLE_ROWS,
    ROW_BITS,
    ROW_MASK,
    Bits,
    count_cells,
    empty_cells,
    mirror,
    transpose,
)
from puzzlekit.games.twenty48.rules import (
    CHANCE_OF_FOUR,
    DOWN,
    LEFT,
    MAX_RANK,
    MOVES,
    NEW_TILES,
    OPENING_TILES,
    RANK_OF_TILE,
    RIGHT,
    UP,
)

ByMove: TypeAlias = tuple[int, int, int, int]  # a number for each move, in the order of MOVES

MOVE_COUNT = len(MOVES)
EVERY_MOVE = 0b1111
ILLEGAL = -1  # in place of a reward
NEW_RANKS = tuple((RANK_OF_TILE[tile], probability) for tile, probability in NEW_TILES.items())

# A key's low 32 bits choose a new tile's cell. Its other 31 choose between a 2 and a 4.
BITS_FOR_THE_CELL = 32
FOUR_BELOW = int(CHANCE_OF_FOUR * 2**31)

# An entry of SLID_ROWS:  | points, the same both ways | the row slid right | the row slid left |
RIGHT_SHIFT = ROW_BITS
POINTS_SHIFT = 2 * ROW_BITS


@kernel
def _slide_row_left(row: int) -> tuple[int, int]:
    """One row after a move to the left, and the points that it earns."""
    slid = 0
    points = 0
    last_shift = ROW_BITS  # where the last tile was put
    last_rank = 0  # its rank; 0 once it has merged
    for shift in range(ROW_BITS - CELL_BITS, -1, -CELL_BITS):
        rank = (row >> shift) & CELL_MASK
        if rank == 0:
            continue
        if rank == last_rank and rank < MAX_RANK:
            slid += 1 << last_shift  # the last tile goes up a rank
            points += 1 << (rank + 1)
            last_rank = 0
        else:
            last_shift -= CELL_BITS
            slid |= rank << last_shift
            last_rank = rank
    return slid, points


@kernel
def _slide_every_row(table: NDArray[np.int64]) -> None:
    for row in range(len(table)):
        left, points = _slide_row_left(row)
        mirrored_right, _ = _slide_row_left(mirror(row))
        right = mirror(mirrored_right)
        table[row] = (points << POINTS_SHIFT) | (right << RIGHT_SHIFT) | left


SLID_ROWS = np.empty(POSSIBLE_ROWS, np.int64)
_slide_every_row(SLID_ROWS)


@inline_kernel
def _slide_sideways(board: Bits) -> tuple[Bits, Bits, int]:
    """The board slid left, the board slid right, and the points that either earns."""
    left = 0
    right = 0
    points = 0
    for shift in range(0, BOARD_BITS, ROW_BITS):
        entry = SLID_ROWS[(board >> shift) & ROW_MASK]
        left |= (entry & ROW_MASK) << shift
        right |= ((entry >> RIGHT_SHIFT) & ROW_MASK) << shift
        points += entry >> POINTS_SHIFT
    return left, right, points


@inline_kernel
def try_moves(board: Bits, study_rules: bool) -> tuple[int, ByMove, ByMove]:
    """The set of legal moves, and the afterstates and the rewards of all four moves."""
    left, right, row_points = _slide_sideways(board)
    up, down, column_points = _slide_sideways(transpose(board))
    afters = (transpose(up), left, right, transpose(down))
    rewards = (column_points, row_points, row_points, column_points)
    return _legal_among(board, afters, study_rules), afters, rewards


@inline_kernel
def _legal_among(board: Bits, afters: ByMove, study_rules: bool) -> int:
    if study_rules and empty_cells(board):
        return EVERY_MOVE
    return (
        ((afters[UP] != board) << UP)
        | ((afters[LEFT] != board) << LEFT)
        | ((afters[RIGHT] != board) << RIGHT)
        | ((afters[DOWN] != board) << DOWN)
    )


@inline_kernel
def is_among(move: int, moves: int) -> int:
    """1 if the move is in this set of moves, and otherwise 0."""
    return (moves >> move) & 1


@kernel
def legal_moves(board: Bits, study_rules: bool) -> int:
    """The set of legal moves. It is 0 once the game is over."""
    legal, _, _ = try_moves(board, study_rules)
    return legal


@kernel
def slide(board: Bits, move: int, study_rules: bool) -> tuple[Bits, int]:
    """The afterstate of a move, and its reward or ILLEGAL."""
    legal, afters, rewards = try_moves(board, study_rules)
    if not is_among(move, legal):
        return board, ILLEGAL
    return afters[move], rewards[move]


@inline_kernel
def spawn(board: Bits, key: int) -> Bits:
    """The board with a new 2 or 4 on a random empty cell. A full board stays as it is."""
    luck = derive(key, WORLD, 0)
    empty = empty_cells(board)
    drawn = below(luck, count_cells(empty))
    # A loop over the cells would be slow. Multiplying writes in every cell at once how many empty
    # cells come after it, and XOR then leaves 0 wherever that is the drawn number.
    empty_after = (empty << CELL_BITS) * ONE_IN_EVERY_CELL
    matches = empty_cells(empty_after ^ (drawn * ONE_IN_EVERY_CELL))
    new_tile = matches & empty  # rank 1, in the one chosen cell
    if (luck >> BITS_FOR_THE_CELL) < FOUR_BELOW:
        new_tile *= 2
    return board | new_tile


@kernel
def opening(key: int) -> Bits:
    """The first board of a game."""
    board = 0
    for number in range(1, OPENING_TILES + 1):
        board = spawn(board, derive(key, WORLD, number))
    return board
