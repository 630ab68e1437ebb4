"""DQN on Suika: what a network observes and earns, the study's recipe, and ours."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np

from puzzlekit.agents.deep import stored
from puzzlekit.agents.deep.settings import Layout, Settings
from puzzlekit.agents.deep.task import Inputs, Task
from puzzlekit.agents.deep.training import DQNTrainer, Recipe
from puzzlekit.arena.trainer import Trainer
from puzzlekit.core.errors import unknown, whole
from puzzlekit.core.files import PathLike, shipped
from puzzlekit.game import Agent, foreign_state
from puzzlekit.games.suika import study
from puzzlekit.games.suika.agents import shipped_heuristic
from puzzlekit.games.suika.game import Suika, needs_pixels
from puzzlekit.games.suika.kernels import prospect_inputs, relative_inputs
from puzzlekit.games.suika.kernels.relative_inputs import Relative
from puzzlekit.games.suika.rules import DROPPED_TYPES, NO_TYPE, WIDTH, Ints, evenly_spaced
from puzzlekit.games.suika.state import Pile, types_from_above

INPUTS = ("normal", "simple", "absolute", "relative", "prospects")
MERGES_IF_LOST = -3
TIDINESS_IF_LOST = -5


def merges(before: Pile, after: Pile, points: float) -> float:
    """The reward of how many circles fewer there are: the merges, less the one that was dropped."""
    if after.lost:
        return MERGES_IF_LOST
    return len(before.array) - len(after.array)


def tidiness(before: Pile, after: Pile, points: float) -> float:
    """The reward of how much better the planner's heuristic finds the pile."""
    if after.lost:
        return TIDINESS_IF_LOST
    old_value = shipped_heuristic(before.array, before.radii, before.height, before.held)
    new_value = shipped_heuristic(after.array, after.radii, after.height, after.held)
    return (new_value - old_value) / 2


def shaped(before: Pile, after: Pile, points: float) -> float:
    """The study's reward. It names none for losing, so the last drop earns nothing."""
    return 0 if after.lost else study.turn_reward(before, after)


REWARDS = {"study": shaped, "merges": merges, "tidiness": tidiness}


@dataclass(frozen=True)
class Observation:
    """A choice of inputs, outputs and reward for a network.

    It has an output for each of `places` drops, at even steps across the box. `inputs` is one of:

        normal      the top view in so many `slices`, and then the held and the next type
        simple      the same, but with only the held circle's twins in view
        absolute    a row for each drop: the type that is seen there, the held type and the next
        relative    a row of 9 for each drop: see kernels/relative_inputs.py
        prospects   a row of 66 for each drop: see kernels/prospect_inputs.py
    """

    inputs: str = "relative"
    reward: str = "merges"
    places: int = 32
    slices: int = 50

    def __post_init__(self) -> None:
        if self.inputs not in INPUTS:
            raise unknown("choice of inputs called", self.inputs, INPUTS)
        if self.reward not in list(REWARDS):
            raise unknown("choice of reward called", self.reward, REWARDS)
        # The class is frozen.
        object.__setattr__(self, "places", whole("places", self.places, 1, WIDTH))
        object.__setattr__(self, "slices", whole("slices", self.slices, 1, WIDTH))

    def task(self, game: Suika) -> Task:
        """The task of learning this game, in its fast engine."""
        needs_pixels(game, "dqn")
        actions = tuple(_drops(self.places).tolist())
        return Task(game.model(), actions, self.observe, REWARDS[self.reward], self.mirrored)

    def observe(self, state: Pile) -> Inputs:
        """The network's inputs for a pile."""
        if not isinstance(state, Pile):
            raise foreign_state(Suika(), state)
        if self.inputs == "absolute":
            return _absolute(state, _drops(self.places))
        if self.inputs == "relative":
            return _relative(state, _drops(self.places))
        if self.inputs == "prospects":
            return _prospects(state, _drops(self.places))
        return _top_view(state, self.slices, only_twins=self.inputs == "simple")

    look = observe  # the name that lessons of an earlier release call it by

    def mirrored(self, inputs: Inputs) -> Inputs:
        """The inputs for the mirror image of the pile that gave these."""
        if inputs.ndim == 1:
            view, held_and_next = inputs[:-2], inputs[-2:]
            return np.concatenate([view[::-1], held_and_next])
        rows = inputs[::-1].copy()
        if self.inputs != "absolute":
            rows[:, Relative.SLOPE] *= -1
        return rows


