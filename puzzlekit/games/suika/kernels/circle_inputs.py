"""What the value network is given about each circle of a pile.

Sideways distances point to the heavier wall, so a pile and its mirror image look the same.
Stored networks depend on every number here.
"""

from enum import IntEnum

import numpy as np

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.games.suika.kernels.geometry import Floats32, closest
from puzzlekit.games.suika.kernels.rules import circle_at, landing
from puzzlekit.games.suika.rules import (
    DROPPED_TYPES,
    NO_CIRCLE,
    WIDTH,
    Circle,
    CircleArray,
    Floats,
)


class Input(IntEnum):
    """The index of each input, in the row of one circle."""

    # The circle itself, and the pile as a whole.
    TYPE = 0  # the first of twelve, one for each type; larger types share the last
    SIZE = 12
    HEIGHT = 13
    NEAR_RIM = 14
    SIDEWAYS = 15
    AT_WALL = 16
    ON_FLOOR = 17
    FULLNESS = 18  # of the box
    HELD = 19  # the held type
    # The other circles. "Smaller" includes twins.
    UNDER_LARGER = 20
    UNDER_MUCH_LARGER = 21
    UNDER_SMALLER = 22
    TWINS = 23  # how many it has
    LOAD = 24  # how much rests on it
    TOUCHES_LARGER = 25
    CONTRAST = 26  # by how many types those are larger
    CARRIES_LARGER = 27
    TOUCHES_SMALLER = 28
    ON_SMALLER = 29
    # Whether a twin could be dropped on it.
    BURIED = 30  # how far above it such a drop would stop
    OPENNESS = 31  # the share of such drops that would hit it
    OPEN = 32  # whether any would
    IS_HELD_TYPE = 33
    OPEN_TO_HELD = 34
    # The closest circles of other types, and of its own.
    NEAR_PREDECESSOR = 35
    ROUGHLY_NEAR_PREDECESSOR = 36
    NEAR_TWO_LARGER = 37
    TO_TWIN = 38  # the first of a Route
    TO_SUCCESSOR = 43  # the first of another


class Route(IntEnum):
    """The index of each input about the way to another circle, counted from the first of them."""

    NEAR = 0
    ROUGHLY_NEAR = 1
    UP = 2
    SIDEWAYS = 3
    BLOCKED = 4  # how much lies between the two


INPUTS = Input.TO_SUCCESSOR + len(Route)
TYPE_INPUTS = Input.SIZE - Input.TYPE
TOUCHING = 6.0  # a smaller gap counts as a touch
RIM_ZONE = 150  # pixels below the rim
AIMS = (-0.8, -0.4, 0.0, 0.4, 0.8)  # across a circle, as shares of the reach of a falling twin


@kernel
def describe(circles: CircleArray, radii: Floats, height: int, held: int, rows: Floats32) -> None:
    """Fill in a row for each circle. `held` is the type to drop next, or NO_TYPE if unknown."""
    lean = 0.0
    area = 0.0
    for index in range(len(circles)):
        circle = circle_at(circles, radii, index)
        lean += circle.radius**4 * (circle.x - WIDTH / 2)
        area += circle.radius**2
    heavier_side = 1.0 if lean > 0 else -1.0

    for own in range(len(circles)):
        circle = circle_at(circles, radii, own)
        row = rows[own]
        for column in range(INPUTS):
            row[column] = 0
        row[Input.FULLNESS] = area / (100 * height)
        row[Input.HELD] = held / 3
        _describe_itself(circle, height, heavier_side, row)
        _describe_neighbours(circles, radii, own, row)
        _describe_closest(circles, radii, own, heavier_side, row)
        _describe_openness(circles, radii, own, held, row)


@inline_kernel
def _near(gap: float, halfway: float) -> float:
    """1 for things that touch, a half at a gap of `halfway` pixels, and 0 far away."""
    return halfway / (halfway + max(0.0, gap))


@inline_kernel
def _describe_itself(circle: Circle, height: int, heavier_side: float, row: Floats32) -> None:
    row[Input.TYPE + min(circle.type, TYPE_INPUTS) - 1] = 1
    row[Input.SIZE] = circle.type / 6
    row[Input.HEIGHT] = circle.y / 300
    row[Input.NEAR_RIM] = max(0.0, circle.y + circle.radius - height + RIM_ZONE) / 100
    row[Input.SIDEWAYS] = heavier_side * (circle.x - WIDTH / 2) / 150
    row[Input.AT_WALL] = _near(min(circle.x, WIDTH - circle.x) - circle.radius, 10)
    row[Input.ON_FLOOR] = _near(circle.y - circle.radius, 10)


