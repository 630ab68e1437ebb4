"""The diagram of what Suika's cursor sees, for lessons 06 and 10."""

import itertools
from typing import Any

import puzzlekit as pk
from puzzlekit.draw.canvas import BLUE, GREEN, GREY, INK, Canvas
from puzzlekit.games.suika import drawing

PILE = "next 3 1 cursor 150 / 3 60 23.1 / 5 150 38.5 / 3 209.7 23.1 / 6 400 46.2"
SCALE = 1
STRIP_Y = 262
FEATURES = {
    "under": False,
    "next left": False,
    "next right": True,
    "any left": True,
    "any right": True,
}


def draw_cursor_view() -> Canvas:
    """A pile, its top view as a strip below it, and the five features of the cursor."""
    canvas = Canvas(760, 345)
    pile: Any = pk.make("suika", controls="cursor", height=140).parse(PILE)
    picture = canvas.position(335, 123, drawing.without_order(pile.draw()), scale=SCALE)

    def across(x: float) -> float:
        return picture.left[0] + SCALE * (drawing.MARGIN + drawing.SCALE * x)

    start = 0
    for kind, pixels in itertools.groupby(pile.top_view):
        end = start + len(list(pixels))
        colour = {0: GREY, pile.held: GREEN}.get(kind, INK)
        middle = across((start + end) / 2)
        canvas.box(middle, STRIP_Y, str(kind), colour, across(end) - across(start), height=30)
        if kind == pile.held:
            canvas.text(middle, STRIP_Y + 28, "twin", GREEN, size=14)
        start = end
    canvas.text(18, STRIP_Y, "top view", anchor="start", bold=True)
    canvas.arrow((across(pile.cursor), 315), (across(pile.cursor), STRIP_Y + 18), colour=BLUE)
    canvas.text(across(pile.cursor), 327, "the cursor", BLUE, size=14)

    canvas.text(590, 40, "Is there a twin?", anchor="start", bold=True)
    for index, (name, is_true) in enumerate(FEATURES.items()):
        y = 75 + 32 * index
        canvas.text(590, y, name, anchor="start")
        canvas.text(690, y, str(is_true).lower(), GREEN if is_true else GREY, anchor="start")
    return canvas
