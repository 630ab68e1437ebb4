"""Suika: drop circles into a box, where two of a type merge into the next."""

from puzzlekit.core import lazy
from puzzlekit.games.suika.game import Suika
from puzzlekit.games.suika.state import Circle, Pile

__all__ = ["Circle", "Pile", "Suika"]
__getattr__ = lazy.submodules(__name__)
