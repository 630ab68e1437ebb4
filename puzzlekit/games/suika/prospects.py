"""The long description of each place, which the shipped network reads, as kernels.

As in landings.py, no engine is called. A circle is *guessed* to roll down the outline of the pile
until it meets a twin or lies in a hollow, and the pile is *sketched* with it pasted in there.

Stored networks depend on every number here: add a new kind of inputs, and leave these alone.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.games.suika import judging, landings
from puzzlekit.games.suika.landings import (
    FAR,
    HEIGHT,
    IN_REACH,
    SLOPE,
    Disc,
    Places,
    Row,
    chain,
    closest,
    disc_at,
    gap_between,
    nearness,
)
from puzzlekit.games.suika.rules import MOST_CIRCLES, TENTHS, WIDTH, Circles, Floats, landing

# Where each group of inputs starts in a row. The relative inputs come first.
PILE, CONTACT, ROLL, SKETCH = 9, 20, 34, 48
INPUTS = SKETCH + len(judging.FEATURES)
STRIDE = 4  # pixels between two points of the outline
POINTS = WIDTH // STRIDE
TOUCHING, LONG_REACH = 3.0, 50.0


class Scratch(NamedTuple):
    heights: Floats  # the outline: where the held circle's centre would first stop
    hits: NDArray[np.int64]
    sketch: Circles
    before: Floats
    after: Floats


def scratch() -> Scratch:
    outline = np.empty(POINTS), np.empty(POINTS, np.int64)
    sketch = np.empty((MOST_CIRCLES + 2, 3), np.int16)
    return Scratch(*outline, sketch, *np.empty((2, len(judging.FEATURES))))


@kernel
def describe(
    circles: Circles,
    radii: Floats,
    box: tuple[int, int, int],
    places: Places,
    space: Scratch,
    out: Row,
) -> None:
    """A row of INPUTS numbers for each place. `box` is (rim, held, next)."""
    rim, held, following = box
    radius, lowest, rested = radii[held], FAR, -1
    landings.relative(circles, radii, rim, held, places, out)
    judging.measure(circles, radii, rim, following, space.before)
    for point in range(POINTS):
        space.heights[point], space.hits[point] = landing(circles, radii, radius, _x(point, radius))
        lowest = min(lowest, space.heights[point])
    for number in range(len(places)):
        row, x = out[number], max(radius, min(WIDTH - radius, float(places[number])))
        y, hit = landing(circles, radii, radius, x)
        _pile(space.before, held, following, row)
        _contact(circles, radii, (held, x, y), hit, following, row)
        row[CONTACT + 12], row[CONTACT + 13] = (y - lowest) / 300, max(0.0, row[HEIGHT] - 0.75) * 4
        point = _rest(circles, space, held, int(x) // STRIDE, row[SLOPE])
        rest = held, _x(point, radius), space.heights[point]
        row[ROLL], row[ROLL + 1] = abs(rest[1] - x) / 100, (y - rest[2]) / 100
        if point == rested:
            for column in range(ROLL + 2, INPUTS):
                row[column] = out[number - 1, column]
        else:
            _at_rest(circles, radii, rest, row)
            count = _sketch(circles, radii, rest, space.sketch)
            judging.measure(space.sketch[:count], radii, rim, following, space.after)
            for feature in range(len(space.after)):
                row[SKETCH + feature] = np.arcsinh(space.after[feature] - space.before[feature]) / 2
            row[SKETCH + judging.WEIGHT_RIGHT] *= np.sign(space.before[judging.WEIGHT_RIGHT])
        rested = point


@inline_kernel
def _x(point: int, radius: float) -> float:
    return max(radius, min(WIDTH - radius, (point + 0.5) * STRIDE))


@kernel
def _pile(measured: Floats, held: int, following: int, row: Row) -> None:
    """What is the same for every place."""
    for kind in range(5):
        row[PILE + kind] = held == kind + 1
    row[PILE + 5], row[PILE + 6] = following == held, following == held + 1
    row[PILE + 7], row[PILE + 8] = following / 5, measured[judging.HELD_IS_OPEN]
    row[PILE + 9], row[PILE + 10] = measured[judging.AREA] / 70, measured[judging.HEIGHT] / 20


@kernel
def _contact(
    circles: Circles, radii: Floats, landed: Disc, hit: int, following: int, row: Row
) -> None:
    """What it hits first, where that is pushed, and what lies the way that it glances off."""
    held, x, y = landed
    for column in range(CONTACT, ROLL):
        row[column] = 0
    row[CONTACT], row[CONTACT + 1] = abs(row[SLOPE]), min(x, WIDTH - x) / 250
    row[CONTACT + 2] = hit < 0
    if hit < 0:
        return
    struck = disc_at(circles, hit)
    row[CONTACT + 3], row[CONTACT + 4] = struck[0] == held + 1, struck[0] == held - 1
    row[CONTACT + 5] = struck[0] == following
    for step in range(2):
        gap, other = closest(circles, radii, struck, step, hit)
        if other >= 0:
            _, other_x, other_y = disc_at(circles, other)
            push = np.arctan2(struck[2] - y, struck[1] - x)
            way = np.arctan2(other_y - struck[2], other_x - struck[1])
            row[CONTACT + 6 + 2 * step] = nearness(gap)
            row[CONTACT + 7 + 2 * step] = nearness(gap) * np.cos(push - way)
    for other in range(len(circles)):
        beyond = disc_at(circles, other)
        if 0 <= beyond[0] - held <= 1 and other != hit and (beyond[1] - x) * row[SLOPE] > 0:
            column = CONTACT + 10 + beyond[0] - held
            row[column] = max(row[column], nearness(gap_between(radii, landed, beyond) / 2))


@kernel
def _rest(circles: Circles, space: Scratch, held: int, point: int, slope: float) -> int:
    """The point of the outline that it rolls to."""
    way = 1 if slope > 0 else -1
    while 0 <= point + way < POINTS and space.heights[point + way] < space.heights[point]:
        if space.hits[point] >= 0 and circles[space.hits[point], 0] == held:
            break
        point += way
    return point


@kernel
def _at_rest(circles: Circles, radii: Floats, rest: Disc, row: Row) -> None:
    """What it would grow into there, and how near that is to each size from one less to 3 more."""
    gap, twin = closest(circles, radii, rest, 0, -1)
    row[ROLL + 2], twin = nearness(gap), twin if gap < TOUCHING else -1
    for number, reach in enumerate((TOUCHING, IN_REACH, LONG_REACH)):
        row[ROLL + 3 + number] = (chain(circles, radii, rest, twin, reach)[0] - rest[0]) / 3
    grown = chain(circles, radii, rest, twin, TOUCHING)
    for step in range(-1, 4):
        row[ROLL + 7 + step] = nearness(closest(circles, radii, grown, step, twin)[0])
    row[ROLL + 11], row[ROLL + 12] = min(rest[1], WIDTH - rest[1]) / 250, grown[0] / 8
    row[ROLL + 13] = twin >= 0


@kernel
def _sketch(circles: Circles, radii: Floats, disc: Disc, sketch: Circles) -> int:
    """Copy the circles, and add this one, merged for as long as it touches a twin. Counts them."""
    count = len(circles)
    for row in range(count):
        for column in range(3):
            sketch[row, column] = circles[row, column]
    gap, twin = closest(sketch[:count], radii, disc, 0, -1)
    while gap < TOUCHING and disc[0] + 1 < len(radii):
        _, x, y = disc_at(sketch, twin)
        disc, count = (disc[0] + 1, (disc[1] + x) / 2, (disc[2] + y) / 2), count - 1
        for column in range(3):
            sketch[twin, column] = sketch[count, column]
        gap, twin = closest(sketch[:count], radii, disc, 0, -1)
    sketch[count, 0] = disc[0]
    sketch[count, 1], sketch[count, 2] = TENTHS * disc[1], TENTHS * disc[2]
    return count + 1
