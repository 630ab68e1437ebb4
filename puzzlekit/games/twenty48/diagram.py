"""The text diagram of a square board of tiles: writing it, and reading it."""

from collections.abc import Sequence
from typing import TypeAlias

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.games.twenty48.rules import MAX_TILE, TILE_OF_RANK

Rows: TypeAlias = Sequence[Sequence[int]]

EMPTY = "."
TILE_OF_TEXT = {EMPTY: 0} | {str(tile): tile for tile in TILE_OF_RANK}
BYTE_ORDER_MARK = "\ufeff"


def write(rows: Rows) -> str:
    """A line for each row, with the columns lined up."""
    width = max(len(str(tile)) for row in rows for tile in row)
    lines = []
    for row in rows:
        cells = [str(tile) if tile else EMPTY for tile in row]
        lines.append(" ".join(cell.rjust(width) for cell in cells))
    return "\n".join(lines)


def read(text: str, size: int) -> list[int]:
    """The tiles of a diagram, row by row. A slash may stand for the end of a line."""
    if not isinstance(text, str):
        raise PuzzlekitError(
            f"A diagram is text, such as '2 . . 4\\n...', not {type(text).__name__}."
        )
    text = text.lstrip(BYTE_ORDER_MARK).replace("/", "\n")
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if len(lines) != size:
        raise PuzzlekitError(f"A diagram has {size} lines of tiles, and this has {len(lines)}.")
    tiles = []
    for number, line in enumerate(lines, 1):
        tiles += _read_line(number, line, size)
    return tiles


def _read_line(number: int, line: str, size: int) -> list[int]:
    where = f"Line {number} of the diagram, {line[:60]!r},"
    cells = line.split()
    if len(cells) != size:
        raise PuzzlekitError(f"{where} needs {size} cells with spaces between them.")
    for cell in cells:
        if cell not in TILE_OF_TEXT:
            raise PuzzlekitError(
                f"{where} has {cell[:20]!r}. A cell is '.' or one of 2, 4, 8, ... {MAX_TILE}."
            )
    return [TILE_OF_TEXT[cell] for cell in cells]
