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
from puzzlekit.games.drop7.features import FEATURES, SCALE
from puzzlekit.games.drop7.game import Drop7
from puzzlekit.games.drop7.rules import CODES, EMPTY, OPENED, SIZE
from puzzlekit.games.drop7.state import Position

INPUTS = ("board", "features")
SURVIVAL_REWARD = 0.1
LARGE_CHANGE = 3  # a drop that changes a count by this much gives an input of 1

# The parts of a row of "features" inputs.
AFTER = slice(0, len(FEATURES))
CHANGES = slice(len(FEATURES), 2 * len(FEATURES))
IS_LOST = 2 * len(FEATURES)
ROW_LENGTH = IS_LOST + 1

# A row for each code. Only an afterstate has an opened grey, so its row is all 0.
ONE_HOT = np.eye(CODES, OPENED, dtype=np.float32)


def survival(state: Position, next_state: Position, points: float) -> float:
    """The reward that DQN learns from: a little for each drop that does not lose."""
    return 0 if next_state.lost else SURVIVAL_REWARD


@dataclass(frozen=True)
class Observation:
    """What the network is shown: the raw "board", or the "features" of each afterstate."""

    inputs: str = "features"

    def __post_init__(self) -> None:
        if self.inputs not in INPUTS:
            raise unknown("choice of inputs called", self.inputs, INPUTS)

    def task(self, game: Drop7) -> Task:
        """The task of choosing a column from these inputs."""
        observe = _board_inputs if self.inputs == "board" else _FeatureInputs(game)
        return Task(game, range(SIZE), observe, reward=survival, mirrored=np.flipud)


def _board_inputs(state: Position) -> Inputs:
    """A row for each column: its cells and the disc in hand, one-hot, and the time to the rise."""
    codes = []
    for discs in state.columns:
        empty_cells = [EMPTY] * (SIZE - len(discs))
        codes.append([*discs, *empty_cells, state.disc_code])
    cells = ONE_HOT[codes].reshape(SIZE, -1)
    until_rise = np.full(SIZE, state.until_rise / 10, np.float32)
    return np.column_stack([cells, until_rise])


@dataclass(frozen=True)
class _FeatureInputs:
    """A row for each column: its afterstate's features, their changes, and whether it is lost."""

    game: Drop7

    def __call__(self, state: Position) -> Inputs:
        rows = np.zeros((SIZE, ROW_LENGTH), np.float32)
        legal = []
        for column, after, _ in self.game.afterstates(state):
            rows[column, AFTER] = self.game.features(after)
            rows[column, IS_LOST] = after.lost
            legal.append(column)
        rows[:, CHANGES] = (rows[:, AFTER] - self.game.features(state)) / SCALE / LARGE_CHANGE
        if 0 < len(legal) < SIZE:
            # The output for a full column plays the nearest legal one, so it is shown that row.
            rows = rows[[_nearest(legal, column) for column in range(SIZE)]]
        return rows


def _nearest(legal: list[int], column: int) -> int:
    return min(legal, key=lambda other: abs(other - column))


RECIPE = Recipe(
    Observation(),
    Layout(width=64),
    Settings(
        games=1500, gamma=0.97, learning_rate=0.003, first_epsilon=0.2, tau=0.05, mirror=False
    ),
)


def train_dqn(game: Drop7, seed: int, **changes: Any) -> Trainer:
    """The training method "dqn": RECIPE, with any of its settings changed."""
    return DQNTrainer(game, seed, RECIPE, changes)


def dqn(game: Drop7, weights: stored.QNetwork | PathLike | None = None) -> Agent:
    """Play by a Q network. The shipped one was trained under the study's rules."""
    network = shipped("data") / "weights" / "drop7_dqn.npz" if weights is None else weights
    return stored.agent(game, Observation, network)
