"""The curve under a replay: one number for each move, as the SVG paths that web/curve.js shows."""

import itertools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from puzzlekit.draw.markup import figure

LOSING = -1e14  # agents give such values, or minus infinity, to moves that lose the game

# The size of a path. The browser stretches it to fit.
WIDTH = 1000
HEIGHT = 100
OFF_SCALE_MARGIN = 15  # the room above or below the scale, for a number that is not on it

COLUMNS = 250  # a longer curve keeps only the lowest and the highest point of each column
TAIL = 0.05  # the share of the numbers, at each end, that does not count as usual
OUTLIER_DISTANCE = 10  # from the usual numbers, as a multiple of their range


class Curve(NamedTuple):
    """Some numbers along a game, such as an agent's values."""

    label: str
    numbers: Sequence[float | None]  # one for each position, or None where there is none


class Point(NamedTuple):
    move: int
    x: float
    y: float  # downwards, as in SVG
    is_off_scale: bool


def is_on_a_scale(number: float | None) -> bool:
    """Whether this is an ordinary number: not None, NaN, infinite, or a sign that a move loses."""
    return number is not None and LOSING < number < math.inf


def drawn(curve: Curve, first: int, last: int) -> dict[str, Any] | None:
    """The curve from position `first` to position `last`; or None, if it has nothing to show."""
    numbers = {
        move: number
        for move, number in enumerate(curve.numbers[first : last + 1], first)
        if number is not None and not math.isnan(number)
    }
    if len(numbers) < 2:
        return None
    low, high = _scale([number for number in numbers.values() if is_on_a_scale(number)])
    has_scale = low <= high
    top = OFF_SCALE_MARGIN if max(numbers.values()) > high else 0
    bottom = HEIGHT - OFF_SCALE_MARGIN if min(numbers.values()) < low else HEIGHT

    def point(move: int, number: float) -> Point:
        x = WIDTH * (move - first) / (last - first)
        if not low <= number <= high:
            is_above = number > high if has_scale else number > 0
            return Point(move, x, 0 if is_above else HEIGHT, is_off_scale=True)
        share = (number - low) / (high - low) if high > low else 0.5
        return Point(move, x, bottom - share * (bottom - top), is_off_scale=False)

    kept = _thinned([point(move, number) for move, number in numbers.items()])
    return {
        "label": curve.label,
        "range": _range_in_words(low, high),
        "line": "M" + " ".join(map(_coordinates, kept)),
        "dots": "".join(f"M{_coordinates(each)}h0" for each in kept if each.is_off_scale),
        "fall": _before_largest_fall(numbers),
    }


def _scale(numbers: list[float]) -> tuple[float, float]:
    """The lowest and the highest number, without any outlier that would flatten all the others."""
    if not numbers:
        return math.inf, -math.inf
    ordered = sorted(numbers)
    tail = int(TAIL * len(ordered))
    usual_low = ordered[tail]
    usual_high = ordered[-1 - tail]
    if usual_low == usual_high:  # then there is no range to judge an outlier by
        return ordered[0], ordered[-1]
    reach = OUTLIER_DISTANCE * (usual_high - usual_low)
    near = [number for number in ordered if usual_low - reach <= number <= usual_high + reach]
    return near[0], near[-1]


def _range_in_words(low: float, high: float) -> str:
    if low > high:
        return ""
    return f"at {figure(low)}" if low == high else f"from {figure(low)} to {figure(high)}"


def _thinned(points: list[Point]) -> list[Point]:
    """Few enough points to draw quickly, with every peak and every dip still among them."""
    kept = {points[0], points[-1]}
    for _, group in itertools.groupby(points, lambda point: point.x * COLUMNS // WIDTH):
        column = list(group)
        kept.add(min(column, key=lambda point: point.y))
        kept.add(max(column, key=lambda point: point.y))
    return sorted(kept)


def _coordinates(point: Point) -> str:
    return f"{point.x:.0f} {point.y:.0f}"


def _before_largest_fall(numbers: dict[int, float]) -> int | None:
    """The move after which the numbers fall furthest in one step; None if they never fall."""
    falls = {
        move: before - after
        for (move, before), (_, after) in itertools.pairwise(numbers.items())
        if before > max(after, LOSING)
    }
    return max(falls, key=falls.__getitem__, default=None)
