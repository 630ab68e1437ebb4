"""Pictures of square boards of tiles. Every tile shows its number; colour only helps."""

import dataclasses
import functools
from collections.abc import Iterable, Iterator

from puzzlekit.draw.scene import Scene, Sprite
from puzzlekit.games.twenty48 import diagram
from puzzlekit.games.twenty48.diagram import Rows
from puzzlekit.games.twenty48.rules import lines_towards

# Sizes, in pixels.
TILE = 60
GAP = 8
FONT_SIZE_BY_DIGITS = {1: 30, 2: 29, 3: 25, 4: 20, 5: 17}

BOARD = "#39424f"
EMPTY_CELL = "#4b5666"
DARK = "#1d232b"
LIGHT = "#ffffff"
MARK = "#ff9d00"
TILE_COLOURS = {
    2: "#eef3f8",
    4: "#cfe3f5",
    8: "#9fd0ee",
    16: "#86d6c5",
    32: "#a9dc84",
    64: "#e4e26b",
    128: "#ffd052",
    256: "#ffab4a",
    512: "#ff8a65",
    1024: "#cc3b45",
    2048: "#b52a7c",
    4096: "#7d3cc0",
    8192: "#3f49c4",
    16384: "#0b6b7a",
    32768: "#11151a",
}
LARGEST_PALE_TILE = 512  # pale tiles have dark numbers, and the others light ones

VEIL = f'<rect width="{TILE}" height="{TILE}" fill="{BOARD}" opacity="0.7"/>'
FRAME = (
    f'<rect x="-2" y="-2" width="{TILE + 4}" height="{TILE + 4}" rx="9" stroke-width="6" '
    f'fill="none" stroke="{MARK}"/>'
)
DEGREES = {"left": 0, "up": 90, "right": 180, "down": 270}  # by which the mark is turned


def still(rows: Rows, outline: Iterable[int] = ()) -> Scene:
    """A board at rest. If `outline` names cells, they are framed, and all others dimmed."""
    size = len(rows)
    tiles = _flat(rows)
    sprites = [Sprite(_tile(tile), *_corner(cell, size)) for cell, tile in enumerate(tiles) if tile]
    framed = set(outline)
    if framed:
        dimmed = [cell for cell in range(len(tiles)) if cell not in framed]
        sprites += [Sprite(VEIL, *_corner(cell, size)) for cell in dimmed]
        sprites += [Sprite(FRAME, *_corner(cell, size)) for cell in framed]
    return _scene(rows, sprites)


def marked(rows: Rows, move: str) -> Scene:
    """A board at rest, with an arrow on the edge that the tiles slide to."""
    board = still(rows)
    arrow = Sprite(_arrow(len(rows), move))
    return dataclasses.replace(board, sprites=(*board.sprites, arrow))


def sliding(rows: Rows, move: str, next_rows: Rows) -> Scene:
    """A move in motion: each tile slides to its new cell, and then merged and new tiles pop up."""
    size = len(rows)
    old_tiles = _flat(rows)
    new_tiles = _flat(next_rows)
    sprites = []
    arrived = {}  # the old tile that slides into each cell
    for source, target in _paths(old_tiles, new_tiles, move, size):
        origin = _corner(source, size) if source != target else None
        sprites.append(Sprite(_tile(old_tiles[source]), *_corner(target, size), origin))
        arrived[target] = old_tiles[source]
    for cell, tile in enumerate(new_tiles):
        if tile and tile != arrived.get(cell):
            sprites.append(Sprite(_tile(tile), *_corner(cell, size), pops=True))
    return _scene(next_rows, sprites)


def _paths(
    old_tiles: list[int], new_tiles: list[int], move: str, size: int
) -> Iterator[tuple[int, int]]:
    """The cells (from, to) of each old tile. They are read off the result, not the rules."""
    for line in lines_towards(move, size):
        sources = [cell for cell in line if old_tiles[cell]]
        for target in line:
            if not sources:
                break
            source = sources.pop(0)
            yield source, target
            has_merged = new_tiles[target] != old_tiles[source]
            if has_merged and sources:
                yield sources.pop(0), target


def _flat(rows: Rows) -> list[int]:
    return [tile for row in rows for tile in row]


def _corner(cell: int, size: int) -> tuple[int, int]:
    """The (x, y) of a cell's top left corner."""
    row, column = divmod(cell, size)
    return GAP + (TILE + GAP) * column, GAP + (TILE + GAP) * row


def _scene(rows: Rows, sprites: list[Sprite]) -> Scene:
    size = len(rows)
    side = _side(size)
    return Scene(side, side, (_empty_board(size, side), *sprites), diagram.write(rows))


def _side(size: int) -> int:
    """The width of a picture, which is also its height."""
    return GAP + (TILE + GAP) * size


@functools.cache
def _arrow(size: int, move: str) -> str:
    """A lit edge with an arrow in its middle. It lies between and around the tiles, on none."""
    side = _side(size)
    middle = side // 2
    length = middle - 34
    outline = f"M2 12h4v{length}h-4zM2 {side - 12}h4v-{length}h-4z"  # the edge, in two parts
    outline += f"M0 {middle}l{GAP}-13v26z"  # the head
    has_gap_in_middle = size % 2 == 0
    if has_gap_in_middle:
        outline += f"M{GAP} {middle - 2}h34v4h-34z"  # the shaft
    turn = f"rotate({DEGREES[move]} {side / 2:g} {side / 2:g})"
    return f'<path d="{outline}" fill="{MARK}" transform="{turn}"/>'


@functools.cache
def _empty_board(size: int, side: int) -> Sprite:
    corners = [_corner(cell, size) for cell in range(size * size)]
    cells = "".join(
        f'<rect x="{x}" y="{y}" width="{TILE}" height="{TILE}" rx="7"/>' for x, y in corners
    )
    background = f'<rect width="{side}" height="{side}" rx="11" fill="{BOARD}"/>'
    return Sprite(f'{background}<g fill="{EMPTY_CELL}">{cells}</g>')


@functools.cache
def _tile(tile: int) -> str:
    font_size = FONT_SIZE_BY_DIGITS[len(str(tile))]
    baseline = TILE / 2 + 0.35 * font_size  # a digit is about 0.7 of the font size tall
    ink = DARK if tile <= LARGEST_PALE_TILE else LIGHT
    return (
        f'<rect width="{TILE}" height="{TILE}" rx="7" fill="{TILE_COLOURS[tile]}"/>'
        f'<text x="{TILE / 2:g}" y="{baseline:.1f}" font-size="{font_size}" '
        f'font-weight="700" text-anchor="middle" fill="{ink}">{tile}</text>'
    )
