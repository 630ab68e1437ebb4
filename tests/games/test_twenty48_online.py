"""The training method online_td, beside a plain-Python one."""

import itertools
from dataclasses import dataclass, field

import numpy as np
import pytest

import puzzlekit as pk
from puzzlekit.arena.episode import Episode, training_seed
from puzzlekit.games.twenty48 import Network
from puzzlekit.games.twenty48.kernels import ntuples, online
from puzzlekit.games.twenty48.kernels.values import NO_MOVE, nudge_from_python
from puzzlekit.games.twenty48.online_training import OnlineTD

GAME = pk.make("2048")
STUDY = pk.make("2048", rules="study")
TUPLES = "0123 0145"


@dataclass
class Lane:
    episode: Episode
    waiting: list = field(default_factory=list)  # [afterstate, its error so far], oldest first


class Values:
    """A network that is updated one board at a time, as the method "td" does it."""

    def __init__(self, coherence):
        self.network = Network(TUPLES)
        self.V = self.network.for_kernels()
        if coherence:
            self.V = ntuples.with_coherence(self.V)

    def read(self, after):
        return self.network[after]

    def nudge(self, after, amount):
        nudge_from_python(self.V, after.bits, NO_MOVE, amount)


def plain_first_game(game, trace, coherence, alpha):
    """Play the lanes in turn until a game ends. Returns its score, and the values."""
    values = Values(coherence)
    lanes = [Lane(Episode(game, training_seed(4, number))) for number in range(online.LANES)]
    for lane in itertools.cycle(lanes):
        options = game.afterstates(lane.episode.state)
        totals = [reward + values.read(after) for _, after, reward in options]
        learn_from_turn(lane, values, max(totals, default=None), trace, alpha)
        if not options:
            return lane.episode.score, values
        move, after, _ = options[totals.index(max(totals))]
        lane.waiting.append([after, 0.0])
        lane.episode.step(move)


def learn_from_turn(lane, values, best_total, trace, alpha):
    """`best_total` is the best move's reward plus its value; None if the game is over."""
    if lane.waiting:
        error = (best_total or 0) - values.read(lane.waiting[-1][0])
        for age, entry in enumerate(reversed(lane.waiting)):
            entry[1] += trace**age * error
    kept = online.DELAY - 1 if trace and best_total is not None else 0
    due = lane.waiting[: max(0, len(lane.waiting) - kept)]
    del lane.waiting[: len(due)]
    for after, error in reversed(due):
        values.nudge(after, alpha * error)


@pytest.mark.parametrize(
    ("game", "trace", "coherence"),
    [(GAME, 0, False), (GAME, 0.5, False), (GAME, 0.5, True), (STUDY, 0, False)],
)
def test_compiled_updates_equal_plain_ones(game, trace, coherence):
    score, plain = plain_first_game(game, trace, coherence, alpha=1 if coherence else 0.25)
    settings = {"trace": trace, "coherent_share": float(coherence), "alpha": 0.25}
    run = pk.train(game, "online_td", seed=4, games=1, network=TUPLES, **settings)
    assert run.scores.tolist() == [score]
    assert plain.V.weights.any()
    assert np.array_equal(run.learned.for_kernels().weights, plain.V.weights)


def test_it_learns_and_a_restored_run_goes_on_as_if_there_had_been_no_break():
    settings = {"games": 600, "network": "small", "trace": 0.5, "coherent_share": 0.8}
    unbroken = OnlineTD(GAME, 0, min_visits=2, **settings)
    resumed = OnlineTD(GAME, 0, min_visits=2, **settings)
    for number in range(560):
        unbroken.step(number)
    resumed.restore(unbroken.snapshot())
    scores = [unbroken.step(number) for number in range(560, 600)]
    assert [resumed.step(number) for number in range(560, 600)] == scores
    assert np.array_equal(resumed.V.weights, unbroken.V.weights)
    assert np.mean(scores) > 8000  # random play scores 1,100


def test_pruning_keeps_just_the_weights_that_the_last_games_used_often():
    whole = pk.train(GAME, "online_td", games=100, network=TUPLES).learned.for_kernels().weights
    trainer = OnlineTD(GAME, 0, games=100, network=TUPLES, min_visits=3)
    for number in range(100):
        trainer.step(number)
    often = trainer.visits >= 3
    assert 0 < often.sum() < np.count_nonzero(whole)
    assert np.array_equal(trainer.V.weights, np.where(often, whole, 0))


def test_every_board_starts_at_the_start_value():
    trainer = OnlineTD(GAME, 0, network=TUPLES, start_value=4000)
    assert trainer.learned[GAME.start(0)] == 4000


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("network=table", "A network is small, medium, large"),
        ("trace=2", "trace must be from 0 to 1"),
        ("min_visits=256", "min_visits must be at most 255"),
        ("network=0,alpha=1,trace=1,games=2000", "blew up"),
    ],
)
def test_bad_settings_name_the_cause(settings, message):
    with pytest.raises(pk.PuzzlekitError, match=message):
        pk.train(GAME, f"online_td:{settings}")
