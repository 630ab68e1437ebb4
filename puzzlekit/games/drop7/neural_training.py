"""The training method "neural_td", for the network of kernels/neural.py.

    for each batch:
        play 64 games greedily, and work out the λ-return of each afterstate
        shuffle all those afterstates
        move the value of each towards its return

The moves of one game are too alike to learn from in order, as lesson 11 finds for DQN.
"""

import numpy as np

from puzzlekit.arena.trainer import Trainer
from puzzlekit.core.errors import PuzzlekitError, number, whole
from puzzlekit.core.files import Arrays, PathLike
from puzzlekit.core.keys import TRAINING_GAME, agent_generator, game_seeds
from puzzlekit.game import Agent
from puzzlekit.games.drop7.game import Drop7
from puzzlekit.games.drop7.kernels import learning, neural
from puzzlekit.games.drop7.kernels.playouts import AFTERSTATE, play_greedily
from puzzlekit.games.drop7.training import LONGEST_GAME
from puzzlekit.games.drop7.values import Values

GAMES_A_BATCH = 64
MAX_BATCHES = 1_000_000
GAMMA = 1 - 1 / neural.HIGHEST_VALUE
DECAYING_SHARE = 0.5  # of the batches, at the end, in which alpha falls to 0


class NeuralTD(Trainer):
    """Afterstate TD(λ) on shuffled batches of games, with a reward of 1 for every drop.

    alpha     the learning rate.
    trace     λ: how much of a target is what really followed, rather than the next estimate.
    rounding  each weight in the saved file is a multiple of this.
    """

    unit = "batches"

    def __init__(
        self,
        game: Drop7,
        seed: int,
        batches: int = 1000,
        alpha: float = 0.02,
        trace: float = 0.4,
        rounding: float = 0,
    ) -> None:
        self.game = game
        self.seed = seed
        self.measure = game.headline
        self.steps = whole("batches", batches, 1, MAX_BATCHES)
        self.alpha = number("alpha", alpha, 0, 1)
        self.trace = float(number("trace", trace, 0, 1))
        self.rounding = number("rounding", rounding, 0)
        self.settings = {"batches": self.steps, "alpha": self.alpha, "trace": self.trace}
        self.learned = Values("neural")
        self.V = neural.in_training(self.learned.for_kernels(), np.random.default_rng(seed))
        self.afterstates = np.empty(GAMES_A_BATCH * LONGEST_GAME, AFTERSTATE)
        self.returns = np.empty(len(self.afterstates))

    def step(self, number: int) -> float:
        """Play a batch of games, and learn from it. Returns their mean result."""
        seeds = game_seeds(self.seed, GAMES_A_BATCH, TRAINING_GAME, number * GAMES_A_BATCH).tolist()
        count = 0
        results = []
        for seed in seeds:
            room = self.afterstates[count : count + LONGEST_GAME]
            _, moves, lost, level = play_greedily(self.V, self.game.rule_set, seed, room)
            returns = self.returns[count:]
            learning.fill_returns(self.V, room[:moves], lost, GAMMA, self.trace, returns)
            count += moves
            results.append(level if self.measure == "level" else moves)

        order = agent_generator(seeds[0]).permutation(count)
        share_left = 1 - number / self.steps
        alpha = self.alpha * min(1.0, share_left / DECAYING_SHARE)
        learning.fit(self.V, self.afterstates[order], self.returns[order], alpha)
        if not np.isfinite(self.V.weights[: neural.BIAS.end]).all():
            raise PuzzlekitError(f"The values blew up in batch {number + 1}. Try a smaller alpha.")
        return float(np.mean(results))

    def agent(self) -> Agent:
        return self.game.agent("td", weights=self.learned)

    def snapshot(self) -> Arrays:
        return {"weights": self.V.weights, "visits": self.V.visits}

    def restore(self, arrays: Arrays) -> None:
        for name, array in self.snapshot().items():
            array[...] = arrays[name].reshape(array.shape)

    def save(self, path: PathLike) -> None:
        self.learned.save(path, self.rounding)
