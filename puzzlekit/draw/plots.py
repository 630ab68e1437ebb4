"""Plots that suit the light and the dark theme: no background, and mid-grey lettering.

Series differ in dashes or labels as well as in colour. The colours are from Okabe and Ito's
palette for colour-blind readers. matplotlib and seaborn load only when a plot is made.
"""

import contextlib
import io
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from puzzlekit.core.files import PathLike
from puzzlekit.draw.markup import figure

__all__ = ["bars", "curves", "histogram", "intervals", "lines", "quartiles", "trade_offs"]

INK = "#808080"
COLOURS = ("#3b8fd4", "#e08a00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9")
DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)), (0, (8, 3)))
HATCHES = ("", "///", "...", "xx", "\\\\", "--")
DPI = 144
CURVE_POINTS = 20, 60  # fewest and most
STYLE = {
    **dict.fromkeys(["text.color", "axes.labelcolor", "axes.edgecolor", "grid.color"], INK),
    **dict.fromkeys(["xtick.color", "ytick.color"], INK),
    **dict.fromkeys(["figure.facecolor", "axes.facecolor"], "none"),
    **dict.fromkeys(["axes.spines.top", "axes.spines.right", "legend.frameon"], False),
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.alpha": 0.2,
    "font.size": 10.5,
    "text.parse_math": False,
}


@dataclass(frozen=True)
class Plot:
    """A finished plot. `.figure` is the matplotlib figure, for those who want to change it."""

    figure: Any
    description: str

    def save(self, path: PathLike) -> None:
        self.figure.savefig(path, dpi=DPI)

    def _repr_png_(self) -> tuple[bytes, dict[str, Any]]:
        image = io.BytesIO()
        self.figure.savefig(image, format="png", dpi=DPI, metadata={"Software": None})
        width = round(self.figure.get_figwidth() * 96)
        return image.getvalue(), {"width": width, "alt": self.description}

    def __repr__(self) -> str:
        return f"<Plot: {self.description}>"


@contextlib.contextmanager
def _axes(x: str, y: str, height: float = 3.1) -> Iterator[Any]:
    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context(STYLE):  # type: ignore[arg-type]
        axes = Figure(figsize=(7, height), layout="constrained").subplots()
        yield axes
        axes.set(xlabel=x, ylabel=y)
        for axis in (axes.xaxis, axes.yaxis):
            if isinstance(axis.get_major_formatter(), _numeric_formatters()):
                axis.set_major_formatter(lambda value, _: _tick(value))
                axis.set_minor_formatter(matplotlib.ticker.NullFormatter())
        if axes.get_legend_handles_labels()[1]:
            axes.legend(loc="upper left", bbox_to_anchor=(1, 1))


def _tick(value: float) -> str:
    """Large round numbers are shortened, or they would run into each other."""
    for size, name in ((1e12, "trillion"), (1e9, "billion"), (1e6, "million")):
        if abs(value) >= size:
            return f"{figure(value / size)} {name}"
    return figure(round(value, 9))


def _numeric_formatters() -> tuple[type, ...]:
    from matplotlib import ticker

    return ticker.ScalarFormatter, ticker.LogFormatter


