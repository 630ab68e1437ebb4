"""The tabular Q-learner of Zaffram's "Reinforcement Learning in Drop7", in plain Python.

The study makes "20 iterations before every turn". We read that as 20 trial drops from the
position in hand, each in a random column and each followed by an update.
"""

from collections.abc import Hashable
from typing import Any

import numpy as np

from puzzlekit.arena.episode import MAX_MOVES, opening, training_seed
from puzzlekit.arena.runner import Match, Move
from puzzlekit.arena.trainer import Trainer
from puzzlekit.core.errors import PuzzlekitError, number, whole
from puzzlekit.core.files import Arrays, Format, PathLike
from puzzlekit.game import Agent, Choice
from puzzlekit.games.drop7.game import Drop7
from puzzlekit.games.drop7.state import Position

FORMAT = Format("drop7 table", 1)
ALPHA, GAMMA, LOSING = 0.4, 0.9, -10
MAX_TRIALS = 1000
MAX_GAMES = 10_000  # about 1.5 GB


class QTable:
    """`Q[state, column]`, which starts at 0. Like the study's, it tells states apart by their
    discs and the disc in hand, and not by the level or the time to the rise."""

    def __init__(self, base: "QTable | None" = None) -> None:
        self._values: dict[Hashable, float] = {}
        self._base = base._values if base else {}

    def __getitem__(self, key: tuple[Position, int]) -> float:
        entry = _entry(key)
        return self._values[entry] if entry in self._values else self._base.get(entry, 0.0)

    def __contains__(self, key: tuple[Position, int]) -> bool:
        return _entry(key) in self._values

    def nudge(self, key: tuple[Position, int], amount: float) -> None:
        self._values[_entry(key)] = self[key] + amount

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return f"<QTable of {len(self):,} values>"

    def save(self, path: PathLike) -> None:
        FORMAT.write_arrays(path, {}, self._arrays())

    @classmethod
    def load(cls, path: PathLike) -> "QTable":
        _, arrays = FORMAT.read_arrays(path)
        with FORMAT.reading(path):
            return cls._of(arrays)

    def _arrays(self) -> Arrays:
        entries = np.array(list(self._values), np.int64).reshape(-1, 6)
        return {"entries": entries, "values": np.array(list(self._values.values()))}

    @classmethod
    def _of(cls, arrays: Arrays) -> "QTable":
        table, values = cls(), arrays["values"].astype(float).reshape(-1)
        if not np.isfinite(values).all():
            raise ValueError("some values are not numbers")
        entries = arrays["entries"]
        if entries.dtype.kind not in "iu" or entries.shape != (len(values), 6):
            raise ValueError("its entries are not six whole numbers for each value")
        table._values = dict(zip(map(tuple, entries.tolist()), values.tolist(), strict=True))
        return table


def _entry(key: Any) -> tuple[int, ...]:
    try:
        state, column = key
        return (*state._board[0], state._disc, column)
    except (TypeError, ValueError, AttributeError):
        raise PuzzlekitError(f"Look up Q[state, column]. This is not that:\n{key!r}") from None


class Learner:
    """An agent that changes its table as it plays."""

    def __init__(self, table: QTable, trials: int, alpha: float, gamma: float) -> None:
        self.table, self.trials, self.alpha, self.gamma = table, trials, alpha, gamma

    def __call__(self, game: Drop7, state: Position, rng: np.random.Generator) -> Choice:
        columns = game.actions(state)
        for column in rng.choice(columns, self.trials).tolist():
            self.learn(game, state, column, *game.step(state, column, rng))
        shuffled = rng.permutation(columns).tolist()  # so that a tie is broken at random
        values = {column: self.table[state, column] for column in columns}
        return Choice(max(shuffled, key=values.__getitem__), values)

    def learn(
        self, game: Drop7, state: Position, column: int, following: Position, points: float
    ) -> None:
        later = max((self.table[following, c] for c in game.actions(following)), default=0)
        target = points + LOSING * following.lost + self.gamma * later
        self.table.nudge((state, column), self.alpha * (target - self.table[state, column]))


def agent(table: QTable, trials: int) -> Agent:
    """It forgets each turn's trials, so that one game cannot change another."""

    def q(game: Drop7, state: Position, rng: np.random.Generator) -> Choice:
        return Learner(QTable(table), trials, ALPHA, GAMMA)(game, state, np.random.default_rng(rng))

    return q


class QLearning(Trainer):
    """The study's run: its results are those of the training games themselves."""

    def __init__(
        self,
        game: Drop7,
        seed: int,
        games: int = 1000,
        trials: int = 20,
        alpha: float = ALPHA,
        gamma: float = GAMMA,
    ) -> None:
        self.game, self.seed, self.measure = game, seed, game.headline
        self.steps = whole("games", games, 1, MAX_GAMES)
        self.learned: QTable = QTable()
        self.trials = whole("trials", trials, 0, MAX_TRIALS)
        self.rates = number("alpha", alpha, 0, 1), number("gamma", gamma, 0, 1)
        self.settings = {"games": games, "trials": trials, "alpha": alpha, "gamma": gamma}

    def step(self, number: int) -> float:
        seed, moves = training_seed(self.seed, number), list[Move]()
        learner = Learner(self.learned, self.trials, *self.rates)
        result = Match(self.game, learner, None, MAX_MOVES).run(seed, record=moves)
        states = [opening(self.game, seed), *(move.state for move in moves)]
        for state, move in zip(states, moves, strict=False):
            learner.learn(self.game, state, move.action, move.state, move.reward)
        return float(result[self.measure])

    def agent(self) -> Agent:
        return self.game.agent("q", weights=self.learned, trials=self.trials)

    def snapshot(self) -> Arrays:
        return self.learned._arrays()

    def restore(self, arrays: Arrays) -> None:
        self.learned = QTable._of(arrays)
