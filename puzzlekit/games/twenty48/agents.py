"""The compiled agents of 2048."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlekit.agents import baselines
from puzzlekit.agents import expectimax as any_game
from puzzlekit.agents.monte_carlo import MAX_ROLLOUTS
from puzzlekit.agents.weights import opened
from puzzlekit.arena.batches import CompiledAgent
from puzzlekit.arena.runner import Stop
from puzzlekit.core.errors import PuzzlekitError, number, whole
from puzzlekit.core.files import Arrays, PathLike, shipped
from puzzlekit.core.keys import game_seeds, key_of
from puzzlekit.game import Agent, Choice
from puzzlekit.games.twenty48 import bitboard, heuristic, learning, playouts, search
from puzzlekit.games.twenty48.game import Twenty48
from puzzlekit.games.twenty48.state import Board
from puzzlekit.games.twenty48.values import LearnedValues

# A kernel cannot be interrupted, so one move must not take long.
MAX_DEPTH = 4
MAX_DEPTH_WITH_CUTOFF = 8
SMALLEST_CUTOFF = 1e-5
STUDY_LOST = -100_000
FOR_TABLES = " For a pk.Table, use puzzlekit.agents.td.agent(game, V)."


class RandomPlay(baselines.CompiledRandom):
    def play_batch(
        self, game: Twenty48, seeds: NDArray[np.int64], max_moves: int, stop: Stop
    ) -> Arrays | None:
        if type(game) is not Twenty48:
            return None
        return _columns(seeds, _random_games(game, seeds, [0], max_moves))


@dataclass
class MonteCarlo(CompiledAgent):
    rollouts: int
    horizon: int

    def __call__(self, game: Twenty48, state: Board, rng: np.random.Generator) -> Choice:
        options = game.afterstates(state)
        seeds = game_seeds(key_of(rng), self.rollouts * len(options))
        rows = _random_games(game, seeds, [after._bits for _, after, _ in options], self.horizon)
        means = rows[:, 0].reshape(self.rollouts, len(options)).mean(axis=0).tolist()
        return Choice.best({m: r + mean for (m, _, r), mean in zip(options, means, strict=True)})


@dataclass
class Greedy(CompiledAgent):
    """The best move by a store of values, with no search."""

    values: LearnedValues
    games_per_batch = 20

    def __call__(self, game: Twenty48, state: Board, rng: np.random.Generator) -> Choice:
        if self.values.per_move:
            return Choice.best({move: self.values[state, move] for move in game.actions(state)})
        return Choice.best({m: r + self.values[after] for m, after, r in game.afterstates(state)})

    def play_batch(
        self, game: Twenty48, seeds: NDArray[np.int64], max_moves: int, stop: Stop
    ) -> Arrays | None:
        if type(game) is not Twenty48:
            return None
        store, lenient = self.values._store(), game.rules == "study"
        diary, rows = learning.new_diary(max_moves), []
        for seed in seeds.tolist():
            score, moves, board = learning.play_greedily(
                store, self.values.per_move, lenient, seed, diary
            )
            rows.append(
                (score, moves, bitboard.legal_moves(board, lenient), bitboard.top_tile(board))
            )
        return _columns(seeds, np.array(rows))


@dataclass
class Expectimax(CompiledAgent):
    store: Any
    depth: int
    cutoff: float
    lost: float

    def __post_init__(self) -> None:
        self.cutoff, self.lost = number("cutoff", self.cutoff, 0, 1), number("lost", self.lost)
        self.depth = whole("depth", self.depth, 1, MAX_DEPTH_WITH_CUTOFF)
        if self.depth > MAX_DEPTH and self.cutoff < SMALLEST_CUTOFF:
            raise PuzzlekitError(
                f"Past depth {MAX_DEPTH}, give a cutoff of {SMALLEST_CUTOFF} or more."
            )

    def __call__(self, game: Twenty48, state: Board, rng: np.random.Generator) -> Choice:
        limits = self.depth - 1, 1.0, self.cutoff, self.lost, game.rules == "study"
        return Choice.best(
            {
                move: reward + search.after_value(self.store, after._bits, *limits)
                for move, after, reward in game.afterstates(state)
            }
        )


def random(game: Twenty48) -> Agent:
    return RandomPlay()


def monte_carlo(game: Twenty48, rollouts: int = 100, horizon: int = 0) -> Agent:
    """The move after which random play scores the most. A `horizon` of 0 plays to the end."""
    return MonteCarlo(whole("rollouts", rollouts, 1, MAX_ROLLOUTS), whole("horizon", horizon))


def expectimax(
    game: Twenty48,
    depth: int = 2,
    empty: float = 350,
    merges: float = 800,
    monotonicity: float = 20,
    cutoff: float = 0,
    lost: float = STUDY_LOST,
    evaluate: any_game.Evaluation | None = None,
) -> Agent:
    """Search over the study's evaluation; or, slowly, over a Python function `evaluate`."""
    if evaluate is not None:
        return any_game.expectimax(game, depth, evaluate, cutoff, lost)
    weights = number("empty", empty), number("merges", merges), number("monotonicity", monotonicity)
    return Expectimax(heuristic.lines_for(*weights), depth, cutoff, lost)


def td(
    game: Twenty48,
    weights: LearnedValues | PathLike | None = None,
    depth: int = 1,
    cutoff: float = 0,
) -> Agent:
    """Play by learned afterstate values: the shipped network unless `weights` gives others."""
    values = _shipped_network() if weights is None else opened(weights, LearnedValues, FOR_TABLES)
    if values.per_move:
        raise PuzzlekitError("These are Q-values, one for each move. The agent for them is q.")
    searcher = Expectimax(values._store(), depth, cutoff, lost=0)
    return Greedy(values) if depth == 1 else searcher


def q(game: Twenty48, weights: LearnedValues | PathLike | None = None) -> Agent:
    """Play by learned Q-values."""
    if weights is None:
        raise PuzzlekitError(
            "q needs weights=FILE. Make one with: puzzlekit train 2048 q --out FILE"
        )
    values = opened(weights, LearnedValues, FOR_TABLES)
    if not values.per_move:
        raise PuzzlekitError("These are afterstate values, not Q-values. The agent for them is td.")
    return Greedy(values)


def best(game: Twenty48) -> Agent:
    """The shipped network under expectimax."""
    return td(game, depth=3)


@functools.cache
def _shipped_network() -> LearnedValues:
    return LearnedValues.load(shipped("data") / "weights" / "2048_td.npz")


def _random_games(
    game: Twenty48, seeds: NDArray[np.int64], afters: list[int], max_moves: int
) -> NDArray[np.int64]:
    rows, starts = np.empty((len(seeds), 4), np.int64), np.array(afters, np.int64)
    lenient = game.rules == "study"
    playouts.play_randomly(seeds, starts, lenient, max_moves, playouts.new_lanes(), rows)
    return rows


def _columns(seeds: NDArray[np.int64], rows: NDArray[np.int64]) -> Arrays:
    score, moves, legal, top = rows.T
    return {"seed": seeds, "score": score, "moves": moves, "cut_off": legal != 0, "max_tile": top}
