"""Pictures of Tetris. The next piece waits above the ceiling; the stack is all one colour.

Rows are counted up from the floor, while a picture's y goes down from its top.
"""

import functools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from puzzlekit.draw.scene import Scene, Sprite, label
from puzzlekit.games.tetris.rules import PIECE_SPAN, ROTATIONS, Cells, width_of

# Sizes, in pixels.
CELL = 20
MARGIN = 8
FOOTER = 22
FOOTER_FONT = 13
PREVIEW_WIDTH = 36
PREVIEW_FONT = 11

ROWS_ABOVE_CEILING = PIECE_SPAN

PANEL = "#39424f"
BOARD = "#252c36"
CEILING = "#ff8a65"
STACK = "#9db0c6"
FAINT = "#c3ccd8"
WHITE = "#fff"
WARNING = "#ffb199"
PIECE_COLOURS = {
    "I": "#56d3e9",
    "J": "#6f9bff",
    "L": "#ffab4a",
    "O": "#ffe05c",
    "S": "#7fdc84",
    "T": "#cd8cf5",
    "Z": "#ff7f7f",
}


class Backdrop(NamedTuple):
    """All that a picture shows but the piece in play."""

    column_bits: Sequence[int]
    height: int
    preview: str  # a piece's name, or ""
    lines: int
    lost: bool
    text: str  # the same in words


def scene(backdrop: Backdrop, in_play: Iterable[Sprite]) -> Scene:
    """The board, its stack and its labels, with the sprites of the piece in play on top."""
    width = len(backdrop.column_bits)
    right, bottom = _picture_size(width, backdrop.height)
    baseline = bottom - 10

    sprites = [_empty_board(width, backdrop.height)]
    sprites += _stack(backdrop.column_bits, backdrop.height)
    if backdrop.preview:
        sprites += _preview(backdrop.preview, x=right - MARGIN - PREVIEW_WIDTH)
    sprites += _line_count(backdrop.lines, baseline)
    sprites += in_play
    if backdrop.lost:
        game_over = label("game over", FOOTER_FONT, WARNING, "end")
        sprites.append(Sprite(game_over, right - MARGIN, baseline))
    return Scene(right, bottom, tuple(sprites), backdrop.text)


def waiting_piece(pieces: str, width: int) -> list[Sprite]:
    """The first of these pieces, if there is one, above the middle of the board."""
    if not pieces:
        return []
    name = pieces[0]
    left = (width - width_of(ROTATIONS[name][0])) // 2
    y = MARGIN + CELL * (ROWS_ABOVE_CEILING - 1)
    return [Sprite(_piece(name, rotation=0), _x(left), y)]


def held_piece(name: str, rotation: int, left: int, height: int) -> Sprite:
    """A piece that is being aimed, resting on the ceiling."""
    return Sprite(_piece(name, rotation), _x(left), _y(height, height))


def falling_piece(name: str, rotation: int, left: int, row: int, height: int) -> Sprite:
    """A piece that falls from the ceiling, and lands in `row`."""
    origin = (_x(left), _y(height, height))
    return Sprite(_piece(name, rotation), _x(left), _y(row, height), origin)


def shadow(name: str, rotation: int, left: int, row: int, height: int) -> Sprite:
    """The outline of a piece, where it would land."""
    outline = _blocks(ROTATIONS[name][rotation], colour="none")
    return Sprite(f'<g stroke="{PIECE_COLOURS[name]}">{outline}</g>', _x(left), _y(row, height))


def flash(row: int, width: int, height: int) -> Sprite:
    """A white band over a row that is being cleared."""
    band = f'<rect width="{CELL * width}" height="{CELL}" fill="{WHITE}" opacity="0.75"/>'
    return Sprite(band, _x(0), _y(row + 1, height), pops=True)


def column_at(x: float) -> int:
    """The column under this x of the picture. It may be off the board."""
    return int((x - MARGIN) // CELL)


def _x(column: int) -> int:
    """The x of a column's left edge."""
    return MARGIN + CELL * column


def _y(row: int, height: int) -> int:
    """The y of a row's lower edge."""
    return MARGIN + CELL * (ROWS_ABOVE_CEILING + height - row)


def _picture_size(width: int, height: int) -> tuple[int, int]:
    return _x(width) + MARGIN, _y(0, height) + MARGIN + FOOTER


def _stack(column_bits: Sequence[int], height: int) -> Iterator[Sprite]:
    """A sprite for each unbroken run of full cells in a column."""
    for column, bits in enumerate(column_bits):
        from_the_floor = f"{bits:b}"[::-1]
        for run in re.finditer("1+", from_the_floor):
            cells = tuple((0, row) for row in range(len(run.group())))
            yield Sprite(_blocks(cells, STACK), _x(column), _y(run.start(), height))


def _preview(name: str, x: int) -> list[Sprite]:
    caption = label("then", PREVIEW_FONT, FAINT, "start")
    small_piece = _piece(name, rotation=0).replace("<path", '<path transform="scale(.45)"')
    return [Sprite(caption, x, MARGIN + 8), Sprite(small_piece, x, MARGIN + 32)]


def _line_count(lines: int, baseline: int) -> list[Sprite]:
    # The word and the number are apart, so that a long game stores the word only once.
    word = label("lines", FOOTER_FONT, FAINT, "start")
    number = label(f"{lines:,}", FOOTER_FONT, WHITE, "start")
    return [Sprite(word, MARGIN, baseline), Sprite(number, MARGIN + 38, baseline)]


def _piece(name: str, rotation: int) -> str:
    return _blocks(ROTATIONS[name][rotation], PIECE_COLOURS[name])


@functools.cache
def _blocks(cells: Cells, colour: str) -> str:
    """SVG for these cells, with the lower left corner of cell (0, 0) at the origin."""
    side = CELL - 2
    squares = "".join(f"M{CELL * x + 1} {-CELL * y - 1}h{side}v-{side}h-{side}z" for x, y in cells)
    return f'<path d="{squares}" fill="{colour}"/>'


@functools.cache
def _empty_board(width: int, height: int) -> Sprite:
    right, bottom = _picture_size(width, height)
    ceiling = _y(height, height)
    across = CELL * width
    down = CELL * height
    column_lines = "".join(f"M{_x(column)} {ceiling}v{down}" for column in range(1, width))
    return Sprite(
        f'<rect width="{right}" height="{bottom}" rx="11" fill="{PANEL}"/>'
        f'<rect x="{MARGIN}" y="{ceiling}" width="{across}" height="{down}" fill="{BOARD}"/>'
        f'<path d="{column_lines}" stroke="{PANEL}"/>'
        f'<path d="M{MARGIN} {ceiling}h{across}" stroke="{CEILING}" stroke-dasharray="5 4"/>'
    )
