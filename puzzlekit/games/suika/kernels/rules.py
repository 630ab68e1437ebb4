"""The rules that both engines share: the deal, the free fall, and the end of the game."""

import numpy as np

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.core.keys import WORLD, below, derive
from puzzlekit.games.suika.rules import (
    DROPPED_TYPES,
    FIRST_OVERLAP,
    GRAVITY,
    HIGHEST_Y,
    JITTER,
    MOST_CIRCLES,
    NO_CIRCLE,
    RELEASE_HEIGHT,
    TENTHS,
    TYPE,
    WIDTH,
    Circle,
    CircleArray,
    Fall,
    Floats,
    Ints,
    X,
    Y,
)

JITTER_EVENT = 2  # of a key's random events; 0 and 1 deal circles
JITTER_STEPS = 500  # to each side


@inline_kernel
def circle_at(circles: CircleArray, radii: Floats, index: int) -> Circle:
    """One row of a circle array, in pixels."""
    kind = int(np.int64(circles[index, TYPE]))  # in a kernel, int() alone would keep 16 bits
    return Circle(kind, circles[index, X] / TENTHS, circles[index, Y] / TENTHS, radii[kind])


@inline_kernel
def store(circles: CircleArray, index: int, kind: int, x: float, y: float, radius: float) -> None:
    """Write one row of a circle array. A circle that has sunk into a wall is moved back inside."""
    circles[index, TYPE] = kind
    circles[index, X] = round(TENTHS * between_walls(x, radius))
    circles[index, Y] = round(TENTHS * max(radius, min(HIGHEST_Y, y)))


@inline_kernel
def between_walls(x: float, radius: float) -> float:
    """The nearest x at which a circle of this radius is wholly inside the box."""
    return max(radius, min(WIDTH - radius, x))


@inline_kernel
def mass_of(radius: float) -> float:
    """A circle's mass is its radius. By area, a small one under a large one would never rest."""
    return radius


@kernel
def deal(key: int, event: int) -> int:
    """A random type to drop. One key deals different circles as its events 0 and 1."""
    return 1 + below(derive(key, WORLD, event), DROPPED_TYPES)


@inline_kernel
def first_contact(
    circles: CircleArray, radii: Floats, radius: float, x: float
) -> tuple[float, int]:
    """The y at which a circle that falls at x first touches, and the index of what it hits.

    The index is NO_CIRCLE if it hits the floor.
    """
    y = radius
    hit = NO_CIRCLE
    for index in range(len(circles)):
        other = circle_at(circles, radii, index)
        reach = radius + other.radius
        dx = other.x - x
        if abs(dx) < reach:
            touching_y = other.y + np.sqrt(reach * reach - dx * dx)
            if touching_y > y:
                y = touching_y
                hit = index
    return y, hit


@inline_kernel
def landing(circles: CircleArray, radii: Floats, kind: int, x: float) -> tuple[Circle, int]:
    """A circle that is dropped at x with no jitter, at its first contact; and what it hits."""
    radius = radii[kind]
    inside_x = between_walls(x, radius)
    y, hit = first_contact(circles, radii, radius, inside_x)
    return Circle(kind, inside_x, y, radius), hit


@kernel
def free_fall(
    circles: CircleArray, radii: Floats, height: int, held: int, drop_x: int, key: int
) -> Fall:
    """A real drop, up to its first contact. Nothing else moves until then, so no engine runs."""
    radius = radii[held]
    roll = below(derive(key, WORLD, JITTER_EVENT), 2 * JITTER_STEPS + 1)
    jitter = JITTER * (roll / JITTER_STEPS - 1)
    x = max(radius + JITTER, min(WIDTH - radius - JITTER, drop_x)) + jitter
    y, _ = first_contact(circles, radii, radius, x)
    distance = max(0.0, height + RELEASE_HEIGHT - y)
    speed = np.sqrt(2 * GRAVITY * distance)
    return Fall(Circle(held, x, y - FIRST_OVERLAP, radius), speed)


@kernel
def is_lost(circles: CircleArray, height: int, resting_above_rim_loses: bool) -> bool:
    """Whether a pile that has come to rest ends the game."""
    if resting_above_rim_loses:
        for index in range(len(circles)):
            if circles[index, Y] > TENTHS * height:
                return True
    return len(circles) >= MOST_CIRCLES


@kernel
def look_down(circles: CircleArray, radii: Floats, indices: Ints, heights: Floats) -> None:
    """For each x, fill in the index of the circle that is seen from above, and its height there."""
    for x in range(WIDTH):
        indices[x] = NO_CIRCLE
        heights[x] = 0.0
    for index in range(len(circles)):
        circle = circle_at(circles, radii, index)
        start = max(0, int(circle.x - circle.radius) + 1)
        stop = min(WIDTH, int(circle.x + circle.radius) + 1)
        for x in range(start, stop):
            top = circle.y + np.sqrt(max(0.0, circle.radius**2 - (x - circle.x) ** 2))
            if top > heights[x]:
                indices[x] = index
                heights[x] = top
