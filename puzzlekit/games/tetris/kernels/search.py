"""Choosing a placement. Its value is the weighted sum of its features, and the highest wins."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.games.tetris.kernels.features import (
    COUNT_WITHOUT_SURFACE,
    FEATURE_COUNT,
    SURFACE_GROUP,
    Vector,
    measure,
)
from puzzlekit.games.tetris.kernels.pieces import PIECE_HEIGHT, PIECE_WIDTH, ROTATION_COUNT
from puzzlekit.games.tetris.kernels.rules import OVERFLOW, Columns, place
from puzzlekit.games.tetris.rules import MAX_ROTATIONS

Move: TypeAlias = tuple[int, int, int]  # piece, rotation, left

NO_PIECE = -1
LOSES_NOW = -np.inf
LOSES_NEXT = -1e15  # this piece fits, but the one after it will not


class Evaluator(NamedTuple):
    """Weights, and arrays to work in, as a kernel cannot make any. Each thread needs its own."""

    weights: Vector
    groups: int  # the set of the groups of features that are measured
    features: Vector  # of the latest placement
    after: Columns  # the board after that placement
    after_next: Columns  # the board after the next piece too
    values: NDArray[np.float64]  # of each placement, in the order of the game's actions


def new_evaluator(weights: Vector, groups: int, width: int) -> Evaluator:
    """An evaluator for boards of this width."""
    return Evaluator(
        weights,
        groups,
        features=np.zeros(FEATURE_COUNT),
        after=np.zeros(width, np.int64),
        after_next=np.zeros(width, np.int64),
        values=np.zeros(MAX_ROTATIONS * width),
    )


@inline_kernel
def _value_of(
    evaluator: Evaluator, columns: Columns, height: int, move: Move, after: Columns
) -> float:
    """The value of one move. The board that it leads to is left in `after`."""
    piece, rotation, left = move
    row, cleared, own_cells = place(columns, height, piece, rotation, left, after)
    if cleared == OVERFLOW:
        return LOSES_NOW
    landing_height = row + (PIECE_HEIGHT[piece, rotation] - 1) / 2
    measure(after, height, landing_height, cleared, own_cells, evaluator.groups, evaluator.features)
    count = FEATURE_COUNT if evaluator.groups & SURFACE_GROUP else COUNT_WITHOUT_SURFACE
    total = 0.0
    for feature in range(count):
        total += evaluator.weights[feature] * evaluator.features[feature]
    return total


@kernel
def _best_next_value(evaluator: Evaluator, height: int, piece: int) -> float:
    """The value of the best placement of the next piece, on the board `evaluator.after`."""
    columns = evaluator.after
    best = LOSES_NEXT
    for rotation in range(ROTATION_COUNT[piece]):
        for left in range(len(columns) - PIECE_WIDTH[piece, rotation] + 1):
            move = (piece, rotation, left)
            best = max(best, _value_of(evaluator, columns, height, move, evaluator.after_next))
    return best


@kernel
def best_placement(
    evaluator: Evaluator, columns: Columns, height: int, piece: int, next_piece: int
) -> tuple[int, int]:
    """The first of the best placements, as (rotation, left). It also fills `evaluator.values`.

    Unless `next_piece` is NO_PIECE, each value includes that of the next piece's best placement.
    """
    best = (0, 0)
    best_value = LOSES_NOW
    index = 0
    for rotation in range(ROTATION_COUNT[piece]):
        for left in range(len(columns) - PIECE_WIDTH[piece, rotation] + 1):
            move = (piece, rotation, left)
            value = _value_of(evaluator, columns, height, move, evaluator.after)
            if next_piece != NO_PIECE and value != LOSES_NOW:
                value += _best_next_value(evaluator, height, next_piece)
            evaluator.values[index] = value
            index += 1
            if value > best_value:
                best = (rotation, left)
                best_value = value
    return best


@kernel
def measure_move(evaluator: Evaluator, columns: Columns, height: int, move: Move) -> bool:
    """Fill `evaluator.features` for one move. Returns False if it loses, and so has none."""
    return _value_of(evaluator, columns, height, move, evaluator.after) != LOSES_NOW
