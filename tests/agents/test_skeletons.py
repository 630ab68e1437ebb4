import math
from collections import Counter

import numpy as np
import pytest
from games.toys import Tricks, Walk
from hypothesis import given
from hypothesis import strategies as st

import puzzlekit as pk
from puzzlekit.agents import linear, mcts, q_learning, td, value_iteration
from puzzlekit.arena.episode import training_seed

MINI = pk.make("2048-mini")
RNG = np.random.default_rng(0)


def backup(game, V, state, action, gamma):
    after, reward = game.afterstate(state, action)
    return reward + gamma * sum(p * V[following] for p, following, _ in game.outcomes(after))


def explore(values, epsilon, rng):
    return rng.choice(list(values)) if rng.random() < epsilon else max(values, key=values.get)


def q_update(game, Q, state, action, reward, following, alpha, gamma):
    best = max((Q[following, a] for a in game.actions(following)), default=0)
    Q.nudge((state, action), alpha * (reward + gamma * best - Q[state, action]))


def td_update(game, V, after, following, alpha):
    best = max((r + V[a] for _, a, r in game.afterstates(following)), default=0)
    V.nudge(after, alpha * (best - V[after]))


def test_a_table_reads_0_without_storing_it():
    table = pk.Table()
    assert (table["unseen"], len(table)) == (0, 0)
    table.nudge("seen", 2)
    table.nudge("seen", 0.5)
    assert table == {"seen": 2.5}


@pytest.mark.parametrize(
    "rngs",
    [[RNG] * 900, [np.random.Generator(np.random.MT19937(0))] * 900, range(900)],
    ids=["PCG64", "MT19937", "keys"],
)
def test_random_picks_each_action_equally(rngs):
    agent = Walk().agent("random")
    picks = Counter(agent(Walk(), 0, rng) for rng in rngs)
    assert picks == pytest.approx({0: 300, 1: 300, 2: 300}, abs=60)


@pytest.mark.parametrize(
    ("settings", "rest"),
    [
        ({"depth": 1}, 0),
        ({"depth": 2}, 2.5 + 2),
        ({"depth": 3}, 2 * (2.5 + 2)),
        ({"depth": 3, "cutoff": 0.5}, 2.5 + 2 + 0.75 * (2.5 + 2)),
    ],
)
def test_expectimax_adds_up_the_rewards_of_moves_and_of_chance(settings, rest):
    choice = Walk().agent("expectimax", **settings)(Walk(), 0, RNG)
    assert choice == (2, {0: rest, 1: 1 + rest, 2: 2 + rest})


def test_expectimax_samples_chance_that_cannot_be_listed():
    class Unlisted(Walk):
        def outcomes(self, after):
            return None

        def chance(self, after, rng):
            return Walk().chance(after, rng)

    for rng in (RNG, 1):
        choice = Unlisted().agent("expectimax", samples=1000)(Unlisted(), 0, rng)
        assert choice.values == pytest.approx({0: 4.5, 1: 5.5, 2: 6.5}, abs=0.6)


def test_expectimax_counts_a_lost_game_as_told():
    choice = MINI.agent("expectimax", lost=-100)(MINI, MINI.parse("8 16/32 ."), RNG)
    assert choice.values == pytest.approx({"right": -100, "down": -100})


def test_greedy_weighs_reward_against_the_evaluation():
    assert Walk().agent("greedy", evaluate=lambda x: -2 * x)(Walk(), 5, RNG) == (
        0,
        {0: -10, 1: -11, 2: -12},
    )


def test_greedy_plays_from_a_view():
    assert pk.play(Tricks(), "greedy").result["moves"] == 9


def test_a_search_tree_counts_its_leaves():
    assert "depth 2, with 18 leaves" in repr(pk.search_tree(Walk(), 0, float))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Tricks().agent("expectimax"), "for one player, and tricks has 3"),
        (lambda: Walk().agent("greedy:evaluate=mine"), "evaluate must be a function"),
        (lambda: pk.search_tree(Walk(), 0, float, 6), "too many to draw"),
        (lambda: pk.search_tree(Walk(), 0, float, cutoff=2), "cutoff must be from 0 to 1"),
        (lambda: pk.search_tree(MINI, MINI.parse("2 4/4 2"), float), "The game is over"),
        (lambda: value_iteration.all_states(Walk()), "too large to solve"),
        (lambda: next(td.episodes(MINI, pk.Table(), td_update, 1e3, alpha=1)), "games must be"),
    ],
)
def test_bad_input_names_the_cause(call, message):
    with pytest.raises(pk.PuzzlekitError, match=message):
        call()


def test_value_iteration_finds_the_values_that_perfect_play_uses():
    *_, V = value_iteration.sweeps(MINI, backup, 1)
    best = MINI.agent("best")
    assert len(V) == 662
    for state in filter(MINI.actions, V):
        expected = {action: backup(MINI, V, state, action, 1) for action in MINI.actions(state)}
        assert best(MINI, state, RNG).values == pytest.approx(expected)


