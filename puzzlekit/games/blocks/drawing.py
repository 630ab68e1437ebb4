"""Pictures of Blocks: the board, the two pieces beside it, and the game's set of pieces below."""

import functools
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from puzzlekit.draw.scene import Scene, Sprite, label
from puzzlekit.games.blocks import rules
from puzzlekit.games.blocks.rules import NOT_DEALT, Cell, Setup

# Sizes, in pixels.
CELL = 44
LEFT = 26  # of the board; the numbers of the rows stand here
TOP = 26
MARGIN = 12
SIDE = 88  # the width of the panel beside the board
SIDE_HEIGHT = 220
TRAY = 72  # the side of the square that holds a piece in the panel
SET_SLOT = 48  # the room for each piece of the set

PANEL = "#39424f"
HOLE = "#252c36"
BLOCK = "#9db0c6"
FAINT = "#c3ccd8"
WHITE = "#fff"
GOLD = "#ffe05c"
WARNING = "#ffa588"
PIECE_COLOURS = ("#56d3e9", "#ffab4a", "#7fdc84", "#cd8cf5", "#ff9ec4", "#6f9bff")

LANDING_SECONDS = 0.16
FLASH_SECONDS = 0.34
FADING_SECONDS = 0.07
FADING_SIZES = (0.7, 0.4, 0.15)  # of a cleared block, frame by frame


class Contents(NamedTuple):
    """What a picture shows of a position."""

    setup: Setup
    bits: int
    piece: str | None
    next_piece: str | None
    turns_left: int
    is_stuck: bool
    text: str  # for screen readers


def still(contents: Contents) -> Scene:
    """A position at rest."""
    return _scene(contents, [])


def aiming(contents: Contents, corner: Cell) -> Scene:
    """A position with a ghost of the piece. A cross marks each cell that is in its way."""
    size = contents.setup.size
    covered = _covered(contents, corner)
    colour = _colour(contents.setup, contents.piece)
    in_the_way = covered & contents.bits
    if in_the_way:
        ghost = _on_cells(_ghost(colour, 0.15), covered & ~in_the_way, size)
        return _scene(contents, [*ghost, *_on_cells(_cross(), in_the_way, size)])
    loops = [_loop(line, size) for line in rules.full_lines(contents.bits | covered, size)]
    return _scene(contents, [*_on_cells(_ghost(colour, 0.6), covered, size), *loops])


def placing(contents: Contents, corner: Cell) -> list[Scene]:
    """The frames of a move: the piece lands, and any full lines flash and shrink away."""
    size = contents.setup.size
    covered = _covered(contents, corner)
    piece = _on_cells(_block(_colour(contents.setup, contents.piece)), covered, size)
    frames = [_scene(contents, piece, LANDING_SECONDS)]
    lines = rules.full_lines(contents.bits | covered, size)
    if not lines:
        return frames

    cleared = 0
    for line in lines:
        cleared |= line
    rest = contents._replace(bits=(contents.bits | covered) & ~cleared)
    points = Sprite(_badge(rules.points_for(len(lines))), *_middle_of(covered & cleared, size))
    flash = _on_cells(_block(GOLD), cleared, size)
    frames.append(_scene(rest, [*flash, points._replace(pops=True)], FLASH_SECONDS))
    for scale in FADING_SIZES:
        fading = _on_cells(f'<g transform="scale({scale})">{_block(GOLD)}</g>', cleared, size)
        frames.append(_scene(rest, [*fading, points], FADING_SECONDS))
    return frames


def corner_under(piece: str, x: float, y: float) -> Cell:
    """The corner of a piece whose middle is at a pixel. It may be off the board."""
    height, width = rules.extent_of(piece)
    return round((y - TOP) / CELL - height / 2), round((x - LEFT) / CELL - width / 2)


