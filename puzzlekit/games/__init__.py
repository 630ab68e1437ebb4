"""The games. Each is a folder, and a line here."""

from puzzlekit.game import GAMES

GAMES["2048"] = "puzzlekit.games.twenty48:Twenty48"
GAMES["2048-mini"] = "puzzlekit.games.twenty48.mini:Mini"
GAMES["tetris"] = "puzzlekit.games.tetris:Tetris"
GAMES["drop7"] = "puzzlekit.games.drop7:Drop7"
GAMES["suika"] = "puzzlekit.games.suika:Suika"
GAMES["sushigo"] = "puzzlekit.games.sushigo:SushiGo"
