"""What a network is told about each place that the held circle could fall, as kernels.

All of it is geometry of the pile at rest: nothing here moves a circle or calls an engine. Types
are told relative to the held one, so that what is learned about a 2 on a 2 serves a 5 on a 5.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.games.suika.rules import TENTHS, WIDTH, Circles, Floats, landing

Row: TypeAlias = NDArray[np.float32]
Places: TypeAlias = NDArray[np.int64]
Disc: TypeAlias = tuple[int, float, float]  # type, x and y, in pixels

RELATIVE = (
    *("height", "hits a twin", "hits larger", "hits smaller", "near a twin", "near the next size"),
    *("chain", "slope", "loses"),
)
HEIGHT, HITS_TWIN, HITS_LARGER, HITS_SMALLER, NEAR_TWIN, NEAR_NEXT, CHAIN, SLOPE, LOSES = range(9)
HALF_NEAR, FAR = 20.0, 1e6
IN_REACH = 20.0  # the gap that a merged circle is taken to cross, to meet a twin of its own


@inline_kernel
def nearness(gap: float) -> float:
    """1 for circles that touch, a half at HALF_NEAR pixels, and 0 far away."""
    return 1 / (1 + max(0.0, gap) / HALF_NEAR)


@inline_kernel
def disc_at(circles: Circles, row: int) -> Disc:
    return int(circles[row, 0]), circles[row, 1] / TENTHS, circles[row, 2] / TENTHS


@inline_kernel
def gap_between(radii: Floats, a: Disc, b: Disc) -> float:
    return float(np.sqrt((a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2) - radii[a[0]] - radii[b[0]])


@kernel
def closest(circles: Circles, radii: Floats, to: Disc, step: int, but: int) -> tuple[float, int]:
    """The gap to the closest circle that is `step` types larger, and its row; or (FAR, -1)."""
    least, found = FAR, -1
    for row in range(len(circles)):
        if circles[row, 0] == to[0] + step and row != but:
            gap = gap_between(radii, to, disc_at(circles, row))
            if gap < least:
                least, found = gap, row
    return least, found


@kernel
def chain(circles: Circles, radii: Floats, disc: Disc, twin: int, reach: float) -> Disc:
    """What a disc would grow into, if it met this twin and then each that is within reach."""
    gap = 0.0
    while twin >= 0 and gap <= reach and disc[0] + 1 < len(radii):
        _, x, y = disc_at(circles, twin)
        disc = disc[0] + 1, (disc[1] + x) / 2, (disc[2] + y) / 2
        gap, twin = closest(circles, radii, disc, 0, -1)
    return disc


@kernel
def relative(
    circles: Circles, radii: Floats, rim: int, held: int, places: Places, out: Row
) -> None:
    """A row for each place, in the order of RELATIVE."""
    radius = radii[held]
    for number in range(len(places)):
        row, x = out[number], max(radius, min(WIDTH - radius, float(places[number])))
        y, hit = landing(circles, radii, radius, x)
        landed, (kind, under, _) = (held, x, y), disc_at(circles, hit) if hit >= 0 else (0, x, 0.0)
        step = kind - held if kind else 0
        row[HEIGHT], row[LOSES], row[HITS_TWIN] = y / rim, y > rim, kind == held
        row[HITS_LARGER], row[HITS_SMALLER] = max(0, step) / 5, max(0, -step) / 5
        row[NEAR_TWIN] = nearness(closest(circles, radii, landed, 0, -1)[0])
        row[NEAR_NEXT] = nearness(closest(circles, radii, landed, 1, -1)[0])
        grown = chain(circles, radii, landed, hit if kind == held else -1, IN_REACH)
        row[CHAIN], row[SLOPE] = (grown[0] - held) / 3, (x - under) / (radius + radii[kind])
