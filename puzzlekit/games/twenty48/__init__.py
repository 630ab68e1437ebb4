"""2048: slide the tiles, merge equal ones, and last as long as you can."""

from puzzlekit.core import lazy
from puzzlekit.games.twenty48.game import Twenty48
from puzzlekit.games.twenty48.state import Board
from puzzlekit.games.twenty48.values import Network

__all__ = ["Board", "Network", "Twenty48"]
__getattr__ = lazy.submodules(__name__)
