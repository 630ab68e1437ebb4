"""DQN as a method for `pk.train`: with the kit's network, checkpoints and a stored result."""

import dataclasses
import functools
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from puzzlekit.agents.deep import checkpoints
from puzzlekit.agents.deep.settings import Layout, Settings
from puzzlekit.agents.deep.stored import Observation, QNetwork
from puzzlekit.agents.deep.task import Task
from puzzlekit.arena.trainer import Trainer
from puzzlekit.core.extras import require
from puzzlekit.core.files import Arrays
from puzzlekit.core.settings import check_names
from puzzlekit.game import Agent, AnyGame

if TYPE_CHECKING:
    from puzzlekit.agents.dqn import Components


class Recipe(NamedTuple):
    """All that decides a training run, but for its seed."""

    observation: Observation
    layout: Layout
    settings: Settings


class DQNTrainer(Trainer):
    """Trains by a recipe. `changes` may name any field of the recipe's three parts."""

    def __init__(
        self, game: AnyGame, seed: int, recipe: Recipe, changes: Mapping[str, Any]
    ) -> None:
        require("deep")
        import torch

        from puzzlekit.agents.deep.networks import Network
        from puzzlekit.agents.dqn import DQN

        self.recipe = Recipe(*(_changed(part, changes) for part in recipe))
        observation, layout, settings = self.recipe
        self.settings = vars(observation) | vars(layout) | vars(settings)
        check_names("dqn", changes, list(self.settings))
        del self.settings["device"]  # a run may go on elsewhere
        self.steps = settings.games
        self.measure = game.headline

        self.task: Task = observation.task(game)
        self.task.check(layout)
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            network = Network(self.task.shape, len(self.task.actions), layout)
        self.dqn = DQN(self.task, network, settings, _components(), seed)

    @property
    def learned(self) -> QNetwork:
        arrays = checkpoints.arrays_of(self.dqn.network.state_dict())
        observation = vars(self.recipe.observation)
        return QNetwork(self.task.game.name, observation, self.recipe.layout, arrays)

    def step(self, number: int) -> float:
        return next(self.dqn.games())

    def agent(self) -> Agent:
        return self.task.agent(self.learned)

    def snapshot(self) -> Arrays:
        groups = checkpoints.groups_of(self._networks(), self.dqn.optimizer)
        groups["memory"] = checkpoints.buffer_arrays(self.dqn.buffer)
        groups["count"] = {"games": np.array(self.dqn.played), "moves": np.array(self.dqn.moves)}
        return checkpoints.flattened(groups)

    def restore(self, arrays: Arrays) -> None:
        groups = checkpoints.grouped(arrays)
        checkpoints.restore(groups, self._networks(), self.dqn.optimizer)
        self.dqn.played = int(groups["count"]["games"])
        self.dqn.moves = int(groups["count"]["moves"])
        if self.dqn.moves:
            checkpoints.restore_buffer(groups["memory"], self.dqn.buffer)

    def _networks(self) -> dict[str, Any]:
        return {"network": self.dqn.network, "target": self.dqn.target}


def _changed(part: Any, changes: Mapping[str, Any]) -> Any:
    its_changes = {name: value for name, value in changes.items() if name in vars(part)}
    return dataclasses.replace(part, **its_changes)


def _components() -> "Components":
    """DQN's own parts, with the rounding that the shipped weights and figures were made with.

    A difference in the last digit is enough to send a training run down another path.
    """
    from puzzlekit.agents import dqn

    return dqn.Components(
        # The games' own observations are small numbers, so 16 bits hold them in half the memory.
        buffer=functools.partial(dqn.ReplayBuffer, input_type=np.float16),
        targets=_rounded_once(dqn.targets),
        double_targets=_rounded_once(dqn.double_targets),
    )


def _rounded_once(targets: Callable[..., Any]) -> Callable[..., Any]:
    """The same targets, with `reward + gamma * future` done as one fused operation."""
    import torch

    def fused_targets(*arguments: Any) -> Any:
        *networks, batch, gamma = arguments
        future = targets(*networks, batch._replace(reward=0), gamma=1)
        return torch.add(batch.reward, future, alpha=gamma)

    return fused_targets