@kernel
def _describe_neighbours(circles: CircleArray, radii: Floats, own: int, row: Floats32) -> None:
    """Describe what lies above a circle, and what it touches."""
    circle = circle_at(circles, radii, own)
    for index in range(len(circles)):
        if index == own:
            continue
        other = circle_at(circles, radii, index)
        larger_by = other.type - circle.type
        dx, dy = other.x - circle.x, other.y - circle.y
        reach = other.radius + circle.radius
        if larger_by == 0:
            row[Input.TWINS] += 0.5
        if dy > 0 and abs(dx) < reach:
            cover = min(1.0, (reach - abs(dx)) / (2 * min(circle.radius, other.radius)))
            if larger_by > 0:
                row[Input.UNDER_LARGER] += cover / 2
                row[Input.UNDER_MUCH_LARGER] += cover * larger_by / 6
            else:
                row[Input.UNDER_SMALLER] += cover * other.radius / circle.radius / 2
        if dx * dx + dy * dy < (reach + TOUCHING) ** 2:
            rise = dy / max(1.0, np.sqrt(dx * dx + dy * dy))  # 1 if it is straight above
            row[Input.LOAD] += max(0.0, rise)
            if larger_by > 0:
                row[Input.TOUCHES_LARGER] += 0.5
                row[Input.CONTRAST] += larger_by / 6
                row[Input.CARRIES_LARGER] += max(0.0, rise)
            else:
                row[Input.TOUCHES_SMALLER] += 0.3
                row[Input.ON_SMALLER] += max(0.0, -rise)


@inline_kernel
def _describe_closest(
    circles: CircleArray, radii: Floats, own: int, heavier_side: float, row: Floats32
) -> None:
    """Describe the closest circle of each type, from one smaller to two larger."""
    circle = circle_at(circles, radii, own)
    gap, _ = closest(circles, radii, circle, circle.type - 1, own)
    row[Input.NEAR_PREDECESSOR] = _near(gap, 10)
    row[Input.ROUGHLY_NEAR_PREDECESSOR] = _near(gap, 70)
    gap, _ = closest(circles, radii, circle, circle.type + 2, own)
    row[Input.NEAR_TWO_LARGER] = _near(gap, 30)
    to_twin = row[Input.TO_TWIN.value :]
    to_successor = row[Input.TO_SUCCESSOR.value :]
    _describe_route(circles, radii, own, circle.type, heavier_side, to_twin)
    _describe_route(circles, radii, own, circle.type + 1, heavier_side, to_successor)


@kernel
def _describe_route(
    circles: CircleArray, radii: Floats, own: int, kind: int, heavier_side: float, route: Floats32
) -> None:
    """Describe the way from a circle to the closest one of this type, if there is any."""
    circle = circle_at(circles, radii, own)
    gap, found = closest(circles, radii, circle, kind, own)
    if found == NO_CIRCLE:
        return
    goal = circle_at(circles, radii, found)
    distance = max(1.0, gap + circle.radius + goal.radius)
    across = (goal.x - circle.x) / distance
    up = (goal.y - circle.y) / distance
    route[Route.NEAR] = _near(gap, 12)
    route[Route.ROUGHLY_NEAR] = _near(gap, 75)
    route[Route.UP] = up
    route[Route.SIDEWAYS] = heavier_side * across
    for index in range(len(circles)):
        other = circle_at(circles, radii, index)
        dx, dy = other.x - circle.x, other.y - circle.y
        along = dx * across + dy * up
        if index != own and index != found and 0 < along < distance:
            aside = abs(dx * up - dy * across)
            in_the_way = other.radius + circle.radius / 2 - aside
            route[Route.BLOCKED] += max(0.0, min(2 * other.radius, in_the_way)) / 100


@kernel
def _describe_openness(
    circles: CircleArray, radii: Floats, own: int, held: int, row: Floats32
) -> None:
    """Describe whether a twin, or the largest circle that is ever dropped, could fall on it."""
    circle = circle_at(circles, radii, own)
    falling = min(circle.type, DROPPED_TYPES)
    reach = circle.radius + radii[falling]
    for aim in AIMS:
        landed, hit = landing(circles, radii, falling, circle.x + aim * reach)
        if hit == own:
            row[Input.OPENNESS] += 1 / len(AIMS)
            row[Input.OPEN] = 1
        if aim == 0:
            row[Input.BURIED] = min(2.0, (landed.y - circle.y - reach) / 150)
    if circle.type == held:
        row[Input.IS_HELD_TYPE] = 1
        row[Input.OPEN_TO_HELD] = row[Input.OPEN]
