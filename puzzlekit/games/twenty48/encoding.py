"""2048 as arrays, for other libraries."""

import numpy as np

from puzzlekit.game import Encoding
from puzzlekit.games.twenty48.bitboard import MOVES
from puzzlekit.games.twenty48.game import Twenty48


def encoding(game: Twenty48) -> Encoding:
    """For each of the 4×4 cells, a 1 at its rank: 0 for empty, 1 for a 2, and so on to 15."""
    return Encoding(tuple(MOVES), lambda board: np.eye(16)[np.reshape(board.ranks, (4, 4))])
