"""The SVG of Tetris pieces: as bevelled blocks, as a ghost, and marked as the piece that loses.

The origin of each is the lower left corner of its cell (0, 0).
"""

import functools
from typing import NamedTuple

from puzzlekit.games.tetris.rules import Cells

# Sizes, in pixels.
CELL = 20
GAP = 1  # between a block and the edge of its cell, on the right and at the top
BEVEL = 3
GHOST_INSET = 2
CROSS_INSET = 5

NEUTRAL = ""  # in place of a piece's name, for blocks whose piece is not known

WHITE = "#fff"
DANGER = "#d92638"


class Shades(NamedTuple):
    """The colours of a block, which is lit from the upper left."""

    face: str
    lit_edge: str
    dark_edge: str


SHADES = {
    "I": Shades("#22c7e6", "#9aecfa", "#128299"),
    "J": Shades("#4a7cf7", "#a3bdff", "#2a4bab"),
    "L": Shades("#fb9324", "#ffcd94", "#ad5c0c"),
    "O": Shades("#f7d028", "#fff0a1", "#a8890d"),
    "S": Shades("#46c955", "#a9f0b0", "#258232"),
    "T": Shades("#b260ec", "#dfb5fc", "#7434a3"),
    "Z": Shades("#f2505a", "#ffabb0", "#a32932"),
    NEUTRAL: Shades("#93a7c1", "#cbd8e9", "#5c6e87"),
}


@functools.cache
def blocks(cells: Cells, name: str) -> str:
    """These cells as blocks, in the colour of the named piece."""
    shades = SHADES[name]
    side = CELL - GAP
    # A bevel is a dark square, then a light triangle over half of it, then a smaller square.
    triangles = "".join(f"M{CELL * x} {-CELL * y}v-{side}h{side}z" for x, y in cells)
    return (
        f'<path d="{_squares(cells, inset=0)}" fill="{shades.dark_edge}"/>'
        f'<path d="{triangles}" fill="{shades.lit_edge}"/>'
        f'<path d="{_squares(cells, BEVEL)}" fill="{shades.face}"/>'
    )


@functools.cache
def ghost(cells: Cells, name: str) -> str:
    """These cells as hollow blocks, which show where the named piece would land."""
    colour = SHADES[name].face
    paint = f'fill="{colour}" fill-opacity=".22" stroke="{colour}" stroke-width="2"'
    return f'<path d="{_squares(cells, GHOST_INSET)}" {paint}/>'


@functools.cache
def crosses(cells: Cells) -> str:
    """A white cross on a red square, in each of these cells."""
    span = CELL - GAP - 2 * CROSS_INSET
    strokes = ""
    for x, y in cells:
        left = CELL * x + CROSS_INSET
        bottom = -CELL * y - CROSS_INSET
        strokes += f"M{left} {bottom}l{span} -{span}m-{span} 0l{span} {span}"
    return (
        f'<path d="{_squares(cells, inset=2)}" fill="{DANGER}"/>'
        f'<path d="{strokes}" stroke="{WHITE}" stroke-width="2.5" stroke-linecap="round"/>'
    )


@functools.cache
def outline(cells: Cells) -> str:
    """A white line round the shape that these cells make."""
    edges = ""
    for x, y in cells:
        left = CELL * x
        bottom = -CELL * y
        if (x - 1, y) not in cells:
            edges += f"M{left} {bottom}v-{CELL}"
        if (x + 1, y) not in cells:
            edges += f"M{left + CELL} {bottom}v-{CELL}"
        if (x, y - 1) not in cells:
            edges += f"M{left} {bottom}h{CELL}"
        if (x, y + 1) not in cells:
            edges += f"M{left} {bottom - CELL}h{CELL}"
    return f'<path d="{edges}" stroke="{WHITE}" stroke-width="2.5" stroke-linecap="square"/>'


def _squares(cells: Cells, inset: int) -> str:
    """The path of a square in each cell, so many pixels inside the edge of its block."""
    side = CELL - GAP - 2 * inset
    return "".join(
        f"M{CELL * x + inset} {-CELL * y - inset}h{side}v-{side}h-{side}z" for x, y in cells
    )
