"""A position of Tetris, and its text diagram."""

from dataclasses import dataclass

from puzzlekit.core import diagrams
from puzzlekit.draw.scene import Scene, Sprite
from puzzlekit.game import State
from puzzlekit.games.tetris import drawing
from puzzlekit.games.tetris.fragments import Fragment, neutral_fragments
from puzzlekit.games.tetris.rules import FULL_BAG, NAMES, NO_BAG, pieces_in

EMPTY = "."
FULL = "#"
NO_PIECES = "?"
CELL_OF_BIT = str.maketrans({"0": EMPTY, "1": FULL})


@dataclass(frozen=True, slots=True, repr=False)
class Stack(State):
    """A state or an afterstate.

    `pieces` names the piece to place, and then any preview. An afterstate has one piece fewer.
    """

    column_bits: tuple[int, ...]  # for each column, a number whose bit r is the cell r rows up
    height: int  # of the board
    pieces: str
    lines: int = 0  # cleared so far
    lost: bool = False
    bag: int = NO_BAG  # a bit for each piece that is left in it

    @property
    def rows(self) -> tuple[str, ...]:
        """The rows, top first, with "#" for a full cell and "." for an empty one."""
        columns = [f"{bits:0{self.height}b}".translate(CELL_OF_BIT) for bits in self.column_bits]
        return tuple(map("".join, zip(*columns, strict=True)))

    def fragments(self) -> tuple[Fragment, ...]:
        """The stack as a picture shows it: in one colour, as a position has no history."""
        return neutral_fragments(self.column_bits)

    def backdrop(self) -> drawing.Backdrop:
        """What a picture of this position shows, apart from the piece to place."""
        width = len(self.column_bits)
        preview = self.pieces[1:]
        return drawing.Backdrop(
            width, self.height, self.fragments(), preview, self.lines, text=str(self)
        )

    def in_play(self) -> list[Sprite]:
        """What a picture adds to the backdrop: the piece to place, or the news of a loss."""
        width = len(self.column_bits)
        if self.lost:
            return [drawing.tag("game over", width, self.height)]
        return drawing.waiting_piece(self.pieces, width)

    def draw(self) -> Scene:
        return drawing.scene(self.backdrop(), self.in_play())

    def __str__(self) -> str:
        coming = " ".join(self.pieces) if self.pieces else NO_PIECES
        notes: dict[str, object] = {}
        if self.lines:
            notes["lines"] = self.lines
        if self.bag not in (NO_BAG, FULL_BAG):
            notes["bag"] = "".join(NAMES[piece] for piece in pieces_in(self.bag))
        return diagrams.write(coming, notes, self.lost, self.rows)

    __repr__ = __str__


def read_diagram(text: str, width: int, height: int, has_preview: bool, has_bag: bool) -> Stack:
    """The position that a text diagram shows, in a game with these options."""
    diagram = diagrams.Diagram(text, "next T", notes=("lines", "bag"))
    pieces = _read_pieces(diagram, has_preview)
    column_bits = _read_columns(diagram, width, height)
    bag = _read_bag(diagram, has_bag)
    lines = diagram.number("lines", default=0, least=0)
    return Stack(column_bits, height, pieces, lines, diagram.over, bag)


def _read_pieces(diagram: diagrams.Diagram, has_preview: bool) -> str:
    names = [] if diagram.coming == [NO_PIECES] else diagram.coming
    most = 2 if has_preview else 1
    fewest = 0 if diagram.over else most - 1  # as an afterstate has
    if not set(names) <= set(NAMES) or not fewest <= len(names) <= most:
        wanted = "two pieces, as this game has a preview," if has_preview else "one piece"
        raise diagram.error(0, f"needs {wanted} after 'next', out of {' '.join(NAMES)}")
    return "".join(names)


def _read_columns(diagram: diagrams.Diagram, width: int, height: int) -> tuple[int, ...]:
    rows = diagram.grid(width, height, EMPTY + FULL)
    for line, row in enumerate(rows, 1):
        if EMPTY not in row:
            raise diagram.error(line, "is full, and would have been cleared")
    column_bits = [0] * width
    for y, row in enumerate(reversed(rows)):
        for x, cell in enumerate(row):
            if cell == FULL:
                column_bits[x] |= 1 << y
    return tuple(column_bits)


def _read_bag(diagram: diagrams.Diagram, has_bag: bool) -> int:
    if "bag" not in diagram.notes:
        return FULL_BAG if has_bag else NO_BAG
    names = set(diagram.notes["bag"])
    if not has_bag or not names <= set(NAMES):
        raise diagram.error(0, f"may name a bag only with bag=true, and out of {NAMES}")
    return sum(1 << NAMES.index(name) for name in names)
