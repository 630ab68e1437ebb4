"""The study's two learners, compiled, each on a whole-board table or an n-tuple network."""

from typing import Any

import numpy as np

from puzzlekit.arena.episode import training_seed
from puzzlekit.arena.trainer import Trainer
from puzzlekit.core.errors import PuzzlekitError, flag, number, whole
from puzzlekit.core.files import Arrays, PathLike
from puzzlekit.game import Agent
from puzzlekit.games.twenty48 import hashtable, learning, ntuples
from puzzlekit.games.twenty48.game import Twenty48
from puzzlekit.games.twenty48.values import BoardTable, Network

STUDY_ALPHA = 0.0025
MAX_GAMES = 100_000_000
MAX_TABLE_GAMES = 400_000  # about 2 GB of boards
DIVERGED = 1e12


class AfterstateTD(Trainer):
    """Afterstate TD(0).

    network    "table" for whole boards, or what `Network` takes.
    alpha      the learning rate: by default the study's on a table, 1 with coherence, else 0.1.
    alpha_decay    the share of the games, at the end, in which alpha falls to 0. Not on a table.
    backward   learn from each game's last move first. Not on a table.
    coherence  give each weight its own learning rate.
    rounding   of the weights in the saved file.
    """

    name = "td"
    per_move = False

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
        table = isinstance(network, str) and network == "table"
        if flag("coherence", coherence) and (table or self.per_move):
            raise PuzzlekitError("coherence works only for td on an n-tuple network.")
        usual_alpha = STUDY_ALPHA if table else 1 if coherence else 0.1
        self.game, self.seed = game, seed
        self.steps = whole("games", games, 1, MAX_TABLE_GAMES if table else MAX_GAMES)
        self.alpha = number("alpha", usual_alpha if alpha is None else alpha, 0, 1)
        self.alpha_decay = number(
            "alpha_decay", 0.25 * (not table) if alpha_decay is None else alpha_decay, 0, 1
        )
        self.backward = flag("backward", not table if backward is None else backward)
        self.rounding = number("rounding", rounding, 0)
        self.learned = BoardTable(self.per_move) if table else Network(network, self.per_move)
        self.errors = np.zeros((len(self.learned._weights), 2), np.float32) if coherence else None
        self.diary = learning.new_diary()
        self.settings = {
            "games": self.steps,
            "network": "table" if table else self.learned._spelled().replace(" ", "+"),
            "alpha": self.alpha,
            "alpha_decay": self.alpha_decay,
            "backward": self.backward,
            "coherence": bool(coherence),
        }

    def step(self, number: int) -> float:
        seed = training_seed(self.seed, number)
        lenient, diary = self.game.rules == "study", self.diary
        score, moves, _ = learning.play_greedily(self._store(), self.per_move, lenient, seed, diary)
        if isinstance(self.learned, BoardTable):
            self.learned._make_room(moves)
        left = (self.steps - number) / (self.alpha_decay * self.steps) if self.alpha_decay else 1.0
        alpha, store = self.alpha * min(1.0, left), self._store()
        if self.per_move:
            learning.learn_moves(store, diary, moves, alpha, self.backward, lenient)
        else:
            learning.learn_afterstates(store, diary, moves, alpha, self.backward)
        if not abs(learning.read_one(store, diary[0, learning.BOARD], 0)) < DIVERGED:
            raise PuzzlekitError(f"The values blew up in game {number + 1}. Try a smaller alpha.")
        return score

    def agent(self) -> Agent:
        return self.game.agent(self.name, weights=self.learned)

    def snapshot(self) -> Arrays:
        if isinstance(self.learned, BoardTable):
            return self.learned._slots._asdict()
        return {name: part for name, part in self._store()._asdict().items() if name != "layout"}

    def restore(self, arrays: Arrays) -> None:
        if isinstance(self.learned, BoardTable):
            self.learned._make_room(int(np.count_nonzero(arrays["boards"])))
            entries = np.broadcast_arrays(arrays["boards"], arrays["moves"], arrays["values"])
            hashtable.fill(self.learned._slots, *entries)
        else:
            for name, part in self.snapshot().items():
                part[...] = arrays[name].reshape(part.shape)

    def save(self, path: PathLike) -> None:
        self.learned.save(path, self.rounding)

    def _store(self) -> Any:
        store = self.learned._store()
        if self.errors is None:
            return store
        return ntuples.CoherentTuples(store.weights, store.layout, self.errors)


class QLearning(AfterstateTD):
    """Q-learning, with the same settings: a value for each state and move."""

    name = "q"
    per_move = True
