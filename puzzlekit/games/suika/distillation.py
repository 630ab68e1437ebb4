"""Distillation: a Q network learns to predict the planner's values, and so needs no simulation.

    for each game, which the network plays:
        before each move:
            pick a few drops, mostly ones that the network likes
            let the planner simulate each, and value the pile that it leaves
            keep those drops' inputs and values in a replay buffer
        every few moves, take a step of gradient descent on a batch from the buffer

The piles come from the network's own games, so it learns to mend its own mistakes. That is the idea
of DAgger (Ross, Gordon and Bagnell 2011). Only the differences between the drops on one pile decide
a move, so only those are fitted.
"""

from puzzlekit.core.extras import require

require("deep")

import numpy as np
import torch
from numpy.random import Generator

from puzzlekit.agents.deep import checkpoints
from puzzlekit.agents.deep.networks import Network
from puzzlekit.agents.deep.runtime import QValues, one_thread
from puzzlekit.agents.deep.settings import Layout
from puzzlekit.agents.deep.stored import QNetwork
from puzzlekit.agents.deep.task import Inputs
from puzzlekit.arena.episode import Episode, training_seed
from puzzlekit.arena.trainer import Trainer
from puzzlekit.core.errors import whole
from puzzlekit.core.files import Arrays
from puzzlekit.game import Agent
from puzzlekit.games.suika.agents import either_wall_values, shipped_value_network
from puzzlekit.games.suika.deep import Observation
from puzzlekit.games.suika.game import Suika, needs_pixels
from puzzlekit.games.suika.kernels import prospect_inputs
from puzzlekit.games.suika.rules import Floats, Ints

LABELLED_DROPS = 6  # on each pile
TEMPERATURE = 0.2  # the higher it is, the more often a drop with a low Q is labelled
WORST_LABEL = -4.0  # below the best on its pile, so that a losing drop cannot swamp the rest
MEMORY = 60_000  # piles in the replay buffer
BATCH_SIZE = 256
MOVES_PER_UPDATE = 32
LEARNING_RATE = 0.003  # at first; it falls to 0


class Distillation(Trainer):
    """Each step plays a game in the fast engine, and learns on the way."""

    def __init__(
        self, game: Suika, seed: int, games: int = 1500, places: int = 80, width: int = 128
    ) -> None:
        needs_pixels(game, "distillation")
        self.seed = seed
        self.steps = whole("games", games, 1)
        places = whole("places", places, LABELLED_DROPS)
        self.observation = Observation("prospects", "tidiness", places)
        self.layout = Layout(width=width, depth=3)
        self.settings = {"games": self.steps, "places": places, "width": self.layout.width}
        self.task = self.observation.task(game)
        self.value_network = shipped_value_network(game)

        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            self.network = Network(self.task.shape, places, self.layout)
        self.optimizer = torch.optim.AdamW(self.network.parameters(), LEARNING_RATE, fused=True)

        self.moves = 0
        self.inputs = np.zeros((MEMORY, LABELLED_DROPS, prospect_inputs.INPUTS), np.float16)
        self.labels = np.zeros((MEMORY, LABELLED_DROPS), np.float32)

    @property
    def learned(self) -> QNetwork:
        arrays = checkpoints.arrays_of(self.network.state_dict())
        return QNetwork(self.task.game.name, vars(self.observation), self.layout, arrays)

    def agent(self) -> Agent:
        return self.task.agent(self.learned)

    def step(self, number: int) -> float:
        self.optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - number / self.steps)
        episode = Episode(self.task.game, training_seed(self.seed, number), max_moves=0)
        q = QValues(self.network, "cpu")
        with one_thread():
            while not episode.over:
                inputs = self.task.inputs(episode.state)
                q_values = q(inputs)
                self._label(episode, inputs, q_values)
                episode.step(self.task.action(episode.state, int(q_values.argmax())))
                if self.moves % MOVES_PER_UPDATE == 0:
                    self._update(episode.rng)
        return float(episode.score)

    def snapshot(self) -> Arrays:
        groups = checkpoints.groups_of({"network": self.network}, self.optimizer)
        groups["memory"] = {
            "inputs": self.inputs[: self.moves],
            "labels": self.labels[: self.moves],
            "moves": np.array(self.moves),
        }
        return checkpoints.flattened(groups)

    def restore(self, arrays: Arrays) -> None:
        groups = checkpoints.grouped(arrays)
        checkpoints.restore(groups, {"network": self.network}, self.optimizer)
        memory = groups["memory"]
        self.moves = int(memory["moves"])
        self.inputs[: self.moves] = memory["inputs"]
        self.labels[: self.moves] = memory["labels"]

    def _label(self, episode: Episode, inputs: Inputs, q_values: Floats) -> None:
        """Have the planner value a few drops on the present pile, and remember them."""
        outputs = _drawn_for_labels(q_values, episode.rng)
        drops = [self.task.actions[output] for output in outputs]
        values = either_wall_values(episode.state, drops, self.value_network, episode.rng)
        # They are halved as the tidiness reward is, so that DQN can go on from the result.
        below_best = (values - values.max()) / 2
        row = self.moves % MEMORY
        self.inputs[row] = inputs[outputs]
        self.labels[row] = np.maximum(below_best, WORST_LABEL)
        self.moves += 1

    def _update(self, rng: Generator) -> None:
        """Take one step of gradient descent, on a random batch."""
        rows = rng.integers(min(self.moves, MEMORY), size=BATCH_SIZE)
        predictions = self.network(torch.from_numpy(self.inputs[rows]).float())
        errors = predictions - torch.from_numpy(self.labels[rows])
        # An error that all the drops on a pile share does no harm, and the variance leaves it out.
        loss = errors.var(dim=1).mean()
        self.optimizer.zero_grad()
        loss.backward()
        self.optimizer.step()


def _drawn_for_labels(q_values: Floats, rng: Generator) -> Ints:
    """Outputs drawn without replacement from the softmax of Q, and one more from all alike."""
    # To add Gumbel noise and take the highest is to draw from the softmax.
    noisy = q_values / TEMPERATURE + rng.gumbel(size=len(q_values))
    liked = np.argsort(-noisy)[: LABELLED_DROPS - 1]
    return np.append(liked, rng.integers(len(q_values)))
