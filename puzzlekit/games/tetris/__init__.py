"""Tetris: place falling pieces, clear full rows, and keep the stack low."""

from puzzlekit.core import lazy
from puzzlekit.games.tetris.features import FEATURES
from puzzlekit.games.tetris.game import Tetris
from puzzlekit.games.tetris.state import Stack

__all__ = ["FEATURES", "Stack", "Tetris"]
__getattr__ = lazy.submodules(__name__)
