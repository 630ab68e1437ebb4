"""Pictures of Suika. Every circle is drawn as a fruit, and shows its type as a number.

From the top, a picture has:

    the header      the held fruit and the next one, and any warning
    the headroom    where the held fruit hangs
    the box         from the rim, which is a dashed line, down to the floor
    the order       all the fruit, in the order in which they merge
"""

import dataclasses
import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from puzzlekit.draw.markup import figure
from puzzlekit.draw.scene import Scene, Sprite, label
from puzzlekit.games.suika import fruit
from puzzlekit.games.suika.rules import RELEASE_HEIGHT, WIDTH, Circle

SCALE = 0.8  # units of the picture for each pixel of the box

# Sizes, in units of the picture.
MARGIN = 10  # which the walls and the floor fill
HEADER = 46
HEADROOM = HEADER + 74  # the y of the rim
ORDER_HEIGHT = 58
PICTURE_WIDTH = round(SCALE * WIDTH) + 2 * MARGIN
ICON_RADIUS = 15  # of a fruit in the header
NAME_WIDTH = 92  # the room for the words beside such a fruit
HALO = 4  # between a losing fruit and the ring that marks it
CROSS_RADIUS = 8  # of the sign on that ring

SECONDS = 0.12  # for which a picture at rest is shown in a replay
HUGE = 1e12  # a value beyond this stands for a loss, and would flatten all the other bars

PANEL = "#fbe7bd"
STRIP = "#f3d59b"
INSIDE = "#fffaec"
WALL = "#b9793c"
DARK = fruit.DARK
FAINT = "#6e4f2a"
BAR = "#a58458"
BEST = "#0b5cad"
WARNING = "#c0182b"
WHITE = "#fff"


class Box(NamedTuple):
    """All that a picture shows of a position."""

    circles: Sequence[Circle]
    held: int
    held_radius: float
    next: int
    height: int
    text: str
    largest_type: int = len(fruit.FRUITS)


def waiting(box: Box) -> Scene:
    """The pile, with the held fruit over the middle."""
    held = Circle(box.held, WIDTH / 2, box.height + RELEASE_HEIGHT, box.held_radius)
    return scene(box, [*header_sprites(box), *pile_sprites(box), circle_sprite(box, held)])


def aiming(box: Box, landed: Circle) -> Scene:
    """The pile, with a line from the held fruit down to a ring where it would first touch."""
    held = landed._replace(y=release_y(box, landed))
    length = SCALE * max(0, held.y - landed.y - landed.radius)
    line = f'<path d="M0 0v{length:.0f}"/>'
    ring = f'<circle r="{SCALE * landed.radius:.1f}" fill="none"/>'
    sprites = [
        *header_sprites(box),
        *pile_sprites(box),
        Sprite(_dashed(line, FAINT), *at(box, held.x, held.y)),
        Sprite(_dashed(ring, FAINT), *at(box, landed.x, landed.y)),
        circle_sprite(box, held),
    ]
    return scene(box, sprites)


