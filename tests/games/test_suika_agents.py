"""Suika's agents and their training, in low boxes."""

import itertools
import signal

import numpy as np
import pytest

import puzzlekit as pk
from puzzlekit.agents.cross_entropy import CrossEntropy
from puzzlekit.games.suika import cursor, deep, study, training
from puzzlekit.games.suika.encoding import encoding
from puzzlekit.games.suika.features import FEATURES
from puzzlekit.games.suika.kernels.features import measure
from puzzlekit.games.suika.rules import DROP

GAME = pk.make("suika", physics="fast", height=200)
CURSOR = pk.make("suika", physics="fast", height=100, controls="cursor")
TINY = pk.make("suika", physics="fast", height=100)
# Twins are in sight at 60 and 440, and hidden at 300.
PILE = GAME.parse("next 3 1 / 3 60 23.1 / 3 440 23.1 / 3 300 23.1 / 6 300 92.4")
EVOLUTION = {"generations": 3, "population": 3, "elites": 2, "games": 1, "simulations": 2}


def choice(agent, state, game=GAME, seed=0, **settings):
    return game.agent(agent, **settings)(game, state, np.random.default_rng(seed))


def mean_score(game, agent, games):
    return pk.evaluate(game, agent, games, jobs=1, max_moves=0).scores.mean()


