"""Pictures of Suika. Every circle shows its type; size and colour only help."""

import functools
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from puzzlekit.draw.markup import figure
from puzzlekit.draw.scene import Scene, Sprite, label
from puzzlekit.games.suika import rules
from puzzlekit.games.suika.film import Film, Shots, key_steps
from puzzlekit.games.suika.rules import CHUTE, RULES, WIDTH, Fall

if TYPE_CHECKING:
    from puzzlekit.games.suika.state import Pile

SCALE, MARGIN, LOBBY = 0.62, 8, 66  # LOBBY is the room above the rim
PANEL, WELL, DARK, FAINT = "#39424f", "#252c36", "#1d232b", "#c3ccd8"
COLOURS = (
    *("#f3f5f8", "#ff8585", "#dba0f7", "#ffe05c", "#62d9ec", "#ffab4a", "#7fdc84", "#92b1ff"),
    *("#ffb3d1", "#c9de5b", "#3fc39c", "#e8c49a", "#a994ff", "#ff7a4d", "#58aef0"),
)
HASTE = 1.6  # a film runs this much faster than life
LONGEST_FRAME = 0.3
SHORTEST_FALL = 0.05


def still(pile: "Pile", x: int | None = None, values: Mapping[int, float] | None = None) -> Scene:
    """With the held circle over x, if that is given, and a line to where it would first touch."""
    sprites = [_sprite(pile, c.type, c.x, c.y) for c in pile.circles]
    if values:
        return _scene(pile, [*_bars(pile, values), *sprites], pile.held, "held")
    if pile.lost:
        note = label("game over", 15, "#ffb199", bold=True)
        return _scene(pile, [*sprites, Sprite(note, *_at(pile, WIDTH / 2, pile._height + 30))], 0)
    radius = float(RULES[pile._rules].radii[pile.held])
    centre = max(radius, min(WIDTH - radius, WIDTH / 2 if x is None else x))
    if x is not None:
        y = rules.landing(pile._array, RULES[pile._rules].radii, radius, float(centre))[0]
        line = f'<path d="M0 0v{SCALE * max(0, pile._height + CHUTE - y):.0f}"/>'
        ring = f'<circle r="{SCALE * radius:.1f}"/>'
        for shape, level in ((line, pile._height + CHUTE), (ring, y)):
            dashed = f'<g fill="none" stroke="{FAINT}" stroke-dasharray="3 4">{shape}</g>'
            sprites.append(Sprite(dashed, *_at(pile, centre, level)))
    held = _sprite(pile, pile.held, centre, pile._height + CHUTE)
    return _scene(pile, [*sprites, held], pile.next)


def motion(pile: "Pile", fall: Fall, film: Film) -> Iterator[Scene]:
    """The fall, in two parts so that it speeds up, and then the key steps of the film."""
    top, resting = pile._height + CHUTE, [_sprite(pile, *c[:3]) for c in pile.circles]
    seconds = max(SHORTEST_FALL, fall.speed / rules.GRAVITY / HASTE / 2)
    quarter = top - (top - fall.y) / 4
    for start, end in ((top, quarter), (quarter, fall.y)):
        falling = _sprite(pile, fall.type, fall.x, end)._replace(origin=_at(pile, fall.x, start))
        yield _scene(pile, [*resting, falling], pile.next, seconds=seconds)
    before = 0
    for step in key_steps(film) if film else ():
        seconds = min(LONGEST_FRAME, max(2, step - before) / rules.HERTZ / HASTE)
        yield _scene(pile, _gliding(pile, film[before], film[step]), pile.next, seconds=seconds)
        before = step


def x_at(scene_x: float) -> int:
    return round((scene_x - MARGIN) / SCALE)


def _gliding(pile: "Pile", before: Shots, now: Shots) -> Iterator[Sprite]:
    for number, shot in now.items():
        sprite = _sprite(pile, *shot)
        if number not in before:
            yield sprite._replace(pops=True)
        else:
            origin = _at(pile, *before[number][1:])
            yield sprite if origin == sprite[1:3] else sprite._replace(origin=origin)


def _bars(pile: "Pile", values: Mapping[int, float]) -> Iterator[Sprite]:
    """Standing on the rim, from the lowest value to the highest, which has a star and a line."""
    finite = [value for value in values.values() if abs(value) < 1e12] or [0]
    low, high, best = min(finite), max(finite), max(values, key=values.__getitem__)
    for x, value in values.items():
        share = max(0, min(1, (value - low) / (high - low))) if high > low else 0
        colour = "#ffd052" if x == best else FAINT
        bar = f'<path d="M0 0v-{3 + 30 * share:.0f}" stroke="{colour}" stroke-width="3"/>'
        yield Sprite(bar, *_at(pile, x, pile._height))
    line = f'<path d="M0 0v{SCALE * pile._height:.0f}" stroke="#ffd052" stroke-dasharray="3 4"/>'
    yield Sprite(line, *_at(pile, best, pile._height))
    note = label(f"best: {figure(values[best])}, at x = {best}", 13, "#ffd052", "start")
    yield Sprite(note, MARGIN, 22)


def _at(pile: "Pile", x: float, y: float) -> tuple[int, int]:
    return round(MARGIN + SCALE * x), round(LOBBY + SCALE * (pile._height - y))


def _sprite(pile: "Pile", kind: int, x: float, y: float) -> Sprite:
    return Sprite(_circle(kind, SCALE * float(RULES[pile._rules].radii[kind])), *_at(pile, x, y))


def _scene(
    pile: "Pile", sprites: Iterable[Sprite], corner: int, word: str = "next", seconds: float = 0
) -> Scene:
    """`corner` is the type that is shown small at the top right, if any."""
    wide, tall = _at(pile, WIDTH, 0)
    parts = [Sprite(_box(wide + MARGIN, tall + MARGIN)), *sprites]
    if corner:
        shown = f'<g transform="translate(-14 4)">{label(word, 12, FAINT, "end")}</g>'
        parts.insert(1, Sprite(shown + _circle(corner, 9), wide - 10, 16))
    timing = (seconds, True) if seconds else (0.12, False)
    return Scene(wide + MARGIN, tall + MARGIN, tuple(parts), str(pile), *timing)


@functools.cache
def _circle(kind: int, radius: float) -> str:
    size = min(30, 4.5 + 0.8 * radius)
    number = label(str(kind), round(size, 1), DARK, bold=True)
    disc = f'<circle r="{radius:.1f}" fill="{COLOURS[kind - 1]}"/>'
    return f'{disc}<g transform="translate(0 {0.35 * size:.1f})">{number}</g>'


@functools.cache
def _box(wide: int, tall: int) -> str:
    inside = f'width="{wide - 2 * MARGIN}" height="{tall - LOBBY - MARGIN}"'
    rim = f'd="M{MARGIN} {LOBBY}H{wide - MARGIN}"'
    return (
        f'<rect width="{wide}" height="{tall}" rx="11" fill="{PANEL}"/>'
        f'<rect x="{MARGIN}" y="{LOBBY}" {inside} fill="{WELL}"/>'
        f'<path {rim} stroke="#ff8a65" stroke-dasharray="5 4"/>'
    )
