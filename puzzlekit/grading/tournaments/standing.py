"""How an entry has done so far, and when it is put out."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from puzzlekit.arena.replay import Replay
from puzzlekit.grading.tournaments.entries import Entry
from puzzlekit.grading.tournaments.rules import STOPS_TO_PUT_OUT
from puzzlekit.grading.tournaments.saved_games import Outcome

PUT_OUT = f"It was put out, as it hung or crashed in each of its first {STOPS_TO_PUT_OUT} games."
NOTABLE_COMPILE_SECONDS = 10


class ShownGame(NamedTuple):
    """The game that an entry's replay shows."""

    number: int  # among the tournament's games, from 0
    replay: Replay


@dataclass
class Standing:
    """How one entry has done."""

    entry: Entry
    results: list[float] = field(default_factory=list)  # for each game; 0 for a forfeit
    forfeits: Counter[str] = field(default_factory=Counter)  # by reason
    cut_off: int = 0
    seconds: float = 0
    compile_seconds: float = 0
    moves: int = 0
    resumed: int = 0  # games that an earlier run had played
    shown: ShownGame | None = None  # the first game that it finished
    _stopped_in_a_row: int = 0  # games, counted from its first

    @property
    def problem(self) -> str:
        """Why it plays no more games, or "" if it does."""
        if self._stopped_in_a_row >= STOPS_TO_PUT_OUT:
            return PUT_OUT
        return self.entry.problem

    @property
    def was_put_out(self) -> bool:
        """Whether it has lost any game by being put out."""
        return PUT_OUT in self.forfeits

    @property
    def replay(self) -> Replay | None:
        """The replay of the first game that it finished."""
        return self.shown.replay if self.shown else None

    def notes(self) -> list[str]:
        """A sentence if it was put out, and one if it had much time off the clock."""
        sentences = [PUT_OUT] if self.was_put_out else []
        if self.compile_seconds >= NOTABLE_COMPILE_SECONDS:
            seconds = f"{self.compile_seconds:,.0f} seconds"
            sentences.append(f"It was not charged for {seconds} of compiling the kit's code.")
        return sentences

    def add(self, outcome: Outcome) -> None:
        """Count its next game."""
        if outcome.was_stopped and self._stopped_in_a_row == len(self.results):
            self._stopped_in_a_row += 1
        self.results.append(outcome.result)
        if outcome.forfeit:
            self.forfeits[outcome.forfeit] += 1
        self.cut_off += outcome.cut_off
        self.seconds += outcome.seconds
        self.compile_seconds += outcome.compile_seconds
        self.moves += outcome.moves
