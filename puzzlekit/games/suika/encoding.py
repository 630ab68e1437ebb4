"""Suika as arrays, for other libraries."""

import numpy as np

from puzzlekit.game import Encoding
from puzzlekit.games.suika.game import PIXELS, Suika
from puzzlekit.games.suika.rules import (
    COLUMNS,
    CURSOR_MOVES,
    MOST_CIRCLES,
    TENTHS,
    WIDTH,
    Floats,
    Y,
)
from puzzlekit.games.suika.state import Pile, check_pile

ROWS = MOST_CIRCLES + 2
SCALES = (15, TENTHS * WIDTH, TENTHS * 1000)  # what each column is divided by


def encoding(game: Suika) -> Encoding:
    """The actions, and a pile as rows of three numbers from 0 to 1.

    The first row gives the held type, the next type and the cursor. Then comes a row
    (type / 15, x / 500, y / 1000) for each circle, highest first, and then rows of zeros.
    """

    def observe(pile: Pile) -> Floats:
        check_pile(game, pile)
        circles = pile.array
        highest_first = np.argsort(-circles[:, Y], kind="stable")
        rows = np.zeros((ROWS, COLUMNS))
        rows[0] = pile.held, pile.next, TENTHS * (pile.cursor or 0)
        rows[1 : 1 + len(circles)] = circles[highest_first]
        return np.minimum(rows / SCALES, 1)

    return Encoding(CURSOR_MOVES if game.controls == "cursor" else PIXELS, observe)
