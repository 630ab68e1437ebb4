"""Plots of `{name: data}`, which a notebook knows as `pk.plot`. plot_style.py has their look.

In every function, `x` and `y` are the labels of the axes, and `marks` is {name: level} for
reference lines, such as a published figure.
"""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from puzzlekit.draw import findings
from puzzlekit.draw.finished_plot import Plot
from puzzlekit.draw.plot_style import (
    BLUE,
    ORANGE,
    add_ticks_if_short,
    draw_marks,
    new_axes,
    new_figure,
    series_style,
    use_readable_numbers,
)

__all__ = ["Plot", "bars", "curves", "histogram", "intervals", "lines", "quartiles", "trade_offs"]

MOST_MARKERS = 20  # a line with more points has none
MOST_OWN_TICKS = 8  # up to so many x values, each gets a tick
LONG_LABEL = 100_000  # from here on, ticks that are close have labels that overlap
FEWEST_CURVE_POINTS = 20
MOST_CURVE_POINTS = 60
FEWEST_BINS = 5
MOST_BINS = 50
MOST_LEVEL_LETTERS = 50  # the names under bars are slanted if they have more in all
LOG_SCALE_RATIO = 12  # boxes go on a log scale if one mean is more than so many times another

# How much of the distance between two categories is filled by one's bars, or by its boxes.
BAR_GROUP = 0.8
BOX_GROUP = 0.76


def lines(
    series: Mapping[str, Mapping[float, float] | Sequence[float]],
    x: str = "",
    y: str = "",
    marks: Mapping[str, float] | None = None,
    log: str = "",
) -> Plot:
    """One line for each series, given as {x: y} or as a list. `log` is "x", "y" or "xy"."""
    drawn = {name: _points(data) for name, data in series.items()}
    with new_axes(x, y) as axes:
        for number, (name, points) in enumerate(drawn.items()):
            style = series_style(number)
            marker = style.marker if len(points) <= MOST_MARKERS else None
            axes.plot(
                list(points), list(points.values()), label=name, marker=marker, **style.line()
            )
        axes.set(**{f"{axis}scale": "log" for axis in log})
        if "y" in log:
            add_ticks_if_short(axes.yaxis)
        _choose_x_ticks(axes, log="x" in log)
        draw_marks(axes, marks)
    finding = findings.with_marks(findings.of_lines(drawn), marks)
    return Plot(axes.figure, _described(y or "values", x, series), finding)


def _points(data: Mapping[float, float] | Sequence[float]) -> dict[float, float]:
    return dict(data.items()) if hasattr(data, "items") else dict(enumerate(data, 1))


def _described(y: str, x: str, names: Iterable[str]) -> str:
    along = f" by {x}" if x else ""
    return f"{y}{along} for {', '.join(names)}"


def _choose_x_ticks(axes: Any, log: bool) -> None:
    """A few x values each get a tick. Many whole numbers get ticks only at whole numbers."""
    xs = sorted({x for line in axes.lines for x in line.get_xdata()})
    if len(xs) <= MOST_OWN_TICKS and not (log and _too_close_on_a_log_scale(xs)):
        axes.set_xticks(xs)
    elif not log and all(x % 1 == 0 for x in xs):
        axes.xaxis.get_major_locator().set_params(integer=True)


def _too_close_on_a_log_scale(xs: Sequence[float]) -> bool:
    """Whether the labels of ticks at these values, which are in order, would overlap."""
    gaps = np.diff(np.log(xs))
    needed = gaps.sum() / (MOST_OWN_TICKS - 1) if xs[-1] >= LONG_LABEL else 0
    has_room = gaps.min(initial=1) > needed
    return not has_room


