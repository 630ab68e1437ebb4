"""The rules of Suika, and their constants.

The player holds a circle of type 1 to 5, sees which comes next, and lets it go anywhere above a
box. It falls, and the pile settles. Two circles of one type are *twins*. When twins touch, they
earn points and merge into their *successor*: one circle of the next type, halfway between them.
The game is lost when a falling circle first touches the pile with its centre above the rim.

Lengths are in pixels, with x from the left wall and y up from the floor. A pile is kept as a
*circle array*, with a row of three whole numbers for each circle:

    TYPE   X, in tenths of a pixel   Y, in tenths of a pixel

Its last row is the circle that was dropped last, or the one that it has merged into.

The study (Poelsma 2025) gives no sizes. Ours are calibrated to its baselines: see docs/games.md.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

CircleArray: TypeAlias = NDArray[np.int16]
Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]

# A circle array.
COLUMNS = 3
TYPE, X, Y = range(COLUMNS)
TENTHS = 10  # in a pixel
HIGHEST_Y = 3000  # its tenths must fit in 16 bits
NO_CIRCLE = -1  # in place of the index of a row
NO_TYPE = 0  # in place of a type: that of the floor, or of a circle that is not yet known

# The box, and a drop.
WIDTH = 500
DROPPED_TYPES = 5
MOST_CIRCLES = 250  # a box with so many is lost
RELEASE_HEIGHT = 45  # how far above the rim a circle is let go
JITTER = 0.5  # without it, drops on one spot would build a perfectly balanced tower

# With controls="cursor".
CURSOR_MOVES = ("left", "right", "drop")
LEFT, RIGHT, DROP = range(len(CURSOR_MOVES))
CURSOR_START = WIDTH // 2
LONGEST_WAIT = WIDTH  # moves of the cursor before it must drop: enough to cross the box

# The physics, in both engines.
GRAVITY = 1000.0  # pixels a second, each second
FRICTION = 0.1
ELASTICITY = 0.3
DAMPING = 0.8  # the share of its speed that a circle keeps after a second
STEPS_A_SECOND = 60
SOLVER_ITERATIONS = 10  # in each step
FIRST_OVERLAP = 0.05  # an engine takes over this far into whatever the falling circle hits

# A drop ends when the pile is at rest, or when nothing has merged for three seconds.
REST_STEPS = 6  # the pile is at rest if in so many steps nothing has merged,
REST_DISTANCE = 0.3  # and nothing has moved this far
MOST_STEPS_AFTER_MERGE = 3 * STEPS_A_SECOND


class RuleSet(NamedTuple):
    """What differs between the study's game and the arcade's. The arrays are indexed by type."""

    radii: Floats
    points: Ints  # for merging two of that type
    largest_vanish: bool  # whether twins of the largest type vanish, or else do not merge
    resting_above_rim_loses: bool  # whether that loses too, as a first contact there does


RULES = {
    "study": RuleSet(
        radii=7.7 * np.arange(16, dtype=float),
        points=2 * np.arange(16),
        largest_vanish=False,
        resting_above_rim_loses=False,
    ),
    "arcade": RuleSet(
        radii=np.array([0.0, 15, 21, 29, 35, 44, 56, 66, 79, 89, 110, 130]),
        points=np.array([0, 1, 3, 6, 10, 15, 21, 28, 36, 45, 55, 66], np.int64),
        largest_vanish=True,
        resting_above_rim_loses=True,
    ),
}


class Circle(NamedTuple):
    """One circle, in pixels. (x, y) is its centre."""

    type: int
    x: float
    y: float
    radius: float


class Fall(NamedTuple):
    """A dropped circle at the moment of its first contact, and its speed downwards."""

    circle: Circle
    speed: float


def evenly_spaced(count: int, offset: float = 0.5) -> Ints:
    """Cut the box into `count` equal slices, and take the x that is `offset` across each."""
    return ((np.arange(count) + offset) * WIDTH / count).astype(np.int64)