def aiming_too_high(box: Box, landed: Circle, warning: str) -> Scene:
    """The pile under a warning, with the held fruit marked where it would first touch."""
    badge = Sprite(_badge(warning), PICTURE_WIDTH // 2, HEADER // 2)
    return scene(box, [*header_sprites(box), *pile_sprites(box), _loser(box, landed), badge])


def game_over(box: Box, losers: Sequence[Circle] = ()) -> Scene:
    """The pile under the words "game over", with a mark on each fruit that lost the game."""
    sprites = [circle_sprite(box, circle) for circle in box.circles if circle not in losers]
    sprites += [_loser(box, circle) for circle in losers]
    # The words keep to the side, as a losing fruit may reach up into the header.
    is_on_the_left = bool(losers) and losers[-1].x < WIDTH / 2
    x = PICTURE_WIDTH - 75 if is_on_the_left else 75
    return scene(box, [*sprites, Sprite(_badge("game over"), x, HEADER // 2)])


def with_values(box: Box, values: Mapping[int, float]) -> Scene:
    """The pile, with a bar on the rim for each drop in {x: value}, and a line down the best."""
    best = max(values, key=values.__getitem__)
    line = _dashed(f'<path d="M0 0v{SCALE * box.height:.0f}"/>', BEST)
    words = label(f"best: {figure(values[best])}, at x = {best}", 15, BEST, "end", bold=True)
    held, _ = header_sprites(box)
    sprites = [
        held,
        Sprite(line, *at(box, best, box.height)),
        Sprite(words, PICTURE_WIDTH - MARGIN, HEADER // 2 + 5),
        *pile_sprites(box),
        *_bars(box, values, best),
    ]
    return scene(box, sprites)


def scene(
    box: Box, sprites: Iterable[Sprite], seconds: float = SECONDS, smooth: bool = False
) -> Scene:
    """These sprites, in front of the empty box."""
    _, floor = at(box, 0, 0)
    height = floor + MARGIN + ORDER_HEIGHT
    background = Sprite(_background(floor, box.largest_type))
    return Scene(PICTURE_WIDTH, height, (background, *sprites), box.text, seconds, smooth)


def without_order(picture: Scene) -> Scene:
    """A picture that ends at the floor of the box, for a diagram that goes on below it."""
    height = picture.height - ORDER_HEIGHT
    background = _panel(height) + _empty_box(height - MARGIN)
    sprites = (Sprite(background), *picture.sprites[1:])
    return dataclasses.replace(picture, height=height, sprites=sprites)


def at(box: Box, x: float, y: float) -> tuple[int, int]:
    """Where a point of the box is in the picture, whose y runs downwards."""
    return round(MARGIN + SCALE * x), round(HEADROOM + SCALE * (box.height - y))


def x_in_box(picture_x: float) -> int:
    """The x in the box of a point of the picture."""
    return round((picture_x - MARGIN) / SCALE)


def release_y(box: Box, landed: Circle) -> float:
    """The y at which the held fruit is drawn. It is lifted over a pile that is in its way."""
    return max(box.height + RELEASE_HEIGHT, landed.y)


def circle_sprite(box: Box, circle: Circle) -> Sprite:
    return Sprite(fruit.numbered(circle.type, SCALE * circle.radius), *at(box, circle.x, circle.y))


def pile_sprites(box: Box) -> list[Sprite]:
    return [circle_sprite(box, circle) for circle in box.circles]


def header_sprites(box: Box) -> list[Sprite]:
    """The held fruit on the left, and the next on the right."""
    left = MARGIN + ICON_RADIUS
    right = PICTURE_WIDTH - MARGIN - NAME_WIDTH - ICON_RADIUS
    y = HEADER // 2 + 1
    return [Sprite(_named("held", box.held), left, y), Sprite(_named("next", box.next), right, y)]


def _loser(box: Box, circle: Circle) -> Sprite:
    """A sad fruit in a red ring. One that would be above the picture is moved down into it."""
    radius = SCALE * circle.radius
    svg = fruit.numbered(circle.type, radius, is_sad=True) + _halo(radius)
    x, y = at(box, circle.x, circle.y)
    highest = round(radius) + HALO + 2 * CROSS_RADIUS
    return Sprite(svg, x, max(y, highest))


def _bars(box: Box, values: Mapping[int, float], best: int) -> Iterator[Sprite]:
    """A bar for each value: the shortest for the lowest, and the longest for the highest."""
    ordinary = [value for value in values.values() if abs(value) < HUGE]
    low = min(ordinary, default=0)
    high = max(ordinary, default=0)
    for x, value in values.items():
        share = max(0, min(1, (value - low) / (high - low))) if high > low else 0
        colour = BEST if x == best else BAR
        bar = f'<path d="M0 0v-{4 + 56 * share:.0f}" stroke="{colour}" stroke-width="4"/>'
        yield Sprite(bar, *at(box, x, box.height))


def _dashed(shape: str, colour: str) -> str:
    return f'<g stroke="{colour}" stroke-width="1.5" stroke-dasharray="4 4">{shape}</g>'


def _moved(svg: str, x: float, y: float) -> str:
    return f'<g transform="translate({x:.4g} {y:.4g})">{svg}</g>'


def _halo(radius: float) -> str:
    """A ring round a losing fruit, with a cross on its edge."""
    ring = f'<circle r="{radius + HALO:.1f}" fill="none"'
    rings = (
        f'{ring} stroke="{WHITE}" stroke-width="6"/>{ring} stroke="{WARNING}" stroke-width="3"/>'
    )
    disc = f'<circle r="{CROSS_RADIUS}" fill="{WARNING}" stroke="{WHITE}" stroke-width="1.5"/>'
    cross = f'<path d="M-3.5-3.5l7 7m0-7l-7 7" stroke="{WHITE}" stroke-width="2"/>'
    return rings + _moved(disc + cross, 0, -radius - HALO - CROSS_RADIUS / 2)


def _badge(words: str) -> str:
    """White words on a red label, round the origin."""
    plate = f'<rect x="-65" y="-14" width="130" height="28" rx="14" fill="{WARNING}"/>'
    return plate + _moved(label(words, 14, WHITE, bold=True), 0, 5)


@functools.cache
def _named(role: str, kind: int) -> str:
    """A fruit of the header, with its role, its type and its name."""
    x = ICON_RADIUS + 6
    return (
        fruit.smiling(kind, ICON_RADIUS)
        + _moved(label(f"{role}: {kind}", 16, DARK, "start", bold=True), x, -2)
        + _moved(label(fruit.FRUITS[kind].name, 14, FAINT, "start"), x, 13)
    )


@functools.cache
def _background(floor: int, largest_type: int) -> str:
    top = floor + MARGIN
    order = _moved(_order(largest_type), 0, top)
    return _panel(top + ORDER_HEIGHT) + _empty_box(floor) + order


def _panel(height: float) -> str:
    """The picture's own background, which is darker in the header and under the box."""
    whole = f'<rect width="{PICTURE_WIDTH}" height="{height:g}" rx="11" fill="{STRIP}"/>'
    headroom = f'<path d="M0 {HEADER}h{PICTURE_WIDTH}V{HEADROOM + MARGIN}H0z" fill="{PANEL}"/>'
    return whole + headroom


def _empty_box(floor: float) -> str:
    right = PICTURE_WIDTH - MARGIN
    walls = f'y="{HEADROOM}" width="{PICTURE_WIDTH}" height="{floor + MARGIN - HEADROOM:g}" rx="5"'
    rim = f'stroke="{WARNING}" stroke-width="2" stroke-dasharray="8 6"'
    return (
        f'<rect {walls} fill="{WALL}"/>'
        f'<path d="M{MARGIN} {HEADROOM}H{right}V{floor:g}H{MARGIN}z" fill="{INSIDE}"/>'
        f'<path d="M{MARGIN} {HEADROOM}H{right}" {rim}/>'
    )


def _order(largest_type: int) -> str:
    """Each fruit over its type, on an arrow that points from the smallest to the largest."""
    slot = (PICTURE_WIDTH - 3 * MARGIN) / largest_type
    y = 21
    arrow = f"M{2 * MARGIN} {y}H{PICTURE_WIDTH - 7}m-6-5l6 5-6 5"
    svg = f'<path d="{arrow}" fill="none" stroke="{FAINT}" stroke-width="1.5"/>'
    numbers = ""
    for kind in range(1, largest_type + 1):
        x = MARGIN + slot * (kind - 0.5)
        radius = slot * (0.3 + 0.18 * kind / largest_type)
        svg += _moved(fruit.plain(kind, radius), x, y)
        numbers += f'<text x="{x:.0f}" y="{ORDER_HEIGHT - 8}">{kind}</text>'
    font = f'font-size="13" font-weight="700" text-anchor="middle" fill="{DARK}"'
    return f"{svg}<g {font}>{numbers}</g>"
