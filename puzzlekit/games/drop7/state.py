"""A position of Drop7, and its text diagram."""

from dataclasses import dataclass

from puzzlekit.core import diagrams
from puzzlekit.draw.scene import Scene
from puzzlekit.game import State
from puzzlekit.games.drop7 import drawing, rules
from puzzlekit.games.drop7.grid import ACROSS, EVERY_CELL, SIZE, Grid
from puzzlekit.games.drop7.rules import Board

SIGNS = ".1234567#+?"  # by code
NO_DISC = 0
# For one column of one mask: its bits, each moved to a byte of its own.
SPREAD = [sum((byte >> row & 1) << 8 * row for row in range(SIZE)) for byte in range(128)]


@dataclass(frozen=True, slots=True, repr=False)
class Position(State):
    """A state; or an afterstate, which has no disc in hand and may have stopped at a reveal."""

    _board: Board
    _disc: int = NO_DISC

    @property
    def columns(self) -> tuple[tuple[int, ...], ...]:
        """Each column's discs from the floor up: 1 to 7, 8 for grey, 9 cracked, 10 just opened."""
        return columns_of(self._board[0])

    @property
    def disc(self) -> int | None:
        """The disc in hand."""
        return self._disc or None

    @property
    def until_rise(self) -> int:
        """How many more drops until the floor rises."""
        return self._board[1]

    @property
    def level(self) -> int:
        return self._board[2]

    @property
    def lost(self) -> bool:
        return self._board[4]

    def draw(self) -> Scene:
        return drawing.still(self)

    def __str__(self) -> str:
        columns = [(*column, *[0] * (SIZE - len(column))) for column in self.columns]
        rows = (" ".join(SIGNS[code] for code in row) for row in zip(*columns, strict=True))
        notes = {"rise": self.until_rise, "level": self.level, "wave": self._board[3] or None}
        coming = SIGNS[self._disc] if self._disc else "?"
        return diagrams.write(coming, notes, self.lost, list(rows)[::-1])

    __repr__ = __str__


def columns_of(grid: Grid) -> tuple[tuple[int, ...], ...]:
    ones, twos, fours, eights = (mask.to_bytes(SIZE, "little") for mask in grid)
    spread = (
        SPREAD[a] | SPREAD[b] << 1 | SPREAD[c] << 2 | SPREAD[d] << 3
        for a, b, c, d in zip(ones, twos, fours, eights, strict=True)
    )
    return tuple([tuple(codes.to_bytes(SIZE, "little").rstrip(b"\0")) for codes in spread])


def read(text: str, rule_set: int) -> Position:
    diagram = diagrams.Diagram(text, "next 3", notes=("rise", "level", "wave"))
    discs = list(SIGNS[1 : 1 + rules.TABLE[rule_set].discs])
    if len(diagram.coming) != 1 or diagram.coming[0] not in [*discs, "?"]:
        raise diagram.error(0, f"needs one disc after 'next', out of {' '.join(discs)}")
    disc = NO_DISC if diagram.coming == ["?"] else SIGNS.index(diagram.coming[0])
    rows, masks = diagram.grid(SIZE, SIZE, SIGNS[:-1] if disc else SIGNS), [0, 0, 0, 0]
    for line, row in enumerate(rows, 1):
        for column, sign in enumerate(row):
            if sign != "." and line < SIZE and rows[line][column] == ".":
                raise diagram.error(line, f"has a disc in column {column} with nothing under it")
            for digit in range(4):
                masks[digit] |= (SIGNS.index(sign) >> digit & 1) << ACROSS * column + SIZE - line
    level, stopped = diagram.number("level", 1, 1), "?" in "".join(rows)
    drops = rules.drops_in(rule_set, level)
    to_rise = diagram.number("rise", drops, 0 if diagram.over or stopped else 1, drops)
    wave = diagram.number("wave", stopped * 1, stopped * 1, stopped * rules.LAST_WAVE)
    ones, twos, fours, eights = masks
    lost = not stopped and (diagram.over or ones | twos | fours | eights == EVERY_CELL)
    return Position(((ones, twos, fours, eights), to_rise, level, wave, lost), disc)
