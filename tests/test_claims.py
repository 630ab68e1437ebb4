"""The verdicts on the studies' figures."""

import pytest

from puzzlekit.studies import claims, figures, measuring


def verdict_on(game, row_name, **changes):
    """The first verdict on a row of ours, once it has these figures."""
    rows = figures.stored("measured", game)["rows"]
    rows[row_name] |= changes
    return next(claim.verdict for claim in claims.claims(game, rows) if claim.row == row_name)


@pytest.mark.parametrize(
    ("mean", "margin", "verdict"),
    [
        (5.6, 0.03, "matches"),
        (5.0, 0.03, "differs: the cause is unknown"),
        (7.0, 0.03, "differs: the cause is unknown"),
        (5.6, 1.5, "too few games"),
        (20.0, 1.5, "differs: the cause is unknown"),  # wide, but far enough off to tell
    ],
)
def test_a_verdict_follows_from_the_figures(mean, margin, verdict):
    assert (
        verdict_on("drop7", "random", mean=mean, low=mean - margin, high=mean + margin) == verdict
    )


@pytest.mark.parametrize(("margin", "verdict"), [(0.03, "matches"), (0.08, "too few games")])
def test_a_share_is_too_rough_beyond_five_points(margin, verdict):
    changes = {"mean": 0.2, "low": 0.2 - margin, "high": 0.2 + margin}
    assert verdict_on("sushigo", "basic heuristic, against basic_mcts", **changes) == verdict


def test_a_reason_gives_the_rows_own_figure_and_marks_its_guess():
    far_off = {"median": 9000, "median low": 8900, "median high": 9100, "landings": [3, 1]}
    verdict = verdict_on("suika", "DQN, simple top view", **far_off)
    assert "only 75% of our drops fall on one spot; our untested guess is that" in verdict


@pytest.mark.parametrize("game", claims.studies())
def test_each_figure_is_judged_once_by_a_current_row(game):
    judged = [
        (c.name, c.row) for c in claims.claims(game, figures.stored("measured", game)["rows"])
    ]
    assert len(judged) == len(set(judged))
    assert not any(measuring.runs()[game][row].get("superseded") for _, row in judged)


@pytest.mark.parametrize("game", claims.studies())
def test_each_stored_row_comes_from_its_run_as_that_now_stands(game):
    rows = figures.stored("measured", game)["rows"]
    expected = {
        name: measuring.commands(run.get("game", game), run)
        for name, run in measuring.runs()[game].items()
    }
    assert {name: row["commands"] for name, row in rows.items()} == expected


def test_suikas_monte_carlo_rows_are_the_studys_30_games_in_pymunk():
    rows = figures.stored("measured", "suika")["rows"]
    planners = [claim for claim in claims.claims("suika", rows) if "Monte Carlo" in claim.name]
    assert {(rows[claim.row]["game"], claim.games) for claim in planners} == {("suika", 30)}


def test_a_row_whose_games_were_all_cut_off_gets_no_interval():
    rows = figures.stored("measured", "tetris")["rows"]
    rows["full board, best"] |= {"mean": 500, "low": 500, "high": 500, "games": 3, "cut off": 3}
    shown = {claim.row: claim.ours for claim in claims.claims("tetris", rows)}
    assert shown["full board, best"] == "over 500 lines; every game was cut off"
