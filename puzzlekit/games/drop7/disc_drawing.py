"""The SVG of Drop7's discs, each with its centre at the origin."""

import functools
from typing import NamedTuple

from puzzlekit.draw.scene import label
from puzzlekit.games.drop7.rules import CRACKED, GREY, OPENED

RADIUS = 17  # in pixels

DARK = "#141923"
WHITE = "#fff"
STONE = "#8d98a8"
PALE_STONE = "#c5cdd8"


class Paint(NamedTuple):
    """The colours of a disc that has a sign on it."""

    face: str
    rim: str
    sign: str


PAINTS = {
    1: Paint("#3fc450", "#9aeba3", DARK),
    2: Paint("#f7d028", "#fff0a1", DARK),
    3: Paint("#fb9324", "#ffcd94", DARK),
    4: Paint("#d42a3a", "#ff8f98", WHITE),
    5: Paint("#a238c2", "#dd9cf2", WHITE),
    6: Paint("#22c0e0", "#9aecfa", DARK),
    7: Paint("#2f5be0", "#97b2ff", WHITE),
    OPENED: Paint(WHITE, PALE_STONE, DARK),
}

# Three jagged lines that meet near the centre.
CRACKS = "M-5 -16l4 7l-4 4l6 5l6 -3l3 4l7 -1M1 0l-3 6l-5 1l-3 7"


@functools.cache
def disc(code: int) -> str:
    """The SVG of the disc with this code. A grey has a shell, which is in parts once cracked."""
    shell = f'r="{RADIUS - 2}" fill="none" stroke="{PALE_STONE}" stroke-width="4"'
    core = f'<circle r="{RADIUS - 6}" fill="{STONE}"/>'
    if code == GREY:
        return f"<circle {shell}/>{core}"
    if code == CRACKED:
        cracks = f'<path d="{CRACKS}" fill="none" stroke="{DARK}" stroke-width="2.5"/>'
        return f'<circle {shell} stroke-dasharray="7.2 4.58"/>{core}{cracks}'
    paint = PAINTS[code]
    sign = label("?" if code == OPENED else str(code), 22, paint.sign, bold=True)
    return (
        f'<circle r="{RADIUS - 1}" fill="{paint.face}" stroke="{paint.rim}" stroke-width="2"/>'
        f'<g transform="translate(0 8)">{sign}</g>'
    )
