"""Drop7's neural network, beside a plain NumPy one, and its training."""

import itertools

import numpy as np
import pytest
from games import drop7_reference as reference
from games.test_drop7_rules import GAMES, SIGNS, position
from hypothesis import given

import puzzlekit as pk
from puzzlekit.games.drop7.kernels import learning, neural
from puzzlekit.games.drop7.kernels.playouts import AFTERSTATE, play_greedily
from puzzlekit.games.drop7.neural_training import NeuralTD
from puzzlekit.games.drop7.values import Values

BLITZ = GAMES["blitz"]
NOISY = Values("neural")
NOISY.weights[:] = np.random.default_rng(0).normal(0, 0.1, neural.WEIGHT_COUNT)


def afterstate_with(columns):
    return GAMES["classic"].parse("/".join(["next ?", *reference.rows_of(columns)]))


def active_rows(after):
    network = NOISY.for_kernels()
    neural.find_active(after.board, network.active, network.codes)
    return network.active[: network.active[neural.COUNT]], network.active[neural.PHASE]


def plain_output(weights, after):
    """The number that goes into the sigmoid."""
    rows, phase = active_rows(after)
    table = weights.reshape(-1, neural.UNITS).astype(float)
    sums = table[rows].sum(axis=0)
    hidden = np.where(sums > 0, sums, 0.1 * sums)
    return hidden @ table[phase] + table[neural.BIAS.start, phase]


def trajectory_of(V, seed, longest):
    trajectory = np.empty(longest, AFTERSTATE)
    _, moves, lost, _ = play_greedily(V, BLITZ.rule_set, seed, trajectory)
    return trajectory[:moves], lost


@given(reference.columns_from(SIGNS[1:]))
def test_each_table_gives_its_own_rows_and_a_mirror_image_gets_the_same(columns):
    rows, _ = active_rows(afterstate_with(columns))
    mirrored_rows, _ = active_rows(afterstate_with(columns[::-1]))
    assert sorted(rows) == sorted(mirrored_rows)

    discs = sum(map(len, columns))
    squares = sum(min(6, max(len(a), len(b))) for a, b in itertools.pairwise(columns))
    tables = [neural.DISC, neural.DOWN, neural.SIDEWAYS, neural.SQUARE, neural.SKYLINE]
    counts = [sum(table.start <= row < table.end for row in rows) for table in tables]
    assert counts == [discs, discs, discs, squares, 7]
    assert len(rows) == sum(counts) + 1 and rows.max() < neural.ROW_COUNT


@given(reference.columns_from(SIGNS[1:]))
def test_a_value_is_the_sigmoid_of_the_plain_networks_output(columns):
    after = afterstate_with(columns)
    if not after.lost:
        expected = 200 / (1 + np.exp(-plain_output(NOISY.weights, after)))
        assert NOISY[after] == pytest.approx(expected, rel=1e-4)


def test_an_update_follows_the_gradient():
    after = position("next ? rise 4", ".5.....", ".64..7.", "#+###6#", rules="blitz")
    values = Values("neural")
    values.weights[:] = NOISY.weights
    settled = np.full(neural.ROW_COUNT, neural.SETTLED_VISITS, np.float32)
    V = values.for_kernels()._replace(visits=settled)
    record = np.array([(after.board[0], 4, False)], AFTERSTATE)
    learning.fit(V, record, np.array([values[after] + 20]), 0.1)
    changes = values.weights - NOISY.weights

    rows, phase = active_rows(after)
    assert set(np.flatnonzero(changes) // neural.UNITS) == {*rows, phase, neural.BIAS.start}
    for row, share in ((rows[0], 1), (rows[-1], 1), (phase, neural.OUTPUT_SHARE)):
        for index in range(row * neural.UNITS, (row + 1) * neural.UNITS):
            moved = NOISY.weights.astype(float)
            moved[index] += 1e-6
            slope = (plain_output(moved, after) - plain_output(NOISY.weights, after)) / 1e-6
            assert changes[index] == pytest.approx(share * 0.1 * 20 / 200 * slope, abs=2e-7)


@pytest.mark.parametrize("longest", [6, 5000], ids=["cut off", "lost"])
def test_the_returns_are_the_drops_to_come_or_else_one_more_than_the_next_value(longest):
    V = NOISY.for_kernels()
    trajectory, lost = trajectory_of(V, 3, longest)
    replay = pk.play(BLITZ, BLITZ.agent("td", weights=NOISY), 3, max_moves=longest)
    moves = zip(replay.states, replay.actions, strict=False)
    values = np.array([NOISY[BLITZ.afterstate(*move)[0]] for move in moves])
    last = 0 if lost else values[-1]

    returns = np.empty(len(trajectory))
    learning.fill_returns(V, trajectory, lost, 1.0, 1.0, returns)
    assert returns == pytest.approx(np.arange(len(returns))[::-1] + last)
    learning.fill_returns(V, trajectory, lost, 0.9, 0.0, returns)
    assert returns == pytest.approx([*(1 + 0.9 * values[1:]), last])


def test_a_short_run_lasts_far_longer_than_random_play_and_comes_back_from_its_file(tmp_path):
    run = pk.train(BLITZ, "neural_td", batches=60, out=tmp_path / "values")
    agent = BLITZ.agent("td", weights=tmp_path / "values")
    assert np.array_equal(agent.values.weights, run.learned.weights)
    assert pk.evaluate(BLITZ, agent, 200).mean_of("moves").low > 35  # random play lasts 27


def test_a_restored_run_goes_on_as_if_there_had_been_no_break():
    unbroken, resumed = NeuralTD(BLITZ, 1, batches=3), NeuralTD(BLITZ, 1, batches=3)
    unbroken.step(0)
    resumed.restore(unbroken.snapshot())
    assert [resumed.step(1), resumed.step(2)] == [unbroken.step(1), unbroken.step(2)]
    assert np.array_equal(resumed.learned.weights, unbroken.learned.weights)
