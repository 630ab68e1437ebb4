"""TD learning of the planner's value network, from a replay buffer of whole games.

    for each game:
        play it, and keep its trajectory
        repeat several times:
            sample a batch of positions from the trajectories, and a random n for each
            target = the discounted rewards of the next n moves + γⁿ V(the position after them)
            take a step of gradient descent on (V(position) − target)²

A move's reward is the rise in the shipped heuristic. The random n makes the target, on average,
the λ-return (Sutton and Barto 2018, section 12.1).
"""

from puzzlekit.core.extras import require

require("deep")

from collections import deque
from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from torch import nn

from puzzlekit.agents.deep import checkpoints
from puzzlekit.agents.deep.runtime import one_thread
from puzzlekit.arena.episode import Episode, training_seed
from puzzlekit.arena.trainer import Trainer
from puzzlekit.core.errors import number, whole
from puzzlekit.core.files import Arrays
from puzzlekit.game import Agent
from puzzlekit.games.suika.agents import shipped_heuristic, weighted
from puzzlekit.games.suika.game import Suika, needs_pixels
from puzzlekit.games.suika.kernels import circle_inputs
from puzzlekit.games.suika.kernels.network import UNITS
from puzzlekit.games.suika.rules import DROPPED_TYPES, NO_TYPE, RULES, TYPE, WIDTH, CircleArray
from puzzlekit.games.suika.state import Pile
from puzzlekit.games.suika.values import ValueNetwork

LOSING_REWARD = -10.0
LAMBDA = 0.7  # the probability that a target looks one more move ahead
EPSILON = 0.03  # the probability of a random drop
BATCH_SIZE = 256
LEARNING_RATE = 0.004  # at first; it falls to 0
WEIGHT_DECAY = 0.1
KEPT_GAMES = 1500
CONSTANT_SCALE = 5  # so that Adam's small steps can move the constant far enough


class Position(NamedTuple):
    """All that the value network reads of a pile."""

    circles: CircleArray
    held: int


class NStepReturn(NamedTuple):
    """The parts of a target, which is `rewards + discount * V(the position at index end)`."""

    rewards: float
    discount: float  # 0 if the game was lost on the way
    end: int


class Trajectory:
    """The position before each move of a game. The last move lost.

    They are kept in one array, which a checkpoint can store. Each position is a heading row,
    (NO_TYPE, the held type, the number of circles), and then its circle array.
    """

    def __init__(self, rows: CircleArray, game: Suika) -> None:
        self.rows = rows
        self._headings = np.flatnonzero(rows[:, TYPE] == NO_TYPE)
        radii = RULES[game.rules].radii
        piles = (self[move].circles for move in range(len(self)))
        self.heuristic = np.array([shipped_heuristic(pile, radii, game.height) for pile in piles])

    @classmethod
    def of(cls, states: list[Pile], game: Suika) -> "Trajectory":
        """The trajectory of a game that went through these states."""
        parts = []
        for state in states:
            parts.append(np.array([(NO_TYPE, state.held, len(state.array))], np.int16))
            parts.append(state.array)
        return cls(np.concatenate(parts), game)

    def __len__(self) -> int:
        return len(self._headings)

    def __getitem__(self, move: int) -> Position:
        heading = self._headings[move]
        _, held, count = self.rows[heading].tolist()
        circles = self.rows[heading + 1 : heading + 1 + count]
        circles.flags.writeable = False  # as a Pile's are, so that kernels are compiled once
        return Position(circles, held)

    def n_step_return(self, move: int, n: int, gamma: float) -> NStepReturn:
        """The return of the n moves from this one on. Even the first reward is discounted."""
        end = min(move + n, len(self) - 1)
        discounts = gamma ** np.arange(end - move + 1)
        rises = np.diff(self.heuristic[move : end + 1])
        rewards = float(rises @ discounts[1:])
        if end < move + n:  # the game was lost within those moves
            return NStepReturn(rewards + discounts[-1] * LOSING_REWARD, 0.0, end)
        return NStepReturn(rewards, discounts[-1], end)


class TorchNetwork(nn.Module):
    """The value network in PyTorch: a constant, plus one small network's output for each circle."""

    def __init__(self) -> None:
        super().__init__()
        output = nn.Linear(UNITS, 1, bias=False)
        output.weight.data *= 0.1  # a pile has dozens of circles, so each starts by adding little
        self.circle = nn.Sequential(
            nn.Linear(circle_inputs.INPUTS, UNITS),
            nn.ReLU(),
            nn.Linear(UNITS, UNITS),
            nn.ReLU(),
            output,
        )
        self.constant = nn.Parameter(torch.zeros(1))

    def forward(self, rows: torch.Tensor, counts: torch.Tensor) -> torch.Tensor:
        """The value of each pile, given all their circles' rows and how many belong to each."""
        pile_of_each_row = torch.repeat_interleave(counts)
        circle_values = self.circle(rows)[:, 0]
        totals = torch.zeros(len(counts)).index_add(0, pile_of_each_row, circle_values)
        return totals + CONSTANT_SCALE * self.constant


