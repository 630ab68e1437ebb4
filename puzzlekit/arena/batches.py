"""A batch of games: the unit of work that one core is given."""

import time
from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlekit.arena.runner import Match, Stop
from puzzlekit.core.files import Arrays
from puzzlekit.game import Agent


class CompiledAgent(ABC):
    """An agent whose work is done in kernels. They release the GIL, so threads can share it."""

    games_per_batch = 1

    @abstractmethod
    def __call__(self, game: Any, state: Any, rng: np.random.Generator) -> Any: ...

    def play_batch(
        self, game: Any, seeds: NDArray[np.int64], max_moves: int, stop: Stop
    ) -> Arrays | None:
        """Play whole solo games in kernels, with the results of `Match.run`; None if it cannot."""
        return None

    def play_against(
        self, game: Any, rival: Agent, seeds: NDArray[np.int64], first: int, max_moves: int
    ) -> Arrays | None:
        """Play whole games in kernels, with `rival` in the other seats; None if it cannot.

        `first` is the number of the first game in its run, which decides the agent's seat.
        """
        return None

    def games_against(self, rival: Agent | None) -> int:
        """How many games against this rival are worth sending to a core at once."""
        return self.games_per_batch


class Played(NamedTuple):
    """The results of a batch."""

    columns: dict[str, Any]
    cpu_seconds: float


class Batch(NamedTuple):
    match: Match
    seeds: NDArray[np.int64]
    first: int = 0  # the number of its first game in the whole run

    def play(self, stop: Stop) -> Played:
        started = time.thread_time()
        columns: dict[str, Any] | None = self.play_in_kernels(stop)
        if columns is None:
            rows = []
            for number, seed in enumerate(self.seeds.tolist(), self.first):
                seat = number % self.match.game.players
                rows.append(self.match.run(seed, seat, stop=stop))
            columns = {name: [row[name] for row in rows] for name in rows[0]}
        return Played(columns, time.thread_time() - started)

    def play_in_kernels(self, stop: Stop) -> Arrays | None:
        """The columns of results; or None, if the agent has no compiled loop for these games."""
        match, agent = self.match, self.match.agent
        if not isinstance(agent, CompiledAgent):
            return None
        if match.against is None:
            return agent.play_batch(match.game, self.seeds, match.max_moves, stop)
        return agent.play_against(
            match.game, match.against, self.seeds, self.first, match.max_moves
        )


def split(match: Match, seeds: NDArray[np.int64]) -> list[Batch]:
    """A run's games, in batches. Sending one costs a few moves, so a long run has larger ones."""
    size = min(1 + len(seeds) // 500, 16)
    if isinstance(match.agent, CompiledAgent):
        size = max(size, match.agent.games_against(match.against))
    starts = range(0, len(seeds), size)
    return [Batch(match, seeds[first : first + size], first) for first in starts]
