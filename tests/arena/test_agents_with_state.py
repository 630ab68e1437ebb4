"""An agent that keeps something from game to game gets the same results on any number of cores."""

import os

import numpy as np
import psutil
import pytest

import puzzlekit as pk
from puzzlekit.arena.fingerprints import LARGE_ARRAY

MINI = pk.make("2048-mini")
NOTE = "Playing on one core"


def nth_action(game, state, number):
    actions = game.actions(state)
    return actions[int(number) % len(actions)]


def with_a_list():
    seen = []

    def agent(game, state, rng):
        seen.append(state)
        return nth_action(game, state, len(seen))

    return agent


def with_an_attribute():
    class Agent:
        calls = 0

        def __call__(self, game, state, rng):
            self.calls += 1
            return nth_action(game, state, self.calls)

    return Agent()


def with_a_notebooks_variable():
    names = {"__name__": "__main__", "calls": 0}
    code = """
def agent(game, state, rng):
    global calls
    calls += 1
    return game.actions(state)[calls % len(game.actions(state))]
"""
    exec(code, names)
    return names["agent"]


def with_a_large_array():
    weights = np.zeros(LARGE_ARRAY, np.float32)

    def agent(game, state, rng):
        weights[-1] += 1
        return nth_action(game, state, weights[-1])

    return agent


def with_its_own_generator():
    own = np.random.default_rng(0)
    return lambda game, state, rng: nth_action(game, state, own.integers(99))


def that_changes_in_a_later_game():
    trigger = pk.play(MINI, "first", pk.evaluate(MINI, "first", 9, jobs=1).table.seed[8]).states[-2]
    triggered = set()

    def agent(game, state, rng):
        if state == trigger:
            triggered.add(True)
        return nth_action(game, state, len(triggered))

    return agent


@pytest.mark.parametrize(
    "make",
    [
        with_a_list,
        with_an_attribute,
        with_a_notebooks_variable,
        with_a_large_array,
        with_its_own_generator,
        that_changes_in_a_later_game,
    ],
)
def test_the_results_are_those_of_one_core(make, capsys):
    alone = pk.evaluate(MINI, make(), 24, jobs=1)
    assert NOTE not in capsys.readouterr().out
    shared = pk.evaluate(MINI, make(), 24, jobs=2)
    assert shared.table.equals(alone.table)
    assert capsys.readouterr().out.count(NOTE) == 1


def test_the_workers_are_not_killed_when_play_moves_to_one_core():
    pk.evaluate(MINI, lambda game, state, rng: game.actions(state)[0], 24, jobs=2)
    workers = psutil.Process().children()
    pk.evaluate(MINI, with_a_list(), 2000, jobs=2)
    assert workers
    assert all(worker.is_running() for worker in workers)


def test_an_opponent_may_keep_state_too():
    game = pk.make("sushigo", players=2, rounds=1)
    alone, shared = (pk.evaluate(game, "first", 6, against=with_a_list(), jobs=n) for n in (1, 2))
    assert shared.table.equals(alone.table)


def test_an_agent_that_only_reads_what_it_holds_still_plays_in_the_workers(capsys):
    here = os.getpid()
    weights = np.ones(LARGE_ARRAY)
    table = pk.Table()
    helper = MINI.agent("expectimax", depth=1)

    def agent(game, state, rng):
        assert os.getpid() != here
        assert weights[0] + table[state] == 1
        return helper(game, state, rng)

    assert len(pk.evaluate(MINI, agent, 8, jobs=2)) == 8
    assert NOTE not in capsys.readouterr().out


@pytest.mark.parametrize(
    "name", ["2048", "tetris:height=6", "drop7", "suika:physics=fast,height=100", "sushigo"]
)
def test_a_games_best_agent_keeps_no_state(name, capsys):
    game = pk.make(name)
    best = game.agent("best")
    pk.evaluate(game, lambda game, state, rng: best(game, state, rng), 2, max_moves=3, jobs=2)
    assert NOTE not in capsys.readouterr().out