def test_a_backup_that_changes_nothing_still_gives_a_table():
    (V,) = value_iteration.sweeps(MINI, lambda *_: 0, 1)
    assert set(V.values()) == {0}


def test_values_that_never_settle_are_an_error(monkeypatch):
    monkeypatch.setattr(value_iteration, "MAX_SWEEPS", 5)
    with pytest.raises(pk.PuzzlekitError, match="not settled after 5"):
        list(value_iteration.sweeps(MINI, lambda game, V, state, *_: V[state] + 1, 1))


def test_q_learning_beats_random_play():
    Q = pk.Table()
    list(q_learning.episodes(MINI, Q, explore, q_update, 2000, alpha=0.2, epsilon=0.2))
    agents = {"Q": q_learning.agent(Q), "random": "random"}
    assert pk.compare(MINI, agents, 200, jobs=1).difference("Q", "random").low > 10


def test_a_step_size_may_depend_on_how_often_a_move_was_tried():
    steps = {}

    def note(game, Q, state, action, reward, following, alpha, gamma):
        steps.setdefault((state, action), []).append(alpha)

    list(q_learning.episodes(MINI, pk.Table(), explore, note, 20, alpha=lambda n: 1 / n, epsilon=1))
    assert max(map(len, steps.values())) > 2
    assert all(seen == [1 / (n + 1) for n in range(len(seen))] for seen in steps.values())


def test_td_learns_from_the_last_move_first():
    calls = []
    [score] = td.episodes(MINI, pk.Table(), lambda g, V, *rest: calls.append(rest), 1, alpha=0.5)
    replay = pk.play(MINI, "greedy", training_seed(0, 0))
    moves = zip(replay.states, replay.actions, replay.states[1:], strict=False)
    assert calls[::-1] == [(MINI.afterstate(s, a)[0], following, 0.5) for s, a, following in moves]
    assert score == replay.score


def test_td_beats_greedy_play():
    V = pk.Table()
    list(td.episodes(MINI, V, td_update, 500, alpha=0.1))
    agents = {"TD": td.agent(MINI, V), "greedy": "greedy"}
    assert pk.compare(MINI, agents, 200, jobs=1).difference("TD", "greedy").low > 0


def test_each_skeleton_has_its_textbook_step_built_in():
    assert list(value_iteration.sweeps(MINI, gamma=0.9))[-1] == pytest.approx(
        list(value_iteration.sweeps(MINI, backup, 0.9))[-1]
    )
    ours, theirs = pk.Table(), pk.Table()
    list(q_learning.episodes(MINI, ours, games=200, alpha=0.5, epsilon=0.2))
    list(q_learning.episodes(MINI, theirs, explore, q_update, 200, alpha=0.5, epsilon=0.2))
    assert ours == theirs != {}
    ours, theirs = pk.Table(), pk.Table()
    list(td.episodes(MINI, ours, games=200, alpha=0.5))
    list(td.episodes(MINI, theirs, td_update, 200, alpha=0.5))
    assert ours == theirs != {}


def test_a_bellman_backup_counts_the_reward_that_chance_gives():
    class Coin(Walk):
        def outcomes(self, after):
            return [(0.25, 1, 8), (0.75, 2, 0)]

    _, reward = Coin().afterstate(0, 1)
    value = value_iteration.bellman_backup(Coin(), pk.Table({1: 4, 2: 12}), 0, 1, 0.5)
    assert value == reward + 0.25 * 8 + 0.5 * (0.25 * 4 + 0.75 * 12)


def test_a_gradient_step_moves_the_value_towards_its_target():
    weights, x = np.array([1.0, 2.0]), np.array([3.0, -1.0])  # a value of 1
    assert linear.gradient_step(weights, x, 6, 0.1).tolist() == [2.5, 1.5]


def test_mcts_wins_by_its_own_four_phases():
    game = pk.make("sushigo", players=2, rounds=1)
    results = pk.evaluate(game, mcts.Search(rollouts=40, moves=20), 30, against="random", jobs=1)
    assert results.mean_of("win").low > 0.5


def test_only_the_root_of_a_tree_is_called_the_root():
    game = pk.make("drop7")
    root = mcts.Node(game, game.start(0))
    assert "the root" in repr(root)
    assert repr(mcts.Node(game, root.state, root, 0)).startswith("<Node: 0,")


@given(st.lists(st.sampled_from([math.nan, -math.inf, -2.0, 0.0, 3.0]), min_size=1, max_size=5))
def test_nan_is_never_the_best_value(values):
    if np.isnan(values).all():
        with pytest.raises(pk.PuzzlekitError, match="NaN"):
            pk.Choice.best(dict(enumerate(values)))
    else:
        assert pk.Choice.best(dict(enumerate(values))).action == values.index(np.nanmax(values))
