"""Pictures of Suika. Every circle shows its type; size and colour only help."""

import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from puzzlekit.draw.markup import figure
from puzzlekit.draw.scene import Scene, Sprite, label
from puzzlekit.games.suika.rules import RELEASE_HEIGHT, WIDTH, Circle

SCALE = 0.62  # units of the picture for each pixel of the box
MARGIN = 8
HEADROOM = 66  # above the rim
SECONDS = 0.12  # for which a picture at rest is shown in a replay
HUGE = 1e12  # a value beyond this stands for a loss, and would flatten all the other bars

PANEL = "#39424f"
INSIDE = "#252c36"
RIM = "#ff8a65"
DARK = "#1d232b"
FAINT = "#c3ccd8"
GOLD = "#ffd052"
WARNING = "#ffb199"
COLOURS = {
    1: "#f3f5f8",
    2: "#ff8585",
    3: "#dba0f7",
    4: "#ffe05c",
    5: "#62d9ec",
    6: "#ffab4a",
    7: "#7fdc84",
    8: "#92b1ff",
    9: "#ffb3d1",
    10: "#c9de5b",
    11: "#3fc39c",
    12: "#e8c49a",
    13: "#a994ff",
    14: "#ff7a4d",
    15: "#58aef0",
}


class Box(NamedTuple):
    """All that a picture shows of a position."""

    circles: Sequence[Circle]
    held: int
    held_radius: float
    next: int
    height: int
    text: str


def waiting(box: Box) -> Scene:
    """The pile, with the held circle over the middle."""
    return scene(box, [next_sprite(box), *pile_sprites(box), _held_sprite(box, WIDTH / 2)])


def aiming(box: Box, landed: Circle) -> Scene:
    """The pile, with a line from the held circle down to a ring where it would first touch."""
    top = box.height + RELEASE_HEIGHT
    line = f'<path d="M0 0v{SCALE * max(0, top - landed.y):.0f}"/>'
    ring = f'<circle r="{SCALE * landed.radius:.1f}"/>'
    sprites = [
        next_sprite(box),
        *pile_sprites(box),
        Sprite(_dashed(line), *at(box, landed.x, top)),
        Sprite(_dashed(ring), *at(box, landed.x, landed.y)),
        _held_sprite(box, landed.x),
    ]
    return scene(box, sprites)


def game_over(box: Box) -> Scene:
    """The pile, under the words "game over"."""
    words = label("game over", 15, WARNING, bold=True)
    return scene(box, [*pile_sprites(box), Sprite(words, *at(box, WIDTH / 2, box.height + 30))])


def with_values(box: Box, values: Mapping[int, float]) -> Scene:
    """The pile, with a bar on the rim for each drop in {x: value}, and a line down the best."""
    best = max(values, key=values.__getitem__)
    line = f'<path d="M0 0v{SCALE * box.height:.0f}" stroke="{GOLD}" stroke-dasharray="3 4"/>'
    words = label(f"best: {figure(values[best])}, at x = {best}", 13, GOLD, "start")
    sprites = [
        _corner_sprite(box, "held", box.held),
        *_bars(box, values, best),
        Sprite(line, *at(box, best, box.height)),
        Sprite(words, MARGIN, 22),
        *pile_sprites(box),
    ]
    return scene(box, sprites)


def scene(
    box: Box, sprites: Iterable[Sprite], seconds: float = SECONDS, smooth: bool = False
) -> Scene:
    """These sprites, in front of the empty box."""
    right, bottom = at(box, WIDTH, 0)
    width = right + MARGIN
    height = bottom + MARGIN
    background = Sprite(_background_svg(width, height))
    return Scene(width, height, (background, *sprites), box.text, seconds, smooth)


def at(box: Box, x: float, y: float) -> tuple[int, int]:
    """Where a point of the box is in the picture, whose y runs downwards."""
    return round(MARGIN + SCALE * x), round(HEADROOM + SCALE * (box.height - y))


def x_in_box(picture_x: float) -> int:
    """The x in the box of a point of the picture."""
    return round((picture_x - MARGIN) / SCALE)


def circle_sprite(box: Box, circle: Circle) -> Sprite:
    return Sprite(_circle_svg(circle.type, SCALE * circle.radius), *at(box, circle.x, circle.y))


def pile_sprites(box: Box) -> list[Sprite]:
    return [circle_sprite(box, circle) for circle in box.circles]


def next_sprite(box: Box) -> Sprite:
    return _corner_sprite(box, "next", box.next)


def _held_sprite(box: Box, x: float) -> Sprite:
    return circle_sprite(box, Circle(box.held, x, box.height + RELEASE_HEIGHT, box.held_radius))


def _corner_sprite(box: Box, word: str, kind: int) -> Sprite:
    """A word and a small circle, at the top right."""
    right, _ = at(box, WIDTH, 0)
    caption = f'<g transform="translate(-14 4)">{label(word, 12, FAINT, "end")}</g>'
    return Sprite(caption + _circle_svg(kind, 9), right - 10, 16)


def _bars(box: Box, values: Mapping[int, float], best: int) -> Iterator[Sprite]:
    """A bar for each value: the shortest for the lowest, and the longest for the highest."""
    ordinary = [value for value in values.values() if abs(value) < HUGE]
    low = min(ordinary, default=0)
    high = max(ordinary, default=0)
    for x, value in values.items():
        share = max(0, min(1, (value - low) / (high - low))) if high > low else 0
        colour = GOLD if x == best else FAINT
        bar = f'<path d="M0 0v-{3 + 30 * share:.0f}" stroke="{colour}" stroke-width="3"/>'
        yield Sprite(bar, *at(box, x, box.height))


def _dashed(shape: str) -> str:
    return f'<g fill="none" stroke="{FAINT}" stroke-dasharray="3 4">{shape}</g>'


@functools.cache
def _circle_svg(kind: int, radius: float) -> str:
    font_size = min(30, 4.5 + 0.8 * radius)
    number = label(str(kind), round(font_size, 1), DARK, bold=True)
    disc = f'<circle r="{radius:.1f}" fill="{COLOURS[kind]}"/>'
    return f'{disc}<g transform="translate(0 {0.35 * font_size:.1f})">{number}</g>'


@functools.cache
def _background_svg(width: int, height: int) -> str:
    inner_size = f'width="{width - 2 * MARGIN}" height="{height - HEADROOM - MARGIN}"'
    return (
        f'<rect width="{width}" height="{height}" rx="11" fill="{PANEL}"/>'
        f'<rect x="{MARGIN}" y="{HEADROOM}" {inner_size} fill="{INSIDE}"/>'
        f'<path d="M{MARGIN} {HEADROOM}H{width - MARGIN}" stroke="{RIM}" stroke-dasharray="5 4"/>'
    )
