"""DQN on Drop7, the next step that Zaffram's study names."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from puzzlekit.agents.deep import stored
from puzzlekit.agents.deep.settings import Layout, Settings
from puzzlekit.agents.deep.task import Inputs, Task
from puzzlekit.agents.deep.training import DQNTrainer, Recipe
from puzzlekit.arena.trainer import Trainer
from puzzlekit.core.errors import unknown
from puzzlekit.core.files import PathLike, shipped
from puzzlekit.game import Agent
from puzzlekit.games.drop7 import stores
from puzzlekit.games.drop7.game import Drop7
from puzzlekit.games.drop7.grid import SIZE
from puzzlekit.games.drop7.state import Position

INPUTS = ("board", "features")
SURVIVING = 0.1
CODES = 10  # empty, seven numbers, grey and cracked


def survival(before: Position, after: Position, points: float) -> float:
    return 0 if after.lost else SURVIVING


@dataclass(frozen=True)
class Observation:
    inputs: str = "features"

    def __post_init__(self) -> None:
        if self.inputs not in INPUTS:
            raise unknown("choice of inputs called", self.inputs, INPUTS)

    def task(self, game: Drop7) -> Task:
        look = _board if self.inputs == "board" else _Afterstates(game)
        return Task(game, range(SIZE), look, survival, np.flipud)


def _board(state: Position) -> Inputs:
    """A row for each column: a 1 for the code in each cell, the disc in hand, and the rise."""
    codes = [(*column, *[0] * (SIZE - len(column)), state._disc) for column in state.columns]
    cells = np.eye(CODES + 1, CODES, dtype=np.float32)[codes].reshape(SIZE, -1)
    return np.column_stack([cells, np.full(SIZE, state.until_rise / 10, np.float32)])


@dataclass(frozen=True)
class _Afterstates:
    """A row for each column: the features of its afterstate, how much the drop changed each, and
    whether it loses. A full column has the row of the nearest open one, as it stands for that."""

    game: Drop7

    def __call__(self, state: Position) -> Inputs:
        count, now = len(stores.FEATURES), self.game.features(state)
        rows = np.zeros((SIZE, 2 * count + 1), np.float32)
        afterstates = self.game.afterstates(state)
        for column, after, _ in afterstates:
            rows[column, :count], rows[column, -1] = self.game.features(after), after.lost
        rows[:, count:-1] = (rows[:, :count] - now) / stores.SCALE / 3
        if 0 < len(afterstates) < SIZE:
            usable = np.array([column for column, _, _ in afterstates])
            rows = rows[usable[abs(usable - np.arange(SIZE)[:, None]).argmin(1)]]
        return rows


RECIPE = Recipe(
    Observation(),
    Layout(width=64),
    Settings(
        games=1500, gamma=0.97, learning_rate=0.003, first_epsilon=0.2, tau=0.05, mirror=False
    ),
)


def train_dqn(game: Drop7, seed: int, **changes: Any) -> Trainer:
    return DQNTrainer(game, seed, RECIPE, changes)


def dqn(game: Drop7, weights: stored.QNetwork | PathLike | None = None) -> Agent:
    """Play by a Q network. The shipped one was trained under the study's rules."""
    named = shipped("data") / "weights" / "drop7_dqn.npz" if weights is None else weights
    return stored.agent(game, Observation, named)
