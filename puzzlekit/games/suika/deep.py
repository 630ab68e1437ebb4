"""DQN on Suika: what a network sees and earns, the study's recipe, and ours."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np

from puzzlekit.agents.deep import stored
from puzzlekit.agents.deep.settings import Layout, Settings
from puzzlekit.agents.deep.task import Inputs, Task
from puzzlekit.agents.deep.training import DQNTrainer, Recipe
from puzzlekit.agents.weights import vector
from puzzlekit.arena.trainer import Trainer
from puzzlekit.core.errors import unknown, whole
from puzzlekit.core.files import PathLike, shipped
from puzzlekit.game import Agent
from puzzlekit.games.suika import landings, planner, prospects, study
from puzzlekit.games.suika.game import Suika
from puzzlekit.games.suika.rules import WIDTH
from puzzlekit.games.suika.state import Pile

INPUTS = ("normal", "simple", "absolute", "relative", "prospects")
LOSING = -3
UNTIDY_END = -5


def merges(before: Pile, after: Pile, points: float) -> float:
    """How many circles fewer there are: the merges, less the one that was dropped."""
    return LOSING if after.lost else len(before._array) - len(after._array)


def tidiness(before: Pile, after: Pile, points: float) -> float:
    """How much better the planner's evaluation likes the pile."""
    return UNTIDY_END if after.lost else (_judged(after) - _judged(before)) / 2


def shaped(before: Pile, after: Pile, points: float) -> float:
    """The study's reward. It names none for losing, so the last drop earns nothing."""
    return 0 if after.lost else study.turn_reward(before, after)


REWARDS = {"study": shaped, "merges": merges, "tidiness": tidiness}


@dataclass(frozen=True)
class Observation:
    inputs: str = "relative"
    reward: str = "merges"
    places: int = 32  # the outputs: where a circle may be let go, at even steps
    slices: int = 50  # of a top view

    def __post_init__(self) -> None:
        for name, choices in (("inputs", INPUTS), ("reward", list(REWARDS))):
            if getattr(self, name) not in choices:
                raise unknown(f"choice of {name} called", getattr(self, name), choices)
        for name in ("places", "slices"):
            vars(self)[name] = whole(name, getattr(self, name), 1, WIDTH)

    def task(self, game: Suika) -> Task:
        """Training is in the twin."""
        study.needs_pixels(game, "dqn")
        xs = tuple(_places(self.places).tolist())
        return Task(game.model(), xs, self.look, REWARDS[self.reward], self.mirrored)

    def look(self, state: Pile) -> Inputs:
        if self.inputs in ("normal", "simple"):
            return self._from_above(state)
        pile, xs = (state._array, state._radii), _places(self.places)
        if self.inputs == "absolute":
            rows = np.empty((self.places, 3), np.float32)
            rows[:, 0], rows[:, 1:] = state._top_view[xs] / 5, (state.held / 5, state.next / 5)
        elif self.inputs == "relative":
            rows = np.empty((self.places, len(landings.RELATIVE)), np.float32)
            landings.relative(*pile, state._height, state.held, xs, rows)
        else:
            rows = np.empty((self.places, prospects.INPUTS), np.float32)
            box = state._height, state.held, state.next
            prospects.describe(*pile, box, xs, prospects.scratch(), rows)
        return rows

    def mirrored(self, inputs: Inputs) -> Inputs:
        if inputs.ndim == 1:
            return np.concatenate([inputs[-3::-1], inputs[-2:]])
        rows = inputs[::-1].copy()
        if self.inputs != "absolute":
            rows[:, landings.SLOPE] *= -1
        return rows

    def _from_above(self, state: Pile) -> Inputs:
        """The commonest type in each slice, the smaller on a tie; then the held and the next."""
        kinds, types = len(state._radii), state._top_view
        if self.inputs == "simple":
            types = types * (types == state.held)
        cells = np.arange(WIDTH) * self.slices // WIDTH * kinds + types
        counts = np.bincount(cells, minlength=self.slices * kinds).reshape(self.slices, kinds)
        return np.array([*counts.argmax(1).tolist(), state.held, state.next], np.float32)


@functools.cache
def _places(count: int) -> landings.Places:
    return ((np.arange(count) + 0.5) * WIDTH / count).astype(np.int64)


def _judged(state: Pile) -> float:
    return planner.tidiness(state._array, state._radii, state._height, state.held)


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
    """As Poelsma (2025) describes it. docs/games.md lists what we had to choose."""
    return DQNTrainer(game, seed, AS_PUBLISHED, changes)


def repaired_dqn(game: Suika, seed: int, **changes: Any) -> Trainer:
    return DQNTrainer(game, seed, REPAIRED, changes)


def long_dqn(game: Suika, seed: int, **changes: Any) -> Trainer:
    """The run behind the shipped network."""
    return DQNTrainer(game, seed, LONG, changes)


def landing_rule(game: Suika) -> Agent:
    """What a person might write in a minute, given the relative inputs."""
    weights = {"chain": 3, "near a twin": 1, "near the next size": 1, "height": -1, "loses": -9}
    worth = vector(weights, landings.RELATIVE)
    return Observation().task(game).agent(lambda rows: rows @ worth)


def dqn(game: Suika, weights: stored.QNetwork | PathLike | None = None) -> Agent:
    """Play by a Q network, the shipped one unless `weights` gives another. Nothing is simulated."""
    study.needs_pixels(game, "dqn")
    named = shipped("data") / "weights" / "suika_dqn.npz" if weights is None else weights
    return stored.agent(game, Observation, named)
