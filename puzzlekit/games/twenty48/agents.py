"""The built-in agents of 2048. Each does its heavy work in kernels."""

import functools
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from puzzlekit.agents import baselines
from puzzlekit.agents import expectimax as plain_expectimax
from puzzlekit.agents.monte_carlo import MAX_ROLLOUTS
from puzzlekit.agents.weights import opened
from puzzlekit.arena.batches import CompiledAgent
from puzzlekit.arena.runner import Stop
from puzzlekit.core.errors import PuzzlekitError, number, whole
from puzzlekit.core.files import Arrays, PathLike, shipped
from puzzlekit.core.keys import game_seeds, key_of
from puzzlekit.game import Agent, Choice
from puzzlekit.games.twenty48 import features
from puzzlekit.games.twenty48.game import Twenty48
from puzzlekit.games.twenty48.kernels import learning, playouts, search
from puzzlekit.games.twenty48.kernels.bitboard import max_tile
from puzzlekit.games.twenty48.kernels.rules import legal_moves
from puzzlekit.games.twenty48.kernels.values import ValueFunction
from puzzlekit.games.twenty48.state import Board
from puzzlekit.games.twenty48.values import LearnedValues

# A kernel cannot be interrupted, so one move must not take long.
MAX_DEPTH = 4
MAX_DEPTH_WITH_CUTOFF = 8
SMALLEST_CUTOFF = 1e-5

STUDY_LOST = -100_000  # the value that the study gives to a finished game
ADVICE_FOR_TABLES = " For a pk.Table, use puzzlekit.agents.td.agent(game, V)."


class RandomPlay(baselines.CompiledRandom):
    """The agent that plays any legal move."""

    def play_batch(
        self, game: Twenty48, seeds: NDArray[np.int64], max_moves: int, stop: Stop
    ) -> Arrays | None:
        if type(game) is not Twenty48:  # a subclass may have rules that the kernels do not know
            return None
        study_rules = game.rules == "study"
        results = playouts.play_randomly(seeds, [playouts.NEW_GAME], study_rules, max_moves)
        return _result_columns(seeds, results)


@dataclass
class MonteCarlo(CompiledAgent):
    """The agent that values a move by its reward, plus the mean score of random play after it."""

    rollouts: int
    horizon: int

    def __call__(self, game: Twenty48, state: Board, rng: np.random.Generator) -> Choice:
        options = game.afterstates(state)
        afters = [after.bits for _, after, _ in options]
        seeds = game_seeds(key_of(rng), self.rollouts * len(options))
        results = playouts.play_randomly(seeds, afters, game.rules == "study", self.horizon)
        scores = results[:, playouts.FINAL_SCORE].reshape(self.rollouts, len(options))
        mean_scores = scores.mean(axis=0).tolist()
        values = {}
        for (move, _, reward), mean_score in zip(options, mean_scores, strict=True):
            values[move] = reward + mean_score
        return Choice.best(values)


@dataclass
class Greedy(CompiledAgent):
    """The agent that takes the best move by a learned value function, with no search."""

    values: LearnedValues
    games_per_batch = 20

    def __call__(self, game: Twenty48, state: Board, rng: np.random.Generator) -> Choice:
        if self.values.per_move:
            Q = self.values
            return Choice.best({move: Q[state, move] for move in game.actions(state)})
        V = self.values
        options = game.afterstates(state)
        return Choice.best({move: reward + V[after] for move, after, reward in options})

    def play_batch(
        self, game: Twenty48, seeds: NDArray[np.int64], max_moves: int, stop: Stop
    ) -> Arrays | None:
        if type(game) is not Twenty48:  # a subclass may have rules that the kernels do not know
            return None
        V = self.values.for_kernels()
        study_rules = game.rules == "study"
        trajectory = learning.new_trajectory(max_moves)
        results = np.empty((len(seeds), playouts.RESULT_COLUMNS), np.int64)
        for seed, result in zip(seeds.tolist(), results, strict=True):
            score, moves, board, met_nan = learning.play_greedily(
                V, self.values.per_move, study_rules, seed, trajectory
            )
            if met_nan:  # Python then plays these games, and can say what is wrong
                return None
            result[playouts.FINAL_SCORE] = score
            result[playouts.MOVES_MADE] = moves
            result[playouts.CUT_OFF] = legal_moves(board, study_rules) != 0
            result[playouts.LARGEST_TILE] = max_tile(board)
        return _result_columns(seeds, results)