def curves(
    series: Mapping[str, ArrayLike],
    x: str = "training games",
    y: str = "mean score",
    marks: Mapping[str, float] | None = None,
    total: int | None = None,
) -> Plot:
    """Learning curves: the mean of each block of games, in a band of two standard errors.

    `total` is the length of the whole run, if the scores are only its beginning.
    """
    drawn = {}
    with new_axes(x, y) as axes:
        for number, (name, scores) in enumerate(series.items()):
            ends, means, margins = _block_means(np.asarray(scores, float), total)
            style = series_style(number)
            label = f"{name} (partial)" if getattr(scores, "interrupted", False) else name
            drawn[label] = dict(zip(ends, means, strict=True))
            axes.plot(ends, means, label=label, **style.line())
            axes.fill_between(
                ends, means - margins, means + margins, color=style.colour, alpha=0.2, linewidth=0
            )
        draw_marks(axes, marks)
        axes.set_xlim(0, total)
        axes.set_ylim(bottom=min(0, axes.dataLim.ymin))
    finding = findings.with_marks(findings.of_lines(drawn), marks)
    return Plot(axes.figure, f"{y} over {x} for {', '.join(series)}", finding)


def _block_means(scores: NDArray[Any], total: int | None) -> tuple[Any, Any, Any]:
    """For each block of games: where it ends, its mean, and two standard errors of that mean."""
    games = len(scores)
    size = min(_block_size(total or games), games // 2)
    size = max(1, size)
    left_over = games % size  # dropped at the start, so that the curve ends with the last game
    blocks = scores[left_over:].reshape(-1, size)
    ends = np.arange(left_over + size, games + 1, size)
    return ends, blocks.mean(axis=1), 2 * blocks.std(axis=1) / np.sqrt(size)


def _block_size(games: int) -> int:
    """A short run gets fewer points, or its curve would be mostly noise."""
    points = int(np.clip(0.6 * np.sqrt(games), FEWEST_CURVE_POINTS, MOST_CURVE_POINTS))
    return games // points


def histogram(
    series: Mapping[str, ArrayLike],
    x: str = "score",
    marks: Mapping[str, float] | None = None,
    log: bool = False,
    y: str = "% of games",
) -> Plot:
    """How each series is spread. With `log`, values below 1 count as 1."""
    import seaborn

    arrays = [np.asarray(values, float) for values in series.values()]
    if log:
        arrays = [np.maximum(values, 1) for values in arrays]
    edges = _bin_edges(np.concatenate(arrays), log)
    with new_axes(x, y) as axes:
        for number, (name, values) in enumerate(zip(series, arrays, strict=True)):
            seaborn.histplot(
                x=values,
                bins=edges,
                stat="percent",
                ax=axes,
                element="step",
                alpha=0.2,
                label=name,
                **series_style(number).line(),
            )
        if log:
            axes.set_xscale("log")
            axes.xaxis.get_major_locator().set_params(numticks=6)
        draw_marks(axes, marks, vertical=True)
    finding = findings.with_marks(findings.of_spreads(series), marks)
    return Plot(axes.figure, f"histogram of {x} for {', '.join(series)}", finding)


def _bin_edges(values: NDArray[Any], log: bool) -> NDArray[Any]:
    """The edges of a histogram's bins."""
    bins = int(np.clip(np.sqrt(len(values)), FEWEST_BINS, MOST_BINS))
    if log:
        return np.geomspace(0.999 * values.min(), 1.001 * values.max(), bins + 1)
    has_fractions = (values % 1).any()
    if has_fractions:
        return np.histogram_bin_edges(values, bins)
    # Each bin must span equally many whole numbers, or some would be taller for that alone.
    width = max(1, round(np.ptp(values) / bins))
    return np.arange(values.min() - 0.5, values.max() + width, width)


def bars(series: Mapping[str, Mapping[Any, float]], x: str = "", y: str = "") -> Plot:
    """Grouped bars: each series is {category: height}."""
    categories = _all_keys(series.values())
    width = BAR_GROUP / len(series)
    with new_axes(x, y) as axes:
        for number, (name, heights) in enumerate(series.items()):
            style = series_style(number)
            axes.bar(
                _within_groups(heights, categories, BAR_GROUP, width, number),
                list(heights.values()),
                width,
                label=name,
                color=style.colour,
                hatch=style.hatch,
                edgecolor="white",
                linewidth=0,
            )
        labels = [str(category) for category in categories]
        axes.set_xticks(range(len(labels)), labels)
        if sum(map(len, labels)) > MOST_LEVEL_LETTERS:
            axes.tick_params("x", labelrotation=60)
        axes.grid(visible=False, axis="x")
    return Plot(axes.figure, _described(y or "bars", x, series), findings.of_bars(series))


def boxes(series: Mapping[str, ArrayLike], means: Sequence[Sequence[float]], x: str) -> Plot:
    """A box for each series, with its mean and that mean's interval: (mean, low, high)."""
    arrays = [np.asarray(values, float) for values in series.values()]
    mean, low, high = _three_columns(means)
    all_positive = min(values.min() for values in arrays) > 0
    log = all_positive and mean.max() > LOG_SCALE_RATIO * mean.min()
    if log:
        x += " (each step is ten times the last)"
    rows = range(len(arrays))
    line = {"color": BLUE, "linewidth": 1.5}
    with new_axes(x, "", height=1.0 + 0.5 * len(series)) as axes:
        if log:
            axes.set_xscale("log")
        axes.boxplot(
            arrays,
            positions=rows,
            orientation="horizontal",
            widths=0.55,
            boxprops=line,
            whiskerprops=line,
            capprops=line,
            medianprops=line,
            flierprops={"markersize": 2.5, "markeredgecolor": BLUE},
        )
        axes.invert_yaxis()
        axes.grid(visible=False, axis="y")
        axes.errorbar(
            mean,
            rows,
            xerr=_error_bars(mean, low, high),
            label="mean and its\n95% interval",
            fmt="D",
            color=ORANGE,
            capsize=4,
            markersize=5,
            zorder=5,
        )
        axes.set_yticks(rows, list(series))
    estimates = dict(zip(series, means, strict=True))
    finding = findings.of_ranking("The means and their 95% intervals", estimates)
    return Plot(axes.figure, f"box plot of {x} for {', '.join(series)}", finding)


def quartiles(series: Mapping[str, Mapping[str, ArrayLike]], x: str = "") -> Plot:
    """Boxes side by side: each series is {player: (lower quartile, median, upper quartile)}."""
    players = _by_median(series)
    thickness = BOX_GROUP / len(series)
    rankings = []
    with new_axes(x, "", height=1.0 + 0.4 * len(players)) as axes:
        for number, (name, by_player) in enumerate(series.items()):
            lower, median, upper = _three_columns(by_player.values())
            estimates = dict(zip(by_player, zip(median, lower, upper, strict=True), strict=True))
            rankings.append(findings.of_ranking(f'Medians and quartiles in "{name}"', estimates))
            ys = _within_groups(by_player, players, BOX_GROUP, thickness, number)
            style = series_style(number)
            axes.barh(
                ys,
                width=upper - lower,
                height=0.85 * thickness,
                left=lower,
                label=name,
                facecolor=(style.colour, 0.25),
                edgecolor=style.colour,
                hatch=style.hatch,
            )
            axes.vlines(median, ys - thickness / 2, ys + thickness / 2, style.colour, linewidth=3)
        axes.set_yticks(range(len(players)), players)
        axes.use_sticky_edges = False
        axes.set_xlim(left=min(0, axes.dataLim.xmin))
        axes.invert_yaxis()
    return Plot(axes.figure, f"quartiles of {x} for {', '.join(players)}", " ".join(rankings))


def _by_median(series: Mapping[str, Mapping[str, ArrayLike]]) -> list[str]:
    """All the players, in the order of their medians in the last series that has them."""
    medians: dict[str, float] = {}
    for by_player in series.values():
        _, median, _ = _three_columns(by_player.values())
        medians.update(zip(by_player, median, strict=True))
    return sorted(medians, key=lambda player: medians[player])


def intervals(
    series: Mapping[str, Mapping[str, Sequence[float]]],
    x: str = "",
    marks: Mapping[str, float] | None = None,
) -> Plot:
    """A row for each estimate: each series is {name: (value, low, high)}."""
    names = _all_keys(series.values())
    with new_axes(x, "", height=1.0 + 0.26 * len(names)) as axes:
        for number, (label, estimates) in enumerate(series.items()):
            value, low, high = _three_columns(estimates.values())
            rows = [names.index(name) for name in estimates]
            style = series_style(number)
            axes.errorbar(
                value,
                rows,
                xerr=_error_bars(value, low, high),
                label=label if len(series) > 1 else None,
                fmt=style.marker,
                color=style.colour,
                capsize=3,
            )
        axes.set_yticks(range(len(names)), names)
        axes.set_ylim(len(names) - 0.5, -0.5)  # the first row is at the top
        draw_marks(axes, marks, vertical=True)
    rankings = []
    for label, estimates in series.items():
        group = f' in "{label}"' if len(series) > 1 else ""
        rankings.append(findings.of_ranking(f"The estimates{group}", estimates))
    finding = findings.with_marks(" ".join(rankings), marks)
    return Plot(axes.figure, f"{x}, with intervals, for {', '.join(names)}", finding)


def trade_offs(
    panels: Mapping[str, Mapping[str, Sequence[float]]],
    joined: Mapping[str, Sequence[str]],
    x: str = "",
) -> Plot:
    """A panel for each {name: (cost, result)}, on log scales.

    `joined` gives, for a panel's title, the names of the points that a line goes through.
    """
    with new_figure(height=0.5 + 2.1 * len(panels)) as figure:
        figure.subplots(len(panels), gridspec_kw={"hspace": 0.1})
        for axes, (title, points) in zip(figure.axes, panels.items(), strict=True):
            _draw_trade_off(axes, title, points, joined.get(title, ()))
        figure.axes[-1].set_xlabel(x)
    return Plot(figure, f"results by {x} for {'; '.join(panels)}", findings.of_trade_offs(panels))


def _draw_trade_off(
    axes: Any, title: str, points: Mapping[str, Sequence[float]], joined: Sequence[str]
) -> None:
    costs, results = np.reshape([points[name] for name in joined], (-1, 2)).T
    axes.plot(costs, results, color=BLUE, marker="o")
    for name, point in points.items():
        if name in joined:
            axes.plot(*point, marker="o", color=BLUE)
            axes.annotate(name, point, (-4, 5), textcoords="offset points", size=9, ha="right")
        else:
            axes.plot(*point, marker="x", color=ORANGE)
            axes.annotate(name, point, (6, -4), textcoords="offset points", size=9)
    axes.set(xscale="log", yscale="log")
    axes.margins(0.2, 0.25)
    axes.set_title(title, loc="left", size=10.5, weight="bold")
    for axis in (axes.xaxis, axes.yaxis):
        use_readable_numbers(axis)
        add_ticks_if_short(axis)


def _all_keys(mappings: Iterable[Mapping[Any, Any]]) -> list[Any]:
    """Each key of any of the mappings once, in the order in which they first come."""
    return list(dict.fromkeys(itertools.chain.from_iterable(mappings)))


def _within_groups(
    keys: Iterable[Any], categories: list[Any], group_width: float, width: float, number: int
) -> NDArray[Any]:
    """The centres of the bars of the series of this number. Category n's group is centred on n."""
    group_starts = [categories.index(key) - group_width / 2 for key in keys]
    return np.array([start + width * (number + 0.5) for start in group_starts])


def _three_columns(triples: Iterable[ArrayLike]) -> NDArray[Any]:
    """Three arrays: the first number of each triple, the second, and the third."""
    return np.array(list(triples), float).reshape(-1, 3).T


def _error_bars(value: NDArray[Any], low: NDArray[Any], high: NDArray[Any]) -> Any:
    """How far each interval reaches below and above its value. An endless one gets no bar."""
    return np.nan_to_num([value - low, high - value], posinf=0)