def test_type_matching_picks_any_twin_in_sight_and_else_any_place():
    assert {choice("type_matching", PILE, seed=seed) for seed in range(20)} == {60, 440}
    hidden = GAME.parse("next 3 1 / 3 300 23.1 / 6 300 92.4")
    assert {choice("type_matching", hidden, seed=n) // 100 for n in range(60)} == set(range(5))


def test_a_twin_in_the_wall_is_aimed_at_legally():
    pile = GAME.parse("next 3 1 / 3 500 23.1")
    assert choice("type_matching", pile) == 499 == max(GAME.candidates(pile))


@pytest.mark.parametrize(
    ("before", "after", "reward"),
    [
        ("", "/ 3 60 23.1", 0),
        ("/ 6 300 46.2", "/ 6 300 46.2 / 3 60 23.1", 1),
        ("/ 3 60 23.1", "/ 4 60 30.8", 3),
        ("/ 3 60 23.1 / 4 99 30.8 / 6 300 46.2", "/ 6 300 46.2 / 5 80 38.5", 7),
        ("/ 4 46.5 30.8 / 4 153.5 30.8", "/ 4 46.5 30.8 / 4 153.5 30.8 / 3 100 23.1", 3),
        ("/ 4 44 30.8 / 5 159.6 38.5", "/ 4 44 30.8 / 5 159.6 38.5 / 3 100 23.1", 1),
        ("/ 6 300 46.2", "game over / 6 300 46.2", -1000),
    ],
)
def test_the_studys_reward(before, after, reward):
    piles = GAME.parse(f"next 3 1 {before}"), GAME.parse(f"next 1 1 {after}")
    assert study.turn_reward(*piles) == reward


def test_monte_carlo_tries_the_candidates_of_its_rule():
    def tried(rule, count, seed=0):
        settings = {"candidates": rule, "simulations": count, "turns": 1}
        return list(choice("monte_carlo", PILE, seed=seed, **settings).values)

    assert tried("steps", 5) == [50, 150, 250, 350, 450]
    assert tried("type_matching", 25) == [60, 440]
    assert {tuple(tried("combined", 1, seed)) for seed in range(12)} == {(60,), (440,)}
    assert len(tried("combined", 25)) == len(tried("random", 25)) == 25
    assert set(tried("combined", 3)) > {60, 440}
    assert tried("random", 5) != tried("random", 5, seed=1)
    assert tried("random", 500) == tried("steps", 500) == list(range(500))


def test_a_second_turn_adds_the_next_circles_reward():
    pile = GAME.parse("next 3 1 / 3 60 23.1 / 1 200 7.7 / 7 400 53.9")
    for turns in (1, 2):
        chosen = choice("monte_carlo", pile, candidates="type_matching", turns=turns)
        assert chosen.values == {60: 4 * turns}


@pytest.mark.parametrize("agent", ["monte_carlo", "weighted", "best"])
def test_a_planner_finds_the_way_not_to_lose(agent):
    pile = TINY.parse("next 3 1 / 10 77 77 / 10 423 77 / 9 225 69.3")
    safe = [x for x in range(500) if not TINY.step(pile, x, 0)[0].lost]
    assert 0 < len(safe) < 100
    assert not TINY.step(pile, choice(agent, pile, TINY).action, 0)[0].lost


@pytest.mark.parametrize("agent", ["monte_carlo", "weighted", "best"])
def test_a_planner_still_moves_when_all_is_lost_and_not_after_the_end(agent):
    circles = " / 11 84.7 84.7 / 12 250 150 / 11 415.3 84.7"
    pile = TINY.parse("next 5 1" + circles)
    assert TINY.step(pile, choice(agent, pile, TINY).action, 0)[0].lost
    with pytest.raises(pk.PuzzlekitError, match="game over"):
        choice(agent, TINY.parse("next 5 1 game over" + circles), TINY)


@pytest.mark.parametrize("agent", ["type_matching", "monte_carlo", "weighted", "best"])
def test_the_agents_play_the_arcade_game_and_plan_when_the_box_would_empty(agent):
    arcade = pk.make("suika", physics="fast", rules="arcade", height=300)
    assert len(pk.play(arcade, agent, max_moves=5).actions) == 5
    chain = " / ".join(f"{kind} 250 {10 * kind}" for kind in (1, *range(1, 12)))
    choice(agent, arcade.parse(f"next 1 1 / {chain}"), arcade)


def test_planning_beats_random_play():
    random = mean_score(TINY, "random", 20)
    assert mean_score(TINY, "monte_carlo:turns=1,simulations=10", 8) > 1.25 * random
    assert mean_score(TINY, "weighted", 8) > 1.25 * random


def test_the_planners_features():
    def measured(text, held=0):
        pile, out = GAME.parse(f"next 1 1 {text}"), np.empty(len(FEATURES))
        measure(pile.array, pile.radii, 200, held, out)
        return dict(zip(FEATURES, out, strict=True))

    assert not any(measured("").values())
    apart, buried = "/ 2 60 15.4 / 3 300 23.1", "/ 2 300 15.4 / 3 300 53.9"
    expected = {
        "circles": (2, 2),
        "open_types": (2, 1),
        "held_is_open": (1, 0),
        "covered": (0, 23.1 / 30),
        "successors_touched": (0, 1),
        "under_larger": (0, 1),
        "height": (46.2 / 30, 77 / 30),
    }
    for name, both in expected.items():
        assert (measured(apart, 2)[name], measured(buried, 2)[name]) == pytest.approx(both), name
    near, far = (measured(f"/ 2 60 15.4 / 2 {x} 15.4")["twin_gaps"] for x in (100, 400))
    assert 0 < near < far < 2


@pytest.mark.parametrize("finalists", [0, 4])
def test_weighted_does_as_its_weights_say(finalists):
    def outcome(pile, **weights):
        x = choice("weighted", pile, weights=weights, finalists=finalists).action
        return x, GAME.step(pile, x, 0)[1]

    assert outcome(PILE, circles=-1)[1] >= 6
    assert outcome(PILE, circles=1)[1] == 0
    empty = GAME.parse("next 5 1")
    assert outcome(empty, weight_right=-1)[0] < 100 < 400 < outcome(empty, weight_right=1)[0]


def test_best_retries_its_finalists_and_has_a_weight_for_each_feature():
    assert len(choice("best", PILE).values) == 10
    assert all(GAME.agent("best").weights.values())
    assert tuple(training.FIRST_GUESS) == FEATURES


def test_best_walks_the_cursor_straight_to_its_choice():
    agent, rng = CURSOR.agent("best"), np.random.default_rng(0)
    state, moves = CURSOR.parse("next 3 1 / 3 60 23.1"), []
    while "drop" not in moves:
        moves.append(agent(CURSOR, state, rng))
        assert len(moves) % 100 or choice("best", state, CURSOR, seed=9) == moves[-1]
        state, points = CURSOR.step(state, moves[-1], rng)
    assert (set(moves[:-1]), points) == ({"left"}, 6)


@pytest.mark.parametrize("agent", ["best", "q", "regression"])
def test_a_cursor_agent_drops_when_it_must(agent):
    chosen = choice(agent, CURSOR.parse("next 3 1 waited 500 / 3 60 23.1"), CURSOR)
    assert getattr(chosen, "action", chosen) == "drop"


def test_the_five_features_of_the_cursor():
    observations = cursor.observe_view([3, 0, 5, 5, 3, 3, 2], held=3)
    expected = ["10001", "01011", "00111", "00111", "10011", "10010", "01010"]
    assert [f"{index:05b}" for index in observations] == expected


@pytest.mark.parametrize(
    ("circles", "move"),
    [("3 250 23.1", "drop"), ("3 60 23.1", "left"), ("3 440 23.1", "right")],
)
def test_pretrained_regression_goes_to_a_twin(circles, move):
    assert choice("regression", CURSOR.parse(f"next 3 1 / {circles}"), CURSOR).action == move


def test_the_pretrained_regression_copies_its_teacher_unless_the_labels_are_one_hot():
    teacher = [cursor.label_of(observation) for observation in cursor.OBSERVATIONS]
    assert teacher[0b00000] == teacher[0b11111] == DROP
    assert CURSOR.agent("regression").table.argmax(axis=1).tolist() == teacher
    assert CURSOR.agent("regression:labels=one_hot").table[0b00000].argmax() != DROP


def test_regression_on_its_own_play_finds_that_only_drops_pay(monkeypatch):
    monkeypatch.setattr(cursor, "RANDOM_MOVES", 900)
    table = CURSOR.agent("regression", pretrained=False).table
    assert not table[:, :2].any()
    assert table[0b10011, DROP] > 0


def test_q_plays_by_the_table_that_it_is_given():
    pile = CURSOR.parse("next 3 1 / 3 440 23.1")
    chosen = choice("q", pile, CURSOR, weights={"00101 right": 2, "00101 drop": 1})
    assert (chosen.action, chosen.values) == ("right", {"left": 0, "right": 2, "drop": 1})
    assert CURSOR.agent("q").table.any()


def test_q_learning_values_a_drop_on_a_twin():
    learned = pk.train(CURSOR, "q", games=30).learned
    assert learned["10011 drop"] > learned["00000 drop"] > 0
    assert learned["01000 drop"] == 0  # never seen: a twin next door is also one anywhere
    assert not any(pk.train(CURSOR, "q", games=2, alpha=0).learned.values())


@pytest.mark.parametrize(
    ("game", "method", "trainer", "agent", "settings"),
    [
        (CURSOR, "q", training.CursorQLearning, "q", {"games": 5}),
        (TINY, "cross_entropy", CrossEntropy, "weighted", EVOLUTION),
    ],
    ids=["q", "cross_entropy"],
)
def test_interrupted_training_resumes_to_the_same_file(
    game, method, trainer, agent, settings, tmp_path, monkeypatch
):
    whole, out, step = pk.train(game, method, **settings), tmp_path / "out.json", trainer.step

    def impatient(self, number):
        if number == 1:
            signal.raise_signal(signal.SIGINT)
        return step(self, number)

    monkeypatch.setattr(trainer, "step", impatient)
    assert len(pk.train(game, method, out=out, **settings).scores) == 2
    assert not out.exists()
    resumed = pk.train(game, method, out=out, **settings)
    assert (resumed.learned, list(resumed.scores)) == (whole.learned, list(whole.scores))
    saved = game.agent(agent, weights=out, **({"simulations": 2} if agent == "weighted" else {}))
    assert (
        pk.play(game, saved, max_moves=9).states == pk.play(game, whole.agent, max_moves=9).states
    )


def test_evolution_starts_in_a_cloud_around_the_first_guess():
    guess = np.array(list(training.FIRST_GUESS.values()))
    guess /= np.linalg.norm(guess)
    clouds = [training.cross_entropy(TINY, 0, noise=noise).genomes for noise in (0.01, 0.3)]
    assert all(np.linalg.norm(cloud, axis=1) == pytest.approx(1) for cloud in clouds)
    assert 0.9 < (clouds[1] @ guess).min() <= (clouds[1] @ guess).max() < (clouds[0] @ guess).min()
    assert all(np.linalg.norm(a - b) > 0.1 for a, b in itertools.combinations(clouds[1], 2))


@pytest.mark.parametrize(
    ("game", "spec", "says"),
    [
        (GAME, "monte_carlo:candidates=step", "Did you mean 'steps'"),
        (GAME, "monte_carlo:turns=3", "turns must be at most 2"),
        (GAME, "monte_carlo:simulations=0", "simulations must be at least 1"),
        (GAME, "monte_carlo:simulations=501", "at most 500"),
        (GAME, "monte_carlo:rollouts=5", "rollouts"),
        (GAME, "weighted:finalists=-1", "finalists"),
        (GAME, "weighted:retries=0", "retries"),
        (GAME, "weighted:simulations=2.5", "whole number"),
        (GAME, "weighted:weights=3", "dict by feature"),
        (GAME, "weighted:weights=missing.json", "missing.json"),
        *((GAME, agent, "controls=cursor") for agent in ("q", "regression")),
        *((CURSOR, a, "on a pixel") for a in ("type_matching", "monte_carlo", "weighted")),
        (CURSOR, "regression:pretrained=maybe", "true or false"),
        (CURSOR, "regression:seed=-1", "seed"),
        (CURSOR, "regression:labels=words", "scores, one_hot"),
    ],
)
def test_a_bad_agent_setting_is_explained(game, spec, says):
    with pytest.raises(pk.PuzzlekitError, match=says):
        game.agent(spec)


@pytest.mark.parametrize(
    ("game", "spec", "says"),
    [
        (GAME, "q", "controls=cursor"),
        (CURSOR, "q:games=0", "games"),
        (CURSOR, "q:alpha=2", "alpha"),
        (CURSOR, "q:gamma=-1", "gamma"),
        (CURSOR, "cross_entropy", "on a pixel"),
        (GAME, "cross_entropy:simulations=0", "simulations"),
        (GAME, "cross_entropy:population=3", "elites"),
    ],
)
def test_a_bad_training_setting_is_explained(game, spec, says):
    with pytest.raises(pk.PuzzlekitError, match=says):
        pk.train(game, spec)


@pytest.mark.parametrize("agent", ["best", "q", "regression"])
def test_a_cursor_agent_refuses_a_state_without_a_cursor(agent):
    for state in (PILE, (CURSOR.start(0), 0), pk.make("2048").start(0), None):
        with pytest.raises(pk.PuzzlekitError, match="is not a position of suika"):
            choice(agent, state, CURSOR)


def test_weighted_and_the_observations_refuse_a_foreign_state():
    readers = (
        lambda state: choice("weighted", state),
        deep.Observation().observe,
        encoding(GAME).observe,
    )
    for read, state in itertools.product(readers, [(PILE, 0), pk.make("2048").start(0), None]):
        with pytest.raises(pk.PuzzlekitError, match="is not a position of suika"):
            read(state)


@pytest.mark.parametrize(
    "agent", ["type_matching", "monte_carlo", "landing_rule", "dqn", "weighted"]
)
def test_an_agent_plays_a_pile_from_another_box_by_that_piles_rules(agent):
    arcade = pk.make("suika", physics="fast", rules="arcade", height=100)
    pile = GAME.parse("next 3 1 / 15 250 115.5 / 3 60 23.1")  # the arcade has no type 15
    assert choice(agent, pile, arcade) == choice(agent, pile, GAME)


def test_a_table_of_nan_is_refused():
    agent = cursor.TableAgent(np.full(cursor.TABLE_SHAPE, np.nan))
    with pytest.raises(pk.PuzzlekitError, match="NaN"):
        agent(CURSOR, CURSOR.start(0), 0)


def test_an_observation_still_answers_to_look():
    observation = deep.Observation("normal", slices=5)
    assert observation.look(PILE).tolist() == observation.observe(PILE).tolist()
