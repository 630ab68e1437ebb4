"""2048 as arrays, for other libraries."""

import numpy as np
from numpy.typing import NDArray

from puzzlekit.game import Encoding
from puzzlekit.games.twenty48.game import Twenty48
from puzzlekit.games.twenty48.rules import MAX_RANK, MOVES, SIZE
from puzzlekit.games.twenty48.state import Board

ONE_HOT = np.eye(MAX_RANK + 1)


def encoding(game: Twenty48) -> Encoding:
    """For each of the 4×4 cells, a 1 at its rank: 0 for empty, 1 for a 2, and so on to 15."""
    return Encoding(MOVES, _observe)


def _observe(board: Board) -> NDArray[np.float64]:
    ranks = np.reshape(board.ranks, (SIZE, SIZE))
    return np.take(ONE_HOT, ranks, axis=0)
