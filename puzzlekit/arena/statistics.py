"""Estimates with 95% intervals."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from puzzlekit.draw.markup import figure

Z = 1.959964  # 95% of a normal distribution lies within this many standard deviations
WIN = "win"  # the measure that is 1 for a win, 0 for a loss, and a fraction for a shared win
BISECTIONS = 50  # enough for every digit of a float


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def interval(self) -> str:
        if not math.isfinite(self.low):
            return "unknown"
        return f"{figure(self.low)} to {figure(self.high)}"

    def __repr__(self) -> str:
        return f"{figure(self.value)} (95%: {self.interval()})"


class PartialEstimate(Estimate):
    """An estimate from a run that was stopped. It says so when it is printed."""

    def __repr__(self) -> str:
        return f"{super().__repr__()}, from a partial run"


def mean(sample: ArrayLike) -> Estimate:
    """The mean, with Student's t interval. One game gives no interval."""
    from scipy.special import stdtrit

    values = np.asarray(sample, float)
    count = len(values)
    centre = float(values.mean()) if count else math.nan
    if count < 2:
        return Estimate(centre, -math.inf, math.inf)
    margin = float(stdtrit(count - 1, 0.975) * values.std(ddof=1) / math.sqrt(count))
    return Estimate(centre, centre - margin, centre + margin)


def median(sample: ArrayLike) -> Estimate:
    """The median, between two of the sorted values. Fewer than six games give no interval."""
    from scipy.stats import binom

    values = np.sort(np.asarray(sample, float))
    middle = float(np.median(values))
    rank = int(binom.ppf(0.025, len(values), 0.5))  # of each end of the interval, counted from 1
    if rank == 0:
        return Estimate(middle, -math.inf, math.inf)
    return Estimate(middle, float(values[rank - 1]), float(values[-rank]))


def rate(successes: float, trials: int) -> Estimate:
    """A share, with Wilson's interval, which stays sensible near 0 and 1."""
    centre = (successes + Z**2 / 2) / (trials + Z**2)
    margin = Z / (trials + Z**2) * math.sqrt(successes * (trials - successes) / trials + Z**2 / 4)
    low = centre - margin if successes else 0.0
    high = centre + margin if successes < trials else 1.0
    return Estimate(successes / trials, low, high)


def share(sample: ArrayLike) -> Estimate:
    """The mean of results from 0 to 1, such as wins, with Wilson's interval.

    A tie is a fraction of a win. Such results vary less than whole wins and losses with the same
    mean, so with ties the interval is somewhat wider than it needs to be.
    """
    values = np.asarray(sample, float)
    return rate(float(values.sum()), len(values))


def share_difference(ours: ArrayLike, theirs: ArrayLike) -> Estimate:
    """One share minus another, on the same games, with Tango's interval.

    That is Wilson's idea for pairs: it holds each difference that a score test would accept. So it
    lies between -1 and 1. A tie counts as a fraction, as in `share`.
    """
    gaps = np.asarray(ours, float) - np.asarray(theirs, float)
    ahead = float(gaps[gaps > 0].sum())
    behind = float(-gaps[gaps < 0].sum())
    low = _lowest_difference(ahead, behind, len(gaps))
    high = -_lowest_difference(behind, ahead, len(gaps))
    return Estimate(float(gaps.mean()), low, high)


def mean_of(measure: str, sample: ArrayLike) -> Estimate:
    """The mean of a game's measure, with the interval that suits it."""
    return share(sample) if measure == WIN else mean(sample)


def difference_of(measure: str, ours: ArrayLike, theirs: ArrayLike) -> Estimate:
    """The mean difference in a measure, game by game, with the interval that suits it."""
    if measure == WIN:
        return share_difference(ours, theirs)
    return mean(np.asarray(ours, float) - np.asarray(theirs, float))


def _lowest_difference(ahead: float, behind: float, games: int) -> float:
    """The low end of Tango's interval (Statistics in Medicine 17, 1998), found by bisection."""
    observed = (ahead - behind) / games
    refused = -1.0
    accepted = observed
    for _ in range(BISECTIONS):
        middle = (refused + accepted) / 2
        if observed - middle > Z * _standard_error(middle, ahead, behind, games):
            refused = middle
        else:
            accepted = middle
    return accepted


def _standard_error(difference: float, ahead: float, behind: float, games: int) -> float:
    """The standard error of a paired difference of shares, if the true one is `difference`."""
    # The likeliest probability of being behind in a game is the root of a quadratic equation.
    a = 2 * games
    b = (2 * games - ahead + behind) * difference - ahead - behind
    c = -behind * difference * (1 - difference)
    discriminant = max(b**2 - 4 * a * c, 0)  # rounding can take it just below 0
    probability_behind = (math.sqrt(discriminant) - b) / (2 * a)
    variance = 2 * probability_behind + difference * (1 - difference)
    return math.sqrt(max(variance, 0) / games)
