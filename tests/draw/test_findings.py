"""A plot's alt text states what the plot shows."""

import html
import math
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import puzzlekit as pk
from puzzlekit.arena import partial
from puzzlekit.draw import findings, plots


def alt_of(plot):
    bundle, _ = plot._repr_mimebundle_()
    return html.unescape(re.search(r' alt="([^"]*)">$', bundle["text/html"])[1])


def test_lines_say_which_ends_highest_and_how_each_goes():
    series = {"slow": {1: 5, 10: 2}, "fast": {1: 0, 5: 90, 10: 30}, "flat": [7, 7]}
    assert alt_of(plots.lines(series, "games", "score", {"random": 4})) == (
        'score by games for slow, fast, flat. "fast" ends highest. '
        '"fast" rises from 0 (at 1) to 30 (at 10), with a peak of 90 (at 5). "flat" stays at 7. '
        '"slow" falls from 5 (at 1) to 2 (at 10). A line marks "random" at 4.'
    )


def test_a_line_that_only_wavers_is_not_said_to_rise():
    finding = findings.of_lines({"a": {1: 50, 2: 90, 3: 10, 4: 51}})
    assert finding.startswith('"a" goes from 50 (at 1) to 51 (at 4), with a peak of 90')


def test_a_tie_has_no_winner():
    assert "highest" not in findings.of_lines({"a": {1: 0, 2: 3}, "b": {1: 1, 2: 3}})


@pytest.mark.parametrize(
    ("draw", "expected"),
    [
        (lambda: plots.curves({"a": np.repeat([1, 3], 300)}), "from 1 (at 30) to 3 (at 600)"),
        (lambda: plots.histogram({"a": [1, 2, 900]}), "median of 2, and runs from 1 to 900"),
        (lambda: plots.bars({"a": {"x": 1, "y": 4}}), "bar, 4 (at y), and its lowest, 1 (at x)"),
        (
            lambda: plots.quartiles({"ours": {"weak": (1, 2, 3), "strong": (4, 5, 9)}}),
            '"strong" 5 (4 to 9); "weak" 2 (1 to 3).',
        ),
        (
            lambda: plots.intervals({"": {"weak": (2, 1, 3), "once": (5, -math.inf, math.inf)}}),
            '"once" 5; "weak" 2 (1 to 3).',
        ),
        (
            lambda: plots.trade_offs({"2048": {"deep": (50, 900), "quick": (1, 200)}}, {}),
            '"deep" does best: 900, at a cost of 50. "quick" is the cheapest: 200, at a cost of 1.',
        ),
    ],
)
def test_each_kind_of_plot_states_its_finding(draw, expected):
    assert expected in alt_of(draw())


def test_a_comparison_is_ranked_even_if_it_was_stopped():
    agents = {"random": "random", "search": "expectimax:depth=1"}
    plot = pk.compare("2048", agents, games=5, jobs=1).plot()
    for alt in (alt_of(plot), alt_of(partial.plot(plot))):
        assert alt.index('"search"') < alt.index('"random"')


def test_a_long_ranking_names_both_ends_and_counts_the_rest():
    finding = findings.of_ranking("Means", {f"n{n}": (n, n, n) for n in range(10)})
    assert re.findall(r"n\d|\d more", finding) == ["n9", "n8", "n7", "4 more", "n2", "n1", "n0"]


def test_a_name_stays_text():
    bundle, _ = plots.lines({'"><b>': [1, 2]})._repr_mimebundle_()
    assert bundle["text/html"].count("<") == 1


@given(st.lists(st.one_of(st.none(), st.floats(width=32)), max_size=6))
def test_only_the_points_that_are_drawn_are_described(ys):
    finding = findings.of_lines({"a": dict(enumerate(ys))})
    assert bool(finding) == any(y is not None and math.isfinite(y) for y in ys)
    assert not re.search("nan|inf|None", finding)
