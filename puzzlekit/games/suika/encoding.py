"""Suika as arrays, for other libraries."""

import numpy as np

from puzzlekit.game import Encoding
from puzzlekit.games.suika.game import CURSOR_MOVES, Suika
from puzzlekit.games.suika.rules import MOST_CIRCLES, TENTHS, WIDTH, Floats
from puzzlekit.games.suika.state import Pile

SCALES = 15, TENTHS * WIDTH, TENTHS * 1000


def encoding(game: Suika) -> Encoding:
    """Rows of three: (held / 15, next / 15, cursor / 500); then for each circle, highest first,
    (type / 15, x / 500, y / 1000); then zeros."""

    def observe(pile: Pile) -> Floats:
        rows, circles = np.zeros((MOST_CIRCLES + 2, 3)), pile._array
        rows[0] = pile.held, pile.next, TENTHS * (pile.cursor or 0)
        rows[1 : 1 + len(circles)] = circles[np.argsort(-circles[:, 2], kind="stable")]
        return np.minimum(rows / SCALES, 1)

    return Encoding(CURSOR_MOVES if game.controls == "cursor" else range(WIDTH), observe)
