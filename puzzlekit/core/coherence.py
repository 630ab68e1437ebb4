"""Temporal coherence (Beal and Smith 1999): each weight of a network has its own learning rate.

    coherence = |the sum of the errors that the weight has met| / the sum of their sizes

It is 1 while all the errors point the same way, and falls towards 0 as they cancel out. So a weight
that has settled slows down, while one that is seldom used goes on learning quickly.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core.compiled import inline_kernel
from puzzlekit.core.prefetching import prefetch_item

Errors: TypeAlias = NDArray[np.float32]  # a row for each weight
ERROR_COLUMNS = 2
SIGNED_SUM, ABSOLUTE_SUM = range(ERROR_COLUMNS)


def no_errors(weight_count: int) -> Errors:
    """The sums of so many weights, none of which has met an error yet."""
    return np.zeros((weight_count, ERROR_COLUMNS), np.float32)


@inline_kernel
def coherence_before(errors: Errors, index: np.unsignedinteger, error: np.float32) -> np.float32:
    """Add an error to the sums of one weight, and return the coherence that it had before."""
    signed_sum = errors[index, SIGNED_SUM]
    absolute_sum = errors[index, ABSOLUTE_SUM]
    errors[index, SIGNED_SUM] = signed_sum + error
    errors[index, ABSOLUTE_SUM] = absolute_sum + abs(error)
    if absolute_sum == 0:
        return np.float32(1)
    return np.float32(abs(signed_sum) / absolute_sum)


@inline_kernel
def prefetch_sums(errors: Errors, index: np.unsignedinteger) -> None:
    """Start to fetch the sums of one weight from memory."""
    prefetch_item(errors, np.int64(index) * ERROR_COLUMNS)
