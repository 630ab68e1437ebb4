"""Pictures of Drop7: the board, the disc in hand, and a dot for each drop until the rise."""

import functools
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from puzzlekit.draw.scene import Scene, Sprite, label
from puzzlekit.games.drop7 import disc_drawing
from puzzlekit.games.drop7.rules import SIZE

Cell: TypeAlias = tuple[int, int]  # (column, row), with row 0 on the floor
Origins: TypeAlias = dict[Cell, Cell]  # for each disc that has just moved, where it came from

HAND_ROW = SIZE  # the disc in hand hangs just over the board
MIDDLE_COLUMN = SIZE // 2

# Sizes, in pixels.
CELL = 38
MARGIN = 8
FOOTER = 32
WIDTH = 2 * MARGIN + SIZE * CELL
HEIGHT = 2 * MARGIN + (SIZE + 1) * CELL + FOOTER
FOOTER_FONT = 14
FOOTER_BASELINE = HEIGHT - 9
CAPTION_BASELINE = MARGIN + 23
DOTS_Y = HEIGHT - FOOTER + 1
DOT_SIZE = 6.5
DOT_SPACING = 8.9  # the longest level has 30 drops

PANEL = "#2f3848"
WELL = disc_drawing.DARK
GRID = "#2b3444"
FAINT = "#c3ccd8"
WHITE = disc_drawing.WHITE
GOLD = "#ffe05c"
WARNING = "#ffb199"
DANGER = "#d92638"
CEILING = "#ff8a65"

disc = disc_drawing.disc


class Contents(NamedTuple):
    """What a picture shows of a position."""

    columns: Sequence[Sequence[int]]  # the codes in each, from the floor up
    disc: int | None  # in hand
    until_rise: int
    level: int
    lost: bool
    text: str  # for screen readers
    losing_cells: Sequence[Cell] = ()  # of the discs that lost the game


def still(contents: Contents, origins: Origins | None = None) -> Scene:
    """A position at rest, with the disc in hand over the middle."""
    marks = _in_hand(contents, MIDDLE_COLUMN)
    marks += [_losing_mark(cell) for cell in contents.losing_cells]
    if origins:  # they appear when the discs have stopped
        marks = [mark._replace(pops=True) for mark in marks]
    return scene(contents, marks, origins)


def aiming(contents: Contents, column: int) -> Scene:
    """The disc in hand over a column, its ghost where it would land, and each column's number."""
    height = len(contents.columns[column])
    marks = _in_hand(contents, column)
    if height == SIZE:
        x, _ = at((column + 1 if column < SIZE - 1 else column - 1, HAND_ROW))
        marks.append(Sprite(_tag("full", width=CELL - 2), x, CAPTION_BASELINE + 1))
    else:
        marks.append(shadow((column, height)))
    colour = DANGER if height == SIZE else WHITE
    beam = f'<rect width="{CELL}" height="{SIZE * CELL}" fill="{colour}" opacity=".16"/>'
    beneath = [Sprite(beam, MARGIN + CELL * column, MARGIN + CELL), Sprite(_column_numbers())]
    return scene(contents, marks, beneath=beneath)


def scene(
    contents: Contents,
    extras: Iterable[Sprite] = (),
    origins: Origins | None = None,
    seconds: float = 0.2,
    beneath: Iterable[Sprite] = (),
) -> Scene:
    """The board without the disc in hand. `extras` are over its discs, and `beneath` under them."""
    sprites = [Sprite(_background()), *_footer(contents), *beneath]
    for column, codes in enumerate(contents.columns):
        for row, code in enumerate(codes):
            cell = (column, row)
            origin = at(origins[cell]) if origins and cell in origins else None
            sprites.append(Sprite(disc(code), *at(cell), origin))
    sprites += extras
    return Scene(WIDTH, HEIGHT, tuple(sprites), contents.text, seconds)


def burst(cell: Cell) -> Sprite:
    """A ring of rays that marks a disc as about to break."""
    rays = f'stroke="{WHITE}" stroke-width="7" stroke-dasharray="3 4.85"'
    return Sprite(f'<circle r="20" fill="none" {rays}/>', *at(cell), pops=True)


