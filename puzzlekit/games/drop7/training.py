"""The training method "td", which learns to survive. Its update is in kernels/learning.py."""

import math

import numpy as np

from puzzlekit.arena.episode import training_seed
from puzzlekit.arena.trainer import Trainer
from puzzlekit.core.errors import PuzzlekitError, number, whole
from puzzlekit.core.files import Arrays, PathLike
from puzzlekit.game import Agent
from puzzlekit.games.drop7.game import Drop7
from puzzlekit.games.drop7.kernels.learning import learn
from puzzlekit.games.drop7.kernels.playouts import AFTERSTATE, play_greedily
from puzzlekit.games.drop7.values import Values

MAX_GAMES = 100_000_000
LONGEST_GAME = 5000  # a training game is cut off after this many moves
DIVERGED = 1e9  # no sound value is this large
USUAL_ALPHA = {"linear": 0.02, "tuples": 0.1}


class SurvivalTD(Trainer):
    """Afterstate TD(λ), with a reward of 1 for every drop.

    network       "linear" for the 24 features, or "tuples" for an n-tuple network.
    alpha         the learning rate: by default 0.02 for "linear", and 0.1 for "tuples".
    gamma         the discount.
    trace         λ: how much of a target is what really followed, rather than the next estimate.
    alpha_decay   the share of the games, at the end, in which alpha falls to 0.
    rounding      each weight in the saved file is a multiple of this.
    """

    def __init__(
        self,
        game: Drop7,
        seed: int,
        games: int = 5000,
        network: str = "tuples",
        alpha: float | None = None,
        gamma: float = 1,
        trace: float = 0.5,
        alpha_decay: float = 0.5,
        rounding: float = 0,
    ) -> None:
        self.game = game
        self.seed = seed
        self.measure = game.headline
        if network == "neural":
            raise PuzzlekitError('The training method for a neural network is "neural_td".')
        self.learned = Values(network)
        self.steps = whole("games", games, 1, MAX_GAMES)
        if alpha is None:
            alpha = USUAL_ALPHA[network]
        self.alpha = number("alpha", alpha, 0, 1)
        self.gamma = number("gamma", gamma, 0, 1)
        self.trace = number("trace", trace, 0, 1)
        self.alpha_decay = number("alpha_decay", alpha_decay, 0, 1)
        self.rounding = number("rounding", rounding, 0)
        self.settings = {
            "games": self.steps,
            "network": network,
            "alpha": self.alpha,
            "gamma": self.gamma,
            "trace": self.trace,
            "alpha_decay": self.alpha_decay,
        }
        self.V = self.learned.for_kernels()
        self.trajectory = np.empty(LONGEST_GAME, AFTERSTATE)

    def step(self, number: int) -> float:
        """Play one game greedily, and then learn from it."""
        seed = training_seed(self.seed, number)
        _, moves, lost, level = play_greedily(self.V, self.game.rule_set, seed, self.trajectory)
        alpha = self._learning_rate(number)
        first_value = learn(self.V, self.trajectory[:moves], lost, alpha, self.gamma, self.trace)
        if math.isnan(first_value) or abs(first_value) >= DIVERGED:
            raise PuzzlekitError(f"The values blew up in game {number + 1}. Try a smaller alpha.")
        return level if self.measure == "level" else moves

    def _learning_rate(self, number: int) -> float:
        """Alpha for this game. It falls in a straight line during the last games."""
        if self.alpha_decay == 0:
            return self.alpha
        games_left = self.steps - number
        decaying_games = self.alpha_decay * self.steps
        return self.alpha * min(1.0, games_left / decaying_games)

    def agent(self) -> Agent:
        return self.game.agent("td", weights=self.learned)

    def snapshot(self) -> Arrays:
        return {"weights": self.learned.weights}

    def restore(self, arrays: Arrays) -> None:
        self.learned.weights[...] = arrays["weights"].reshape(self.learned.weights.shape)

    def save(self, path: PathLike) -> None:
        self.learned.save(path, self.rounding)
