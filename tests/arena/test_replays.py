import json
import math

import numpy as np
import pytest
from games.toys import Tricks, Walk

import puzzlekit as pk
from puzzlekit.draw.player import EMBEDDED_BYTES

MINI = pk.make("2048-mini")


def test_a_replay_holds_each_position_action_and_reward():
    replay = pk.play(MINI, "best", 1)
    assert len(replay.states) - 1 == len(replay.actions) == replay.result["moves"]
    assert sum(replay.rewards) == replay.score
    assert MINI.actions(replay.states[-1]) == ()
    for number, action in enumerate(replay.actions):
        after, reward = MINI.afterstate(replay.states[number], action)
        assert replay.states[number + 1] in [state for _, state, _ in MINI.outcomes(after)]
        assert reward == replay.rewards[number]


@pytest.mark.parametrize(
    "values",
    [[5, 6, 7], np.array([5, 6, 7], np.float32), dict(zip(np.arange(3), [5, 6, 7], strict=True))],
)
def test_an_agents_values_are_kept_by_plain_action(values):
    replay = pk.play(Walk(), lambda *_: pk.Choice(np.int64(2), values), max_moves=1)
    assert repr((replay.actions, replay.values)) == "([2], [{0: 5.0, 1: 6.0, 2: 7.0}])"


def test_numpy_numbers_inside_a_tuple_action_become_plain():
    def agent(game, state, rng):
        return pk.Choice.best({tuple(action): 1 for action in np.array(game.actions(state))})

    replay = pk.play(Tricks(), agent, max_moves=1)
    assert repr(list(replay.values[0])) == repr(Tricks().actions(replay.states[0]))


def test_too_few_values_are_the_agents_fault():
    with pytest.raises(pk.AgentError, match="1 values for 3 legal actions"):
        pk.play(Walk(), lambda *_: pk.Choice(0, [1]))


def test_values_survive_saving_even_when_infinite(tmp_path):
    replay = pk.play(Walk(), lambda *_: pk.Choice(2, [-math.inf, 0.1, 3]), max_moves=2)
    replay.save(tmp_path / "walk.json")
    assert pk.Replay.load(tmp_path / "walk.json", Walk()).values == replay.values


def test_without_its_game_a_replay_opens_as_text(tmp_path):
    replay = pk.play(Tricks(), "best")
    replay.save(tmp_path / "tricks.json")
    opened = pk.Replay.load(tmp_path / "tricks.json")
    assert opened.states == [str(state) for state in replay.states]
    assert repr(replay) in opened._repr_html_()


def test_a_replay_is_not_opened_as_another_game(tmp_path):
    pk.play(MINI, "best").save(tmp_path / "mini.json")
    with pytest.raises(pk.PuzzlekitError, match="is a game of 2048-mini"):
        pk.Replay.load(tmp_path / "mini.json", Walk())


def test_a_replay_still_plays_after_a_rule_changes(tmp_path):
    replay = pk.play(pk.make("2048", rules="study"), "first", max_moves=20)
    path = tmp_path / "game.json"
    replay.save(path)
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"options": {}}), encoding="utf-8")
    opened = pk.Replay.load(path)
    assert any("up" not in pk.make("2048").actions(state) for state in opened.states[:-1])
    assert opened.states == replay.states
    assert len(opened.widget().data["boards"][0]["turns"]) == 20


def test_a_notebook_holds_the_end_of_a_long_game_and_any_window_of_it():
    replay = pk.play("2048", "td", max_moves=3000, seed=11747532803615)
    end, window = replay.widget().data, replay.widget(10, 15).data
    assert 0 < end["first"] == 3000 - len(end["boards"][0]["turns"])
    assert (window["first"], len(window["boards"][0]["turns"])) == (10, 5)
    assert len(replay._repr_html_()) < EMBEDDED_BYTES
    with pytest.raises(pk.PuzzlekitError, match="first must be at most 15"):
        replay.window(16, 15)


@pytest.mark.parametrize("game", [MINI, Tricks(players=2)])
def test_saved_results_come_back(game, tmp_path):
    results = pk.evaluate(game, "random", 5, max_moves=5, jobs=1)
    results.save(tmp_path / "results.json")
    opened = pk.Results.load(tmp_path / "results.json")
    assert opened.table.equals(results.table)
    assert (repr(opened), opened.ms_per_move) == (repr(results), results.ms_per_move)
