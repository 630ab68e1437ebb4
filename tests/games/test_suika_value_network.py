"""The learned value of Suika's planner."""

import signal

import numpy as np
import pytest
import torch

import puzzlekit as pk
from puzzlekit.core.files import shipped
from puzzlekit.games.suika.agents import shipped_heuristic
from puzzlekit.games.suika.kernels import circle_inputs
from puzzlekit.games.suika.kernels.circle_inputs import Input, Route
from puzzlekit.games.suika.value_training import (
    LOSING_REWARD,
    TorchNetwork,
    Trajectory,
    ValueNetworkTrainer,
)
from puzzlekit.games.suika.values import FORMAT, ValueNetwork

GAME, LOW = pk.make("suika", physics="fast"), pk.make("suika", physics="fast", height=150)
FILE = shipped("data") / "weights" / "suika_outlook.npz"
SHORT = "value_network:games=4,planned=0.5,updates=2"


def rows_of(pile):
    rows = np.full((len(pile.circles), circle_inputs.INPUTS), np.nan, np.float32)
    circle_inputs.describe(pile.array, pile.radii, pile.height, pile.held, rows)
    return rows


@pytest.fixture(scope="module")
def piles():
    return pk.play(GAME, "type_matching", max_moves=200).states[5::15]


def test_a_circle_is_told_what_covers_it_and_what_keeps_it_from_its_twin():
    buried, larger, free = rows_of(GAME.parse("next 2 1 / 2 100 15.4 / 5 100 69.3 / 2 300 15.4"))
    assert (buried[Input.OPEN_TO_HELD], free[Input.OPEN_TO_HELD], larger[Input.OPEN_TO_HELD]) == (
        0,
        1,
        0,
    )
    assert (buried[Input.UNDER_LARGER], buried[Input.LOAD], larger[Input.ON_SMALLER]) == (0.5, 1, 1)
    assert not larger[Input.TO_TWIN :].any()
    *_, up, sideways, between = free[Input.TO_TWIN : Input.TO_SUCCESSOR]
    assert (up, sideways, between) == (0, 1, 0)
    parted = rows_of(GAME.parse("next 2 1 / 2 100 15.4 / 3 200 23.1 / 2 300 15.4"))[0]
    assert parted[Input.TO_TWIN + Route.BLOCKED] == pytest.approx((23.1 + 7.7 - 7.7) / 100)


def test_the_value_ignores_the_order_of_the_circles_and_a_mirror(piles):
    value = ValueNetwork.load(FILE)
    for pile in piles:
        mirrored = "".join(f"/ {c.type} {500 - c.x:.1f} {c.y}" for c in reversed(pile.circles))
        other = GAME.parse(f"next {pile.held} {pile.next} {mirrored}")
        assert value(other) == pytest.approx(value(pile), abs=0.001)


def test_the_kernel_gives_what_pytorch_gives(piles):
    value, network = ValueNetwork.load(FILE), TorchNetwork()
    network.circle.load_state_dict({n: torch.from_numpy(a) for n, a in value.arrays.items()})
    rows = torch.from_numpy(np.concatenate([rows_of(pile) for pile in piles]))
    expected = network(rows, torch.tensor([len(pile.circles) for pile in piles])).tolist()
    assert [value(pile) for pile in piles] == pytest.approx(expected, abs=0.001)


def test_a_target_discounts_each_rise_and_stops_at_the_loss():
    trajectory = Trajectory(np.array([(0, 1, 0)] * 4, np.int16), GAME)
    trajectory.heuristic = np.array([0.0, 2, 6, 14])
    assert trajectory.n_step_return(0, 2, 0.5) == (2 / 2 + 4 / 4, 0.25, 2)
    assert trajectory.n_step_return(2, 1, 0.5) == (8 / 2, 0.5, 3)
    assert (
        trajectory.n_step_return(2, 2, 0.5)[:2]
        == trajectory.n_step_return(2, 9, 0.5)[:2]
        == (8 / 2 + LOSING_REWARD / 2, 0)
    )
    assert trajectory.n_step_return(3, 1, 0.5)[:2] == (LOSING_REWARD, 0)


def test_the_shipped_value_network_foretells_changes_in_the_heuristic():
    value, foretold, happened = ValueNetwork.load(FILE), [], []
    for seed in range(3):
        states = pk.play(GAME, "dqn", seed, max_moves=400).states
        heuristic = [shipped_heuristic(s.array, s.radii, s.height) for s in states]
        foretold += map(value, states[:-30])
        happened += np.subtract(heuristic[30:], heuristic[:-30]).tolist()
    assert np.corrcoef(foretold, happened)[0, 1] > 0.4


