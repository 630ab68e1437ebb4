"""Pictures of Drop7. A disc shows its number; a grey has a ring, which is broken once cracked."""

import functools
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, TypeAlias

from puzzlekit.draw.scene import Scene, Sprite, label
from puzzlekit.games.drop7.grid import CRACKED, GREY, SIZE

if TYPE_CHECKING:
    from puzzlekit.games.drop7.state import Position

Cell: TypeAlias = tuple[int, int]  # (column, row)

CELL, MARGIN, FOOTER = 38, 8, 22
WIDTH, HEIGHT = 2 * MARGIN + SIZE * CELL, 2 * MARGIN + (SIZE + 1) * CELL + FOOTER
PANEL, WELL, DARK, FAINT, STONE = "#39424f", "#252c36", "#1d232b", "#c3ccd8", "#8793a3"
COLOURS = ("#7fdc84", "#ffe05c", "#ffab4a", "#ff8585", "#dba0f7", "#62d9ec", "#92b1ff")


def still(position: "Position", column: int = SIZE // 2, extras: Iterable[Sprite] = ()) -> Scene:
    held = [Sprite(disc(position.disc), *at((column, SIZE)))] if position.disc else []
    return scene(position, [*held, *extras])


def scene(
    position: "Position",
    extras: Iterable[Sprite] = (),
    origins: Mapping[Cell, Cell] | None = None,
    seconds: float = 0.2,
) -> Scene:
    """`origins` says where the discs that have just moved came from."""
    sprites, origins = [Sprite(_board())], origins or {}
    for x, column in enumerate(position.columns):
        for y, code in enumerate(column):
            origin = at(origins[x, y]) if (x, y) in origins else None
            sprites.append(Sprite(disc(code), *at((x, y)), origin))
    rise = f"rise in {position.until_rise}" if position.until_rise else "rise due"
    note = (
        label("game over", 13, "#ffb199", "end")
        if position.lost
        else label(rise, 13, "#fff", "end")
    )
    sprites.append(
        Sprite(label(f"level {position.level}", 13, FAINT, "start"), MARGIN, HEIGHT - 10)
    )
    sprites.append(Sprite(note, WIDTH - MARGIN, HEIGHT - 10))
    return Scene(WIDTH, HEIGHT, (*sprites, *extras), str(position), seconds)


def burst(cell: Cell) -> Sprite:
    """Marks a disc that is about to break."""
    ring = '<circle r="19" fill="none" stroke="#fff" stroke-width="5" stroke-dasharray="4 3.46"/>'
    return Sprite(ring, *at(cell), pops=True)


def caption(text: str) -> Sprite:
    return Sprite(label(text, 16, "#fff", bold=True), WIDTH / 2, MARGIN + 24)


def shadow(cell: Cell) -> Sprite:
    return Sprite(
        f'<circle r="15" fill="none" stroke="{FAINT}" stroke-dasharray="3 3"/>', *at(cell)
    )


def column_at(x: float) -> int:
    return int((x - MARGIN) // CELL)


def at(cell: Cell) -> tuple[int, int]:
    """Its centre."""
    return MARGIN + CELL * cell[0] + CELL // 2, MARGIN + CELL * (SIZE - cell[1]) + CELL // 2


@functools.cache
def disc(code: int) -> str:
    if code in (GREY, CRACKED):
        gaps = ' stroke-dasharray="8 3.9"' if code == CRACKED else ""
        ring = f'<circle r="15" fill="none" stroke="{STONE}" stroke-width="4"{gaps}/>'
        return f'{ring}<circle r="{7 if gaps else 11}" fill="{STONE}"/>'
    colour, sign = (COLOURS[code - 1], str(code)) if code < GREY else ("#fff", "?")
    number = label(sign, 21, DARK, bold=True)
    return f'<circle r="17" fill="{colour}"/><g transform="translate(0 7.5)">{number}</g>'


@functools.cache
def _board() -> str:
    top, side = MARGIN + CELL, SIZE * CELL
    lanes = "".join(f"M{MARGIN + CELL * x} {top}v{side}" for x in range(1, SIZE))
    return (
        f'<rect width="{WIDTH}" height="{HEIGHT}" rx="11" fill="{PANEL}"/>'
        f'<rect x="{MARGIN}" y="{top}" width="{side}" height="{side}" fill="{WELL}"/>'
        f'<path d="{lanes}" stroke="{PANEL}"/>'
        f'<path d="M{MARGIN} {top}h{side}" stroke="#ff8a65" stroke-dasharray="5 4"/>'
    )
