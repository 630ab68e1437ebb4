"""Gaps between circles, and chains of merges, in a pile that is held still."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.games.suika.kernels.rules import circle_at
from puzzlekit.games.suika.rules import NO_CIRCLE, TYPE, Circle, CircleArray, Floats

Floats32: TypeAlias = NDArray[np.float32]  # what networks work in

FAR = 1e6  # the gap to a circle that does not exist
HALF_NEAR = 20.0


@inline_kernel
def gap_between(a: Circle, b: Circle) -> float:
    """The distance between the edges of two circles. It is negative if they overlap."""
    return float(np.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2) - a.radius - b.radius)


@inline_kernel
def nearness(gap: float) -> float:
    """1 for circles that touch, a half at a gap of HALF_NEAR pixels, and 0 far away."""
    return 1 / (1 + max(0.0, gap) / HALF_NEAR)


@kernel
def closest(
    circles: CircleArray, radii: Floats, to: Circle, kind: int, skipped: int
) -> tuple[float, int]:
    """The gap to the closest circle of this type, and its index; or else (FAR, NO_CIRCLE).

    The circle whose index is `skipped` does not count.
    """
    least_gap = FAR
    found = NO_CIRCLE
    for index in range(len(circles)):
        if circles[index, TYPE] == kind and index != skipped:
            gap = gap_between(to, circle_at(circles, radii, index))
            if gap < least_gap:
                least_gap = gap
                found = index
    return least_gap, found


@inline_kernel
def closest_twin(circles: CircleArray, radii: Floats, to: Circle) -> tuple[float, int]:
    """The gap to the closest twin of a circle that is not in the pile, and that twin's index."""
    return closest(circles, radii, to, to.type, NO_CIRCLE)


@inline_kernel
def merged(radii: Floats, a: Circle, b: Circle) -> Circle:
    """The successor of two twins, halfway between them."""
    return Circle(a.type + 1, (a.x + b.x) / 2, (a.y + b.y) / 2, radii[a.type + 1])


@kernel
def chain(circles: CircleArray, radii: Floats, circle: Circle, twin: int, reach: float) -> Circle:
    """What a circle would grow into, if it merged with this twin and then with each within reach.

    `twin` is an index. If it is NO_CIRCLE, the circle stays as it is.
    """
    gap = 0.0
    while twin != NO_CIRCLE and gap <= reach and circle.type + 1 < len(radii):
        circle = merged(radii, circle, circle_at(circles, radii, twin))
        gap, twin = closest_twin(circles, radii, circle)
    return circle
