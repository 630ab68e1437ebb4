"""Mostly-zero weights in a form that compresses well."""

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.core.files import Arrays

MAX_MULTIPLE = 2**29  # so that, rounded up and doubled, it still fits an int32


def pack(weights: NDArray[np.float32], rounding: float) -> Arrays:
    """Two arrays: `present` has a bit for each weight that is not 0, and `bytes` those weights.

    They are float32, or with rounding, int32 multiples of it with the sign in the lowest bit.
    All first bytes come first, then all second bytes and so on, which zips far better.
    """
    present = abs(weights) > rounding / 2 if rounding else weights != 0
    kept = weights[present].astype("<f4")
    largest = float(abs(kept).max(initial=0))
    if not np.isfinite(weights).all() or (rounding and largest / rounding >= MAX_MULTIPLE):
        raise PuzzlekitError("Some weights are too large to store, or are not numbers.")
    if rounding:
        multiples = np.rint(kept / rounding).astype("<i4")
        zigzag = (multiples << 1) ^ (multiples >> 31)  # 0, -1, 1, -2 become 0, 1, 2, 3
        kept = zigzag.view("<f4")
    row_for_each_weight = kept.view(np.uint8).reshape(-1, 4)
    return {"present": np.packbits(present), "bytes": row_for_each_weight.T.copy()}


def unpack(arrays: Arrays, rounding: float, weights: NDArray[np.float32]) -> None:
    """Fill `weights`, which are all 0. Raises ValueError if the arrays do not fit them."""
    if len(arrays["present"]) != (len(weights) + 7) // 8:
        raise ValueError(f"it does not hold {len(weights):,} weights")
    row_for_each_weight = arrays["bytes"].T.copy()
    kept = row_for_each_weight.view("<f4").reshape(-1)
    if rounding:
        zigzag = kept.view("<i4")
        multiples = (zigzag >> 1) ^ -(zigzag & 1)
        kept = multiples.astype(np.float32) * np.float32(rounding)
    if not np.isfinite(kept).all():
        raise ValueError("some weights are not numbers")
    present = np.unpackbits(arrays["present"], count=len(weights)).view(bool)
    weights[present] = kept
