"""Evolving the weights of Tetris."""

import dataclasses

from puzzlekit.agents.cross_entropy import CrossEntropy
from puzzlekit.agents.evolve import Trial
from puzzlekit.agents.genetic import Genetic
from puzzlekit.arena.trainer import Trainer
from puzzlekit.core.errors import unknown, whole
from puzzlekit.games.tetris.features import FEATURES
from puzzlekit.games.tetris.game import Tetris

LONGEST_GAME = 50_000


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
    trial = Trial(game, _named(features), games, "score", whole("moves", moves))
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
    """Noisy cross-entropy. Fitness is lines cleared, on a board that grows from `lowest` rows
    to the game's own height: games on a low board are short, and teach much the same."""
    first = whole("lowest", min(6, game.height) if lowest is None else lowest, 4, game.height)
    trials = [
        Trial(
            dataclasses.replace(game, height=rows), _named(features), games, "lines", LONGEST_GAME
        )
        for rows in range(first, game.height + 1)
    ]
    return CrossEntropy(trials, seed, generations, population, elites, noise)


def _named(features: str) -> tuple[str, ...]:
    if not isinstance(features, str) or features not in FEATURES:
        raise unknown("set of features called", features, FEATURES)
    return FEATURES[features]