def _styles() -> Iterator[dict[str, Any]]:
    for number in itertools.count():
        dash = DASHES[(number + number // 6) % 6]  # a colour that comes again gets another dash
        yield {"color": COLOURS[number % 6], "linestyle": dash, "linewidth": 2}


def _mark(axes: Any, marks: Mapping[str, float] | None, vertical: bool = False) -> None:
    """Reference lines, such as a published figure."""
    draw = axes.axvline if vertical else axes.axhline
    for (name, level), dash in zip((marks or {}).items(), itertools.cycle(DASHES[3::-1])):
        draw(level, color=INK, linestyle=dash, linewidth=1.3, label=name)


def lines(
    series: Mapping[str, Mapping[float, float] | Sequence[float]],
    x: str = "",
    y: str = "",
    marks: Mapping[str, float] | None = None,
    log: str = "",
) -> Plot:
    """One line for each series, given as {x: y} or as a list. `log` is "x", "y" or "xy"."""
    with _axes(x, y) as axes:
        for (name, points), style, marker in zip(
            series.items(), _styles(), itertools.cycle("osD^v")
        ):
            pairs = dict(points.items()) if hasattr(points, "items") else dict(enumerate(points, 1))
            dots = marker if len(pairs) <= 20 else None
            axes.plot(list(pairs), list(pairs.values()), label=name, marker=dots, **style)
        axes.set(**{f"{axis}scale": "log" for axis in log})
        places = sorted({place for line in axes.lines for place in line.get_xdata()})
        if "y" in log and np.ptp(np.log10(axes.get_ylim())) < 2:
            axes.yaxis.get_major_locator().set_params(subs=(1, 2, 5))
        gaps = np.diff(np.log(places)) if "x" in log else np.ones(1)
        if len(places) <= 8 and gaps.min(initial=1) > gaps.sum() / 7 * (places[-1] >= 10**5):
            axes.set_xticks(places)
        elif "x" not in log and all(place % 1 == 0 for place in places):
            axes.xaxis.get_major_locator().set_params(integer=True)
        _mark(axes, marks)
    return Plot(axes.figure, f"{y} by {x} for {', '.join(series)}")


def curves(
    series: Mapping[str, ArrayLike],
    x: str = "training games",
    y: str = "mean score",
    marks: Mapping[str, float] | None = None,
    total: int | None = None,
) -> Plot:
    """Learning curves: the mean of each block of games, in a band of two standard errors."""
    with _axes(x, y) as axes:
        for (name, scores), style in zip(series.items(), _styles(), strict=False):
            values = np.asarray(scores, float)
            size = max(1, min(_block_size(total or len(values)), len(values) // 2))
            blocks = values[len(values) % size :].reshape(-1, size)
            ends = len(values) - size * np.arange(len(blocks))[::-1]
            means, margin = blocks.mean(axis=1), 2 * blocks.std(axis=1) / np.sqrt(size)
            axes.plot(ends, means, label=name, **style)
            axes.fill_between(
                ends, means - margin, means + margin, color=style["color"], alpha=0.2, lw=0
            )
        _mark(axes, marks)
        axes.set_xlim(0, total)
        axes.set_ylim(bottom=min(0, axes.dataLim.ymin))
    return Plot(axes.figure, f"{y} over {x} for {', '.join(series)}")


def _block_size(games: int) -> int:
    """A short run gets fewer points, or its curve would be mostly noise."""
    return games // int(np.clip(0.6 * np.sqrt(games), *CURVE_POINTS))


def histogram(
    series: Mapping[str, ArrayLike],
    x: str = "score",
    marks: Mapping[str, float] | None = None,
    log: bool = False,
    y: str = "% of games",
) -> Plot:
    """How each series is spread. With `log`, values below 1 count as 1."""
    import seaborn

    arrays = [np.maximum(np.asarray(v, float), 1 if log else -np.inf) for v in series.values()]
    edges = _edges(np.concatenate(arrays), log)
    with _axes(x, y) as axes:
        for name, values, style in zip(series, arrays, _styles(), strict=False):
            look = {"element": "step", "alpha": 0.2, "label": name, **style}
            seaborn.histplot(x=values, bins=edges, stat="percent", ax=axes, **look)
        if log:
            axes.set_xscale("log")
            axes.xaxis.get_major_locator().set_params(numticks=6)
        _mark(axes, marks, vertical=True)
    return Plot(axes.figure, f"histogram of {x} for {', '.join(series)}")


def _edges(values: Any, log: bool) -> Any:
    """Whole numbers get bins that each hold equally many of them, or the plot would have teeth."""
    count = int(np.clip(np.sqrt(len(values)), 5, 50))
    if log:
        return np.geomspace(0.999 * values.min(), 1.001 * values.max(), count + 1)
    if (values % 1).any():
        return np.histogram_bin_edges(values, count)
    width = max(1, round(np.ptp(values) / count))
    return np.arange(values.min() - 0.5, values.max() + width, width)


def bars(series: Mapping[str, Mapping[Any, float]], x: str = "", y: str = "") -> Plot:
    """Grouped bars: each series is {category: height}."""
    categories = list(dict.fromkeys(itertools.chain(*series.values())))
    width = 0.8 / len(series)
    with _axes(x, y) as axes:
        for number, (name, heights) in enumerate(series.items()):
            places = [categories.index(c) - 0.4 + width * (number + 0.5) for c in heights]
            look = {
                "color": COLOURS[number % 6],
                "hatch": HATCHES[number % 6],
                "edgecolor": "white",
            }
            axes.bar(places, list(heights.values()), width, label=name, linewidth=0, **look)
        axes.set_xticks(range(len(categories)), [str(category) for category in categories])
        if sum(len(str(category)) for category in categories) > 50:
            axes.tick_params("x", labelrotation=60)
        axes.grid(False, axis="x")
    return Plot(axes.figure, f"{y} by {x} for {', '.join(series)}")


def boxes(series: Mapping[str, ArrayLike], means: Sequence[Sequence[float]], x: str) -> Plot:
    """A box for each series, with its mean and that mean's interval: (mean, low, high)."""
    arrays = [np.asarray(values, float) for values in series.values()]
    centre, low, high = np.array(means).T
    with _axes(x, "", height=1.0 + 0.5 * len(series)) as axes:
        if min(map(np.min, arrays)) > 0 and centre.max() > 12 * centre.min():
            axes.set_xscale("log")
            x += " (each step is ten times the last)"
        line = {"color": COLOURS[0], "linewidth": 1.5}
        look: dict[str, Any] = {
            f"{part}props": line for part in ("box", "whisker", "cap", "median")
        }
        look["flierprops"] = {"markersize": 2.5, "markeredgecolor": COLOURS[0]}
        rows = range(len(arrays))
        axes.boxplot(arrays, positions=rows, orientation="horizontal", widths=0.55, **look)
        axes.invert_yaxis()
        axes.grid(visible=False, axis="y")
        spread = np.nan_to_num([centre - low, high - centre], posinf=0)
        mark = {"fmt": "D", "color": COLOURS[1], "capsize": 4, "markersize": 5, "zorder": 5}
        axes.errorbar(centre, rows, xerr=spread, label="mean and its\n95% interval", **mark)
        axes.set_yticks(rows, list(series))
    axes.set_xlabel(x)
    return Plot(axes.figure, f"box plot of {x} for {', '.join(series)}")


def quartiles(series: Mapping[str, Mapping[str, ArrayLike]], x: str = "") -> Plot:
    """Boxes side by side: each series is {player: (lower quartile, median, upper quartile)}."""
    merged = {
        name: np.asarray(three)[1] for boxes in series.values() for name, three in boxes.items()
    }
    players, thickness = sorted(merged, key=merged.__getitem__), 0.76 / len(series)
    with _axes(x, "", height=1.0 + 0.4 * len(players)) as axes:
        for number, (whose, boxes) in enumerate(series.items()):
            low, median, high = np.array(list(boxes.values()), float).reshape(-1, 3).T
            places = np.array([players.index(name) for name in boxes]) - 0.38
            places += thickness * (number + 0.5)
            colour, hatch = COLOURS[number % 6], HATCHES[number % 6]
            look = {"facecolor": (colour, 0.25), "edgecolor": colour, "hatch": hatch}
            axes.barh(places, high - low, 0.85 * thickness, low, label=whose, **look)
            axes.vlines(median, places - thickness / 2, places + thickness / 2, colour, linewidth=3)
        axes.set_yticks(range(len(players)), players)
        axes.use_sticky_edges = False
        axes.set_xlim(left=min(0, axes.dataLim.xmin))
        axes.invert_yaxis()
    return Plot(axes.figure, f"quartiles of {x} for {', '.join(players)}")


def intervals(
    series: Mapping[str, Mapping[str, Sequence[float]]],
    x: str = "",
    marks: Mapping[str, float] | None = None,
) -> Plot:
    """A row for each estimate: each series is {name: (value, low, high)}."""
    names = list(dict.fromkeys(itertools.chain(*series.values())))
    with _axes(x, "", height=1.0 + 0.26 * len(names)) as axes:
        for number, (whose, estimates) in enumerate(series.items()):
            value, low, high = np.array(list(estimates.values()), float).reshape(-1, 3).T
            spread = np.nan_to_num([value - low, high - value], posinf=0)
            look = {"fmt": "osD^v"[number % 5], "color": COLOURS[number % 6], "capsize": 3}
            rows = [names.index(name) for name in estimates]
            axes.errorbar(
                value, rows, xerr=spread, label=whose if len(series) > 1 else None, **look
            )
        axes.set_yticks(range(len(names)), names)
        axes.set_ylim(len(names) - 0.5, -0.5)
        _mark(axes, marks, vertical=True)
    return Plot(axes.figure, f"{x}, with intervals, for {', '.join(names)}")


def trade_offs(
    panels: Mapping[str, Mapping[str, Sequence[float]]],
    joined: Mapping[str, Sequence[str]],
    x: str = "",
) -> Plot:
    """A panel for each {name: (cost, result)}, on log scales, with a line through some of them."""
    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context(STYLE):  # type: ignore[arg-type]
        whole = Figure(figsize=(7, 0.5 + 2.1 * len(panels)), layout="constrained")
        column = whole.subplots(len(panels), squeeze=False, gridspec_kw={"hspace": 0.1})[:, 0]
        for axes, (title, points) in zip(column, panels.items(), strict=True):
            line = np.reshape([points[name] for name in joined.get(title, ())], (-1, 2)).T
            axes.plot(*line, color=COLOURS[0], marker="o")
            for name, point in points.items():
                on_line = name in joined.get(title, ())
                axes.plot(*point, marker="o" if on_line else "x", color=COLOURS[not on_line])
                place = {"xytext": (-4, 5), "ha": "right"} if on_line else {"xytext": (6, -4)}
                axes.annotate(name, point, textcoords="offset points", size=9, **place)
            axes.set(xscale="log", yscale="log")
            axes.margins(0.2, 0.25)
            axes.set_title(title, loc="left", size=10.5, weight="bold")
            for axis in (axes.xaxis, axes.yaxis):
                axis.set_minor_formatter(matplotlib.ticker.NullFormatter())
                axis.set_major_formatter(lambda value, _: _tick(value))
                if np.ptp(np.log10(axis.get_view_interval())) < 2:
                    axis.get_major_locator().set_params(subs=(1, 2, 5))
        column[-1].set_xlabel(x)
    return Plot(whole, f"results by {x} for {'; '.join(panels)}")
