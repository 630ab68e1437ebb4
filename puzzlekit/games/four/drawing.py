"""Pictures of four in a row. One player's discs show a cross, and the other's a ring."""

import functools
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from puzzlekit.draw.scene import Scene, Sprite, label
from puzzlekit.games.four.rules import BLOCKED, DISCS, Cell, Line

HAND_ROW = -1  # a disc hangs just over the board before it falls

# Sizes, in pixels.
CELL = 42
RADIUS = 17
MARGIN = 8
FOOTER = 16  # for the numbers of the columns

PANEL = "#39424f"
HOLE = "#20262f"
DARK = "#1d232b"
FAINT = "#c3ccd8"
STONE = "#8793a3"
WHITE = "#fff"
WARNING = "#ffb199"
CROSS_COLOUR = "#ffc247"
RING_COLOUR = "#6db8f2"
FALL_SECONDS = 0.4


class Contents(NamedTuple):
    """What a picture shows of a position."""

    rows: Sequence[str]  # from the top
    winning_lines: Sequence[Line]
    caption: str
    text: str  # for screen readers


def still(contents: Contents, falling: Cell | None = None) -> Scene:
    """A position under its caption. The disc in the cell `falling` drops in from above."""
    width, _ = _size(len(contents.rows[0]), len(contents.rows))
    font_size = min(17, width // 7)
    words = label(contents.caption, font_size, WHITE, bold=True)
    return _scene(contents, [Sprite(words, width / 2, MARGIN + 26)], falling)


def aiming(contents: Contents, disc: str, row: int, column: int) -> Scene:
    """A position with a disc over one column, and an outline in the row where it would land."""
    hand = _at((HAND_ROW, column))
    if row == HAND_ROW:  # the column is full
        return _scene(contents, [Sprite(_full_sign(), *hand)])
    return _scene(contents, [Sprite(_disc(disc), *hand), Sprite(_ghost(disc), *_at((row, column)))])


def column_at(x: float) -> int:
    """The column under a pixel. It may be off the board."""
    return int((x - MARGIN) // CELL)


def _scene(contents: Contents, extras: Iterable[Sprite], falling: Cell | None = None) -> Scene:
    columns = len(contents.rows[0])
    rows = len(contents.rows)
    discs = []
    blocks = []  # drawn later, so that a falling disc passes behind them
    for row, signs in enumerate(contents.rows):
        for column, sign in enumerate(signs):
            cell = (row, column)
            if sign == BLOCKED:
                blocks.append(Sprite(_block(), *_at(cell)))
            elif sign in DISCS:
                origin = _at((HAND_ROW, column)) if cell == falling else None
                discs.append(Sprite(_disc(sign), *_at(cell), origin))
    marks = [_winning_mark(line) for line in contents.winning_lines]
    sprites = (Sprite(_background(columns, rows)), *discs, *blocks, *marks, *extras)
    return Scene(*_size(columns, rows), sprites, contents.text, FALL_SECONDS)


def _size(columns: int, rows: int) -> tuple[int, int]:
    """The width and the height of a picture."""
    return 2 * MARGIN + CELL * columns, 2 * MARGIN + CELL * (rows + 1) + FOOTER


def _at(cell: Cell) -> tuple[int, int]:
    """The (x, y) of a cell's centre."""
    row, column = cell
    x = MARGIN + CELL * column + CELL // 2
    y = MARGIN + CELL * (row - HAND_ROW) + CELL // 2
    return x, y


def _disc(sign: str) -> str:
    stroke = f'fill="none" stroke="{DARK}" stroke-width="3.5" stroke-linecap="round"'
    if sign == DISCS[0]:
        cross = f'<path d="M-7-7L7 7M7-7L-7 7" {stroke}/>'
        return f'<circle r="{RADIUS}" fill="{CROSS_COLOUR}"/>{cross}'
    return f'<circle r="{RADIUS}" fill="{RING_COLOUR}"/><circle r="8" {stroke}/>'


def _ghost(sign: str) -> str:
    """The dashed outline of a disc that has not been dropped yet."""
    colour = CROSS_COLOUR if sign == DISCS[0] else RING_COLOUR
    stroke = f'stroke="{colour}" stroke-width="2.5" stroke-dasharray="5 3"'
    return f'<circle r="{RADIUS - 1.5}" fill="{colour}" fill-opacity=".2" {stroke}/>'


def _full_sign() -> str:
    """What stands over a full column, in place of the disc."""
    outline = f'<circle r="{RADIUS}" fill="{HOLE}" stroke="{WARNING}" stroke-width="2"/>'
    word = label("full", 13, WARNING, bold=True)
    return f'{outline}<g transform="translate(0 4.5)">{word}</g>'


def _block() -> str:
    square = f'<rect x="-18" y="-18" width="36" height="36" rx="3" fill="{STONE}"/>'
    stripes = "M-18 0L0-18M-17 17L17-17M0 18L18 0"
    return f'{square}<path d="{stripes}" stroke="{PANEL}" stroke-width="2.5"/>'


def _winning_mark(line: Line) -> Sprite:
    """A white loop around the discs of a line."""
    x, y = _at(line[0])
    end_x, end_y = _at(line[-1])
    length = math.hypot(end_x - x, end_y - y)
    degrees = math.degrees(math.atan2(end_y - y, end_x - x))
    radius = RADIUS + 3
    box = f'x="{-radius}" y="{-radius}" width="{length + 2 * radius:.0f}" height="{2 * radius}"'
    stroke = f'fill="none" stroke="{WHITE}" stroke-width="3"'
    loop = f'<rect {box} rx="{radius}" {stroke} transform="rotate({degrees:g})"/>'
    return Sprite(loop, x, y, pops=True)


@functools.cache
def _background(columns: int, rows: int) -> str:
    """The empty board, with each column's number under it."""
    width, height = _size(columns, rows)
    svg = f'<rect width="{width}" height="{height}" rx="11" fill="{PANEL}"/>'
    # A dashed line whose dashes have no length and round ends is a row of circles.
    holes = f'stroke-width="{2 * RADIUS}" stroke-linecap="round" stroke-dasharray="0 {CELL}"'
    for column in range(columns):
        x, top = _at((0, column))
        svg += f'<path d="M{x} {top}v{CELL * (rows - 1) + 1}" stroke="{HOLE}" {holes}/>'
        svg += f'<g transform="translate({x} {height - 9})">{label(str(column), 14, FAINT)}</g>'
    return svg
