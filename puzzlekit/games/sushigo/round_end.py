"""The moment when a round's last cards are laid. No state of the game holds it."""

from puzzlekit.draw.scene import Scene
from puzzlekit.games.sushigo import drawing
from puzzlekit.games.sushigo.kernels import layout, rules
from puzzlekit.games.sushigo.kernels.layout import MOVER, NOBODY, PLAYERS, VIEWER, Position
from puzzlekit.games.sushigo.state import Deal

SECONDS = 3.0  # for which a replay shows the full tables


def ends_round(position: Position) -> bool:
    """Whether every seat has picked its last card of the round."""
    return bool(position[MOVER] == position[PLAYERS] and position[layout.CARDS_LEFT] == 1)


def frames(after: Deal, viewer: int = NOBODY) -> list[Scene]:
    """A picture of the full tables, if they are cleared after this afterstate."""
    position = after.unpack()
    if not ends_round(position) or position[layout.ROUND] == position[layout.ROUNDS]:
        return []
    return [drawing.still(full_tables(after, viewer), seconds=SECONDS)]


def full_tables(after: Deal, viewer: int) -> drawing.CardTable:
    """The tables once the last picks of a round are laid. The empty hands hide nothing."""
    position = after.unpack()
    rules.reveal(position)
    position[VIEWER] = viewer
    return Deal(position.tobytes()).card_table()


def earlier_points(after: Deal) -> list[int]:
    """Each seat's points from the rounds before this one."""
    position = after.unpack()
    seats = range(position[PLAYERS])
    return [int(position[layout.table_of(seat) + layout.SCORE]) for seat in seats]
