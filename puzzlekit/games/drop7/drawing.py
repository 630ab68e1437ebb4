"""Pictures of Drop7. A disc shows its number; a grey has a ring, which is broken once cracked."""

import functools
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from puzzlekit.draw.scene import Scene, Sprite, label
from puzzlekit.games.drop7.rules import CRACKED, GREY, OPENED, SIZE

Cell: TypeAlias = tuple[int, int]  # (column, row), with row 0 on the floor
Origins: TypeAlias = dict[Cell, Cell]  # for each disc that has just moved, where it came from

HAND_ROW = SIZE  # the disc in hand hangs just over the board
MIDDLE_COLUMN = SIZE // 2

# Sizes, in pixels.
CELL = 38
MARGIN = 8
FOOTER = 22
WIDTH = 2 * MARGIN + SIZE * CELL
HEIGHT = 2 * MARGIN + (SIZE + 1) * CELL + FOOTER
FOOTER_BASELINE = HEIGHT - 10
CAPTION_BASELINE = MARGIN + 24

PANEL = "#39424f"
WELL = "#252c36"
DARK = "#1d232b"
FAINT = "#c3ccd8"
STONE = "#8793a3"
WHITE = "#fff"
WARNING = "#ffb199"
CEILING = "#ff8a65"
NUMBER_COLOURS = ("#7fdc84", "#ffe05c", "#ffab4a", "#ff8585", "#dba0f7", "#62d9ec", "#92b1ff")


class Contents(NamedTuple):
    """What a picture shows of a position."""

    columns: Sequence[Sequence[int]]  # the codes in each, from the floor up
    disc: int | None  # in hand
    until_rise: int
    level: int
    lost: bool
    text: str  # for screen readers


def still(
    contents: Contents,
    column: int = MIDDLE_COLUMN,
    extras: Iterable[Sprite] = (),
    origins: Origins | None = None,
) -> Scene:
    """A position at rest, with the disc in hand over this column."""
    if contents.disc is not None:
        in_hand = Sprite(disc(contents.disc), *at((column, HAND_ROW)))
        extras = [in_hand, *extras]
    return scene(contents, extras, origins)


def scene(
    contents: Contents,
    extras: Iterable[Sprite] = (),
    origins: Origins | None = None,
    seconds: float = 0.2,
) -> Scene:
    """The board without the disc in hand, and with `extras` drawn on top."""
    sprites = [Sprite(_background())]
    for column, codes in enumerate(contents.columns):
        for row, code in enumerate(codes):
            cell = (column, row)
            origin = at(origins[cell]) if origins and cell in origins else None
            sprites.append(Sprite(disc(code), *at(cell), origin))
    sprites += _footer(contents)
    sprites += extras
    return Scene(WIDTH, HEIGHT, tuple(sprites), contents.text, seconds)


def burst(cell: Cell) -> Sprite:
    """A ring that marks a disc as about to break."""
    outline = f'stroke="{WHITE}" stroke-width="5" stroke-dasharray="4 3.46"'
    return Sprite(f'<circle r="19" fill="none" {outline}/>', *at(cell), pops=True)


def caption(text: str) -> Sprite:
    """Words over the board."""
    return Sprite(label(text, 16, WHITE, bold=True), WIDTH / 2, CAPTION_BASELINE)


def shadow(cell: Cell) -> Sprite:
    """A ring that shows where the disc in hand would land."""
    ring = f'<circle r="15" fill="none" stroke="{FAINT}" stroke-dasharray="3 3"/>'
    return Sprite(ring, *at(cell))


def column_at(x: float) -> int:
    """The column under a pixel. It may be off the board."""
    return int((x - MARGIN) // CELL)


def at(cell: Cell) -> tuple[int, int]:
    """The (x, y) of a cell's centre, in pixels."""
    column, row = cell
    x = MARGIN + CELL * column + CELL // 2
    y = MARGIN + CELL * (HAND_ROW - row) + CELL // 2
    return x, y


@functools.cache
def disc(code: int) -> str:
    """The SVG of the disc with this code."""
    ring = f'r="15" fill="none" stroke="{STONE}" stroke-width="4"'
    if code == GREY:
        return f'<circle {ring}/><circle r="11" fill="{STONE}"/>'
    if code == CRACKED:
        return f'<circle {ring} stroke-dasharray="8 3.9"/><circle r="7" fill="{STONE}"/>'
    if code == OPENED:
        return _labelled_disc("?", WHITE)
    return _labelled_disc(str(code), NUMBER_COLOURS[code - 1])


def _labelled_disc(sign: str, colour: str) -> str:
    text = label(sign, 21, DARK, bold=True)
    return f'<circle r="17" fill="{colour}"/><g transform="translate(0 7.5)">{text}</g>'


def _footer(contents: Contents) -> list[Sprite]:
    """The level on the left, and the time to the rise on the right."""
    level = label(f"level {contents.level}", 13, FAINT, "start")
    if contents.lost:
        note = label("game over", 13, WARNING, "end")
    elif contents.until_rise == 0:
        note = label("rise due", 13, WHITE, "end")
    else:
        note = label(f"rise in {contents.until_rise}", 13, WHITE, "end")
    return [Sprite(level, MARGIN, FOOTER_BASELINE), Sprite(note, WIDTH - MARGIN, FOOTER_BASELINE)]


@functools.cache
def _background() -> str:
    top = MARGIN + CELL
    side = SIZE * CELL
    dividers = "".join(f"M{MARGIN + CELL * column} {top}v{side}" for column in range(1, SIZE))
    return (
        f'<rect width="{WIDTH}" height="{HEIGHT}" rx="11" fill="{PANEL}"/>'
        f'<rect x="{MARGIN}" y="{top}" width="{side}" height="{side}" fill="{WELL}"/>'
        f'<path d="{dividers}" stroke="{PANEL}"/>'
        f'<path d="M{MARGIN} {top}h{side}" stroke="{CEILING}" stroke-dasharray="5 4"/>'
    )
