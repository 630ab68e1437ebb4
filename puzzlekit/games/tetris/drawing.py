"""Pictures of Tetris. The next piece waits above the ceiling, which is a dashed line.

Rows are counted up from the floor, while a picture's y goes down from its top.
"""

import functools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from puzzlekit.draw.scene import Scene, Sprite, label
from puzzlekit.games.tetris import piece_drawing
from puzzlekit.games.tetris.fragments import Fragment
from puzzlekit.games.tetris.piece_drawing import CELL, DANGER, WHITE
from puzzlekit.games.tetris.rules import (
    PIECE_SPAN,
    POINTS_FOR_ROWS,
    ROTATIONS,
    Cells,
    height_of,
    width_of,
)

# Sizes, in pixels.
MARGIN = 8
FOOTER = 22
FOOTER_FONT = 14
LINE_COUNT_X = MARGIN + 39
PREVIEW_WIDTH = 80
PREVIEW_HEIGHT = 26
PREVIEW_SCALE = 0.5
TAG_WIDTH = 86
TAG_HEIGHT = 20
HELD_CENTRE = 34  # how far the middle of the piece in play is above the ceiling
HELD_GAP = 4  # the least space under that piece

ROWS_ABOVE_CEILING = PIECE_SPAN
CEILING_Y = MARGIN + CELL * ROWS_ABOVE_CEILING
NARROWEST_FULL_FOOTER = 8  # in columns; on a narrower board, a warning covers the line count

PANEL = "#2f3848"
BOARD = "#141923"
GRID = "#272f3d"
CEILING = "#ff8a65"
FAINT = "#c3ccd8"
GOLD = "#ffe05c"

CLEAR_NAMES = {1: "1 line", 2: "2 lines", 3: "3 lines", 4: "Tetris!"}


class Backdrop(NamedTuple):
    """All that a picture shows but the piece in play."""

    width: int
    height: int
    fragments: Sequence[Fragment]  # the stack
    preview: str  # a piece's name, or ""
    lines: int
    text: str  # the same in words


def scene(backdrop: Backdrop, in_play: Iterable[Sprite], seconds: float = 0.2) -> Scene:
    """The board, its stack and its labels, with the sprites of the piece in play on top."""
    width = backdrop.width
    height = backdrop.height
    right, bottom = _picture_size(width, height)

    sprites = [_empty_board(width, height)]
    sprites += _line_count(backdrop.lines, baseline=bottom - 10)
    if backdrop.preview:
        sprites.append(Sprite(_preview(backdrop.preview), right - MARGIN - PREVIEW_WIDTH, 4))
    sprites += [placed(fragment, height) for fragment in backdrop.fragments]
    sprites += in_play
    return Scene(right, bottom, tuple(sprites), backdrop.text, seconds)


def placed(fragment: Fragment, height: int) -> Sprite:
    """The blocks of a fragment, in their place on the board."""
    return _at(fragment, piece_drawing.blocks(fragment.cells, fragment.name), height)


def waiting_piece(pieces: str, width: int) -> list[Sprite]:
    """The first of these pieces, if there is one, above the middle of the board."""
    if not pieces:
        return []
    name = pieces[0]
    cells = ROTATIONS[name][0]
    left = (width - 1) // 2 - (width_of(cells) - 1) // 2
    return [Sprite(piece_drawing.blocks(cells, name), _x(left), _held_y(cells))]


def held(piece: Fragment) -> Sprite:
    """A piece above the ceiling, straight over the place where it will land."""
    blocks = piece_drawing.blocks(piece.cells, piece.name)
    return Sprite(blocks, _x(piece.left), _held_y(piece.cells))


def aimed(piece: Fragment, width: int, height: int) -> list[Sprite]:
    """A piece that is ready to drop, and its ghost; or a warning, if the piece would not fit."""
    ghost = _at(piece, piece_drawing.ghost(piece.cells, piece.name), height)
    if piece.cells_from(height):
        return [ghost, *losing_marks(piece, height), tag("will lose", width, height)]
    return [_beam(piece, height), ghost, held(piece)]


def losing_marks(piece: Fragment, height: int) -> list[Sprite]:
    """An outline round a piece that does not fit, and a cross on each cell that sticks out."""
    marks = piece_drawing.crosses(piece.cells_from(height)) + piece_drawing.outline(piece.cells)
    return [_at(piece, marks, height)]


