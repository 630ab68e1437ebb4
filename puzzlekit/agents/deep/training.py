"""DQN as a training method: the kit's network and pieces, with checkpoints and a stored result."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import numpy as np

from puzzlekit.agents.deep import checkpoints
from puzzlekit.agents.deep.settings import Layout, Settings
from puzzlekit.agents.deep.stored import QNetwork, Sight
from puzzlekit.agents.deep.task import Task
from puzzlekit.arena.training import Trainer
from puzzlekit.core.files import Arrays
from puzzlekit.core.settings import check_names
from puzzlekit.game import Agent, AnyGame

Recipe = tuple[Sight, Layout, Settings]


class DeepQ(Trainer):
    """`changes` may name any field of the recipe's three parts."""

    def __init__(
        self, game: AnyGame, seed: int, recipe: Recipe, changes: Mapping[str, Any]
    ) -> None:
        from puzzlekit.agents import dqn  # first, as it says what to install  # isort: skip
        import torch

        from puzzlekit.agents.deep.networks import Network

        parts = [_changed(part, changes) for part in recipe]
        self.settings = {name: value for part in parts for name, value in vars(part).items()}
        check_names("dqn", changes, list(self.settings))
        del self.settings["device"]  # a run may go on elsewhere
        self.sight, self.layout, settings = parts
        self.task: Task = self.sight.task(game)
        self.task.check(self.layout)
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            network = Network(self.task.shape, len(self.task.actions), self.layout)
        self.learner = dqn.Learner(self.task, network, settings, seed=seed)
        self.steps, self.measure = settings.games, game.headline

    @property
    def learned(self) -> QNetwork:
        arrays = checkpoints.arrays_of(self.learner.network.state_dict())
        return QNetwork(self.task.game.name, vars(self.sight), self.layout, arrays)

    def step(self, number: int) -> float:
        return next(self.learner.games())

    def agent(self) -> Agent:
        return self.task.agent(self.learned)

    def snapshot(self) -> Arrays:
        learner = self.learner
        groups = checkpoints.groups_of(self._networks(), learner.optimizer)
        count = {"games": np.array(learner.played), "moves": np.array(learner.moves)}
        return checkpoints.flattened(groups | {"memory": learner.buffer.snapshot(), "count": count})

    def restore(self, arrays: Arrays) -> None:
        learner, groups = self.learner, checkpoints.grouped(arrays)
        checkpoints.restore(groups, self._networks(), learner.optimizer)
        learner.played, learner.moves = (int(groups["count"][n]) for n in ("games", "moves"))
        if learner.moves:
            learner.buffer.restore(groups["memory"])

    def _networks(self) -> dict[str, Any]:
        return {"network": self.learner.network, "target": self.learner.target}


def _changed(part: Any, changes: Mapping[str, Any]) -> Any:
    return dataclasses.replace(
        part, **{name: changes[name] for name in vars(part).keys() & changes}
    )
