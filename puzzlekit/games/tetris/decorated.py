"""A position of Tetris that remembers, for its picture, which piece each block came from."""

from dataclasses import dataclass

from puzzlekit.draw.scene import Sprite
from puzzlekit.games.tetris import drawing, fragments
from puzzlekit.games.tetris.fragments import Fragment
from puzzlekit.games.tetris.state import Stack


@dataclass(frozen=True, eq=False, repr=False)
class DecoratedStack(Stack):
    """It equals the plain position, and prints the same. Only views make one."""

    placed: tuple[Fragment, ...] = ()
    losing_piece: Fragment | None = None

    def fragments(self) -> tuple[Fragment, ...]:
        return self.placed

    def in_play(self) -> list[Sprite]:
        if self.losing_piece is None:
            return super().in_play()
        piece = drawing.placed(self.losing_piece, self.height)
        marks = drawing.losing_marks(self.losing_piece, self.height)
        return [piece, *marks, *super().in_play()]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Stack):
            return NotImplemented
        return _plain_fields(self) == _plain_fields(other)

    __hash__ = Stack.__hash__


def decorate(before: Stack, piece: Fragment, after: Stack) -> DecoratedStack:
    """`after`, with the colours of `before` and of the piece that has just landed."""
    if piece.cells_from(before.height):
        return DecoratedStack(*_plain_fields(after), before.fragments(), losing_piece=piece)
    placed = (*before.fragments(), piece)
    rows = fragments.rows_filled(before.column_bits, piece)
    if rows:
        remains = fragments.without_rows(placed, rows)
        placed = tuple(fragments.moved_down(fragment, rows) for fragment in remains)
    return DecoratedStack(*_plain_fields(after), placed)


def _plain_fields(stack: Stack) -> tuple[tuple[int, ...], int, str, int, bool, int]:
    return stack.column_bits, stack.height, stack.pieces, stack.lines, stack.lost, stack.bag
