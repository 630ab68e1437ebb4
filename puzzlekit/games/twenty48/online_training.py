"""The training method "online_td", for long runs on large networks. It made the shipped one.

Its updates are in kernels/online.py.
"""

import math
from typing import Any

import numpy as np

from puzzlekit.arena.episode import training_seed
from puzzlekit.arena.trainer import Trainer
from puzzlekit.core.coherence import no_errors
from puzzlekit.core.errors import PuzzlekitError, number, whole
from puzzlekit.core.files import Arrays, PathLike
from puzzlekit.game import Agent
from puzzlekit.games.twenty48.game import Twenty48
from puzzlekit.games.twenty48.kernels import ntuples, online
from puzzlekit.games.twenty48.kernels.bitboard import SYMMETRIES
from puzzlekit.games.twenty48.training import COHERENT_ALPHA, LARGEST_SANE_VALUE, MAX_GAMES
from puzzlekit.games.twenty48.values import Network

MAX_START_VALUE = 1e7
FINAL_SHARE = 0.1  # of the games: in these the learning rate falls to 0, and visits are counted


class OnlineTD(Trainer):
    """Afterstate TD(λ), with an update after every move. `step` returns the next score to come in.

    network         what `Network` takes.
    alpha           the learning rate, until temporal coherence takes over.
    trace           λ: how much of each TD error is passed back to the move before.
    start_value     the value of every board at first. A high one makes unknown boards attractive.
    coherent_share  the share of the games, at the end, in which each weight has its own rate.
    min_visits      a weight that the last tenth of the games used less often is set to 0.
    rounding        save each weight as a multiple of this, for a smaller file.
    """

    def __init__(
        self,
        game: Twenty48,
        seed: int,
        games: int = 10_000,
        network: Any = "large",
        alpha: float = 0.1,
        trace: float = 0,
        start_value: float = 0,
        coherent_share: float = 0,
        min_visits: int = 0,
        rounding: float = 0,
    ) -> None:
        self.game = game
        self.study_rules = game.rules == "study"
        self.seed = seed
        self.steps = whole("games", games, 1, MAX_GAMES)
        self.alpha = number("alpha", alpha, 0, 1)
        self.trace = number("trace", trace, 0, 1)
        self.coherent_share = number("coherent_share", coherent_share, 0, 1)
        self.min_visits = whole("min_visits", min_visits, 0, online.MOST_VISITS)
        self.rounding = number("rounding", rounding, 0)
        start_value = number("start_value", start_value, 0, MAX_START_VALUE)
        self.learned = Network(network)
        self.settings = {
            "games": self.steps,
            "network": self.learned.tuples_in_hex().replace(" ", "+"),
            "alpha": self.alpha,
            "trace": self.trace,
            "start_value": start_value,
            "coherent_share": self.coherent_share,
            "min_visits": self.min_visits,
        }

        self.V = ntuples.Tuples(*self.learned.for_kernels())
        if start_value:
            self.V.weights[:] = start_value / (SYMMETRIES * len(self.learned.tuples))
        weight_count = len(self.V.weights)
        self.errors = no_errors(weight_count if self.coherent_share else 0)
        self.visits = np.zeros(weight_count if self.min_visits else 0, np.uint8)
        self.lanes = online.empty_lanes(self.V)
        for lane in range(online.LANES):
            self._start_game(lane, number=lane)

    def step(self, number: int) -> float:
        lane = online.play_until_one_ends(self.V, self.study_rules, self.lanes, self._rule(number))
        score = int(self.lanes.scores[lane])
        last_error = self.lanes.pending[lane, (self.lanes.moves[lane] - 1) % online.DELAY]
        if math.isnan(last_error) or abs(last_error) >= LARGEST_SANE_VALUE:
            raise PuzzlekitError(f"The values blew up in game {number + 1}. Try a smaller alpha.")
        self._start_game(lane, number + online.LANES)
        if self.min_visits and number == self.steps - 1:
            self.V.weights[self.visits < self.min_visits] = 0
        return score

    def _start_game(self, lane: int, number: int) -> None:
        seed = training_seed(self.seed, number)
        online.start_game(self.V, self.study_rules, self.lanes, lane, seed)

    def _rule(self, games_played: int) -> online.Rule:
        """How to learn at this point of the run."""
        share_left = 1 - games_played / self.steps
        is_coherent = share_left <= self.coherent_share
        is_final = share_left <= FINAL_SHARE or games_played == self.steps - 1
        alpha = COHERENT_ALPHA if is_coherent else self.alpha
        return online.Rule(
            alpha=alpha * min(1.0, share_left / FINAL_SHARE),
            trace=float(self.trace),
            errors=self.errors if is_coherent else self.errors[:0],
            visits=self.visits if is_final else self.visits[:0],
        )

    def agent(self) -> Agent:
        return self.game.agent("td", weights=self.learned)

    def snapshot(self) -> Arrays:
        learning = {"weights": self.V.weights, "errors": self.errors, "visits": self.visits}
        return {**learning, **self.lanes._asdict()}

    def restore(self, arrays: Arrays) -> None:
        for name, array in self.snapshot().items():
            array[...] = arrays[name].reshape(array.shape)

    def save(self, path: PathLike) -> None:
        self.learned.save(path, self.rounding)
