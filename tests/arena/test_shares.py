import itertools

import numpy as np
import pytest
from scipy.stats import binomtest, multinomial

import puzzlekit as pk
from puzzlekit.arena import rounding, statistics
from puzzlekit.arena.ranking import ranks
from puzzlekit.arena.statistics import Estimate
from puzzlekit.studies import measuring


def splits(games):
    """Every way to share some games among three outcomes."""
    for first, second in itertools.product(range(games + 1), repeat=2):
        if first + second <= games:
            yield first, second, games - first - second


def pairs(ahead, behind, level):
    ours = [1] * ahead + [0] * behind + [1] * level
    theirs = [0] * ahead + [1] * behind + [1] * level
    return ours, theirs


@pytest.mark.parametrize("wins", [0, 1, 5, 8])
def test_whole_wins_get_wilsons_interval(wins):
    expected = binomtest(wins, 8).proportion_ci(method="wilson")
    found = statistics.share([1] * wins + [0] * (8 - wins))
    assert found == pytest.approx((wins / 8, *expected), abs=1e-6)


@pytest.mark.parametrize("odds", [(0.95, 0.02, 0.03), (0.5, 0.3, 0.2), (0.1, 0.1, 0.8)])
def test_with_ties_a_share_stays_in_its_range_and_holds_the_truth(odds):
    truth = odds[0] + odds[1] / 2
    coverage = 0
    for wins, ties, losses in splits(20):
        value, low, high = statistics.share([1] * wins + [0.5] * ties + [0] * losses)
        assert 0 <= low <= value <= high <= 1
        assert high - low > 0.1
        if low <= truth <= high:
            coverage += multinomial.pmf([wins, ties, losses], 20, odds)
    assert coverage > 0.94


@pytest.mark.parametrize("odds", [(0.9, 0.02, 0.08), (0.3, 0.2, 0.5), (0.05, 0.05, 0.9)])
def test_a_paired_difference_stays_in_its_range_and_holds_the_truth(odds):
    truth = odds[0] - odds[1]
    coverage = 0
    for split in splits(20):
        value, low, high = statistics.share_difference(*pairs(*split))
        assert -1 <= low <= value <= high <= 1
        assert high - low > 0.1
        if low <= truth <= high:
            coverage += multinomial.pmf(split, 20, odds)
    assert 0.93 < coverage < 0.9999


def test_an_agent_that_is_never_behind_gets_the_low_end_of_the_score_test():
    # With a true difference of 0, the score test is McNemar's: z = (4 - 0) / √(4 + 0) = 2.
    assert statistics.share_difference(*pairs(4, 0, 6)).low > 0
    assert statistics.share_difference(*pairs(3, 0, 7)).low < 0
    # If it is ahead in every game, the other can only be behind, and the interval is Wilson's.
    wilson = binomtest(10, 10).proportion_ci(method="wilson")
    assert statistics.share_difference(*pairs(10, 0, 0)) == pytest.approx(
        (1, 2 * wilson.low - 1, 1)
    )


def test_every_table_of_wins_uses_those_intervals():
    agents = {"simple": "simple", "again": "simple", "random": "random"}
    comparison = pk.compare("four", agents, 6, against="random", jobs=1)
    table = comparison.table
    wins = comparison.results["simple"].column("win")
    assert tuple(table.loc["simple", ["mean", "low", "high"]]) == statistics.share(wins)
    assert 0 <= table.low.min() < table.high.max() <= 1
    assert -1 <= table.difference_low.min() < table.difference_high.max() <= 1
    assert comparison.difference("simple", "again").high > 0.3
    assert comparison.results["simple"].mean_of("draw").high > 0.3

    row = measuring.measure("four", {"agent": "random", "against": "random", "games": 3})
    assert 0 <= row["low"] < row["high"] <= 1


def test_agents_that_win_the_same_games_are_called_tied():
    agents = {"simple": "simple", "again": "simple"}
    assert "tied in every game" in repr(pk.compare("four", agents, 4, against="random", jobs=1))


def test_two_wins_in_two_games_do_not_settle_a_rank():
    assert ranks({"a": [1, 1], "b": [0, 0]}, "win") == {"a": 1, "b": 1}
    assert ranks({"a": np.ones(8), "b": np.zeros(8)}, "win") == {"a": 1, "b": 2}


@pytest.mark.parametrize(
    ("estimate", "decimals", "cells"),
    [
        ((0.00667, -0.224, 0.237), 2, ("0.01", "-0.22 to 0.24")),
        ((-0.203, -0.406, -0.00096), 2, ("-0.20", "-0.41 to -0.001")),
        ((-0.001, -1.5, 1.5), 1, ("0.0", "-1.5 to 1.5")),
        ((0.235, 0.161, 0.309), 0, ("0.2", "0.2 to 0.3")),
        ((2963.4, -np.inf, np.inf), 0, ("2,963", "unknown")),
    ],
)
def test_rounding_hides_neither_a_sign_nor_an_interval(estimate, decimals, cells):
    assert rounding.cells(Estimate(*estimate), decimals) == cells


def test_a_column_of_a_comparison_has_one_number_of_decimals():
    agents = {"study": "study", "random": "random"}
    comparison = pk.compare(pk.make("tetris", height=8), agents, 30, jobs=1)
    _, *rows = repr(comparison).splitlines()
    means = [row.split()[2] for row in rows]
    assert len({len(mean.partition(".")[2]) for mean in means}) == 1
