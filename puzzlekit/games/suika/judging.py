"""What the planner judges a pile by, and its simulation of many drops at once, as kernels.

Each feature is scaled so that it differs by about 1 between the drops of one turn.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.core.keys import DICE, derive
from puzzlekit.games.suika import outlook, rules, twin
from puzzlekit.games.suika.rules import DROPPED_TYPES, TENTHS, WIDTH, Circles, Floats

FEATURES = (
    *("circles", "area", "height", "near_rim", "weight_up", "weight_right"),
    *("twins", "twin_gaps", "large_twin_gaps", "successor_gaps", "successors_touched"),
    *("contrast", "large_on_small", "covered", "covered_deeply", "open_types", "held_is_open"),
    "under_larger",
)
(CIRCLES, AREA, HEIGHT, NEAR_RIM, WEIGHT_UP, WEIGHT_RIGHT) = range(6)
(TWINS, TWIN_GAPS, LARGE_TWIN_GAPS, SUCCESSOR_GAPS, SUCCESSORS_TOUCHED) = range(6, 11)
(CONTRAST, LARGE_ON_SMALL, COVERED, COVERED_DEEPLY, OPEN_TYPES, HELD_IS_OPEN) = range(11, 17)
UNDER_LARGER = 17
TOUCHING, FAR = 4.0, 1e6
LOST = -1e15


@inline_kernel
def _soft(gap: float, halfway: float) -> float:
    """From 0 to 1: a gap matters most while it is small."""
    return max(0.0, gap) / (max(0.0, gap) + halfway)


@kernel
def measure(circles: Circles, radii: Floats, height: int, held: int, out: Floats) -> None:
    """`held` is the circle to drop next, or 0 if that is not known."""
    for feature in range(len(out)):
        out[feature] = 0
    open_types = 0
    for row in range(len(circles)):
        kind, x, y = circles[row, 0], circles[row, 1] / TENTHS, circles[row, 2] / TENTHS
        area, top = radii[kind] ** 2 / 1000, y + radii[kind]
        out[CIRCLES] += 1
        out[AREA] += area
        out[HEIGHT] = max(out[HEIGHT], top / 30)
        out[NEAR_RIM] += (max(0.0, top - height + 100) / 80) ** 2
        out[WEIGHT_UP] += area * y / 100
        out[WEIGHT_RIGHT] += area * area * (x - WIDTH / 2) / 500
        cover = _neighbours(circles, radii, row, out)
        if kind <= DROPPED_TYPES + 1:
            out[COVERED] += min(1.0, cover)
            out[COVERED_DEEPLY] += cover / 4
            open_types |= (cover == 0) << kind
    for kind in range(1, DROPPED_TYPES + 1):
        out[OPEN_TYPES] += open_types >> kind & 1
    out[HELD_IS_OPEN] = open_types >> held & 1


@inline_kernel
def _neighbours(circles: Circles, radii: Floats, row: int, out: Floats) -> float:
    """Add what depends on the other circles. Returns how much of them lies above this one."""
    kind, twin_gap, successor_gap, cover = circles[row, 0], FAR, FAR, 0.0
    roof = 0.0
    for other in range(len(circles)):
        if other == row:
            continue
        step = circles[other, 0] - kind
        dx = (circles[other, 1] - circles[row, 1]) / TENTHS
        dy = (circles[other, 2] - circles[row, 2]) / TENTHS
        distance, radius = np.sqrt(dx * dx + dy * dy), radii[circles[other, 0]]
        gap = distance - radius - radii[kind]
        if dy > 0 and abs(dx) < radius + radii[kind] / 2:
            cover += min(1.0, (radius + radii[kind] / 2 - abs(dx)) / radii[kind]) * radius / 30
        if dy > 0 and step > 0:
            roof += max(0.0, min(1.0, (radius + radii[kind] - abs(dx)) / (2 * radii[kind])))
        twin_gap = min(twin_gap, gap) if step == 0 else twin_gap
        successor_gap = min(successor_gap, gap) if step == 1 else successor_gap
        if step > 0 and gap < TOUCHING:
            out[SUCCESSORS_TOUCHED] += step == 1
            out[CONTRAST] += step / 8
            out[LARGE_ON_SMALL] += step * max(0.0, dy) / max(1.0, distance) / 4
    out[UNDER_LARGER] += kind * min(roof, 1.5) / 2
    if twin_gap < FAR:
        out[TWINS] += kind / 8
        out[TWIN_GAPS] += _soft(twin_gap, 30)
        out[LARGE_TWIN_GAPS] += kind * kind * _soft(twin_gap, 100) / 20
    if successor_gap < FAR:
        out[SUCCESSOR_GAPS] += kind * _soft(successor_gap, 60) / 3
    return cover


@kernel
def worth(circles: Circles, radii: Floats, height: int, held: int, judge: Any) -> float:
    """`judge` is (weights, scratch, an outlook's network or none)."""
    weights, scratch, network = judge
    total, has_outlook = 0.0, len(network[0]) > 0
    if has_outlook:  # which was trained to answer for the held circle
        total, held = outlook.value(circles, radii, height, held, network), 0
    measure(circles, radii, height, held, scratch)
    for feature in range(len(weights)):
        total += weights[feature] * scratch[feature]
    return total


@kernel
def rate_drops(
    space: Any,
    rule_set: Any,
    circles: Circles,
    box: tuple[int, int, int],
    drops: NDArray[np.int64],
    key: int,
    judge: Any,
    values: Floats,
) -> None:
    """Simulate each drop once, and value the pile. `box` is (height, held, next or 0)."""
    height, held, following = box
    bodies, contacts, now, out = space
    radii, points, top_vanishes, rest_loses = rule_set
    for number in range(len(drops)):
        x, y, speed = rules.fall(
            circles, radii, height, held, drops[number], derive(key, DICE, number)
        )
        values[number] = LOST
        if y > height:
            continue
        twin.load(bodies, now, circles, radii, held, x, y, speed)
        twin.run(bodies, contacts, now, radii, points, top_vanishes, twin.BRISK, False)
        pile = out[: twin.unload(bodies, now, out)]
        if not rules.is_over(pile, height, rest_loses):
            values[number] = worth(pile, radii, height, following, judge)
