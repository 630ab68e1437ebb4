"""The tabular Q-learner of Zaffram's "Reinforcement Learning in Drop7", in plain Python.

Zaffram makes "20 iterations before every turn". We read that as 20 *trials*: drops from the
position in hand, each in a random column and each followed by an update.
"""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from puzzlekit.agents.q_learning import action_values, q_update
from puzzlekit.arena.episode import Episode, training_seed
from puzzlekit.arena.trainer import Trainer
from puzzlekit.core.errors import PuzzlekitError, number, whole
from puzzlekit.core.files import Arrays, Format, PathLike
from puzzlekit.game import Agent, Choice
from puzzlekit.games.drop7.game import Drop7
from puzzlekit.games.drop7.kernels.rules import GRID
from puzzlekit.games.drop7.state import Position

Entry: TypeAlias = tuple[int, ...]  # the grid's four masks, the disc in hand, and the column
ENTRY_LENGTH = 6

FORMAT = Format("drop7 table", 1)

# Zaffram's settings.
ALPHA = 0.4
GAMMA = 0.9
LOSING_REWARD = -10

MAX_TRIALS = 1000
MAX_GAMES = 10_000  # their table takes about 1.5 GB


class QTable:
    """A table of `Q[state, column]`, in which every value starts at 0.

    Like Zaffram's, it tells states apart by their discs and the disc in hand, and not by the level
    or the time to the rise. Given a `base`, it starts from that table's values and leaves them be.
    """

    def __init__(self, base: "QTable | None" = None) -> None:
        self.entries: dict[Entry, float] = {}
        self._base_entries = base.entries if base else {}

    def __getitem__(self, key: tuple[Position, int]) -> float:
        entry = _entry(key)
        if entry in self.entries:
            return self.entries[entry]
        return self._base_entries.get(entry, 0.0)

    def __contains__(self, key: tuple[Position, int]) -> bool:
        return _entry(key) in self.entries

    def nudge(self, key: tuple[Position, int], amount: float) -> None:
        """Add `amount` to the value of (state, column)."""
        self.entries[_entry(key)] = self[key] + amount

    def __len__(self) -> int:
        return len(self.entries)

    def __repr__(self) -> str:
        return f"<QTable of {len(self):,} values>"

    def save(self, path: PathLike) -> None:
        """Write the table to an npz file."""
        FORMAT.write_arrays(path, {}, self.to_arrays())

    @classmethod
    def load(cls, path: PathLike) -> "QTable":
        """Read a file that `save` wrote."""
        _, arrays = FORMAT.read_arrays(path)
        with FORMAT.reading(path):
            return cls.from_arrays(arrays)

    def to_arrays(self) -> Arrays:
        """The table as an array of its entries, and one of their values."""
        entries = np.array(list(self.entries), np.int64).reshape(-1, ENTRY_LENGTH)
        values = np.array(list(self.entries.values()))
        return {"entries": entries, "values": values}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "QTable":
        """The table that `to_arrays` gave these arrays for."""
        values = arrays["values"].astype(float).reshape(-1)
        if not np.isfinite(values).all():
            raise ValueError("some values are not numbers")
        entries = arrays["entries"]
        are_whole = entries.dtype.kind in "iu"
        if not are_whole or entries.shape != (len(values), ENTRY_LENGTH):
            raise ValueError("its entries are not six whole numbers for each value")
        table = cls()
        table.entries = dict(zip(map(tuple, entries.tolist()), values.tolist(), strict=True))
        return table


def _entry(key: Any) -> Entry:
    """What a table keeps the value of (state, column) under."""
    try:
        state, column = key
        return (*state.board[GRID], state.disc_code, column)
    except (TypeError, ValueError, AttributeError):
        raise PuzzlekitError(f"Look up Q[state, column]. This is not that:\n{key!r}") from None


@dataclass
class TrialAgent:
    """The agent that learns from trials before each move, and so changes its table as it plays."""

    Q: QTable
    trials: int
    alpha: float = ALPHA
    gamma: float = GAMMA

    def __call__(self, game: Drop7, state: Position, rng: np.random.Generator) -> Choice:
        columns = game.actions(state)
        for column in rng.choice(columns, self.trials).tolist():
            next_state, points = game.step(state, column, rng)
            self.learn(game, state, column, next_state, points)

        values = action_values(game, self.Q, state)
        shuffled = rng.permutation(columns).tolist()  # so that a tie is broken at random
        best = Choice.best({column: values[column] for column in shuffled})
        return Choice(best.action, values)

    def learn(
        self, game: Drop7, state: Position, column: int, next_state: Position, points: float
    ) -> None:
        """Make Q-learning's update for one drop, with a penalty if it lost the game."""
        reward = points + LOSING_REWARD if next_state.lost else points
        q_update(game, self.Q, state, column, reward, next_state, self.alpha, self.gamma)


def agent(Q: QTable, trials: int) -> Agent:
    """A TrialAgent that forgets each turn's trials, so that one game cannot change another."""

    def q(game: Drop7, state: Position, rng: np.random.Generator) -> Choice:
        for_this_turn = TrialAgent(QTable(base=Q), trials)
        return for_this_turn(game, state, np.random.default_rng(rng))

    return q


class QLearning(Trainer):
    """The training method "q": Zaffram's run, whose results are those of the training games."""

    def __init__(
        self,
        game: Drop7,
        seed: int,
        games: int = 1000,
        trials: int = 20,
        alpha: float = ALPHA,
        gamma: float = GAMMA,
    ) -> None:
        self.game = game
        self.seed = seed
        self.measure = game.headline
        self.learned: QTable = QTable()
        self.steps = whole("games", games, 1, MAX_GAMES)
        self.trials = whole("trials", trials, 0, MAX_TRIALS)
        self.alpha = number("alpha", alpha, 0, 1)
        self.gamma = number("gamma", gamma, 0, 1)
        self.settings = {"games": games, "trials": trials, "alpha": alpha, "gamma": gamma}

    def step(self, number: int) -> float:
        """Play one game, with trials before each move. Then learn from the moves that were made."""
        player = TrialAgent(self.learned, self.trials, self.alpha, self.gamma)
        episode = Episode(self.game, training_seed(self.seed, number))
        trajectory = []
        while not episode.over:
            state = episode.state
            column = player(self.game, state, episode.rng).action
            next_state, points = episode.step(column)
            trajectory.append((state, column, next_state, points))
        for state, column, next_state, points in trajectory:
            player.learn(self.game, state, column, next_state, points)
        return float(episode.headline())

    def agent(self) -> Agent:
        return self.game.agent("q", weights=self.learned, trials=self.trials)

    def snapshot(self) -> Arrays:
        return self.learned.to_arrays()

    def restore(self, arrays: Arrays) -> None:
        self.learned = QTable.from_arrays(arrays)