def tag(text: str, width: int, height: int) -> Sprite:
    """A warning in the footer, in white on red."""
    right, bottom = _picture_size(width, height)
    across = TAG_WIDTH if width >= NARROWEST_FULL_FOOTER else CELL * width
    box = f'x="{-across / 2:g}" y="-14.5" width="{across}" height="{TAG_HEIGHT}" rx="5"'
    svg = f'<rect {box} fill="{DANGER}"/>{label(text, 13, WHITE, bold=True)}'
    return Sprite(svg, right - MARGIN - across / 2, bottom - 10)


def flash(row: int, width: int, height: int) -> Sprite:
    """A white band over a row that is being cleared."""
    band = f'<rect width="{CELL * width}" height="{CELL}" fill="{WHITE}" opacity=".85"/>'
    return Sprite(band, _x(0), _y(row + 1, height), pops=True)


def clear_caption(rows: int, width: int) -> Sprite:
    """The name and the points of a clear of so many rows, above the ceiling."""
    name = label(CLEAR_NAMES[rows], 19, WHITE, bold=True)
    points = label(f"+{POINTS_FOR_ROWS[rows]:,}", 15, GOLD, bold=True)
    svg = f'{name}<g transform="translate(0 21)">{points}</g>'
    return Sprite(svg, MARGIN + CELL * width // 2, CEILING_Y - 35, pops=True)


def columns_across(x: float) -> float:
    """How many columns this x of the picture is from the left wall. It may be off the board."""
    return (x - MARGIN) / CELL


def _x(column: int) -> int:
    """The x of a column's left edge."""
    return MARGIN + CELL * column


def _y(row: int, height: int) -> int:
    """The y of a row's lower edge."""
    return CEILING_Y + CELL * (height - row)


def _held_y(cells: Cells) -> int:
    """The y of the lower edge of the piece in play."""
    return CEILING_Y - max(HELD_GAP, HELD_CENTRE - CELL * height_of(cells) // 2)


def _at(fragment: Fragment, svg: str, height: int) -> Sprite:
    return Sprite(svg, _x(fragment.left), _y(fragment.row, height))


def _picture_size(width: int, height: int) -> tuple[int, int]:
    return _x(width) + MARGIN, _y(0, height) + MARGIN + FOOTER


def _beam(piece: Fragment, height: int) -> Sprite:
    """A faint light on the columns that a piece will fall through."""
    size = f'width="{CELL * width_of(piece.cells)}" height="{CELL * height}"'
    return Sprite(f'<rect {size} fill="{WHITE}" opacity=".07"/>', _x(piece.left), CEILING_Y)


@functools.cache
def _preview(name: str) -> str:
    """A box with the piece that comes after the one in play."""
    cells = ROTATIONS[name][0]
    small_cell = CELL * PREVIEW_SCALE
    x = 57 - small_cell * width_of(cells) / 2
    y = (PREVIEW_HEIGHT + small_cell * height_of(cells)) / 2
    return (
        f'<rect width="{PREVIEW_WIDTH}" height="{PREVIEW_HEIGHT}" rx="5" fill="{BOARD}"/>'
        f'<g transform="translate(5 17)">{label("then", 12, FAINT, "start")}</g>'
        f'<g transform="translate({x:g} {y:g}) scale({PREVIEW_SCALE})">'
        f"{piece_drawing.blocks(cells, name)}</g>"
    )


def _line_count(lines: int, baseline: int) -> list[Sprite]:
    # The word and the number are apart, so that a long game stores the word only once.
    word = label("lines", FOOTER_FONT, FAINT, "start")
    number = label(f"{lines:,}", FOOTER_FONT, WHITE, "start", bold=True)
    return [Sprite(word, MARGIN, baseline), Sprite(number, LINE_COUNT_X, baseline)]


@functools.cache
def _empty_board(width: int, height: int) -> Sprite:
    right, bottom = _picture_size(width, height)
    across = CELL * width
    down = CELL * height
    grid = "".join(f"M{_x(column) - 0.5} {CEILING_Y}v{down}" for column in range(1, width))
    grid += "".join(f"M{MARGIN} {_y(row, height) + 0.5}h{across}" for row in range(1, height))
    dashes = f'stroke="{CEILING}" stroke-width="2" stroke-dasharray="6 4"'
    return Sprite(
        f'<rect width="{right}" height="{bottom}" rx="11" fill="{PANEL}"/>'
        f'<rect x="{MARGIN}" y="{CEILING_Y}" width="{across}" height="{down}" fill="{BOARD}"/>'
        f'<path d="{grid}" stroke="{GRID}"/>'
        f'<path d="M{MARGIN + 2} {CEILING_Y}h{across - 2}" {dashes}/>'
    )
