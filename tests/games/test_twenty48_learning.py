"""The value functions and the compiled training methods, beside plain-Python ones."""

from collections import defaultdict

import numpy as np
import pytest
from games import twenty48_reference as reference
from games.twenty48_reference import boards
from hypothesis import given

import puzzlekit as pk
from puzzlekit.core.keys import TRAINING_GAME, game_seeds
from puzzlekit.games.twenty48 import Board, Network
from puzzlekit.games.twenty48.values import BoardTable, LearnedValues

GAME, STUDY = pk.make("2048"), pk.make("2048", rules="study")
BOARD = GAME.parse("2 4 8 16/32 64 128 256/512 1024 2048 4096/8192 16384 32768 .")
SCATTERED = [(0, 1, 2, 3), (0, 2, 5, 10, 15), (15,), (1, 4, 6)]


def noisy(per_move):
    network = Network(SCATTERED, per_move)
    for table in network.weights:
        table[...] = np.random.default_rng(len(table)).integers(-99, 99, table.shape)
    return network


V, Q = noisy(False), noisy(True)


def entries(tuples, tiles, move=None):
    """(tuple, index) or (tuple, (index, move)) for each weight that makes up a value."""
    for number, cells in enumerate(tuples):
        for view, moves in reference.views(tiles):
            index = int("".join(f"{max(0, view[c].bit_length() - 1):x}" for c in cells), 16)
            yield number, (index, reference.MOVES.index(moves[move])) if move else index


@given(boards)
def test_a_value_is_the_sum_of_each_tuples_weight_on_each_view(tiles):
    assert V[Board.of(tiles)] == sum(V.weights[t][i] for t, i in entries(SCATTERED, tiles))
    for move in reference.MOVES:
        expected = sum(Q.weights[t][i] for t, i in entries(SCATTERED, tiles, move))
        assert Q[Board.of(tiles), move] == expected


@given(boards)
def test_turning_the_board_and_the_move_keeps_the_value(tiles):
    for view, moves in reference.views(tiles):
        assert V[Board.of(view)] == V[Board.of(tiles)]
        assert Q[Board.of(view), moves["left"]] == Q[Board.of(tiles), "left"]


def test_a_nudge_moves_one_value_by_its_amount():
    values, moves = Network("0123 4567"), Network("0123 4567", per_move=True)
    values.nudge(BOARD, 32)
    moves.nudge((BOARD, "left"), -16)
    assert values[BOARD] == 32
    assert [moves[BOARD, move] for move in reference.MOVES] == [0, -16, 0, 0]


class PlainValues:
    """A table or a network in a dict."""

    def __init__(self, tuples, coherence):
        self.tuples, self.coherence = tuples, coherence
        self.weights, self.net, self.gross = (defaultdict(float) for _ in range(3))

    def parts(self, board, move):
        return list(entries(self.tuples, board.tiles, move)) if self.tuples else [(board, move)]

    def read(self, board, move=None):
        return sum(self.weights[part] for part in self.parts(board, move))

    def learn(self, board, move, target, alpha):
        error, parts = target - self.read(board, move), self.parts(board, move)
        total = 0
        for part in parts:
            pace = abs(self.net[part]) / self.gross[part] if self.gross[part] else 1
            self.weights[part] += alpha * error * (pace if self.coherence else 1) / len(parts)
            self.net[part] += error
            self.gross[part] += abs(error)
            total += self.weights[part]
        return total


def learn_from(game, replay, values, method, alpha, backward):
    """Returns the keys that it changed."""
    states, actions, rewards = replay.states, replay.actions, replay.rewards
    afters = [game.afterstate(*move)[0] for move in zip(states, actions, strict=False)]
    turns, later = range(len(actions)), 0
    for turn in reversed(turns) if backward else turns:
        if method == "q":
            following = states[turn + 1]
            best = max((values.read(following, m) for m in game.actions(following)), default=0)
            values.learn(states[turn], actions[turn], rewards[turn] + best, alpha)
        elif turn == turns[-1]:
            later = values.learn(afters[turn], None, 0, alpha)
        else:
            later = later if backward else values.read(afters[turn + 1])
            later = values.learn(afters[turn], None, rewards[turn + 1] + later, alpha)
    return list(zip(states, actions, strict=False)) if method == "q" else afters