def centre_of(cell: Cell) -> tuple[int, int]:
    """The (x, y) of a cell's centre."""
    row, column = cell
    return LEFT + CELL * column + CELL // 2, TOP + CELL * row + CELL // 2


def _scene(contents: Contents, extras: Iterable[Sprite], seconds: float = 0.1) -> Scene:
    setup = contents.setup
    blocks = _on_cells(_block(BLOCK), contents.bits, setup.size)
    sprites = (Sprite(_background(setup)), *blocks, *_side_panel(contents), *extras)
    return Scene(*_size(setup), sprites, contents.text, seconds)


def _side_panel(contents: Contents) -> list[Sprite]:
    """The piece to place, the next one, and how the game stands."""
    setup = contents.setup
    x = _side_x(setup)
    if contents.is_stuck:
        status = label("no room", 15, WARNING, bold=True)
    elif contents.turns_left == 0:
        status = label("finished", 15, GOLD, bold=True)
    else:
        status = label(f"{contents.turns_left} to go", 15, WHITE, bold=True)
    sprites = [Sprite(status, x, TOP + SIDE_HEIGHT - 8)]
    if contents.is_stuck:
        frame = _square(TRAY, f'fill="none" stroke="{WARNING}" stroke-width="3"')
        sprites.append(Sprite(frame, x, _tray_y(0)))
    if contents.turns_left > 0:
        sprites.append(Sprite(_small_piece(setup, contents.piece, 20, TRAY - 8), x, _tray_y(0)))
    if contents.turns_left > 1:
        following = _small_piece(setup, contents.next_piece, 14, TRAY - 8)
        sprites.append(Sprite(following, x, _tray_y(1)))
    return sprites


def _size(setup: Setup) -> tuple[int, int]:
    """The width and the height of a picture."""
    set_rows = math.ceil(len(setup.pieces) / _slots_in_a_row(setup))
    return _width(setup), _set_top(setup) + SET_SLOT * set_rows + MARGIN // 2


def _width(setup: Setup) -> int:
    return LEFT + CELL * setup.size + SIDE + MARGIN // 2


def _slots_in_a_row(setup: Setup) -> int:
    return (_width(setup) - 2 * MARGIN) // SET_SLOT


def _set_top(setup: Setup) -> int:
    return TOP + max(CELL * setup.size, SIDE_HEIGHT) + MARGIN


def _side_x(setup: Setup) -> int:
    return LEFT + CELL * setup.size + SIDE // 2 + 2


def _tray_y(number: int) -> int:
    return TOP + 2 + TRAY // 2 + number * (TRAY + 32)


def _covered(contents: Contents, corner: Cell) -> int:
    """The bitboard of the piece to place, with its corner at a cell."""
    return rules.placements(contents.piece or rules.FILLED, contents.setup.size)[corner].bits


def _colour(setup: Setup, piece: str | None) -> str:
    if piece is None:
        return FAINT
    return PIECE_COLOURS[setup.pieces.index(piece) % len(PIECE_COLOURS)]


def _on_cells(svg: str, bits: int, size: int) -> list[Sprite]:
    return [Sprite(svg, *centre_of(cell)) for cell in rules.cells_in(bits, size)]


def _middle_of(bits: int, size: int) -> tuple[int, int]:
    xs, ys = zip(*map(centre_of, rules.cells_in(bits, size)), strict=True)
    return (min(xs) + max(xs)) // 2, (min(ys) + max(ys)) // 2


def _square(side: float, style: str, centre: Sequence[float] = (0, 0)) -> str:
    corner = f'x="{centre[0] - side / 2:g}" y="{centre[1] - side / 2:g}"'
    return f'<rect {corner} width="{side:g}" height="{side:g}" rx="{side / 7:.1f}" {style}/>'


def _block(colour: str) -> str:
    shine = _square(CELL - 18, f'fill="{WHITE}" fill-opacity=".22"')
    return _square(CELL - 4, f'fill="{colour}"') + shine


