"""The fruit that stands for each type of circle, as SVG.

A fruit's body is exactly its circle. Its markings and its face are drawn for a radius of 50, with
y running downwards, and are then scaled.
"""

import functools
from typing import NamedTuple

DRAWN_RADIUS = 50

# Sizes, in pixels of the picture.
SMALLEST_WITH_FACE = 20  # a radius; a smaller fruit has room only for its number
SMALLEST_STICKER = 7.5
LARGEST_STICKER = 17

# A replay that an earlier release saved has CSS that would scale a group about its own middle.
ABOUT_THE_ORIGIN = 'style="transform-box:view-box;transform-origin:0 0"'

DARK = "#33200f"
WHITE = "#fff"
CREAM = "#fffaf0"
LEAF = "#3f9e3a"
DARK_LEAF = "#1f6b2a"
WOOD = "#6b4220"


class Fruit(NamedTuple):
    """How one type looks."""

    name: str
    colour: str
    outline: str
    ink: str  # of the face, and of a number that has no sticker
    markings: str


def _shape(path: str, colour: str) -> str:
    return f'<path d="{path}" fill="{colour}"/>'


def _lines(path: str, colour: str, width: float) -> str:
    return f'<path d="{path}" stroke="{colour}" stroke-width="{width:g}"/>'


def _dots(centres: str, colour: str, diameter: float) -> str:
    """Dots at centres such as "0,0 10,-5". A line with no length and round ends is a dot."""
    path = "".join(f"M{centre}h0" for centre in centres.split())
    return _lines(path, colour, diameter)


def _ring(radius: float, colour: str, width: float, dashes: str = "none") -> str:
    stroke = f'stroke="{colour}" stroke-width="{width:g}" stroke-dasharray="{dashes}"'
    return f'<circle r="{radius:g}" {stroke}/>'


def _mirrored(left_half: str) -> str:
    """One path, and its reflection."""
    right_half = left_half.replace("<path", '<path transform="scale(-1 1)"')
    return left_half + right_half


STALK = _lines("M0-39q-1-8 3-13", WOOD, 4.5)
RIGHT_LEAF = _shape("M2-43q12-15 28-2q-13 13-28 2", LEAF)
LEFT_LEAF = _shape("M-2-43q-12-15-28-2q13 13 28 2", LEAF)

CHERRY = _lines("M4-44q6-20 30-22", DARK_LEAF, 13)
STRAWBERRY = _dots("-37,-8 37,-8 -33,17 33,17 -19,36 19,36 0,42", "#ffd75e", 6)
STRAWBERRY += _shape("M0-56l9 7 24-2-9 10 9 13-22-7-11 8-11-8-22 7 9-13-9-10 24 2z", DARK_LEAF)
GRAPES = _dots("-16,-29 16,-29 -33,-4 33,-4 -25,24 25,24 0,36", "#a374e0", 26)
GRAPES += STALK + RIGHT_LEAF
LEMON = _shape("M-46-13q-14 13 0 26zM46-13q14 13 0 26z", "#d9ac00")
LEMON += _dots("-33,22 -27,31 31,24 36,15 28,-28", "#c79a00", 3.5) + LEFT_LEAF
ORANGE = _dots("-34,18 -27,28 -37,8 33,20 26,30 37,9 27,-27 34,-20", "#d96a00", 3.5)
ORANGE += LEFT_LEAF + RIGHT_LEAF + _dots("0,-43", DARK_LEAF, 9)
APPLE = _lines("M-13-38q13 9 26 0", "#8f1620", 3) + STALK + RIGHT_LEAF
PEAR = _shape("M-13-47C-20-18-46-16-47 14A49 49 0 0 1-13-47", "#8fb83a")
PEAR += _shape("M13-47C20-18 46-16 47 14A49 49 0 0 0 13-47", "#8fb83a")
PEAR += _dots("-31,22 -24,32 -36,14 30,25 23,34 35,16", "#8a8a2a", 2.5) + STALK
PEACH = _shape("M4-49A49 49 0 0 1 14 47Q58 4 4-49", "#ffa9a0")
PEACH += _lines("M0-45q-11 12-8 26", "#d9667a", 2.5) + LEFT_LEAF + RIGHT_LEAF
PINEAPPLE = _lines(
    "M-48-8l56 56M-40-28l20 20M20 32l8 8M28-40l-8 8M48-8l-56 56M40-28l-20 20M-20 32l-8 8"
    "M-28-40l8 8M-46 17l22-22M46 17l-22-22M-40-28l14-12M40-28l-14-12M-38 31l14-14M38 31l-14-14",
    "#b9770e",
    2,
)
PINEAPPLE += _shape("M0-22l-20-6-10-14 14 3-3-14 12 9 7-11 7 11 12-9-3 14 14-3-10 14z", DARK_LEAF)
HALF_OF_NET = "M0-29l-11-4-4-12M-11-33l-11 9-13-9M-22-24l-9 13-15-4M-31-11l-6 14-11 4"
HALF_OF_NET += "M-37 3l8 14-11 10M-29 17l9 12-6 11M-20 29l11 13 9-2M-9 42l-1 5"
MELON = _mirrored(_lines(HALF_OF_NET, "#f4fbdf", 2.4))
MELON += _lines("M0-40v-9m-10-1h20", DARK_LEAF, 4)
STRIPE = "M-15-43l-12 9 1 8-11 12 3 10-3 12 9 11-1 8 13 15"
WATERMELON = _mirrored(_lines(STRIPE, "#17592a", 7))
WATERMELON += _lines("M0-46l-3 8 5 7-2 8M0 42v4", "#17592a", 7)
COCONUT = _lines(
    "M-40 6l3 12M-31 22l6 10M40 6l-3 12M31 22l-6 10M-38-18l-3 9M38-18l3 9", "#c79a6b", 2
)
COCONUT += _dots("-9,-36 9,-36 0,-25", DARK, 9)
DRAGON_FRUIT = _shape(
    "M-9-32l9-21 9 21zM-35-17l-4-19 17 10zM35-17l4-19-17 10zM-37 17l-13-15 17 2z"
    "M37 17l13-15-17 2zM-20 41l-14-11 15-3zM20 41l14-11-15-3z",
    "#9bdc5a",
)
KIWI = _ring(46.5, "#8a6238", 6) + _ring(33, DARK, 3, "1.5 8.86")
KIWI += _dots("0,0", "#eef7c4", 54)
PUMPKIN = _lines(
    "M-6-44q-62 0-14 88M6-44q62 0 14 88M-3-43q-36 36-7 90M3-43q36 36 7 90", "#c9560a", 2
)
PUMPKIN += _lines("M0-39q-2-7 4-11", DARK_LEAF, 8)