@dataclass
class Expectimax(CompiledAgent):
    """The agent that searches `depth` moves ahead, and values the leaves by V."""

    V: ValueFunction
    depth: int
    cutoff: float
    lost: float

    def __post_init__(self) -> None:
        self.cutoff = number("cutoff", self.cutoff, 0, 1)
        self.lost = number("lost", self.lost)
        self.depth = whole("depth", self.depth, 1, MAX_DEPTH_WITH_CUTOFF)
        if self.depth > MAX_DEPTH and self.cutoff < SMALLEST_CUTOFF:
            raise PuzzlekitError(
                f"Past depth {MAX_DEPTH}, give a cutoff of {SMALLEST_CUTOFF} or more."
            )

    def __call__(self, game: Twenty48, state: Board, rng: np.random.Generator) -> Choice:
        study_rules = game.rules == "study"
        likelihood = 1.0  # chance has had no say yet
        depth = self.depth - 1  # the move that is being chosen is the first
        table = search.new_transpositions(depth)
        values = {}
        for move, after, reward in game.afterstates(state):
            values[move] = reward + search.chance_value(
                self.V, after.bits, depth, likelihood, self.cutoff, self.lost, study_rules, table
            )
        return Choice.best(values)


def random(game: Twenty48) -> Agent:
    """Play any legal move."""
    return RandomPlay()


def monte_carlo(game: Twenty48, rollouts: int = 100, horizon: int = 0) -> Agent:
    """Play the move after which random play scores the most. A `horizon` of 0 plays to the end."""
    return MonteCarlo(whole("rollouts", rollouts, 1, MAX_ROLLOUTS), whole("horizon", horizon))


def expectimax(
    game: Twenty48,
    depth: int = 2,
    empty: float = 350,
    merges: float = 800,
    monotonicity: float = 20,
    cutoff: float = 0,
    lost: float = STUDY_LOST,
    evaluate: plain_expectimax.Evaluation | None = None,
) -> Agent:
    """Search over the study's heuristic; or, slowly, over a Python function `evaluate`."""
    if evaluate is not None:
        return plain_expectimax.expectimax(game, depth, evaluate, cutoff, lost)
    heuristic = features.heuristic(
        number("empty", empty), number("merges", merges), number("monotonicity", monotonicity)
    )
    return Expectimax(heuristic, depth, cutoff, lost)


def td(
    game: Twenty48,
    weights: LearnedValues | PathLike | None = None,
    depth: int = 1,
    cutoff: float = 0,
) -> Agent:
    """Play by learned afterstate values: the shipped network unless `weights` gives others."""
    if weights is None:
        weights = _shipped_network()
    values = opened(weights, LearnedValues, ADVICE_FOR_TABLES)
    if values.per_move:
        raise PuzzlekitError("These are Q-values, one for each move. The agent for them is q.")
    searcher = Expectimax(values.for_kernels(), depth, cutoff, lost=0)  # it checks the settings
    if searcher.depth == 1:
        return Greedy(values)  # the same moves, but it can play whole games in a kernel
    return searcher


def q(game: Twenty48, weights: LearnedValues | PathLike | None = None) -> Agent:
    """Play by learned Q-values."""
    if weights is None:
        raise PuzzlekitError(
            "q needs weights=FILE. Make one with: puzzlekit train 2048 q --out FILE"
        )
    values = opened(weights, LearnedValues, ADVICE_FOR_TABLES)
    if not values.per_move:
        raise PuzzlekitError("These are afterstate values, not Q-values. The agent for them is td.")
    return Greedy(values)


def best(game: Twenty48) -> Agent:
    """Search three moves ahead, over the shipped network."""
    return td(game, depth=3)


@functools.cache
def _shipped_network() -> LearnedValues:
    return LearnedValues.load(shipped("data") / "weights" / "2048_td.npz")


def _result_columns(seeds: NDArray[np.int64], results: playouts.Results) -> Arrays:
    return {
        "seed": seeds,
        "score": results[:, playouts.FINAL_SCORE],
        "moves": results[:, playouts.MOVES_MADE],
        "cut_off": results[:, playouts.CUT_OFF].astype(bool),
        "max_tile": results[:, playouts.LARGEST_TILE],
    }
