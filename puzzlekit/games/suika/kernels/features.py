"""The features of a pile. games/suika/features.py says what each means.

The numbers that they are divided by only set their scales. The shipped weights depend on them.
"""

import numpy as np

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.games.suika.features import Feature
from puzzlekit.games.suika.kernels.geometry import FAR
from puzzlekit.games.suika.kernels.rules import circle_at
from puzzlekit.games.suika.rules import DROPPED_TYPES, TENTHS, WIDTH, CircleArray, Floats, X, Y

TOUCHING = 4.0  # a smaller gap counts as a touch
RIM_ZONE = 100  # pixels below the rim
LARGEST_SMALL_TYPE = DROPPED_TYPES + 1


@kernel
def measure(circles: CircleArray, radii: Floats, height: int, held: int, features: Floats) -> None:
    """Fill in the features of a pile. `held` is the type to drop next, or NO_TYPE if unknown."""
    for feature in range(len(features)):
        features[feature] = 0
    open_types = 0  # bit n is set if a circle of type n is open
    for index in range(len(circles)):
        circle = circle_at(circles, radii, index)
        area = circle.radius**2 / 1000
        top = circle.y + circle.radius
        features[Feature.CIRCLES] += 1
        features[Feature.AREA] += area
        features[Feature.HEIGHT] = max(features[Feature.HEIGHT], top / 30)
        features[Feature.NEAR_RIM] += (max(0.0, top - height + RIM_ZONE) / 80) ** 2
        features[Feature.WEIGHT_UP] += area * circle.y / 100
        features[Feature.WEIGHT_RIGHT] += area * area * (circle.x - WIDTH / 2) / 500
        cover = _add_neighbours(circles, radii, index, features)
        if circle.type <= LARGEST_SMALL_TYPE:
            features[Feature.COVERED] += min(1.0, cover)
            features[Feature.COVERED_DEEPLY] += cover / 4
            if cover == 0:
                open_types |= 1 << circle.type
    for kind in range(1, DROPPED_TYPES + 1):
        features[Feature.OPEN_TYPES] += (open_types >> kind) & 1
    features[Feature.HELD_IS_OPEN] = (open_types >> held) & 1


@inline_kernel
def _add_neighbours(circles: CircleArray, radii: Floats, own: int, features: Floats) -> float:
    """Add the features that relate one circle to the others. Returns how much lies above it."""
    circle = circle_at(circles, radii, own)
    twin_gap = successor_gap = FAR
    cover = larger_cover = 0.0
    for index in range(len(circles)):
        if index == own:
            continue
        other = circle_at(circles, radii, index)
        larger_by = other.type - circle.type
        dx = (circles[index, X] - circles[own, X]) / TENTHS
        dy = (circles[index, Y] - circles[own, Y]) / TENTHS
        distance = np.sqrt(dx * dx + dy * dy)
        gap = distance - other.radius - circle.radius
        if dy > 0:
            over_middle = other.radius + circle.radius / 2 - abs(dx)
            if over_middle > 0:
                cover += min(1.0, over_middle / circle.radius) * other.radius / 30
            if larger_by > 0:
                over_any_part = other.radius + circle.radius - abs(dx)
                larger_cover += max(0.0, min(1.0, over_any_part / (2 * circle.radius)))
        if larger_by == 0:
            twin_gap = min(twin_gap, gap)
        if larger_by == 1:
            successor_gap = min(successor_gap, gap)
        if larger_by > 0 and gap < TOUCHING:
            features[Feature.CONTRAST] += larger_by / 8
            features[Feature.LARGE_ON_SMALL] += larger_by * max(0.0, dy) / max(1.0, distance) / 4
            if larger_by == 1:
                features[Feature.SUCCESSORS_TOUCHED] += 1
    features[Feature.UNDER_LARGER] += circle.type * min(larger_cover, 1.5) / 2
    _add_gaps(circle.type, twin_gap, successor_gap, features)
    return cover


@inline_kernel
def _add_gaps(kind: int, twin_gap: float, successor_gap: float, features: Floats) -> None:
    """Add the features of one circle's gaps to its closest twin and successor, if it has them."""
    if twin_gap < FAR:
        features[Feature.TWINS] += kind / 8
        features[Feature.TWIN_GAPS] += _saturated(twin_gap, 30)
        features[Feature.LARGE_TWIN_GAPS] += kind * kind * _saturated(twin_gap, 100) / 20
    if successor_gap < FAR:
        features[Feature.SUCCESSOR_GAPS] += kind * _saturated(successor_gap, 60) / 3


@inline_kernel
def _saturated(gap: float, halfway: float) -> float:
    """A gap as a number from 0 to 1, which changes most while the gap is small."""
    return max(0.0, gap) / (max(0.0, gap) + halfway)
