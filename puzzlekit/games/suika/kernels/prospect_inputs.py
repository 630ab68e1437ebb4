"""What DQN is given about each drop, with inputs="prospects". The shipped network reads these.

No engine is called. Instead, the circle is guessed to roll down the *outline* of the pile until it
meets a twin or lies in a hollow. The features are then measured with the circle pasted in there.

    | relative inputs | the pile | the first contact | where it rolls to | changes in features |
    0                 9          20                  34                  48                    66

Stored networks depend on every number here: add a new kind of inputs, and leave these alone.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.games.suika.features import Feature
from puzzlekit.games.suika.kernels import relative_inputs
from puzzlekit.games.suika.kernels.features import measure
from puzzlekit.games.suika.kernels.geometry import (
    FAR,
    Floats32,
    chain,
    closest,
    closest_twin,
    gap_between,
    merged,
    nearness,
)
from puzzlekit.games.suika.kernels.relative_inputs import IN_REACH, Relative
from puzzlekit.games.suika.kernels.rules import between_walls, circle_at, landing
from puzzlekit.games.suika.rules import (
    COLUMNS,
    DROPPED_TYPES,
    MOST_CIRCLES,
    NO_CIRCLE,
    TENTHS,
    TYPE,
    WIDTH,
    Circle,
    CircleArray,
    Floats,
    Ints,
    X,
    Y,
)


class Prospect(IntEnum):
    """The index of each input that follows the relative ones."""

    # The pile, which is the same for every drop.
    HELD_TYPE = 9  # the first of five, one for each type
    NEXT_IS_TWIN = 14
    NEXT_IS_SUCCESSOR = 15
    NEXT_TYPE = 16
    NEXT_IS_OPEN = 17
    PILE_AREA = 18
    PILE_HEIGHT = 19
    # The first contact, and the circle that is struck.
    STEEPNESS = 20
    FROM_WALL = 21
    HITS_FLOOR = 22
    HITS_SUCCESSOR = 23
    HITS_PREDECESSOR = 24
    HITS_NEXT_TYPE = 25
    STRUCK_NEAR_TWIN = 26
    STRUCK_TOWARDS_TWIN = 27  # whether the blow pushes it that way
    STRUCK_NEAR_SUCCESSOR = 28
    STRUCK_TOWARDS_SUCCESSOR = 29
    TWIN_AHEAD = 30  # on the side to which the held circle glances off
    SUCCESSOR_AHEAD = 31
    ABOVE_LOWEST = 32  # how far above the lowest point of the outline
    NEAR_RIM = 33
    # Where it rolls to, and what it grows into there.
    ROLL_SIDEWAYS = 34
    ROLL_DOWN = 35
    RESTS_NEAR_TWIN = 36
    SHORT_CHAIN = 37  # how many merges, if they can cross a gap of TOUCHING,
    MEDIUM_CHAIN = 38  # of IN_REACH,
    LONG_CHAIN = 39  # or of LONG_REACH
    GROWN_NEAR_TYPES = 40  # the first of five, from one type smaller to three larger
    RESTS_FROM_WALL = 45
    GROWN_TYPE = 46
    MERGES = 47
    # The first of one for each Feature.
    FEATURE_CHANGES = 48


INPUTS = Prospect.FEATURE_CHANGES + len(Feature)
SPACING = 4  # pixels between two points of the outline
POINTS = WIDTH // SPACING
NO_POINT = -1
TOUCHING = 3.0
LONG_REACH = 50.0


class Scratch(NamedTuple):
    """The arrays that `describe` works in."""

    outline: Floats  # at each point, the y of the held circle's first contact
    hits: Ints  # at each point, the index of the circle that it would hit
    guessed_pile: CircleArray
    features_before: Floats
    features_after: Floats


def new_scratch() -> Scratch:
    return Scratch(
        outline=np.empty(POINTS),
        hits=np.empty(POINTS, np.int64),
        guessed_pile=np.empty((MOST_CIRCLES + 2, COLUMNS), np.int16),
        features_before=np.empty(len(Feature)),
        features_after=np.empty(len(Feature)),
    )


@kernel
def describe(
    circles: CircleArray,
    radii: Floats,
    height: int,
    held: int,
    following: int,
    drops: Ints,
    scratch: Scratch,
    rows: Floats32,
) -> None:
    """Fill in a row of inputs for the drop at each x. `following` is the type that comes next."""
    relative_inputs.describe(circles, radii, height, held, drops, rows)
    measure(circles, radii, height, following, scratch.features_before)
    lowest = _trace_outline(circles, radii, held, scratch)
    last_point = NO_POINT
    for number in range(len(drops)):
        row = rows[number]
        for column in range(relative_inputs.INPUTS, INPUTS):
            row[column] = 0
        _describe_pile(scratch.features_before, held, following, row)

        landed, hit = landing(circles, radii, held, float(drops[number]))
        _describe_contact(landed, hit, lowest, row)
        if hit != NO_CIRCLE:
            _describe_struck(circles, radii, landed, hit, following, row)
            _describe_ahead(circles, radii, landed, hit, row)

        point = _roll(circles, scratch, landed, row[Relative.SLOPE])
        x = between_walls(_x_of(point), landed.radius)
        resting = Circle(held, x, scratch.outline[point], landed.radius)
        row[Prospect.ROLL_SIDEWAYS] = abs(resting.x - landed.x) / 100
        row[Prospect.ROLL_DOWN] = (landed.y - resting.y) / 100
        if point == last_point:  # the drop before rolled here too, so the rest is the same
            for column in range(Prospect.RESTS_NEAR_TWIN.value, INPUTS):
                row[column] = rows[number - 1, column]
        else:
            _describe_rest(circles, radii, resting, row)
            count = _paste_in(circles, radii, resting, scratch.guessed_pile)
            guessed_pile = scratch.guessed_pile[:count]
            measure(guessed_pile, radii, height, following, scratch.features_after)
            _describe_changes(scratch.features_before, scratch.features_after, row)
        last_point = point


@inline_kernel
def _x_of(point: int) -> float:
    return (point + 0.5) * SPACING


@kernel
def _trace_outline(circles: CircleArray, radii: Floats, held: int, scratch: Scratch) -> float:
    """Fill in the outline and its hits. Returns the y of its lowest point."""
    lowest = FAR
    for point in range(POINTS):
        landed, hit = landing(circles, radii, held, _x_of(point))
        scratch.outline[point] = landed.y
        scratch.hits[point] = hit
        lowest = min(lowest, landed.y)
    return lowest


@kernel
def _roll(circles: CircleArray, scratch: Scratch, landed: Circle, slope: float) -> int:
    """The point of the outline that a circle rolls to: down the slope, to a twin or a hollow."""
    point = int(landed.x) // SPACING
    way = 1 if slope > 0 else -1
    while 0 <= point + way < POINTS and scratch.outline[point + way] < scratch.outline[point]:
        hit = scratch.hits[point]
        if hit != NO_CIRCLE and circles[hit, TYPE] == landed.type:
            break
        point += way
    return point


@kernel
def _describe_pile(features: Floats, held: int, following: int, row: Floats32) -> None:
    for kind in range(1, DROPPED_TYPES + 1):
        row[Prospect.HELD_TYPE + kind - 1] = held == kind
    row[Prospect.NEXT_IS_TWIN] = following == held
    row[Prospect.NEXT_IS_SUCCESSOR] = following == held + 1
    row[Prospect.NEXT_TYPE] = following / 5
    row[Prospect.NEXT_IS_OPEN] = features[Feature.HELD_IS_OPEN]  # measured with it in hand
    row[Prospect.PILE_AREA] = features[Feature.AREA] / 70
    row[Prospect.PILE_HEIGHT] = features[Feature.HEIGHT] / 20


@kernel
def _describe_contact(landed: Circle, hit: int, lowest: float, row: Floats32) -> None:
    row[Prospect.STEEPNESS] = abs(row[Relative.SLOPE])
    row[Prospect.FROM_WALL] = min(landed.x, WIDTH - landed.x) / 250
    row[Prospect.HITS_FLOOR] = hit == NO_CIRCLE
    row[Prospect.ABOVE_LOWEST] = (landed.y - lowest) / 300
    row[Prospect.NEAR_RIM] = max(0.0, row[Relative.HEIGHT] - 0.75) * 4


@kernel
def _describe_struck(
    circles: CircleArray, radii: Floats, landed: Circle, hit: int, following: int, row: Floats32
) -> None:
    """Describe the circle that is struck, and what the blow pushes it towards."""
    struck = circle_at(circles, radii, hit)
    row[Prospect.HITS_SUCCESSOR] = struck.type == landed.type + 1
    row[Prospect.HITS_PREDECESSOR] = struck.type == landed.type - 1
    row[Prospect.HITS_NEXT_TYPE] = struck.type == following

    gap, twin = closest(circles, radii, struck, struck.type, hit)
    if twin != NO_CIRCLE:
        alignment = _alignment(landed, struck, circle_at(circles, radii, twin))
        row[Prospect.STRUCK_NEAR_TWIN] = nearness(gap)
        row[Prospect.STRUCK_TOWARDS_TWIN] = nearness(gap) * alignment

    gap, successor = closest(circles, radii, struck, struck.type + 1, hit)
    if successor != NO_CIRCLE:
        alignment = _alignment(landed, struck, circle_at(circles, radii, successor))
        row[Prospect.STRUCK_NEAR_SUCCESSOR] = nearness(gap)
        row[Prospect.STRUCK_TOWARDS_SUCCESSOR] = nearness(gap) * alignment


@inline_kernel
def _alignment(landed: Circle, struck: Circle, goal: Circle) -> float:
    """1 if the blow pushes the struck circle straight at the goal, and -1 if straight away."""
    blow_angle = np.arctan2(struck.y - landed.y, struck.x - landed.x)
    goal_angle = np.arctan2(goal.y - struck.y, goal.x - struck.x)
    return float(np.cos(blow_angle - goal_angle))


@kernel
def _describe_ahead(
    circles: CircleArray, radii: Floats, landed: Circle, hit: int, row: Floats32
) -> None:
    """Describe how near a twin and a successor are, on the side to which the circle glances off."""
    for index in range(len(circles)):
        larger_by = circles[index, TYPE] - landed.type
        if index == hit or larger_by not in (0, 1):
            continue
        other = circle_at(circles, radii, index)
        is_ahead = (other.x - landed.x) * row[Relative.SLOPE] > 0
        if is_ahead:
            column = Prospect.TWIN_AHEAD if larger_by == 0 else Prospect.SUCCESSOR_AHEAD
            row[column] = max(row[column], nearness(gap_between(landed, other) / 2))


@kernel
def _describe_rest(circles: CircleArray, radii: Floats, resting: Circle, row: Floats32) -> None:
    """Describe what the circle would grow into where it rests, and what would lie near that."""
    twin_gap, twin = closest_twin(circles, radii, resting)
    if twin_gap >= TOUCHING:
        twin = NO_CIRCLE
    row[Prospect.RESTS_NEAR_TWIN] = nearness(twin_gap)
    row[Prospect.RESTS_FROM_WALL] = min(resting.x, WIDTH - resting.x) / 250
    row[Prospect.MERGES] = twin != NO_CIRCLE

    grown = chain(circles, radii, resting, twin, TOUCHING)
    grown_more = chain(circles, radii, resting, twin, IN_REACH)
    grown_most = chain(circles, radii, resting, twin, LONG_REACH)
    row[Prospect.SHORT_CHAIN] = (grown.type - resting.type) / 3
    row[Prospect.MEDIUM_CHAIN] = (grown_more.type - resting.type) / 3
    row[Prospect.LONG_CHAIN] = (grown_most.type - resting.type) / 3
    row[Prospect.GROWN_TYPE] = grown.type / 8
    for number, kind in enumerate(range(grown.type - 1, grown.type + 4)):
        gap, _ = closest(circles, radii, grown, kind, twin)
        row[Prospect.GROWN_NEAR_TYPES + number] = nearness(gap)


@kernel
def _describe_changes(before: Floats, after: Floats, row: Floats32) -> None:
    for feature in range(len(after)):
        row[Prospect.FEATURE_CHANGES + feature] = np.arcsinh(after[feature] - before[feature]) / 2
    # Positive is towards the heavier wall, so that a pile and its mirror image look the same.
    heavier_side = np.sign(before[Feature.WEIGHT_RIGHT])
    row[Prospect.FEATURE_CHANGES + Feature.WEIGHT_RIGHT] *= heavier_side


@kernel
def _paste_in(circles: CircleArray, radii: Floats, circle: Circle, out: CircleArray) -> int:
    """Copy the pile to `out`, with one more circle, merged for as long as it touches a twin.

    Returns how many circles that leaves.
    """
    count = len(circles)
    for index in range(count):
        for column in range(COLUMNS):
            out[index, column] = circles[index, column]
    gap, twin = closest_twin(out[:count], radii, circle)
    while gap < TOUCHING and circle.type + 1 < len(radii):
        circle = merged(radii, circle, circle_at(out, radii, twin))
        count -= 1
        for column in range(COLUMNS):  # the last row takes the twin's place
            out[twin, column] = out[count, column]
        gap, twin = closest_twin(out[:count], radii, circle)
    out[count, TYPE] = circle.type
    out[count, X] = TENTHS * circle.x
    out[count, Y] = TENTHS * circle.y
    return count + 1
