"""The games. Each is a folder, and a line here."""

from puzzlekit.core import lazy
from puzzlekit.game import GAMES, TITLES

__getattr__ = lazy.submodules(__name__)

GAMES["2048"] = "puzzlekit.games.twenty48:Twenty48"
GAMES["2048-mini"] = "puzzlekit.games.twenty48.mini:Mini"
GAMES["tetris"] = "puzzlekit.games.tetris:Tetris"
GAMES["drop7"] = "puzzlekit.games.drop7:Drop7"
GAMES["suika"] = "puzzlekit.games.suika:Suika"
GAMES["sushigo"] = "puzzlekit.games.sushigo:SushiGo"

# Two small games, on which a whole algorithm can be watched.
GAMES["maze"] = "puzzlekit.games.maze:Maze"
GAMES["four"] = "puzzlekit.games.four:Four"

# The game of the third project.
GAMES["blocks"] = "puzzlekit.games.blocks:Blocks"

# The capstone's variants.
GAMES["2048-cramped"] = "puzzlekit.games.twenty48.variant:Cramped"
GAMES["tetris-sprint"] = "puzzlekit.games.tetris.variant:Sprint"
GAMES["drop7-sprint"] = "puzzlekit.games.drop7.variant:Sprint"
GAMES["suika-crowd"] = "puzzlekit.games.suika.variant:Crowd"
GAMES["sushigo-diet"] = "puzzlekit.games.sushigo.variant:Diet"

TITLES["2048-mini"] = "Mini 2048"
TITLES["sushigo"] = "Sushi Go"
TITLES["sushigo-diet"] = "Sushi Go (diet)"
TITLES["four"] = "Four in a row"
