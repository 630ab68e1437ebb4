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
from puzzlekit.core.errors import PuzzlekitError, flag, whole
from puzzlekit.core.files import Arrays, PathLike, shipped
from puzzlekit.core.keys import key_of
from puzzlekit.game import Agent, Choice
from puzzlekit.games.drop7 import study
from puzzlekit.games.drop7.game import Drop7
from puzzlekit.games.drop7.kernels import playouts
from puzzlekit.games.drop7.kernels.search import chance_value
from puzzlekit.games.drop7.rules import SIZE
from puzzlekit.games.drop7.state import Position
from puzzlekit.games.drop7.values import Values

# A kernel cannot be interrupted, so one move must not take long.
MAX_DEPTH = 4
MAX_SAMPLES = 20

FIRST_LOOK = 2  # the depth of the search that chooses the finalists


class RandomPlay(baselines.CompiledRandom):
    """The random agent, which can play whole games in a kernel."""

    def play_batch(
        self, game: Drop7, seeds: NDArray[np.int64], max_moves: int, stop: Stop
    ) -> Arrays | None:
        if type(game) is not Drop7:  # a subclass may have rules that the kernel does not know
            return None
        results = np.empty(len(seeds), playouts.RESULT)
        playouts.play_randomly(game.rule_set, seeds, max_moves, results)
        return _table(seeds, results)


@dataclass
class SurvivalAgent(CompiledAgent):
    """The agent that makes the drop after which the most drops are expected. It ignores points."""

    values: Values
    depth: int
    samples: int
    width: int
    finalists: int = SIZE
    stratified: bool = False

    def __post_init__(self) -> None:
        self.games_per_batch = 20 if self.depth == 1 else 1

    def __call__(self, game: Drop7, state: Position, rng: np.random.Generator) -> Choice:
        afterstates = {column: after for column, after, _ in game.afterstates(state)}
        # Every column meets the same luck, so that less of the difference between them is luck.
        key = key_of(rng) if self.depth > 1 else 0
        if self.depth <= FIRST_LOOK or len(afterstates) <= self.finalists:
            return Choice.best(self._search(game, afterstates, self.depth, key))

        first_values = self._search(game, afterstates, FIRST_LOOK, key)
        ranked = sorted(first_values, key=first_values.__getitem__, reverse=True)
        finalists = {column: afterstates[column] for column in sorted(ranked[: self.finalists])}
        return Choice.best(self._search(game, finalists, self.depth, key))

    def _search(
        self, game: Drop7, afterstates: dict[int, Position], depth: int, key: int
    ) -> dict[int, float]:
        """The value of each of these columns. Its own drop is the first of `depth`."""
        V = self.values.for_kernels()
        scratch = np.empty((depth, SIZE))
        settings = (self.samples, self.width, self.stratified)
        return {
            column: chance_value(V, game.rule_set, after.board, depth - 1, *settings, key, scratch)
            for column, after in afterstates.items()
        }

    def play_batch(
        self, game: Drop7, seeds: NDArray[np.int64], max_moves: int, stop: Stop
    ) -> Arrays | None:
        trajectory_fits = 0 < max_moves <= MAX_MOVES
        if type(game) is not Drop7 or self.depth > 1 or not trajectory_fits:
            return None
        V = self.values.for_kernels()
        trajectory = np.empty(max_moves, playouts.AFTERSTATE)
        results = np.empty(len(seeds), playouts.RESULT)
        for number, seed in enumerate(seeds.tolist()):
            results[number] = playouts.play_greedily(V, game.rule_set, seed, trajectory)
        return _table(seeds, results)


def random(game: Drop7) -> Agent:
    """Drop each disc into any column that has room."""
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
    finalists: int = SIZE,
    stratified: bool = False,
) -> Agent:
    """Play by learned values: the shipped network for these rules unless `weights` gives others.

    With a `depth` above 1 it searches by expectimax. That tries each next disc on `samples`
    reveals, and follows the `width` best replies. Only the `finalists`, the columns that look best
    at depth 2, are searched deeper. `stratified` samples give every number equally often.
    """
    values = _shipped(game.rules) if weights is None else opened(weights, Values)
    if np.isnan(values.weights).any():  # the kernels would take NaN for the least value
        raise PuzzlekitError("Some of these weights are NaN (not a number). Have they blown up?")
    return SurvivalAgent(
        values,
        depth=whole("depth", depth, 1, MAX_DEPTH),
        samples=whole("samples", samples, 1, MAX_SAMPLES),
        width=whole("width", width, 1, SIZE),
        finalists=whole("finalists", finalists, 1, SIZE),
        stratified=flag("stratified", stratified),
    )


def best(game: Drop7) -> Agent:
    """Play by the shipped network, under expectimax.

    Under the study's gentle rules, depth 2 already lasts for thousands of drops, and a deeper
    search would make each game take minutes.
    """
    if game.rules == "study":
        return td(game, depth=2)
    return td(game, depth=4, samples=7, width=1, finalists=3, stratified=True)


@functools.cache
def _shipped(rules: str) -> Values:
    if rules == "stanford":  # it differs from blitz only in its first board, and in its points
        rules = "blitz"
    return Values.load(shipped("data") / "weights" / f"drop7_{rules}.npz")


def _table(seeds: NDArray[np.int64], results: playouts.Records) -> Arrays:
    """The results of a batch, under the names that `evaluate` gives them."""
    return {
        "seed": seeds,
        "score": results["score"],
        "moves": results["moves"],
        "cut_off": ~results["lost"],
        "level": results["level"],
    }
