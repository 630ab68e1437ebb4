import itertools
import math

import numpy as np
import pytest
from games import tetris_reference as reference
from games.test_tetris_rules import each_variant, position
from games.tetris_reference import boards, pieces
from hypothesis import given, settings
from hypothesis import strategies as st

import puzzlekit as pk
from puzzlekit.agents.weights import Weights
from puzzlekit.arena.runner import Stop
from puzzlekit.core.keys import game_seeds
from puzzlekit.draw.curve import LOSING
from puzzlekit.games.tetris import FEATURES, Tetris, agents, features

GAME, LOW = pk.make("tetris"), pk.make("tetris", height=6)
RNG = np.random.default_rng(0)
small_boards = boards([(4, 4), (5, 7)])
weightings = st.dictionaries(st.sampled_from(features.ALL), st.integers(-9, 9), min_size=1)


def value_of(dropped, weights):
    if dropped.lost:
        return -math.inf
    measured = reference.features(dropped)
    return sum(weight * measured[name] for name, weight in weights.items())


def drops(rows, piece):
    return {a: reference.drop(rows, piece, *a) for a in reference.placements(piece, len(rows[0]))}


@given(small_boards, pieces, weightings)
def test_a_placements_value_is_its_weighted_features(rows, piece, weights):
    game, state = position(rows, piece)
    action, values = game.agent("weighted", weights=weights)(game, state, RNG)
    expected = {a: value_of(dropped, weights) for a, dropped in drops(rows, piece).items()}
    assert values == pytest.approx(expected)
    assert values[action] == max(values.values())


@pytest.mark.parametrize("name", features.ALL)
def test_a_feature_counts_when_it_is_the_only_one_with_a_weight(name):
    agent = LOW.agent("weighted", weights={name: 1})
    for state in pk.play(LOW, "random", seed=2).states[:3]:
        for action, value in agent(LOW, state, RNG).values.items():
            assert value == -math.inf or value == LOW.features(state, action)[name]


@settings(max_examples=25)
@given(small_boards, pieces, pieces, weightings)
def test_look_ahead_adds_the_best_value_of_the_next_piece(rows, piece, then, weights):
    game, state = position(rows, f"{piece} {then}", preview=True)
    values = game.agent("weighted", weights=weights)(game, state, RNG).values
    blind = game.agent("weighted", weights=weights, look_ahead=False)(game, state, RNG).values
    for action, dropped in drops(rows, piece).items():
        now = value_of(dropped, weights)
        later = max(value_of(second, weights) for second in drops(dropped.rows, then).values())
        assert blind[action] == pytest.approx(now)
        if later == -math.inf and not dropped.lost:
            assert -math.inf < values[action] <= LOSING
        else:
            assert values[action] == pytest.approx(now + later)


@pytest.mark.parametrize("preview", [False, True])
def test_a_fatal_move_is_made_only_when_there_is_no_other(preview):
    game = pk.make("tetris", width=6, height=6, preview=preview)
    reckless = game.agent("weighted", weights={"landing_height": 1e9, "holes": 1e9})
    for seed in range(10):
        *_, last, lost = pk.play(game, reckless, seed).states
        assert lost.lost
        assert all(after.lost for _, after, _ in game.afterstates(last))


def test_look_ahead_makes_the_studys_agent_last_far_longer():
    game = pk.make("tetris", height=8, preview=True)
    rivals = {"ahead": "study", "blind": "study:look_ahead=false"}
    lines = pk.compare(game, rivals, games=20, max_moves=2000).table["mean"]
    assert lines["ahead"] > 3 * lines["blind"]


@each_variant
@pytest.mark.parametrize("name", ["study", "best", "bcts:look_ahead=false"])
def test_compiled_loops_play_whole_games_as_python_does(game, name, monkeypatch):
    monkeypatch.setattr(agents, "MOVES_PER_CALL", 7)
    agent = game.agent(name)
    for row in pk.evaluate(game, agent, 2, max_moves=60, jobs=1).table.to_dict("records"):
        assert row == pk.play(game, agent, row["seed"], max_moves=60).result


def test_a_game_without_a_limit_is_played_to_its_end():
    for row in pk.evaluate(LOW, "bcts", 5, max_moves=0).table.to_dict("records"):
        assert row == pk.play(LOW, "bcts", row["seed"], max_moves=0).result
        assert not row["cut_off"]
        last_but_one = pk.evaluate(LOW, "bcts", 5, max_moves=row["moves"]).table
        assert row in last_but_one.to_dict("records")  # ending on the last move is no cut-off


def test_a_game_that_would_last_for_days_can_be_stopped():
    class Impatient(Stop):
        looks = itertools.count()
        asked = property(lambda self: next(self.looks) >= 3)

    columns = GAME.agent("best").play_batch(GAME, game_seeds(0, 1), 0, Impatient())
    assert (columns["moves"][0], columns["cut_off"][0]) == (3 * agents.MOVES_PER_CALL, True)


def test_a_subclass_is_played_by_its_own_rules():
    class Short(Tetris):
        def actions(self, state):
            return () if state.lines else super().actions(state)

    assert pk.evaluate(Short(), "bcts", 3, jobs=1).table["moves"].max() < 20


def test_the_shipped_agents_rank_as_they_are_known_to():
    names = ["best", "bcts", "dellacherie", "study"]
    game = pk.make("tetris", height=8)
    comparison = pk.compare(game, dict(zip(names, names, strict=True)), games=300)
    for better, worse in itertools.pairwise(names):
        assert comparison.difference(better, worse).low > 0, (better, worse)


def test_the_published_weights_sit_on_their_features():
    assert GAME.agent("dellacherie").weights == {
        "landing_height": -1,
        "eroded_cells": 1,
        "row_transitions": -1,
        "column_transitions": -1,
        "holes": -4,
        "wells": -1,
    }
    bcts = GAME.agent("bcts").weights
    assert (bcts["holes"], bcts["hole_depth"], bcts["rows_with_holes"]) == (-13.08, -1.61, -24.04)
    assert GAME.agent("best").weights.keys() == set(FEATURES["extended"])


def test_saved_weights_play_the_same_games(tmp_path):
    path = tmp_path / "my weights, 2.json"
    GAME.agent("best").weights.save(path)
    assert Weights.load(path) == GAME.agent("best").weights
    for agent in (LOW.agent("weighted", weights=path), f"weighted:weights={path}"):
        assert pk.play(LOW, agent, max_moves=30).values == pk.play(LOW, "best", max_moves=30).values


@pytest.mark.parametrize(
    ("agent", "weights", "message"),
    [
        ("weighted", None, "weighted needs weights"),
        ("weighted", [1, 2], "must be a dict by feature, or a file"),
        ("weighted", {"hols": -1}, "Did you mean 'holes'.*rows_cleared"),
        ("weighted", {"holes": "-1"}, "The weight of holes must be a finite number"),
        ("weighted", {"holes": math.nan}, "The weight of holes must be a finite number"),
        ("weighted", {"holes": -1e20}, "The weight of holes must be from"),
        ("weighted", "missing.json", "Cannot read missing.json"),
        ("weighted:look_ahead=true", {"holes": -1}, "give it preview=true"),
        ("weighted:look_ahead=2", {"holes": -1}, "look_ahead must be true or false"),
        ("bcts", {"holes": -1}, "no setting of bcts called 'weights'"),
    ],
)
def test_bad_settings_name_the_cause(agent, weights, message):
    with pytest.raises(pk.PuzzlekitError, match=message):
        GAME.agent(agent, weights=weights)
