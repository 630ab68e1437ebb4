"""The registry, and the defaults that a new game inherits."""

import numpy as np
import pytest
from games.toys import Tricks, Walk

import puzzlekit as pk


class Countdown(pk.Game):
    def start(self, rng):
        return 3

    def actions(self, state):
        return ["tick"] if state else []

    def afterstate(self, state, action):
        return state - 1, 1

    def parse(self, text):
        return int(text)


def test_four_methods_make_a_game():
    assert Countdown().outcomes(2) == [(1.0, 2, 0)]
    assert pk.play(Countdown(), "random").states == [3, 2, 1, 0]
    assert pk.evaluate(Countdown(), "greedy", 2, jobs=1).scores.tolist() == [3, 3]


def test_a_game_with_its_own_chance_lists_no_outcomes():
    assert Tricks().outcomes(Tricks().start(0)) is None


def test_a_move_after_the_end_says_so():
    with pytest.raises(pk.IllegalAction, match="The game is over"):
        Countdown().step(0, "tick", 0)


def test_a_number_names_a_game_too():
    assert pk.make(2048) == pk.make("2048")


def test_options_hold_only_what_differs_from_the_defaults():
    assert pk.make("2048", rules="study").options == {"rules": "study"}
    assert pk.make("2048", rules="standard").options == {}


def test_an_agent_is_named_by_its_settings_and_keywords_win():
    agent = Walk().agent("expectimax:depth=1,lost=-5", depth=np.int64(2))
    assert agent.__name__ == "expectimax:depth=2,lost=-5"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pk.make("2084"), "no game '2084'. Did you mean '2048'"),
        (lambda: pk.make("2048", rule="study"), "'rule'. Did you mean 'rules'"),
        (lambda: pk.make("2048", rules="easy"), "The choices are: standard, study"),
        (lambda: Walk().agent("randm"), "Did you mean 'random'"),
        (lambda: Walk().agent("random", depth=1), "'depth'. There are none"),
        (lambda: Walk().agent(len), "A name is text"),
        (lambda: pk.play(Walk, "random"), "must be a game"),
        (lambda: pk.play(Walk(), 1), "without calling it"),
        (lambda: pk.Choice.best({}), "Is the game over"),
    ],
)
def test_bad_input_names_the_cause(call, message):
    with pytest.raises(pk.PuzzlekitError, match=message):
        call()


def test_a_game_can_be_named_as_results_name_it():
    replay = pk.play("tetris:height=5", "random")
    assert "on tetris:height=5," in str(replay)
    assert pk.make("tetris:height=5,width=6", height=7) == pk.make("tetris", height=7, width=6)
