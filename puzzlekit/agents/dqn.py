"""The loop of DQN, for any solo game. The network and the pieces of the algorithm are passed in."""

from puzzlekit.core.extras import require

require("deep")

import contextlib
import copy
import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn

from puzzlekit.agents.deep.memory import mirrored
from puzzlekit.agents.deep.pieces import LOSSES, Pieces, as_batch
from puzzlekit.agents.deep.settings import Settings
from puzzlekit.agents.deep.task import Inputs, Task, Transition
from puzzlekit.arena.runner import opening, result_row
from puzzlekit.arena.training import training_seed
from puzzlekit.core.errors import PuzzlekitError, whole
from puzzlekit.core.keys import agent_generator, move_keys
from puzzlekit.game import Agent

__all__ = ["Learner", "Pieces", "Settings", "Task", "Transition", "as_batch"]

KITS_PIECES = Pieces()


class Learner:
    """Trains `network`, which takes a batch of the task's inputs and gives a row of Q for each."""

    def __init__(
        self,
        task: Task,
        network: nn.Module,
        settings: Settings,
        pieces: Pieces = KITS_PIECES,
        seed: int = 0,
    ) -> None:
        self.task, self.settings, self.pieces = task, settings, pieces
        self.seed, self.device = whole("seed", seed), device_for(settings.device)
        self.network = network.to(self.device)
        self.target = copy.deepcopy(network) if settings.tau < 1 else network
        self.optimizer = torch.optim.AdamW(network.parameters(), settings.learning_rate, fused=True)
        self.buffer = pieces.buffer(settings.memory)
        self.q = QValues(network, self.device)
        self.played = self.moves = 0
        if (given := self.q(task.inputs(task.game.start(0))).shape) != (len(task.actions),):
            raise PuzzlekitError(
                f"The network must give {len(task.actions)} values for a position, not {given}."
            )

    def play_game(self) -> float:
        """Play one game, and learn on the way. Returns its result."""
        task, game, settings = self.task, self.task.game, self.settings
        seed = training_seed(self.seed, self.played)
        rng, epsilon = agent_generator(seed), settings.epsilon(self.played)
        self.optimizer.param_groups[0]["lr"] = settings.rate(self.played)

        state, score, first_move = opening(game, seed), 0.0, self.moves
        values = self.q(inputs := task.inputs(state))
        for key in itertools.islice(move_keys(seed), settings.max_moves):
            output = int(rng.integers(len(values)) if rng.random() < epsilon else values.argmax())
            next_state, points = game.step(state, task.action(state, output), key)
            reward, done = task.reward(state, next_state, points), not game.actions(next_state)
            values = self.q(next_inputs := task.inputs(next_state))

            move = Transition(inputs, output, reward, next_inputs, done)
            flip = settings.mirror and rng.random() < 0.5
            self.buffer.add(mirrored(move, task) if flip else move)

            self.moves += 1
            if self.moves % settings.every == 0 and len(self.buffer) >= settings.batch:
                self.learn(as_batch(self.buffer.sample(settings.batch, rng), self.device))
            state, inputs, score = next_state, next_inputs, score + points
            if done:
                break
        self.played += 1
        return float(
            result_row(game, state, seed, 0, score, self.moves - first_move)[game.headline]
        )

    def learn(self, batch: Transition) -> None:
        """One training step."""
        pieces, settings = self.pieces, self.settings
        if settings.double:
            targets = pieces.double_targets(self.network, self.target, batch, settings.gamma)
        else:
            targets = pieces.targets(self.target, batch, settings.gamma)
        pieces.training_step(self.network, self.optimizer, LOSSES[settings.loss], batch, targets)
        if self.target is not self.network:
            pieces.follow(self.target, self.network, settings.tau)

    def games(self) -> Iterator[float]:
        """The result of each game that is left. After an interrupt, call it again to go on."""
        while self.played < self.settings.games:
            with one_thread():
                result = self.play_game()
            yield result

    def agent(self) -> Agent:
        """An agent that plays by a copy of the network as it is now."""
        return self.task.agent(QValues(copy.deepcopy(self.network).cpu(), "cpu"))


@dataclass
class QValues:
    """A network's values for the inputs of one position."""

    network: nn.Module
    device: str

    def __call__(self, inputs: Inputs) -> Inputs:
        with torch.inference_mode():
            batch = torch.as_tensor(np.asarray(inputs, np.float32)[None], device=self.device)
            values: Inputs = self.network(batch).cpu().numpy()[0]
        return values


def device_for(wanted: str) -> str:
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    if not present.get(wanted, True):
        raise PuzzlekitError(f"PyTorch finds no {wanted} device here. Try device=cpu.")
    return wanted if wanted != "auto" else "cuda" if present["cuda"] else "cpu"


@contextlib.contextmanager
def one_thread() -> Iterator[None]:
    """Networks this small only lose time to more, and one thread gives the same sums each run."""
    usual = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(usual)
