"""The capstone's variant of Sushi Go, and the two agents that play for its goal."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from puzzlekit.core.errors import whole
from puzzlekit.game import Agent
from puzzlekit.games.sushigo.agents import Rater, dps, values_by_pick
from puzzlekit.games.sushigo.game import SushiGo
from puzzlekit.games.sushigo.kernels import diet
from puzzlekit.games.sushigo.kernels.dps import Parameters, value_buffer
from puzzlekit.games.sushigo.kernels.ismcts import Buffers
from puzzlekit.games.sushigo.kernels.layout import Position, pick_buffer
from puzzlekit.games.sushigo.state import Deal

MAX_ROLLOUTS = 10_000  # a kernel cannot be interrupted, so one move must not take long
# A player who avoids points need never use chopsticks, so they are a card that scores nothing.
ROLLOUT_PARAMETERS = Parameters(chopsticks_value=0.0)


@dataclass(frozen=True)
class Diet(SushiGo):
    """Sushi Go in which the lowest score wins. A tie is shared.

    The agents `lowest_dps` and `best` aim for that. The others still aim for the highest score.
    """

    name: ClassVar[str] = "sushigo-diet"
    lowest_wins: ClassVar[bool] = True
    agents: ClassVar[Mapping[str, str]] = {
        **SushiGo.agents,
        "lowest_dps": "puzzlekit.games.sushigo.variant:lowest_dps",
        "best": "puzzlekit.games.sushigo.variant:best",
    }

    def winners(self, state: Deal) -> list[int]:
        scores = self.scores(state)
        return [seat for seat, score in enumerate(scores) if score == min(scores)]


@dataclass
class Opposite(Rater):
    """Rates a pick by minus the value that another agent gives it."""

    other: Rater

    def rate(self, view: Position, key: int) -> dict[int, float]:
        return {pick: -value for pick, value in self.other.rate(view, key).items()}


@dataclass
class LowScoreSearch(Rater):
    """Rates a pick by its chance to end with the lowest score. kernels/diet.py explains how."""

    rollouts: int  # for each pick

    def rate(self, view: Position, key: int) -> dict[int, float]:
        picks = pick_buffer()
        values = value_buffer()
        buffers = Buffers(view.copy(), pick_buffer(), value_buffer())
        count = diet.rate_picks(
            view, key, self.rollouts, ROLLOUT_PARAMETERS, picks, values, buffers
        )
        return values_by_pick(picks, values, count)


def lowest_dps(game: Diet) -> Agent:
    """The agent that takes the pick which `dps` likes least."""
    return Opposite(dps(game))


def best(game: Diet, rollouts: int = 100) -> Agent:
    """The strongest agent here. It plays each pick to the end of the round so many times."""
    return LowScoreSearch(whole("rollouts", rollouts, 1, MAX_ROLLOUTS))
