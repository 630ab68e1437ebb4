"""A lost position of Drop7 that remembers, for its picture, how the last move ended."""

from dataclasses import dataclass

from puzzlekit.games.drop7 import drawing
from puzzlekit.games.drop7.rules import GREY, SIZE
from puzzlekit.games.drop7.state import Position


@dataclass(frozen=True, eq=False, repr=False)
class DecoratedPosition(Position):
    """It equals the plain position, and prints the same. Only views make one."""

    filled_column: int | None = None  # where the last disc fell, if that disc filled the board

    def contents(self) -> drawing.Contents:
        contents = super().contents()
        if self.until_rise == 0:
            # The rules stop before the rise that loses. The picture shows it, to give the reason.
            risen = [(GREY, *codes) for codes in contents.columns]
            pushed_out = [(column, row + 1) for column, row in contents.losing_cells]
            return contents._replace(columns=risen, losing_cells=pushed_out)
        if self.filled_column is not None:
            return contents._replace(losing_cells=[(self.filled_column, SIZE - 1)])
        return contents

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position):
            return NotImplemented
        return (self.board, self.disc_code) == (other.board, other.disc_code)

    __hash__ = Position.__hash__


def decorate(before: Position, column: int, after: Position) -> Position:
    """`after`, with the cause of the loss if the drop into this column has lost the game."""
    if not after.lost:
        return after
    has_risen = after.level > before.level
    return DecoratedPosition(after.board, after.disc_code, None if has_risen else column)
