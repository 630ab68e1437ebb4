"""Drop7 as arrays, for other libraries."""

import numpy as np

from puzzlekit.game import Encoding
from puzzlekit.games.drop7.deep import Observation
from puzzlekit.games.drop7.game import Drop7


def encoding(game: Drop7) -> Encoding:
    """The columns as actions, and an observation with a row for each column.

    A row has a one-hot code of ten numbers for each cell, from the floor up, and another for the
    disc in hand. It ends with a tenth of the drops until the rise, up to 1.
    """
    task = Observation("board").task(game)
    return Encoding(task.actions, lambda state: np.minimum(task.inputs(state), 1))
