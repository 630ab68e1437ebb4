"""Drop7: drop numbered discs, break them in chains, and stay below the rising floor."""

from puzzlekit.core import lazy
from puzzlekit.games.drop7.features import FEATURES
from puzzlekit.games.drop7.game import Drop7
from puzzlekit.games.drop7.state import Position
from puzzlekit.games.drop7.study import QTable

__all__ = ["FEATURES", "Drop7", "Position", "QTable"]
__getattr__ = lazy.submodules(__name__)
