"""The hand-written features of a pile. The planner's heuristic is a weighted sum of them.

kernels/features.py computes them. Each is scaled so that it differs by about 1 between the drops
of one turn. A circle is *open* if no other lies above it.
"""

from enum import IntEnum


class Feature(IntEnum):
    """The index of each feature, in an array of features or of their weights."""

    CIRCLES = 0  # how many there are
    AREA = 1  # of all the circles together
    HEIGHT = 2  # of the top of the pile
    NEAR_RIM = 3  # how far circles reach into the 100 pixels below the rim
    WEIGHT_UP = 4  # how high the circles lie, each counted by its area
    WEIGHT_RIGHT = 5  # how far the large circles lie to the right of the middle
    TWINS = 6  # circles that have a twin, each counted by its type
    TWIN_GAPS = 7  # how far those are from their closest twins
    LARGE_TWIN_GAPS = 8  # the same, with far more weight on large circles
    SUCCESSOR_GAPS = 9  # how far each circle is from the closest of the next type
    SUCCESSORS_TOUCHED = 10  # pairs that touch, and are one type apart
    CONTRAST = 11  # the differences in type between circles that touch
    LARGE_ON_SMALL = 12  # the same, where the larger rests on the smaller
    COVERED = 13  # how many of the small circles have others above them
    COVERED_DEEPLY = 14  # how much lies above the small circles
    OPEN_TYPES = 15  # how many of the five dropped types have an open circle
    HELD_IS_OPEN = 16  # whether the held circle has an open twin
    UNDER_LARGER = 17  # circles that have larger ones above them, each counted by its type


FEATURES = tuple(feature.name.lower() for feature in Feature)  # as a file of weights names them