def test_the_planner_adds_the_value_network_to_its_features():
    pile, value = GAME.parse("next 3 1 / 3 60 23.1"), ValueNetwork.load(FILE)
    agent = GAME.agent("weighted", weights={"circles": 100}, value_network=value, simulations=1)
    expected = 100 + value(GAME.step(pile, 60, 0)[0])
    assert agent(GAME, pile, np.random.default_rng(0)).values[60] == pytest.approx(
        expected, abs=0.2
    )


def test_best_uses_the_value_network_only_in_the_box_that_it_was_learned_in():
    assert GAME.agent("best").value_network is not None
    for other in (LOW, pk.make("suika", rules="arcade")):
        assert other.agent("best").value_network is None
        with pytest.raises(pk.PuzzlekitError, match="learned with rules=study and height=600"):
            other.agent("weighted", value_network=FILE)


def test_interrupted_training_resumes_to_the_same_file(tmp_path, monkeypatch):
    whole, out, step = pk.train(LOW, SHORT), tmp_path / "out.npz", ValueNetworkTrainer.step

    def impatient(self, number):
        if number == 1:
            signal.raise_signal(signal.SIGINT)
        return step(self, number)

    monkeypatch.setattr(ValueNetworkTrainer, "step", impatient)
    halfway = pk.train(LOW, SHORT, out=out)
    assert list(pk.train(LOW, SHORT, out=out).scores) == list(whole.scores)
    for name, array in ValueNetwork.load(out).arrays.items():
        assert (array == whole.learned.arrays[name]).all()
        assert (array != halfway.learned.arrays[name]).any()


@pytest.mark.parametrize(
    ("change", "says"),
    [(np.zeros(3, np.float32), "do not fit"), (np.full(32, np.nan, np.float32), "finite")],
)
def test_a_damaged_value_network_is_refused(change, says, tmp_path):
    fields, arrays = FORMAT.read_arrays(FILE)
    FORMAT.write_arrays(tmp_path / "bad.npz", fields, arrays | {"0.bias": change})
    with pytest.raises(pk.PuzzlekitError, match=says):
        GAME.agent("weighted", value_network=tmp_path / "bad.npz")


def test_true_asks_for_the_shipped_network():
    pile = GAME.parse("next 3 1 / 3 60 23.1")
    by_true = GAME.agent("weighted:value_network=true")(GAME, pile, 0)
    assert by_true.values == GAME.agent("weighted", value_network=FILE)(GAME, pile, 0).values
    assert by_true.values != GAME.agent("weighted")(GAME, pile, 0).values
    with pytest.raises(pk.PuzzlekitError, match="height=600"):
        pk.make("suika", height=200).agent("weighted", value_network=True)


def test_a_file_of_another_kind_is_named():
    with pytest.raises(pk.PuzzlekitError, match="is a puzzlekit q network file"):
        GAME.agent("weighted", value_network=FILE.with_name("suika_dqn.npz"))
    with pytest.raises(pk.PuzzlekitError, match="value_network must be a file"):
        GAME.agent("weighted", value_network=3)


def test_a_value_network_refuses_a_foreign_state():
    with pytest.raises(pk.PuzzlekitError, match="is not a position of suika"):
        ValueNetwork.load(FILE)(GAME.step(GAME.start(0), 250, 0))


def test_the_setting_still_works_under_its_earlier_name(piles):
    def choice(agent):
        return agent(GAME, piles[3], 0)

    expected = choice(GAME.agent("weighted", value_network=FILE))
    assert expected != choice(GAME.agent("weighted"))
    assert choice(GAME.agent("weighted", outlook=FILE)) == expected
    assert choice(GAME.agent(f"weighted:outlook={FILE}")) == expected


def test_a_run_begun_under_the_methods_earlier_name_resumes_under_the_present_one(
    tmp_path, monkeypatch
):
    out = tmp_path / "out.npz"
    step = ValueNetworkTrainer.step
    taken = []

    def impatient(self, number):
        taken.append(number)
        if number == 1:
            signal.raise_signal(signal.SIGINT)
        return step(self, number)

    monkeypatch.setattr(ValueNetworkTrainer, "step", impatient)
    assert pk.train(LOW, "outlook", games=3, updates=1, out=out).interrupted
    assert not pk.train(LOW, "value_network", games=3, updates=1, out=out).interrupted
    assert taken == [0, 1, 2]
