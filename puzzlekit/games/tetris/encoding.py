"""Tetris as arrays, for other libraries."""

from puzzlekit.game import Encoding
from puzzlekit.games.tetris.game import Tetris
from puzzlekit.games.tetris.pieces import NAMES
from puzzlekit.games.tetris.state import Stack


def encoding(game: Tetris) -> Encoding:
    """The cells, top row first; then a 1 among seven for the piece, and for any preview."""

    def observe(stack: Stack) -> list[bool]:
        pieces = stack.pieces.ljust(1 + game.preview)
        cells = [cell == "#" for row in stack.rows for cell in row]
        return cells + [piece == name for piece in pieces for name in NAMES]

    return Encoding([(turn, x) for turn in range(4) for x in range(game.width)], observe)
