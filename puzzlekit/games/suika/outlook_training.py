"""TD learning of the outlook, from whole games that are kept and sampled."""

from puzzlekit.core.extras import require

require("deep")

from collections import deque
from collections.abc import Iterator

import numpy as np
import torch
from torch import nn

from puzzlekit.agents.deep import checkpoints
from puzzlekit.agents.deep.runtime import one_thread
from puzzlekit.arena.episode import opening, training_seed
from puzzlekit.arena.trainer import Trainer
from puzzlekit.core.errors import number, whole
from puzzlekit.core.files import Arrays
from puzzlekit.core.keys import agent_generator, move_keys
from puzzlekit.game import Agent, Choice
from puzzlekit.games.suika import planner, study, surroundings
from puzzlekit.games.suika.game import Suika
from puzzlekit.games.suika.outlook import UNITS, Outlook
from puzzlekit.games.suika.rules import DROPPED_TYPES, RULES, WIDTH, Circles
from puzzlekit.games.suika.state import Pile

LOSING = -10.0
TRACE = 0.7  # the chance that a target looks one more move ahead
EXPLORING = 0.03
BATCH, RATE, DECAY = 256, 0.004, 0.1
KEPT_GAMES = 1500
CONSTANT_SCALE = 5  # so that Adam's small steps can move the constant far enough


class Record:
    """A game as one array: for each position a row (0, held, circles), and then its circles."""

    def __init__(self, rows: Circles, game: Suika) -> None:
        self.rows, self._starts = rows, np.flatnonzero(rows[:, 0] == 0)
        box = RULES[game.rules].radii, game.height
        self.tidiness = np.array([planner.tidiness(self[n][0], *box) for n in range(len(self))])

    def __len__(self) -> int:
        return len(self._starts)

    def __getitem__(self, move: int) -> tuple[Circles, int]:
        start = self._starts[move]
        _, held, count = self.rows[start].tolist()
        circles = self.rows[start + 1 : start + 1 + count]
        circles.flags.writeable = False  # as a Pile's are, so that kernels are compiled once
        return circles, held

    def gain(self, move: int, moves: int, gamma: float) -> tuple[float, float, int]:
        """The discounted rise in tidiness over so many moves; what the position that they lead to
        then counts for, which is nothing once the game is lost; and that position."""
        last = min(move + moves, len(self) - 1)
        discounts = gamma ** np.arange(last - move + 1)
        rise = float(np.diff(self.tidiness[move : last + 1]) @ discounts[1:])
        if last < move + moves:
            return rise + discounts[-1] * LOSING, 0.0, last
        return rise, discounts[-1], last


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        sizes = (surroundings.INPUTS, UNITS), (UNITS, UNITS)
        hidden = (part for size in sizes for part in (nn.Linear(*size), nn.ReLU()))
        last = nn.Linear(UNITS, 1, bias=False)
        last.weight.data *= 0.1
        self.circle, self.constant = nn.Sequential(*hidden, last), nn.Parameter(torch.zeros(1))

    def forward(self, rows: torch.Tensor, counts: torch.Tensor) -> torch.Tensor:
        piles = torch.repeat_interleave(counts)
        totals = torch.zeros(len(counts)).index_add(0, piles, self.circle(rows)[:, 0])
        return totals + CONSTANT_SCALE * self.constant


class OutlookLearning(Trainer):
    """Each step plays a game in the twin, and makes `updates` steps of gradient descent.

    A `planned` share of the games, the last ones, is played by a quick planner with the outlook so
    far. The rest are played by `dqn`, which is several times quicker.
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
        study.needs_pixels(game, "outlook")
        self.game, self.seed, self.steps = game.model(), seed, whole("games", games, 1)
        self.settings = {
            "games": self.steps,
            "planned": number("planned", planned, 0, 1),
            "gamma": number("gamma", gamma, 0, 1),
            "updates": whole("updates", updates, 1),
        }
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            self.network = Network()
        self.optimizer = torch.optim.AdamW(
            self.network.parameters(), RATE, weight_decay=DECAY, fused=True
        )
        self.records: deque[Record] = deque(maxlen=KEPT_GAMES)
        self.quick_player = self.game.agent("dqn")

    @property
    def learned(self) -> Outlook:
        arrays = checkpoints.arrays_of(self.network.circle.state_dict())
        return Outlook(self.game.rules, self.game.height, arrays)

    def agent(self) -> Agent:
        return planner.weighted(self.game, outlook=self.learned)

    def step(self, number: int) -> float:
        seed, left = training_seed(self.seed, number), 1 - number / self.steps
        rng = agent_generator(seed)
        player = self.agent() if left <= self.settings["planned"] else self.quick_player
        states, points = zip(*self._turns(player, seed, rng), strict=True)
        rows = (part for s in states for part in ([(0, s.held, len(s._array))], s._array))
        self.records.append(Record(np.concatenate(list(rows)).astype(np.int16), self.game))
        self.optimizer.param_groups[0]["lr"] = RATE * left
        with one_thread():
            for _ in range(self.settings["updates"]):
                self._learn(rng)
        return float(sum(points))

    def snapshot(self) -> Arrays:
        groups = checkpoints.groups_of({"network": self.network}, self.optimizer)
        games = {str(n): record.rows for n, record in enumerate(self.records)}
        return checkpoints.flattened(groups | {"games": games})

    def restore(self, arrays: Arrays) -> None:
        groups = checkpoints.grouped(arrays)
        checkpoints.restore(groups, {"network": self.network}, self.optimizer)
        games = groups.get("games", {})
        self.records.extend(Record(games[str(n)], self.game) for n in range(len(games)))

    def _turns(
        self, player: Agent, seed: int, rng: np.random.Generator
    ) -> Iterator[tuple[Pile, float]]:
        state, keys = opening(self.game, seed), move_keys(seed)
        while not state.lost:
            x = int(rng.integers(WIDTH)) if rng.random() < EXPLORING else None
            chosen = player(self.game, state, rng) if x is None else x
            action = chosen.action if isinstance(chosen, Choice) else chosen
            following, points = self.game.step(state, action, next(keys))
            yield state, points
            state = following

    def _learn(self, rng: np.random.Generator) -> None:
        piles, gains, shares, later_piles = [], [], [], []
        for chosen in rng.integers(len(self.records), size=BATCH):
            record = self.records[chosen]
            move, moves = int(rng.integers(len(record))), int(rng.geometric(1 - TRACE))
            gain, share, later = record.gain(move, moves, self.settings["gamma"])
            circles, held = record[move]
            # The planner also asks about piles whose next circle it does not know yet.
            piles.append((circles, held if rng.integers(DROPPED_TYPES + 1) else 0))
            gains.append(gain)
            shares.append(share)
            later_piles.append(record[later])
        with torch.no_grad():
            later_values = torch.tensor(shares, dtype=torch.float32) * self._values(later_piles)
            targets = torch.tensor(gains, dtype=torch.float32) + later_values
        loss = nn.functional.mse_loss(self._values(piles), targets)
        self.optimizer.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        self.optimizer.step()

    def _values(self, piles: list[tuple[Circles, int]]) -> torch.Tensor:
        counts, radii = [len(circles) for circles, _ in piles], RULES[self.game.rules].radii
        rows, start = np.empty((sum(counts), surroundings.INPUTS), np.float32), 0
        for circles, held in piles:
            surroundings.describe(circles, radii, self.game.height, held, rows[start:])
            start += len(circles)
        values: torch.Tensor = self.network(torch.from_numpy(rows), torch.tensor(counts))
        return values
