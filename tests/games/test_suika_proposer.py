"""A Q network and Suika's planner help each other: it proposes drops, and it learns from them."""

import signal

import numpy as np
import pytest

import puzzlekit as pk
from puzzlekit.games.suika import distillation
from puzzlekit.games.suika.agents import either_wall_values
from puzzlekit.games.suika.distillation import Distillation

GAME = pk.make("suika", physics="fast")
LOW = pk.make("suika", physics="fast", height=150)
CURSOR = pk.make("suika", physics="fast", controls="cursor")
PILE = GAME.parse("next 3 1 / 3 60 23.1")


def choice(state, **settings):
    return GAME.agent("weighted", **settings)(GAME, state, np.random.default_rng(0))


def proposing(values):
    return lambda game, state, rng: pk.Choice.best(values)


def test_the_planner_simulates_only_the_proposers_best_drops():
    proposer = proposing({60: 1, 200: 4, 300: 3, 400: 2})
    assert list(choice(PILE, proposer=proposer, simulations=2).values) == [200, 300]


def test_the_planner_has_the_last_word():
    proposer = proposing({60: 1, 200: 4, 300: 3})
    assert choice(PILE, proposer=proposer, simulations=3, weights={"circles": -1}).action == 60


def test_a_finalist_is_followed_by_the_proposers_drops_too():
    asked_about = []

    def proposer(game, state, rng):
        asked_about.append(state.held)
        return pk.Choice.best({200: 2, 300: 1})

    choice(PILE, proposer=proposer, finalists=2, retries=3)
    assert asked_about == [PILE.held] + [PILE.next] * 6


def test_with_one_simulation_the_planner_takes_a_drop_that_its_proposer_values_most():
    replay = pk.play(LOW, "weighted:simulations=1,proposer=dqn", seed=3)
    proposer = LOW.agent("dqn")
    assert len(replay.actions) > 20
    for state, action in zip(replay.states[:-1], replay.actions, strict=True):
        values = proposer(LOW, state, 0).values
        assert values[action] == max(values.values())


@pytest.mark.parametrize(
    ("proposer", "says"),
    [("type_matching", "must return a pk.Choice"), (proposing({900: 1}), "900")],
)
def test_a_proposer_that_does_not_rank_legal_drops_is_explained(proposer, says):
    with pytest.raises(pk.PuzzlekitError, match=says):
        choice(PILE, proposer=proposer)


def test_the_teacher_values_a_mirror_image_alike():
    left = GAME.parse("next 5 1 / 9 69.3 69.3")
    right = GAME.parse("next 5 1 / 9 430.7 69.3")
    rng = np.random.default_rng(0)
    near, far = either_wall_values(left, [200, 450], None, rng)
    assert near > far
    assert either_wall_values(right, [300, 50], None, rng) == pytest.approx([near, far], abs=0.05)


def test_the_drops_to_label_are_mostly_those_that_the_network_likes():
    q_values = np.zeros(40)
    q_values[10:15] = 5
    rng = np.random.default_rng(0)
    draws = np.array([distillation._drawn_for_labels(q_values, rng) for _ in range(300)])
    assert all(sorted(row) == [10, 11, 12, 13, 14] for row in draws[:, :-1])
    assert len(set(draws[:, -1])) > 30


def test_distillation_learns_to_play_better_than_it_began():
    settings = {"games": 60, "places": 16, "width": 16}
    untrained = Distillation(LOW, seed=0, **settings).agent()
    trained = pk.train(LOW, "distillation", **settings).agent
    before, after = (pk.evaluate(LOW, agent, 30, jobs=1).scores for agent in (untrained, trained))
    assert after.mean() > 1.5 * before.mean()


def test_interrupted_distillation_resumes_to_the_same_network(tmp_path, monkeypatch):
    method = "distillation:games=5,places=8,width=8"
    whole = pk.train(LOW, method)
    step = Distillation.step

    def impatient(self, number):
        if number == 2:
            signal.raise_signal(signal.SIGINT)
        return step(self, number)

    monkeypatch.setattr(Distillation, "step", impatient)
    out = tmp_path / "out.npz"
    assert len(pk.train(LOW, method, out=out).scores) == 3
    assert list(pk.train(LOW, method, out=out).scores) == list(whole.scores)
    rng = np.random.default_rng(0)
    pile = LOW.parse("next 3 1 / 3 60 23.1")
    assert LOW.agent("dqn", weights=out)(LOW, pile, rng) == whole.agent(LOW, pile, rng)


@pytest.mark.parametrize(
    ("game", "spec", "says"),
    [
        (CURSOR, "distillation", "on a pixel"),
        (GAME, "distillation:places=5", "places must be at least 6"),
        (GAME, "distillation:games=0", "games"),
        (GAME, "distillation:width=1000", "width"),
    ],
)
def test_a_bad_training_setting_is_explained(game, spec, says):
    with pytest.raises(pk.PuzzlekitError, match=says):
        pk.train(game, spec)