@functools.cache
def _drops(count: int) -> Ints:
    """The x that each of a network's outputs stands for."""
    return evenly_spaced(count)


def _top_view(state: Pile, slices: int, only_twins: bool) -> Inputs:
    """The commonest type in each slice, the smaller on a tie; then the held type and the next."""
    types = types_from_above(state.packed, state.rules)
    if only_twins:
        types[types != state.held] = NO_TYPE
    type_count = len(state.radii)
    slice_of_each_x = np.arange(WIDTH) * slices // WIDTH
    cells = slice_of_each_x * type_count + types  # as indices in a flat table of [slice, type]
    counts = np.bincount(cells, minlength=slices * type_count).reshape(slices, type_count)
    commonest = counts.argmax(axis=1).tolist()
    return np.array([*commonest, state.held, state.next], np.float32)


def _absolute(state: Pile, drops: Ints) -> Inputs:
    rows = np.empty((len(drops), 3), np.float32)
    seen, held, following = rows.T  # its three columns
    seen[:] = types_from_above(state.packed, state.rules)[drops] / DROPPED_TYPES
    held[:] = state.held / DROPPED_TYPES
    following[:] = state.next / DROPPED_TYPES
    return rows


def _relative(state: Pile, drops: Ints) -> Inputs:
    rows = np.empty((len(drops), relative_inputs.INPUTS), np.float32)
    relative_inputs.describe(state.array, state.radii, state.height, state.held, drops, rows)
    return rows


def _prospects(state: Pile, drops: Ints) -> Inputs:
    rows = np.empty((len(drops), prospect_inputs.INPUTS), np.float32)
    scratch = prospect_inputs.new_scratch()
    prospect_inputs.describe(
        state.array, state.radii, state.height, state.held, state.next, drops, scratch, rows
    )
    return rows


AS_PUBLISHED = Recipe(
    Observation("normal", "study", places=WIDTH),
    Layout(width=256, depth=1, shared=False, dueling=False),
    Settings(
        games=1000,
        gamma=0.99,
        decay=False,
        first_epsilon=0.5,
        last_epsilon=0,
        loss="l1",
        tau=1,
        double=False,
        mirror=False,
    ),
)
REPAIRED = Recipe(Observation(), Layout(), Settings())
LONG = Recipe(
    Observation("prospects", "tidiness", places=40),
    Layout(width=64),
    Settings(
        games=1400,
        gamma=0.85,
        learning_rate=0.004,
        first_epsilon=0.25,
        last_epsilon=0.04,
        memory=30_000,
        batch=96,
        every=48,
        mirror=False,
    ),
)


def study_dqn(game: Suika, seed: int, **changes: Any) -> Trainer:
    """DQN as Poelsma (2025) describes it. docs/games.md lists what we had to choose."""
    return DQNTrainer(game, seed, AS_PUBLISHED, changes)


def repaired_dqn(game: Suika, seed: int, **changes: Any) -> Trainer:
    """A short run of DQN, with relative inputs and every other repair."""
    return DQNTrainer(game, seed, REPAIRED, changes)


def long_dqn(game: Suika, seed: int, **changes: Any) -> Trainer:
    """The run of DQN that made the network of the agent `long_dqn`."""
    return DQNTrainer(game, seed, LONG, changes)


def landing_rule(game: Suika) -> Agent:
    """The agent that a person might write in a minute: a weighted sum of the relative inputs."""
    weights = np.zeros(relative_inputs.INPUTS)
    weights[Relative.CHAIN] = 3
    weights[Relative.NEAR_TWIN] = 1
    weights[Relative.NEAR_SUCCESSOR] = 1
    weights[Relative.HEIGHT] = -1
    weights[Relative.LOSES] = -9
    return Observation("relative").task(game).agent(lambda rows: rows @ weights)


def dqn(game: Suika, weights: stored.QNetwork | PathLike | None = None) -> Agent:
    """Play by a Q network: by default, the one distilled from the planner. Nothing is simulated."""
    needs_pixels(game, "dqn")
    if weights is None:
        weights = shipped("data") / "weights" / "suika_distilled.npz"
    return stored.agent(game, Observation, weights)


def long_dqn_agent(game: Suika) -> Agent:
    """Play by the shipped Q network that DQN alone has trained."""
    return dqn(game, shipped("data") / "weights" / "suika_dqn.npz")
