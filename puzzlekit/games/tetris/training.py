"""The training methods of Tetris. Both evolve the weights of a set of features."""

import dataclasses

from puzzlekit.agents.cross_entropy import CrossEntropy
from puzzlekit.agents.evolve import Trial
from puzzlekit.agents.genetic import Genetic
from puzzlekit.arena.trainer import Trainer
from puzzlekit.core.errors import unknown, whole
from puzzlekit.games.tetris.features import FEATURES
from puzzlekit.games.tetris.game import Tetris
from puzzlekit.games.tetris.rules import MIN_HEIGHT

LONGEST_GAME = 50_000  # moves
USUAL_LOWEST = 6  # rows


def genetic(
    game: Tetris,
    seed: int,
    generations: int = 25,
    features: str = "study",
    population: int = 50,
    elites: int = 5,
    rate: float = 0.05,
    step: float = 0.2,
    games: int = 1,
    moves: int = 500,
) -> Trainer:
    """The study's genetic algorithm. Fitness is the score in a game of at most `moves` moves."""
    trial = Trial(game, _feature_set(features), games, "score", whole("moves", moves))
    return Genetic([trial], seed, generations, population, elites, rate, step)


def cross_entropy(
    game: Tetris,
    seed: int,
    generations: int = 40,
    features: str = "extended",
    population: int = 100,
    elites: int = 20,
    noise: float = 0.1,
    games: int = 4,
    lowest: int | None = None,
) -> Trainer:
    """The noisy cross-entropy method. Fitness is the number of lines cleared.

    The board grows from `lowest` rows to the game's own height, because games on a low board are
    short, and teach much the same.
    """
    if lowest is None:
        lowest = min(USUAL_LOWEST, game.height)
    lowest = whole("lowest", lowest, MIN_HEIGHT, game.height)
    trials = []
    for height in range(lowest, game.height + 1):
        lower_game = dataclasses.replace(game, height=height)
        trials.append(Trial(lower_game, _feature_set(features), games, "lines", LONGEST_GAME))
    return CrossEntropy(trials, seed, generations, population, elites, noise)


def _feature_set(name: str) -> tuple[str, ...]:
    if not isinstance(name, str) or name not in FEATURES:
        raise unknown("set of features called", name, FEATURES)
    return FEATURES[name]
