"""The study's two training methods, each on a table of whole boards or an n-tuple network.

Their updates are in kernels/learning.py.
"""

import math
from abc import abstractmethod
from typing import Any, ClassVar

from puzzlekit.arena.episode import training_seed
from puzzlekit.arena.trainer import Trainer
from puzzlekit.core.errors import PuzzlekitError, flag, number, whole
from puzzlekit.core.files import Arrays, PathLike
from puzzlekit.game import Agent
from puzzlekit.games.twenty48.game import Twenty48
from puzzlekit.games.twenty48.kernels import learning, ntuples
from puzzlekit.games.twenty48.kernels.values import NO_MOVE, ValueFunction, read_from_python
from puzzlekit.games.twenty48.values import BoardTable, Network

TABLE_ALPHA = 0.0025  # the study's
NETWORK_ALPHA = 0.1
COHERENT_ALPHA = 1
NETWORK_ALPHA_DECAY = 0.25
MAX_GAMES = 100_000_000
MAX_TABLE_GAMES = 400_000  # about 2 GB of boards
LARGEST_SANE_VALUE = 1e12


class GreedyTrainer(Trainer):
    """A method that plays each game greedily, and then learns from its trajectory.

    network      "table" for whole boards, or what `Network` takes.
    alpha        the learning rate: by default the study's on a table, 1 with coherence, else 0.1.
    alpha_decay  the share of the games, at the end, in which alpha falls to 0. By default it is
                 0 on a table, else 0.25.
    backward     learn from each game's last move first. This is the default but on a table.
    coherence    give each weight its own learning rate.
    rounding     save each weight as a multiple of this, for a smaller file.
    """

    agent_name: ClassVar[str]
    per_move: ClassVar[bool]

    def __init__(
        self,
        game: Twenty48,
        seed: int,
        games: int = 10_000,
        network: Any = "small",
        alpha: float | None = None,
        alpha_decay: float | None = None,
        backward: bool | None = None,
        coherence: bool = False,
        rounding: float = 0,
    ) -> None:
        on_table = isinstance(network, str) and network == "table"
        coherence = flag("coherence", coherence)
        if coherence and (on_table or self.per_move):
            raise PuzzlekitError("coherence works only for td on an n-tuple network.")
        if alpha is None:
            alpha = _default_alpha(on_table, coherence)
        if alpha_decay is None:
            alpha_decay = 0 if on_table else NETWORK_ALPHA_DECAY
        if backward is None:
            backward = not on_table

        self.game = game
        self.study_rules = game.rules == "study"
        self.seed = seed
        self.steps = whole("games", games, 1, MAX_TABLE_GAMES if on_table else MAX_GAMES)
        self.alpha = number("alpha", alpha, 0, 1)
        self.alpha_decay = number("alpha_decay", alpha_decay, 0, 1)
        self.backward = flag("backward", backward)
        self.rounding = number("rounding", rounding, 0)
        self.trajectory = learning.new_trajectory()

        if on_table:
            self.learned = BoardTable(self.per_move)
        else:
            self.learned = Network(network, self.per_move)
            network = self.learned.tuples_in_hex().replace(" ", "+")
        self.coherent = ntuples.with_coherence(self.learned.for_kernels()) if coherence else None
        self.settings = {
            "games": self.steps,
            "network": network,
            "alpha": self.alpha,
            "alpha_decay": self.alpha_decay,
            "backward": self.backward,
            "coherence": coherence,
        }

    @abstractmethod
    def learn(self, V: ValueFunction, moves: int, alpha: float) -> None:
        """Update V from the game in `self.trajectory`, which has this many moves."""

    def step(self, number: int) -> float:
        seed = training_seed(self.seed, number)
        score, moves, _, met_nan = learning.play_greedily(
            self._value_function(), self.per_move, self.study_rules, seed, self.trajectory
        )
        if isinstance(self.learned, BoardTable):
            self.learned.make_room(moves)
        V = self._value_function()
        self.learn(V, moves, self._learning_rate(number))
        if met_nan or self._has_diverged(V):
            raise PuzzlekitError(f"The values blew up in game {number + 1}. Try a smaller alpha.")
        return score

    def agent(self) -> Agent:
        return self.game.agent(self.agent_name, weights=self.learned)

    def snapshot(self) -> Arrays:
        arrays: Arrays = self._value_function()._asdict()
        arrays.pop("layout", None)  # a network's layout follows from the settings
        return arrays

    def restore(self, arrays: Arrays) -> None:
        if isinstance(self.learned, BoardTable):
            self.learned.add_entries(arrays["boards"], arrays["moves"], arrays["values"])
        else:
            for name, array in self.snapshot().items():
                array[...] = arrays[name].reshape(array.shape)

    def save(self, path: PathLike) -> None:
        self.learned.save(path, self.rounding)

    def _value_function(self) -> ValueFunction:
        if self.coherent is not None:
            return self.coherent
        return self.learned.for_kernels()

    def _learning_rate(self, games_played: int) -> float:
        """Alpha at first; then, over the last games, a straight line down to 0."""
        games_left = self.steps - games_played
        decaying_games = self.alpha_decay * self.steps
        if games_left >= decaying_games:
            return self.alpha
        return self.alpha * (games_left / decaying_games)

    def _has_diverged(self, V: ValueFunction) -> bool:
        """Whether the value of the latest game's first board has grown beyond reason."""
        first_board = self.trajectory[0, learning.BOARD]
        value = read_from_python(V, first_board, NO_MOVE)
        return math.isnan(value) or abs(value) >= LARGEST_SANE_VALUE


class AfterstateTD(GreedyTrainer):
    """Afterstate TD(0), which learns a value for each afterstate."""

    agent_name = "td"
    per_move = False

    def learn(self, V: ValueFunction, moves: int, alpha: float) -> None:
        learning.td_updates(V, self.trajectory, moves, alpha, self.backward)


class QLearning(GreedyTrainer):
    """Q-learning, which learns a value for each state and move."""

    agent_name = "q"
    per_move = True

    def learn(self, V: ValueFunction, moves: int, alpha: float) -> None:
        learning.q_updates(V, self.trajectory, moves, alpha, self.backward, self.study_rules)


def _default_alpha(on_table: bool, coherence: bool) -> float:
    if on_table:
        return TABLE_ALPHA
    if coherence:
        return COHERENT_ALPHA
    return NETWORK_ALPHA
