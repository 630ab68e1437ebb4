"""Tetris as arrays, for other libraries."""

from puzzlekit.game import Encoding
from puzzlekit.games.tetris.game import Tetris
from puzzlekit.games.tetris.rules import MAX_ROTATIONS, NAMES
from puzzlekit.games.tetris.state import FULL, Stack


def encoding(game: Tetris) -> Encoding:
    """The cells, top row first; then a 1 among seven for the piece, and for any preview."""

    def observe(stack: Stack) -> list[bool]:
        cells = [cell == FULL for row in stack.rows for cell in row]
        pieces = stack.pieces.ljust(game.pieces_shown)  # a missing piece is all 0s
        one_hot = [piece == name for piece in pieces for name in NAMES]
        return cells + one_hot

    actions = [(rotation, left) for rotation in range(MAX_ROTATIONS) for left in range(game.width)]
    return Encoding(actions, observe)
