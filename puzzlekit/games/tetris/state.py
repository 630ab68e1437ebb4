"""A position of Tetris, and its text diagram."""

from dataclasses import dataclass

from puzzlekit.core import diagrams
from puzzlekit.draw.scene import Scene
from puzzlekit.game import State
from puzzlekit.games.tetris import drawing
from puzzlekit.games.tetris.pieces import FULL_BAG, NAMES

CELLS = str.maketrans("01", ".#")


@dataclass(frozen=True, slots=True, repr=False)
class Stack(State):
    """`pieces` names the piece to place, and then the preview. An afterstate has one less."""

    _columns: tuple[int, ...]
    _height: int
    pieces: str
    lines: int = 0  # cleared so far
    lost: bool = False
    _bag: int = 0

    @property
    def rows(self) -> tuple[str, ...]:
        """The rows, top first, with "#" for a full cell and "." for an empty one."""
        columns = [f"{column:0{self._height}b}".translate(CELLS) for column in self._columns]
        return tuple(map("".join, zip(*columns, strict=True)))

    def draw(self) -> Scene:
        return drawing.still(self._columns, self._height, self.pieces, self.lines, self.lost, self)

    def __str__(self) -> str:
        left = "".join(name for bit, name in enumerate(NAMES) if self._bag >> bit & 1)
        notes = {"lines": self.lines or None, "bag": left if 0 < self._bag < FULL_BAG else None}
        return diagrams.write(" ".join(self.pieces) or "?", notes, self.lost, self.rows)

    __repr__ = __str__


def read(text: str, width: int, height: int, pieces: int, bag: bool) -> Stack:
    diagram = diagrams.Diagram(text, "next T", notes=("lines", "bag"))
    coming = [] if diagram.coming == ["?"] else diagram.coming
    fewest = 0 if diagram.over else pieces - 1  # as an afterstate has
    if not set(coming) <= set(NAMES) or not fewest <= len(coming) <= pieces:
        wanted = "one piece" if pieces == 1 else "two pieces, as this game has a preview,"
        raise diagram.error(0, f"needs {wanted} after 'next', out of {' '.join(NAMES)}")
    rows = diagram.grid(width, height, ".#")
    if "#" * width in rows:
        raise diagram.error(1 + rows.index("#" * width), "is full, and would have been cleared")
    left = diagram.notes.get("bag", NAMES if bag else "")
    if not set(left) <= set(NAMES) or bool(left) != bag:
        raise diagram.error(0, f"may name a bag only with bag=true, and out of {NAMES}")
    columns = tuple(
        sum(1 << up for up, row in enumerate(reversed(rows)) if row[x] == "#") for x in range(width)
    )
    left_in_bag = sum(1 << NAMES.index(name) for name in set(left))
    lines = diagram.number("lines", 0, 0)
    return Stack(columns, height, "".join(coming), lines, diagram.over, left_in_bag)
