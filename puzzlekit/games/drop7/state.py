"""A position of Drop7."""

from dataclasses import dataclass

from puzzlekit.draw.scene import Scene
from puzzlekit.game import State
from puzzlekit.games.drop7 import diagram, drawing
from puzzlekit.games.drop7.kernels.bitboard import Columns, columns_of
from puzzlekit.games.drop7.kernels.rules import GRID, LEVEL, LOST, UNTIL_RISE, Board
from puzzlekit.games.drop7.rules import NO_DISC, SIZE


@dataclass(frozen=True, slots=True, repr=False)
class Position(State):
    """A state; or an afterstate, which has no disc in hand and may have stopped at a reveal.

    `board` and `disc_code` are in the form that kernels take. The properties are easier to read.
    """

    board: Board
    disc_code: int = NO_DISC

    @property
    def columns(self) -> Columns:
        """Each column's discs from the floor up: 1 to 7, 8 for grey, 9 cracked, 10 just opened."""
        return columns_of(self.board[GRID])

    @property
    def disc(self) -> int | None:
        """The disc in hand: 1 to 7, or 8 for grey. None in an afterstate or a lost position."""
        return None if self.disc_code == NO_DISC else self.disc_code

    @property
    def until_rise(self) -> int:
        """How many more drops until the floor rises."""
        return self.board[UNTIL_RISE]

    @property
    def level(self) -> int:
        """The level, which starts at 1 and goes up with each rise."""
        return self.board[LEVEL]

    @property
    def lost(self) -> bool:
        """Whether the game has been lost."""
        return self.board[LOST]

    def contents(self) -> drawing.Contents:
        """What a picture of this position shows. After a loss, it marks the top row's discs."""
        columns = self.columns
        top_cells = [(x, SIZE - 1) for x, codes in enumerate(columns) if len(codes) == SIZE]
        return drawing.Contents(
            columns=columns,
            disc=self.disc,
            until_rise=self.until_rise,
            level=self.level,
            lost=self.lost,
            text=str(self),
            losing_cells=top_cells if self.lost else (),
        )

    def draw(self) -> Scene:
        """The picture of this position."""
        return drawing.still(self.contents())

    def __str__(self) -> str:
        return diagram.write(self.board, self.disc_code)

    __repr__ = __str__
