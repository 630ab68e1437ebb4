"""The agents of Drop7."""

import functools
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from puzzlekit.agents import baselines
from puzzlekit.agents.weights import opened
from puzzlekit.arena.batches import CompiledAgent
from puzzlekit.arena.episode import MAX_MOVES
from puzzlekit.arena.runner import Stop
from puzzlekit.core.errors import whole
from puzzlekit.core.files import Arrays, PathLike, shipped
from puzzlekit.core.keys import key_of
from puzzlekit.game import Agent, Choice
from puzzlekit.games.drop7 import learning, search, stores, study
from puzzlekit.games.drop7.game import Drop7
from puzzlekit.games.drop7.grid import SIZE
from puzzlekit.games.drop7.state import Position
from puzzlekit.games.drop7.values import Values

MAX_DEPTH, MAX_SAMPLES = 4, 20  # a kernel cannot be interrupted, so one move must not take long


class RandomPlay(baselines.CompiledRandom):
    def play_batch(
        self, game: Drop7, seeds: NDArray[np.int64], max_moves: int, stop: Stop
    ) -> Arrays | None:
        if type(game) is not Drop7:
            return None
        rows = np.empty((len(seeds), 4), np.int64)
        learning.play_randomly(game._rule_set, seeds, max_moves, rows)
        return _columns(seeds, rows)


@dataclass
class Survivor(CompiledAgent):
    """The drop after which the most drops are expected. It cares nothing for points."""

    values: Values
    depth: int
    samples: int
    width: int

    def __post_init__(self) -> None:
        self.games_per_batch = 20 if self.depth == 1 else 1

    def __call__(self, game: Drop7, state: Position, rng: np.random.Generator) -> Choice:
        store, guesses = stores.store_for(self.values.weights), np.empty((self.depth, SIZE))
        # Every column meets the same luck, so that less of the difference between them is luck.
        limits = self.depth - 1, self.samples, self.width, key_of(rng) if self.depth > 1 else 0
        return Choice.best(
            {
                column: search.after_value(store, game._rule_set, after._board, *limits, guesses)
                for column, after, _ in game.afterstates(state)
            }
        )

    def play_batch(
        self, game: Drop7, seeds: NDArray[np.int64], max_moves: int, stop: Stop
    ) -> Arrays | None:
        if type(game) is not Drop7 or self.depth > 1 or not 0 < max_moves <= MAX_MOVES:
            return None
        store, diary = stores.store_for(self.values.weights), np.empty((max_moves, 6), np.int64)
        rows = [learning.play_greedily(store, game._rule_set, s, diary) for s in seeds.tolist()]
        return _columns(seeds, np.array(rows))


def random(game: Drop7) -> Agent:
    return RandomPlay()


def q(game: Drop7, weights: study.QTable | PathLike | None = None, trials: int = 20) -> Agent:
    """The study's Q-learner: an empty table unless `weights` gives one, and trials on each turn."""
    table = study.QTable() if weights is None else opened(weights, study.QTable)
    return study.agent(table, whole("trials", trials, 0, study.MAX_TRIALS))


def td(
    game: Drop7,
    weights: Values | PathLike | None = None,
    depth: int = 1,
    samples: int = 2,
    width: int = 2,
) -> Agent:
    """Play by learned values: the shipped network for these rules unless `weights` gives others."""
    values = _shipped(game.rules) if weights is None else opened(weights, Values)
    depth, samples = whole("depth", depth, 1, MAX_DEPTH), whole("samples", samples, 1, MAX_SAMPLES)
    return Survivor(values, depth, samples, whole("width", width, 1, SIZE))


def best(game: Drop7) -> Agent:
    """The shipped network under expectimax. Under the study's gentle rules, depth 2 already
    lasts for thousands of drops, and depth 3 would make each game take minutes."""
    return td(game, depth=2 if game.rules == "study" else 3)


@functools.cache
def _shipped(rules: str) -> Values:
    return Values.load(shipped("data") / "weights" / f"drop7_{rules}.npz")


def _columns(seeds: NDArray[np.int64], rows: NDArray[np.int64]) -> Arrays:
    score, moves, lost, level = rows.T
    return {"seed": seeds, "score": score, "moves": moves, "cut_off": lost == 0, "level": level}
