"""The training methods that need no PyTorch: Q-learning for the cursor, and evolution.

Those that need it are in deep.py, distillation.py and value_training.py.
"""

import dataclasses
import functools

import numpy as np

from puzzlekit.agents.cross_entropy import CrossEntropy
from puzzlekit.agents.evolve import Trial
from puzzlekit.agents.weights import Weights, vector
from puzzlekit.arena.episode import Episode, training_seed
from puzzlekit.arena.trainer import Trainer
from puzzlekit.core.errors import number, whole
from puzzlekit.core.files import Arrays
from puzzlekit.core.keys import MOVE, derive
from puzzlekit.game import Agent
from puzzlekit.games.suika.agents import weighted
from puzzlekit.games.suika.cursor import ENTRIES, TABLE_SHAPE, TableAgent, observe_pile
from puzzlekit.games.suika.features import FEATURES
from puzzlekit.games.suika.game import Suika, needs_cursor, needs_pixels
from puzzlekit.games.suika.kernels.learning import walk_and_learn
from puzzlekit.games.suika.rules import CURSOR_START, DROP, WIDTH

FIRST_EPSILON = 0.5
LAST_EPSILON = 0.1
MAX_GAMES = 1_000_000

# Where evolution starts. Games are too slow to start from nothing.
FIRST_GUESS = {
    "circles": -0.7,
    "area": -0.5,
    "height": -0.15,
    "near_rim": -0.1,
    "weight_up": -0.05,
    "weight_right": 0.15,
    "twins": -0.15,
    "twin_gaps": -0.1,
    "large_twin_gaps": -0.2,
    "successor_gaps": -0.25,
    "successors_touched": 0.2,
    "contrast": -0.1,
    "large_on_small": 0,
    "covered": -0.2,
    "covered_deeply": -0.05,
    "open_types": 0.25,
    "held_is_open": 0.15,
    "under_larger": -0.6,
}


class CursorQLearning(Trainer):
    """The study's Q-learning, in the fast engine. A drop's reward is its points.

    ε falls from 0.5 to 0.1. The study gives neither its γ nor its number of games.
    """

    def __init__(
        self, game: Suika, seed: int, games: int = 200, alpha: float = 0.08, gamma: float = 0.9
    ) -> None:
        needs_cursor(game, "q")
        # A kernel walks the cursor, so the game needs to hear only of the pixel where it drops.
        self.game = dataclasses.replace(game.model(), controls="pixels")
        self.seed = seed
        self.steps = whole("games", games, 1, MAX_GAMES)
        self.alpha = number("alpha", alpha, 0, 1)
        self.gamma = number("gamma", gamma, 0, 1)
        self.settings = {"games": self.steps, "alpha": self.alpha, "gamma": self.gamma}
        self.Q = np.zeros(TABLE_SHAPE)

    @property
    def learned(self) -> Weights:
        return Weights(zip(ENTRIES, self.Q.flatten().tolist(), strict=True))

    def step(self, number: int) -> float:
        Q = self.Q
        epsilon = FIRST_EPSILON + (LAST_EPSILON - FIRST_EPSILON) * number / max(1, self.steps - 1)
        episode = Episode(self.game, training_seed(self.seed, number), max_moves=0)
        x = CURSOR_START
        while not episode.over:
            observations = observe_pile(episode.state)
            walk_key = derive(episode.seed, MOVE, episode.moves)
            x = walk_and_learn(Q, observations, x, self.alpha, self.gamma, epsilon, walk_key)
            next_state, reward = episode.step(x)
            next_value = 0 if episode.terminal else Q[observe_pile(next_state)[x]].max()
            target = reward + self.gamma * next_value
            Q[observations[x], DROP] += self.alpha * (target - Q[observations[x], DROP])
        return float(episode.score)

    def agent(self) -> Agent:
        return TableAgent(self.Q)

    def snapshot(self) -> Arrays:
        return {"table": self.Q}

    def restore(self, arrays: Arrays) -> None:
        self.Q[...] = arrays["table"].reshape(TABLE_SHAPE)


def cross_entropy(
    game: Suika,
    seed: int,
    generations: int = 7,
    population: int = 20,
    elites: int = 7,
    noise: float = 0.3,
    games: int = 2,
    simulations: int = 12,
) -> Trainer:
    """Evolve the planner's weights, from around FIRST_GUESS, by their score in the fast engine."""
    needs_pixels(game, "cross_entropy")
    simulations = whole("simulations", simulations, 1, WIDTH)
    player = functools.partial(weighted, game, simulations=simulations)
    trial = Trial(game.model(), FEATURES, games, agent=player)
    trainer = CrossEntropy([trial], seed, generations, population, elites, noise)
    trainer.start_near(vector(FIRST_GUESS, FEATURES))
    trainer.settings["simulations"] = simulations
    return trainer