@pytest.mark.parametrize("backward", [False, True], ids=["forward", "backward"])
@pytest.mark.parametrize(
    ("game", "method", "network", "coherence"),
    [
        (GAME, "td", "table", False),
        (GAME, "td", "0123 0145", False),
        (GAME, "td", "0123 0145", True),
        (GAME, "q", "table", False),
        (GAME, "q", "0123", False),
        (STUDY, "q", "0123", False),
    ],
)
def test_compiled_updates_equal_plain_ones(game, method, network, coherence, backward):
    settings = {"network": network, "coherence": coherence, "backward": backward, "alpha": 0.25}
    plain = PlainValues(None if network == "table" else Network(network).tuples, coherence)
    agent = game.agent("greedy" if method == "td" else "first")  # how values of 0 play
    for played, seed in enumerate(game_seeds(4, 2, TRAINING_GAME), 1):
        replay = pk.play(game, agent, seed)
        keys = learn_from(game, replay, plain, method, 0.25, backward)
        run = pk.train(game, method, seed=4, games=played, alpha_decay=0, **settings)
        expected = [plain.read(*key) if method == "q" else plain.read(key) for key in keys]
        assert run.scores[-1] == replay.score
        assert [run.learned[key] for key in keys] == pytest.approx(expected, rel=1e-3, abs=1e-3)
        agent = run.agent


def test_alpha_decay_lowers_alpha_over_the_last_games():
    plain = PlainValues(None, False)
    agent = "greedy"
    for alpha, seed in zip((0.5, 0.25), game_seeds(0, 2, TRAINING_GAME), strict=True):
        keys = learn_from(GAME, pk.play(GAME, agent, seed), plain, "td", alpha, False)
        agent = pk.train(GAME, "td:network=table,alpha=0.5,games=1").agent
    learned = pk.train(GAME, "td:network=table,alpha=0.5,games=2,alpha_decay=1").learned
    assert [learned[key] for key in keys] == pytest.approx([plain.read(key) for key in keys])
    assert len(learned) == len(plain.weights)


@pytest.mark.parametrize(
    ("method", "score"), [("td", 9000), ("td:coherence=true", 9000), ("q", 3000)]
)
def test_training_learns(method, score):
    """Values of 0 score about 3,100 under td, and 2,550 under q."""
    agent = pk.train(GAME, method, games=1500).agent
    assert pk.evaluate(GAME, agent, 200).mean.low > score


@pytest.mark.parametrize("rounding", [0, 0.5])
@pytest.mark.parametrize(
    "method", ["td", "q", "td:network=table,alpha=1", "q:network=table,alpha=1"]
)
def test_saved_values_come_back(method, rounding, tmp_path):
    run = pk.train(GAME, method, games=5, rounding=rounding, out=tmp_path / "values")
    opened = LearnedValues.load(tmp_path / "values")
    states = pk.play(
        GAME, "first" if opened.per_move else "greedy", game_seeds(0, 1, TRAINING_GAME)[0]
    ).states
    keys = [
        (state, move) if opened.per_move else after
        for state in states
        for move, after, _ in GAME.afterstates(state)
    ]
    expected = [run.learned[key] for key in keys]
    assert any(expected)
    assert repr(opened) == repr(run.learned)
    assert [opened[key] for key in keys] == pytest.approx(expected, rel=0, abs=20 * rounding)


def test_a_table_refuses_entries_whose_arrays_differ_in_length():
    with pytest.raises(ValueError, match="cannot reshape"):
        BoardTable().add_entries(np.array([1]), np.arange(4), np.ones(4))


def test_a_table_is_not_opened_as_a_network(tmp_path):
    BoardTable().save(tmp_path / "table.npz")
    with pytest.raises(pk.PuzzlekitError, match="holds a BoardTable, not a Network"):
        Network.load(tmp_path / "table.npz")


def test_tuples_may_be_spelled_in_several_ways():
    forms = ["0123 01A", "3210+a10", " 0123, 01a ", [[0, 1, 2, 3], np.array([10, 1, 0])]]
    assert {Network(form).tuples for form in forms} == {((0, 1, 2, 3), (0, 1, 10))}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Network("huge"), "A network is small, medium, large"),
        (lambda: Network(None), "A network is small"),
        (lambda: Network([]), "number of tuples must be at least 1"),
        (lambda: Network("0012"), "different cells"),
        (lambda: Network("0123456"), "1 to 6"),
        (lambda: Network([0, 1, 2]), "A tuple is"),
        (lambda: Network([[0, 16]]), "A cell must be at most 15"),
        (lambda: Network("012345 " * 17), "the limit is"),
        (lambda: V[BOARD, "up"], "one board"),
        (lambda: Q[BOARD], "a board and a move"),
        (lambda: V.nudge(BOARD, float("nan")), "learning rate"),
        (lambda: pk.train(GAME, "td:network=1.5"), "A network is small"),
        (lambda: pk.train(GAME, "td:alpha=2"), "alpha must be from 0 to 1"),
        (lambda: pk.train(GAME, "td:backward=yes"), "true or false"),
        (lambda: pk.train(GAME, "q:coherence=true"), "only for td"),
        (lambda: pk.train(GAME, "td:network=5,alpha=1,games=300"), "blew up"),
    ],
)
def test_bad_input_names_the_cause(call, message):
    with pytest.raises(pk.PuzzlekitError, match=message):
        call()
