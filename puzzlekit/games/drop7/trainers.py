"""Learning to survive at Drop7, compiled."""

import numpy as np

from puzzlekit.arena.episode import training_seed
from puzzlekit.arena.trainer import Trainer
from puzzlekit.core.errors import PuzzlekitError, number, whole
from puzzlekit.core.files import Arrays, PathLike
from puzzlekit.game import Agent
from puzzlekit.games.drop7 import learning, stores
from puzzlekit.games.drop7.game import Drop7
from puzzlekit.games.drop7.values import Values

MAX_GAMES = 100_000_000
LONGEST_GAME = 5000
DIVERGED = 1e9


class SurvivalTD(Trainer):
    """Afterstate TD(λ), with a reward of 1 for every drop.

    network    "linear" for the 24 features, or "tuples".
    alpha      the learning rate: by default 0.02 and 0.1.
    trace      λ: how much of a target is what really followed, rather than the next guess.
    alpha_decay    the share of the games, at the end, in which alpha falls to 0.
    rounding   of the weights in the saved file.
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
        self.game, self.seed, self.measure = game, seed, game.headline
        self.learned = Values(network)
        self.steps = whole("games", games, 1, MAX_GAMES)
        usual_alpha = 0.02 if network == "linear" else 0.1
        self.alpha = number("alpha", usual_alpha if alpha is None else alpha, 0, 1)
        self.gamma, self.trace = number("gamma", gamma, 0, 1), number("trace", trace, 0, 1)
        self.alpha_decay, self.rounding = (
            number("alpha_decay", alpha_decay, 0, 1),
            number("rounding", rounding, 0),
        )
        self.store = stores.store_for(self.learned.weights)
        self.diary = np.empty((LONGEST_GAME, 6), np.int64)
        self.settings = {"games": self.steps, "network": network, "alpha": self.alpha}
        self.settings |= {"gamma": self.gamma, "trace": self.trace, "alpha_decay": self.alpha_decay}

    def step(self, number: int) -> float:
        seed = training_seed(self.seed, number)
        _, moves, lost, level = learning.play_greedily(
            self.store, self.game._rule_set, seed, self.diary
        )
        left = (self.steps - number) / (self.alpha_decay * self.steps) if self.alpha_decay else 1.0
        rates = self.alpha * min(1.0, left), self.gamma, self.trace
        if not abs(learning.learn(self.store, self.diary[:moves], lost, *rates)) < DIVERGED:
            raise PuzzlekitError(f"The values blew up in game {number + 1}. Try a smaller alpha.")
        return level if self.measure == "level" else moves

    def agent(self) -> Agent:
        return self.game.agent("td", weights=self.learned)

    def snapshot(self) -> Arrays:
        return {"weights": self.learned.weights}

    def restore(self, arrays: Arrays) -> None:
        self.learned.weights[...] = arrays["weights"].reshape(self.learned.weights.shape)

    def save(self, path: PathLike) -> None:
        self.learned.save(path, self.rounding)