FRUITS = {
    1: Fruit("cherry", "#b3122e", "#6e0a1c", WHITE, CHERRY),
    2: Fruit("strawberry", "#dc2f4b", "#8f1428", WHITE, STRAWBERRY),
    3: Fruit("grape", "#5f2ea6", "#45207a", WHITE, GRAPES),
    4: Fruit("lemon", "#ffe14d", "#a88400", DARK, LEMON),
    5: Fruit("orange", "#ff9d26", "#b85a00", DARK, ORANGE),
    6: Fruit("apple", "#f2564d", "#9c1c1c", DARK, APPLE),
    7: Fruit("pear", "#dfe97a", "#6d8a1f", DARK, PEAR),
    8: Fruit("peach", "#ffd0b8", "#c75f6c", DARK, PEACH),
    9: Fruit("pineapple", "#f9c531", "#9c6408", DARK, PINEAPPLE),
    10: Fruit("melon", "#a9d98c", "#4d8a3a", DARK, MELON),
    11: Fruit("watermelon", "#4fbd5a", "#17592a", DARK, WATERMELON),
    12: Fruit("coconut", "#85552f", "#4a2c14", WHITE, COCONUT),
    13: Fruit("dragon fruit", "#f768ab", "#a81c62", DARK, DRAGON_FRUIT),
    14: Fruit("kiwi", "#93cc3d", "#5c3d1e", DARK, KIWI),
    15: Fruit("pumpkin", "#f9822c", "#9c4206", DARK, PUMPKIN),
}

SHINE = '<path d="M-39-17q4-10 12-16" stroke="#fff" stroke-width="4" opacity=".55"/>'
CHEEKS = '<path d="M-27 2h3M24 2h3" stroke="#ff9aa2" stroke-width="8" opacity=".85"/>'
SMILE = "M-7 0q7 8 14 0"
FROWN = "M-7 6q7-8 14 0M-22-17l9-4M22-17l-9-4"  # with raised eyebrows


@functools.cache
def numbered(kind: int, radius: float, is_sad: bool = False) -> str:
    """A fruit round the origin that shows its type: on a sticker, if there is room for a face."""
    fruit = FRUITS[kind]
    if radius < SMALLEST_WITH_FACE:
        font_size = min(17, 7 + 0.65 * radius)
        return plain(kind, radius) + _number(kind, 0, font_size, fruit.ink)
    face = _face(fruit.ink, is_sad)
    return _body(fruit, radius, SHINE + face) + _sticker(kind, radius)


def plain(kind: int, radius: float) -> str:
    """A fruit round the origin, with no face and no number."""
    return _body(FRUITS[kind], radius, "")


def smiling(kind: int, radius: float) -> str:
    """A fruit round the origin, with a face and no number."""
    fruit = FRUITS[kind]
    return _body(fruit, radius, _face(fruit.ink, is_sad=False))


def _body(fruit: Fruit, radius: float, details: str) -> str:
    thickness = 1 if radius < SMALLEST_WITH_FACE else 1.6
    inner_radius = radius - thickness / 2  # so that the outline ends at the circle's edge
    stroke = f'stroke="{fruit.outline}" stroke-width="{thickness}"'
    disc = f'<circle r="{inner_radius:.1f}" fill="{fruit.colour}" {stroke}/>'
    style = f'transform="scale({radius / DRAWN_RADIUS:.3g})" fill="none" stroke-linecap="round"'
    return f"{disc}<g {style} {ABOUT_THE_ORIGIN}>{fruit.markings}{details}</g>"


def _face(ink: str, is_sad: bool) -> str:
    eyes = _dots("-15,-9 15,-9", ink, 9)
    if is_sad:
        return eyes + _lines(FROWN, ink, 3)
    return CHEEKS + eyes + _lines(SMILE, ink, 3)


def _sticker(kind: int, radius: float) -> str:
    """The type on a round label, under the face."""
    size = max(SMALLEST_STICKER, min(LARGEST_STICKER, 0.26 * radius))
    y = 0.54 * radius
    font_size = 1.6 * size if kind < 10 else 1.25 * size
    disc = f'<circle cy="{y:.1f}" r="{size:.1f}" fill="{CREAM}" stroke="{FRUITS[kind].outline}"/>'
    return disc + _number(kind, y, font_size, DARK)


def _number(kind: int, y: float, font_size: float, ink: str) -> str:
    baseline = y + 0.35 * font_size  # a digit is about 0.7 of the font size tall
    font = f'font-size="{font_size:.0f}" font-weight="700" text-anchor="middle"'
    return f'<text y="{baseline:.1f}" {font} fill="{ink}">{kind}</text>'
