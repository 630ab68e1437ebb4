"""What a plot shows, in sentences, for a reader who cannot see it.

They are worked out from the plot's own data, so they are true of a learner's results too.
"""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from puzzlekit.draw.markup import figure

MOST_NAMED = 6  # of a longer ranking, only the two ends are named
CLEAR_CHANGE = 0.2  # a smaller share of a line's range is not called a rise, fall, peak or dip

Points = Mapping[Any, float]


def of_lines(series: Mapping[str, Points]) -> str:
    """Which line ends highest, and where each one starts, turns and ends."""
    drawn = {name: points for name, data in series.items() if (points := _finite(data))}
    ends = {name: list(points.values())[-1] for name, points in drawn.items()}
    in_order = _highest_first(ends)
    sentences = [_course_of(name, drawn[name]) for name in _both_ends(in_order)]
    if len(ends) > 1 and ends[in_order[0]] > ends[in_order[1]]:
        sentences.insert(0, f'"{in_order[0]}" ends highest.')
    return " ".join(sentences)


def of_spreads(series: Mapping[str, ArrayLike]) -> str:
    """The middle and the range of each sample."""
    sentences = []
    for name, sample in series.items():
        values = np.asarray(sample, float)
        values = values[np.isfinite(values)]
        if values.size:
            lowest, median, highest = map(figure, np.quantile(values, [0, 0.5, 1]))
            spread = f"runs from {lowest} to {highest}"
            sentences.append(f'"{name}" has a median of {median}, and {spread}.')
    return " ".join(sentences)


def of_bars(series: Mapping[str, Points]) -> str:
    """The highest and the lowest bar of each series."""
    sentences = []
    for name, data in series.items():
        heights = _finite(data)
        if heights:
            in_order = _highest_first(heights)
            highest = _at(heights, in_order[0])
            lowest = _at(heights, in_order[-1])
            sentences.append(f'"{name}" has its highest bar, {highest}, and its lowest, {lowest}.')
    return " ".join(sentences)


def of_ranking(measure: str, estimates: Mapping[str, Iterable[float]]) -> str:
    """The estimates from the highest to the lowest. Each is (value, low, high)."""
    triples = {name: tuple(estimate) for name, estimate in estimates.items()}
    in_order = _highest_first(_finite({name: value for name, (value, _, _) in triples.items()}))
    entries = []
    for name in _both_ends(in_order):
        value, low, high = triples[name]
        has_range = math.isfinite(low) and math.isfinite(high)
        bounds = f" ({figure(low)} to {figure(high)})" if has_range else ""
        entries.append(f'"{name}" {figure(value)}{bounds}')
    if len(in_order) > MOST_NAMED:
        entries.insert(MOST_NAMED // 2, f"{len(in_order) - MOST_NAMED} more")
    return f"{measure}, from the highest down: {'; '.join(entries)}." if entries else ""


def of_trade_offs(panels: Mapping[str, Mapping[str, Iterable[float]]]) -> str:
    """The strongest and the cheapest point of each panel. A point is (cost, result)."""
    sentences = []
    for title, points in panels.items():
        costs = {name: cost for name, (cost, _) in points.items()}
        results = {name: result for name, (_, result) in points.items()}
        if points:
            best = _highest_first(results)[0]
            cheapest = _highest_first(costs)[-1]
            sentences.append(
                f'In "{title}", "{best}" does best: {figure(results[best])}, at a cost of '
                f'{figure(costs[best])}. "{cheapest}" is the cheapest: '
                f"{figure(results[cheapest])}, at a cost of {figure(costs[cheapest])}."
            )
    return " ".join(sentences)


def with_marks(finding: str, marks: Mapping[str, float] | None) -> str:
    """The finding, followed by the level of each reference line."""
    levels = [f'A line marks "{name}" at {figure(level)}.' for name, level in (marks or {}).items()]
    return " ".join([finding, *levels]).strip()


def _course_of(name: str, points: Points) -> str:
    """How one line goes, from its first point to its last."""
    xs = list(points)
    first = points[xs[0]]
    last = points[xs[-1]]
    in_order = _highest_first(points)
    highest = points[in_order[0]]
    lowest = points[in_order[-1]]
    if highest == lowest:
        return f'"{name}" stays at {figure(first)}.'

    margin = CLEAR_CHANGE * (highest - lowest)
    verb = "goes"
    if abs(last - first) > margin:
        verb = "rises" if last > first else "falls"
    sentence = f'"{name}" {verb} from {_at(points, xs[0])} to {_at(points, xs[-1])}'
    if highest > max(first, last) + margin:
        sentence += f", with a peak of {_at(points, in_order[0])}"
    if lowest < min(first, last) - margin:
        sentence += f", with a dip to {_at(points, in_order[-1])}"
    return f"{sentence}."


def _at(points: Points, x: Any) -> str:
    return f"{figure(points[x])} (at {figure(x)})"


def _finite(points: Points) -> dict[Any, float]:
    """The points that matplotlib draws: it leaves out None, NaN and the infinities."""
    return {x: float(y) for x, y in points.items() if y is not None and math.isfinite(y)}


def _highest_first(points: Points) -> list[Any]:
    return sorted(points, key=lambda x: -points[x])


def _both_ends(in_order: list[str]) -> list[str]:
    half = MOST_NAMED // 2
    return in_order if len(in_order) <= MOST_NAMED else in_order[:half] + in_order[-half:]