class ValueNetworkTrainer(Trainer):
    """Each step plays a game in the fast engine, and makes `updates` steps of gradient descent.

    A `planned` share of the games, the last ones, is played by a quick planner with the network so
    far. The rest are played by `long_dqn`, which is several times quicker.
    """

    def __init__(
        self,
        game: Suika,
        seed: int,
        games: int = 1200,
        planned: float = 0.15,
        gamma: float = 0.97,
        updates: int = 10,
    ) -> None:
        needs_pixels(game, "value_network")
        self.game = game.model()
        self.seed = seed
        self.steps = whole("games", games, 1)
        self.settings = {
            "games": self.steps,
            "planned": number("planned", planned, 0, 1),
            "gamma": number("gamma", gamma, 0, 1),
            "updates": whole("updates", updates, 1),
        }
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            self.network = TorchNetwork()
        self.optimizer = torch.optim.AdamW(
            self.network.parameters(), LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True
        )
        self.trajectories: deque[Trajectory] = deque(maxlen=KEPT_GAMES)
        self.dqn_player = self.game.agent("long_dqn")

    @property
    def learned(self) -> ValueNetwork:
        arrays = checkpoints.arrays_of(self.network.circle.state_dict())
        return ValueNetwork(self.game.rules, self.game.height, arrays)

    def agent(self) -> Agent:
        return weighted(self.game, value_network=self.learned)

    def step(self, number: int) -> float:
        share_left = 1 - number / self.steps
        player = self.agent() if share_left <= self.settings["planned"] else self.dqn_player
        episode = Episode(self.game, training_seed(self.seed, number), max_moves=0)
        self.trajectories.append(self._play(episode, player))
        for group in self.optimizer.param_groups:
            group["lr"] = LEARNING_RATE * share_left
        with one_thread():
            for _ in range(self.settings["updates"]):
                self._update(episode.rng)
        return float(episode.score)

    def snapshot(self) -> Arrays:
        groups = checkpoints.groups_of({"network": self.network}, self.optimizer)
        groups["games"] = {str(n): each.rows for n, each in enumerate(self.trajectories)}
        return checkpoints.flattened(groups)

    def restore(self, arrays: Arrays) -> None:
        groups = checkpoints.grouped(arrays)
        checkpoints.restore(groups, {"network": self.network}, self.optimizer)
        games = groups.get("games", {})
        self.trajectories.extend(Trajectory(games[str(n)], self.game) for n in range(len(games)))

    def _play(self, episode: Episode, player: Agent) -> Trajectory:
        """Play an episode to its end, ε-greedily."""
        rng = episode.rng
        states = []
        while not episode.over:
            states.append(episode.state)
            if rng.random() < EPSILON:
                x = int(rng.integers(WIDTH))
            else:
                x = player(self.game, episode.state, rng).action
            episode.step(x)
        return Trajectory.of(states, self.game)

    def _update(self, rng: Generator) -> None:
        """Take one step of gradient descent, on a random batch."""
        chosen = rng.integers(len(self.trajectories), size=BATCH_SIZE)
        samples = [self._sample(self.trajectories[index], rng) for index in chosen]
        positions, rewards, discounts, later_positions = zip(*samples, strict=True)
        with torch.no_grad():
            future = torch.tensor(discounts, dtype=torch.float32) * self._values(later_positions)
            targets = torch.tensor(rewards, dtype=torch.float32) + future
        loss = nn.functional.mse_loss(self._values(positions), targets)
        self.optimizer.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        self.optimizer.step()

    def _sample(
        self, trajectory: Trajectory, rng: Generator
    ) -> tuple[Position, float, float, Position]:
        """A random position, and its target's rewards, discount and later position."""
        move = int(rng.integers(len(trajectory)))
        n = int(rng.geometric(1 - LAMBDA))
        rewards, discount, end = trajectory.n_step_return(move, n, self.settings["gamma"])
        position = trajectory[move]
        # The planner also asks about piles whose held circle it does not know yet.
        if rng.integers(DROPPED_TYPES + 1) == 0:
            position = Position(position.circles, NO_TYPE)
        return position, rewards, discount, trajectory[end]

    def _values(self, positions: tuple[Position, ...]) -> torch.Tensor:
        radii = RULES[self.game.rules].radii
        counts = [len(position.circles) for position in positions]
        rows = np.empty((sum(counts), circle_inputs.INPUTS), np.float32)
        start = 0
        for circles, held in positions:
            circle_inputs.describe(circles, radii, self.game.height, held, rows[start:])
            start += len(circles)
        values: torch.Tensor = self.network(torch.from_numpy(rows), torch.tensor(counts))
        return values