def _ghost(colour: str, opacity: float) -> str:
    outline = f'stroke="{colour}" stroke-width="2.5"'
    return _square(CELL - 7, f'fill="{colour}" fill-opacity="{opacity}" {outline}')


def _cross() -> str:
    stroke = f'stroke="{HOLE}" stroke-width="3.5" stroke-linecap="round"'
    return _square(CELL - 4, f'fill="{WARNING}"') + f'<path d="M-8-8L8 8M8-8L-8 8" {stroke}/>'


def _loop(line: int, size: int) -> Sprite:
    """A gold frame round a line that the move would clear."""
    first, *_, last = rules.cells_in(line, size)
    height = CELL * (last[0] - first[0] + 1)
    width = CELL * (last[1] - first[1] + 1)
    box = f'x="{-CELL // 2}" y="{-CELL // 2}" width="{width}" height="{height}" rx="8"'
    style = f'fill="{GOLD}" fill-opacity=".18" stroke="{GOLD}" stroke-width="3"'
    return Sprite(f"<rect {box} {style}/>", *centre_of(first))


def _badge(points: int) -> str:
    disc = f'<circle r="21" fill="{HOLE}" stroke="{WHITE}" stroke-width="2"/>'
    return f'{disc}<g transform="translate(0 6)">{label(f"+{points}", 18, WHITE, bold=True)}</g>'


def _small_piece(setup: Setup, piece: str | None, cell: int, room: int) -> str:
    """A piece round the origin. Its cells are smaller than `cell` if it needs more than `room`."""
    if piece is None:
        return f'<g transform="translate(0 9)">{label(NOT_DEALT, 26, FAINT, bold=True)}</g>'
    height, width = rules.extent_of(piece)
    cell = min(cell, room // max(height, width))
    squares = ""
    for row, column in rules.cells_of(piece):
        centre = cell * (column - (width - 1) / 2), cell * (row - (height - 1) / 2)
        squares += _square(cell * 0.9, "", centre)
    return f'<g fill="{_colour(setup, piece)}">{squares}</g>'


def _moved(svg: str, x: float, y: float) -> str:
    return f'<g transform="translate({x:g} {y:g})">{svg}</g>'


@functools.lru_cache(32)
def _background(setup: Setup) -> str:
    """The empty board with its numbers, the two empty trays, and the set of pieces."""
    width, height = _size(setup)
    svg = f'<rect width="{width}" height="{height}" rx="11" fill="{PANEL}"/>'
    for number in range(setup.size):
        x, y = centre_of((number, number))
        svg += _moved(label(str(number), 13, FAINT), x, TOP - 7)
        svg += _moved(label(str(number), 13, FAINT), LEFT / 2, y + 5)
        holes = (_square(CELL - 4, "", centre_of((number, each))) for each in range(setup.size))
        svg += f'<g fill="{HOLE}">{"".join(holes)}</g>'
    for number, name in enumerate(["piece", "next"]):
        centre = _side_x(setup), _tray_y(number)
        svg += _square(TRAY, f'fill="{HOLE}"', centre)
        svg += _moved(label(name, 13, FAINT), centre[0], centre[1] - TRAY / 2 - 9)
    return svg + _set_of_pieces(setup)


def _set_of_pieces(setup: Setup) -> str:
    width = _width(setup)
    top = _set_top(setup)
    svg = f'<path d="M{MARGIN} {top}H{width - MARGIN}" stroke="{HOLE}" stroke-width="2"/>'
    in_a_row = min(_slots_in_a_row(setup), len(setup.pieces))
    for number, piece in enumerate(setup.pieces):
        row, column = divmod(number, in_a_row)
        x = width / 2 + SET_SLOT * (column - (in_a_row - 1) / 2)
        y = top + SET_SLOT * (row + 0.5) + 3
        svg += _moved(_small_piece(setup, piece, 10, SET_SLOT - 8), x, y)
    return svg
