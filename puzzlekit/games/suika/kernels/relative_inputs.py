"""What DQN is given about each drop, with inputs="relative".

All of it is geometry of the pile at rest: nothing here moves a circle or calls an engine. Types
are given relative to the held one, so that what is learned about a 2 on a 2 serves a 5 on a 5.
"""

from enum import IntEnum

from puzzlekit.core.compiled import kernel
from puzzlekit.games.suika.kernels.geometry import Floats32, chain, closest, closest_twin, nearness
from puzzlekit.games.suika.kernels.rules import circle_at, landing
from puzzlekit.games.suika.rules import NO_CIRCLE, CircleArray, Floats, Ints

IN_REACH = 20.0  # the gap that a merged circle is taken to cross, to meet a twin of its own


class Relative(IntEnum):
    """The index of each input. All describe the held circle at its first contact."""

    HEIGHT = 0  # as a share of the rim's
    HITS_TWIN = 1
    HITS_LARGER = 2  # by how many types
    HITS_SMALLER = 3
    NEAR_TWIN = 4
    NEAR_SUCCESSOR = 5
    CHAIN = 6  # how many merges it would set off
    SLOPE = 7  # from -1 to 1: how far to the right it is of the centre of what it hits
    LOSES = 8


INPUTS = len(Relative)


@kernel
def describe(
    circles: CircleArray, radii: Floats, height: int, held: int, drops: Ints, rows: Floats32
) -> None:
    """Fill in a row of inputs for the drop at each x."""
    for number in range(len(drops)):
        row = rows[number]
        for column in range(INPUTS):
            row[column] = 0
        landed, hit = landing(circles, radii, held, float(drops[number]))
        twin_gap, _ = closest_twin(circles, radii, landed)
        successor_gap, _ = closest(circles, radii, landed, held + 1, NO_CIRCLE)
        row[Relative.HEIGHT] = landed.y / height
        row[Relative.LOSES] = landed.y > height
        row[Relative.NEAR_TWIN] = nearness(twin_gap)
        row[Relative.NEAR_SUCCESSOR] = nearness(successor_gap)
        if hit == NO_CIRCLE:
            continue

        struck = circle_at(circles, radii, hit)
        row[Relative.HITS_LARGER] = max(0, struck.type - held) / 5
        row[Relative.HITS_SMALLER] = max(0, held - struck.type) / 5
        row[Relative.SLOPE] = (landed.x - struck.x) / (landed.radius + struck.radius)
        if struck.type == held:
            grown = chain(circles, radii, landed, hit, IN_REACH)
            row[Relative.HITS_TWIN] = 1
            row[Relative.CHAIN] = (grown.type - held) / 3
