"""What a network is told about each circle of a pile, as kernels.

Sideways distances point to the heavier wall, so a pile and its mirror image look the same.
"""

import numpy as np

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.games.suika.landings import Row, closest, disc_at, gap_between
from puzzlekit.games.suika.rules import DROPPED_TYPES, WIDTH, Circles, Floats, landing

TYPES = 12  # an input each; larger ones share the last
(SIZE, HEIGHT, NEAR_RIM, SIDEWAYS, AT_WALL, ON_FLOOR, FULLNESS, HELD) = range(TYPES, 20)
(UNDER_LARGER, UNDER_MUCH_LARGER, UNDER_SMALLER, TWINS, LOAD) = range(20, 25)
(TOUCHES_LARGER, CONTRAST, CARRIES_LARGER, TOUCHES_SMALLER, ON_SMALLER) = range(25, 30)
(BURIED, OPENNESS, OPEN, IS_HELD_TYPE, OPEN_TO_HELD) = range(30, 35)
(NEAR_PREDECESSOR, FAR_PREDECESSOR, NEAR_TWO_UP) = range(35, 38)
TWIN, SUCCESSOR = 38, 43  # five inputs each: see `_towards`
INPUTS = 48
TOUCHING = 6.0
AIMS = (-0.8, -0.4, 0.0, 0.4, 0.8)  # across a circle, as shares of the reach of a falling twin


@inline_kernel
def _near(gap: float, halfway: float) -> float:
    return halfway / (halfway + max(0.0, gap))


@kernel
def describe(circles: Circles, radii: Floats, rim: int, held: int, out: Row) -> None:
    """A row for each circle. `held` is the circle to drop next, or 0 if that is not known."""
    lean = area = 0.0
    for own in range(len(circles)):
        kind, x, _ = disc_at(circles, own)
        lean += radii[kind] ** 4 * (x - WIDTH / 2)
        area += radii[kind] ** 2
    side = 1.0 if lean > 0 else -1.0
    for own in range(len(circles)):
        row, disc = out[own], disc_at(circles, own)
        kind, x, y = disc
        for column in range(INPUTS):
            row[column] = 0
        row[min(kind, TYPES) - 1] = 1
        row[SIZE], row[HEIGHT], row[SIDEWAYS] = kind / 6, y / 300, side * (x - WIDTH / 2) / 150
        row[NEAR_RIM] = max(0.0, y + radii[kind] - rim + 150) / 100
        row[AT_WALL] = _near(min(x, WIDTH - x) - radii[kind], 10)
        row[ON_FLOOR] = _near(y - radii[kind], 10)
        row[FULLNESS], row[HELD] = area / (100 * rim), held / 3
        gap = closest(circles, radii, disc, -1, own)[0]
        row[NEAR_PREDECESSOR], row[FAR_PREDECESSOR] = _near(gap, 10), _near(gap, 70)
        row[NEAR_TWO_UP] = _near(closest(circles, radii, disc, 2, own)[0], 30)
        _neighbours(circles, radii, own, row)
        _towards(circles, radii, own, 0, side, row[TWIN:])
        _towards(circles, radii, own, 1, side, row[SUCCESSOR:])
        _from_above(circles, radii, own, row)
        row[IS_HELD_TYPE], row[OPEN_TO_HELD] = kind == held, (kind == held) * row[OPEN]


@kernel
def _neighbours(circles: Circles, radii: Floats, own: int, row: Row) -> None:
    kind, x, y = disc_at(circles, own)
    radius = radii[kind]
    for other in range(len(circles)):
        if other == own:
            continue
        disc = disc_at(circles, other)
        step, size, dx, dy = disc[0] - kind, radii[disc[0]], disc[1] - x, disc[2] - y
        row[TWINS] += (step == 0) / 2
        if dy > 0 and abs(dx) < size + radius:
            shade = min(1.0, (size + radius - abs(dx)) / (2 * min(radius, size)))
            if step > 0:
                row[UNDER_LARGER] += shade / 2
                row[UNDER_MUCH_LARGER] += shade * step / 6
            else:
                row[UNDER_SMALLER] += shade * size / radius / 2
        if dx * dx + dy * dy < (size + radius + TOUCHING) ** 2:
            rise = dy / max(1.0, np.sqrt(dx * dx + dy * dy))
            row[LOAD] += max(0.0, rise)
            if step > 0:
                row[TOUCHES_LARGER] += 0.5
                row[CONTRAST] += step / 6
                row[CARRIES_LARGER] += max(0.0, rise)
            else:
                row[TOUCHES_SMALLER] += 0.3
                row[ON_SMALLER] += max(0.0, -rise)


@kernel
def _towards(circles: Circles, radii: Floats, own: int, step: int, side: float, out: Row) -> None:
    """The closest circle that is `step` types larger: how near, on two scales; which way, up and
    sideways; and how much lies between."""
    disc = disc_at(circles, own)
    gap, found = closest(circles, radii, disc, step, own)
    if found < 0:
        return
    (kind, x, y), goal = disc, disc_at(circles, found)
    distance = max(1.0, gap_between(radii, disc, goal) + radii[kind] + radii[goal[0]])
    across, up = (goal[1] - x) / distance, (goal[2] - y) / distance
    out[0], out[1], out[2], out[3] = _near(gap, 12), _near(gap, 75), up, side * across
    for other in range(len(circles)):
        between, its_x, its_y = disc_at(circles, other)
        along = (its_x - x) * across + (its_y - y) * up
        if other != own and other != found and 0 < along < distance:
            aside, size = abs((its_x - x) * up - (its_y - y) * across), radii[between]
            out[4] += max(0.0, min(2 * size, size + radii[kind] / 2 - aside)) / 100


@kernel
def _from_above(circles: Circles, radii: Floats, own: int, row: Row) -> None:
    """Whether a twin, or the largest circle that is ever dropped, could fall on it."""
    kind, x, y = disc_at(circles, own)
    falling = radii[min(kind, DROPPED_TYPES)]
    reach = radii[kind] + falling
    for aim in AIMS:
        at = max(falling, min(WIDTH - falling, x + aim * reach))
        stop, hit = landing(circles, radii, falling, at)
        row[OPENNESS] += (hit == own) / len(AIMS)
        if aim == 0:
            row[BURIED] = min(2.0, (stop - y - reach) / 150)
    row[OPEN] = row[OPENNESS] > 0
