"""Estimates for a table, with the same number of decimals all the way down a column."""

import math
from collections.abc import Iterable

from puzzlekit.arena.statistics import Estimate

DIGITS = 3  # of the largest number in a column
MOST_DECIMALS = 6


def decimals_for(numbers: Iterable[float]) -> int:
    """How many decimals show three digits of the largest of these numbers."""
    largest = max((abs(number) for number in numbers if math.isfinite(number)), default=0)
    if largest == 0:
        return 0
    whole_digits = math.floor(math.log10(largest)) + 1
    return min(max(DIGITS - whole_digits, 0), MOST_DECIMALS)


def cells(estimate: Estimate, decimals: int) -> tuple[str, str]:
    """The value, and the interval. They get more decimals if the interval would look empty."""
    value, low, high = estimate
    if not math.isfinite(low):
        return _rounded(value, decimals), estimate.interval()
    while low < high and round(low, decimals) == round(high, decimals) and decimals < MOST_DECIMALS:
        decimals += 1
    return _rounded(value, decimals), f"{_end(low, decimals)} to {_end(high, decimals)}"


def _end(number: float, decimals: int) -> str:
    """An end of an interval is never rounded to 0, as a verdict depends on its sign."""
    while number != 0 and round(number, decimals) == 0 and decimals < MOST_DECIMALS:
        decimals += 1
    return _rounded(number, decimals)


def _rounded(number: float, decimals: int) -> str:
    return f"{number:z,.{decimals}f}"  # with "z", it is never "-0"
