"""The hand-written features of a Drop7 position. kernels/features.py measures them.

Each but the constant is a count, multiplied by SCALE. "Numbers" are the numbered discs.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Vector: TypeAlias = NDArray[np.float64]

SCALE = 0.1  # so that no feature is much larger than the constant

FEATURES = (
    "constant",  # always 1
    # The discs of each kind, in the order of their codes.
    "ones",
    "twos",
    "threes",
    "fours",
    "fives",
    "sixes",
    "sevens",
    "greys",
    "cracked",
    "opened",
    # The discs in each of the top three rows.
    "row 5",
    "row 6",
    "row 7",
    "stuck",  # numbers that are less than both of their runs
    "buried greys",  # greys right under a grey
    "adjacent ones",  # pairs of 1s, side by side or one on the other
    "until rise",  # the drops that are left in this level
    "one short across",  # numbers that one more disc in their run across would break
    "one short down",  # numbers that one more disc in their column would break
    "too long across",  # numbers that are less than their run across
    "greys touched",  # greys that have a number beside them
    "roughness",  # the sum of the differences in height between neighbouring columns
    "stuck low",  # numbers that are too long across, with at least that many discs under them
)
