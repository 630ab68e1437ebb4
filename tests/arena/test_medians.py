"""Medians: their interval, their plot, and their rows on the scoreboard."""

import math

import numpy as np
import pytest

import puzzlekit as pk
from puzzlekit.arena import statistics
from puzzlekit.course.progress import records


@pytest.mark.parametrize(
    ("count", "low", "high"),
    [(1, -math.inf, math.inf), (5, -math.inf, math.inf), (6, 1, 6), (10, 2, 9), (100, 40, 61)],
)
def test_the_interval_of_a_median_runs_between_two_ranks(count, low, high):
    found = statistics.median(np.arange(count, 0, -1))
    assert (found.value, found.low, found.high) == ((count + 1) / 2, low, high)


def test_the_interval_of_a_median_covers_the_truth_of_a_skewed_game():
    samples = np.random.default_rng(0).exponential(size=(400, 30))
    covered = [e.low < math.log(2) < e.high for e in map(statistics.median, samples)]
    assert 0.92 < np.mean(covered) < 0.99


def test_quartiles_are_ranked_by_median_and_a_series_may_lack_players():
    series = {"theirs": {"b": (4, 5, 9), "a": (1, 2, 3)}, "ours": {"c": np.array([2, 3, 4])}}
    assert "quartiles of score for a, c, b" in repr(pk.plot.quartiles(series, "score"))
    assert "for a, c, b" in repr(pk.plot.quartiles(series | {"yours": {}}, "score"))


def test_a_row_with_only_a_median_says_so_on_the_scoreboard():
    [row] = [line for line in repr(pk.scoreboard()).splitlines() if "5,076" in line]
    assert "human (its median)" in row


def test_own_games_are_those_played_by_hand_with_the_same_options():
    assert pk.own_games("suika") == []
    for game, by_hand, score in [
        ("suika", True, 10),
        ("suika", True, 30),
        ("suika", False, 40),
        ("suika:height=200", True, 50),
    ]:
        records.save_entry(records.Entry(game, "me", by_hand, [score]))
    assert sorted(pk.own_games("suika")) == [10, 30]
    assert pk.own_games(pk.make("suika", height=200)) == [50]