def run_band(first: Cell, last: Cell) -> Sprite:
    """A light behind a run, from its lowest or leftmost cell to its other end."""
    left, bottom = at(first)
    right, top = at(last)
    size = f'width="{right - left + CELL}" height="{bottom - top + CELL}"'
    band = f'<rect {size} rx="7" fill="{GOLD}" fill-opacity=".35" stroke="{GOLD}"/>'
    return Sprite(band, left - CELL // 2, top - CELL // 2, pops=True)


def caption(text: str, colour: str = WHITE) -> Sprite:
    """Words over the board."""
    return Sprite(label(text, 17, colour, bold=True), WIDTH / 2, CAPTION_BASELINE)


def shadow(cell: Cell) -> Sprite:
    """A ring with an arrow in it, which shows where the disc in hand would land."""
    line = f'fill="none" stroke="{WHITE}" stroke-width="2"'
    ring = f'<circle r="15" {line} stroke-dasharray="5 2.85"/>'
    arrow = f'<path d="M0 -7v13m-5 -5l5 5l5 -5" {line}/>'
    return Sprite(ring + arrow, *at(cell))


def column_at(x: float) -> int:
    """The column under a pixel. It may be off the board."""
    return int((x - MARGIN) // CELL)


def at(cell: Cell) -> tuple[int, int]:
    """The (x, y) of a cell's centre, in pixels."""
    column, row = cell
    x = MARGIN + CELL * column + CELL // 2
    y = MARGIN + CELL * (HAND_ROW - row) + CELL // 2
    return x, y


def _in_hand(contents: Contents, column: int) -> list[Sprite]:
    if contents.disc is None:
        return []
    return [Sprite(disc(contents.disc), *at((column, HAND_ROW)))]


def _losing_mark(cell: Cell) -> Sprite:
    """A red ring round a disc, with a cross at its shoulder so that the number can be read."""
    cross = f'd="M8.5 -15.5l7 7m0 -7l-7 7" stroke="{WHITE}" stroke-width="2.2"'
    svg = (
        f'<circle r="19" fill="none" stroke="{WHITE}" stroke-width="6"/>'
        f'<circle r="19" fill="none" stroke="{DANGER}" stroke-width="3.5"/>'
        f'<circle cx="12" cy="-12" r="8" fill="{DANGER}" stroke="{WHITE}" stroke-width="1.5"/>'
        f"<path {cross}/>"
    )
    return Sprite(svg, *at(cell))


def _tag(text: str, width: int) -> str:
    """A warning, in white on red."""
    box = f'<rect x="{-width / 2:g}" y="-14.5" width="{width}" height="20" rx="5" fill="{DANGER}"/>'
    return box + label(text, 13, WHITE, bold=True)


def _footer(contents: Contents) -> list[Sprite]:
    """The drops until the rise on the left, as dots and in words; and the level on the right."""
    level = label(f"level {contents.level}", FOOTER_FONT, WHITE, "end", bold=True)
    sprites = [Sprite(level, WIDTH - MARGIN, FOOTER_BASELINE)]
    if contents.lost:
        width = 86
        return [*sprites, Sprite(_tag("game over", width), MARGIN + width / 2, FOOTER_BASELINE - 2)]

    drops = contents.until_rise
    colour = WARNING if drops <= 1 else FAINT
    words = {0: "rise due", 1: "rise in 1 drop"}.get(drops, f"rise in {drops} drops")
    sprites.append(Sprite(label(words, FOOTER_FONT, colour, "start"), MARGIN, FOOTER_BASELINE))
    if drops:
        sprites.append(Sprite(_dots(drops, colour), MARGIN + DOT_SIZE / 2, DOTS_Y))
    return sprites


def _dots(count: int, colour: str) -> str:
    """A row of dots. Each is a very short line with round ends."""
    dots = f"h.1m{DOT_SPACING - 0.1:g} 0" * count
    line = f'stroke="{colour}" stroke-width="{DOT_SIZE}" stroke-linecap="round"'
    return f'<path d="M0 0{dots}" {line}/>'


@functools.cache
def _column_numbers() -> str:
    """Each column's number, in its top cell. A disc in that cell covers it."""
    svg = ""
    for column in range(SIZE):
        x, y = at((column, SIZE - 1))
        svg += f'<g transform="translate({x} {y - 3})">{label(str(column), 11, FAINT)}</g>'
    return svg


@functools.cache
def _background() -> str:
    top = MARGIN + CELL
    side = SIZE * CELL
    grid = "".join(f"M{MARGIN + CELL * column} {top}v{side}" for column in range(1, SIZE))
    grid += "".join(f"M{MARGIN} {top + CELL * row}h{side}" for row in range(1, SIZE))
    dashes = f'stroke="{CEILING}" stroke-width="2" stroke-dasharray="6 4"'
    return (
        f'<rect width="{WIDTH}" height="{HEIGHT}" rx="11" fill="{PANEL}"/>'
        f'<rect x="{MARGIN}" y="{top}" width="{side}" height="{side}" fill="{WELL}"/>'
        f'<path d="{grid}" stroke="{GRID}"/>'
        f'<path d="M{MARGIN} {top}h{side}" {dashes}/>'
    )
