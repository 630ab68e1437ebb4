"""The capstone's variant of Drop7."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from puzzlekit.games.drop7.game import Drop7
from puzzlekit.games.drop7.state import Position

LEVELS = 6


@dataclass(frozen=True)
class Sprint(Drop7):
    """Drop7 that ends after six levels, and is ranked by its score. Only long chains earn much."""

    rules: str = "stanford"

    name: ClassVar[str] = "drop7-sprint"
    trainers: ClassVar[Mapping[str, str]] = {}

    def actions(self, state: Position) -> tuple[int, ...]:
        columns = super().actions(state)
        return columns if state.level <= LEVELS else ()

    def why_over(self, state: Position) -> str:
        reason = super().why_over(state)
        if not reason and state.level > LEVELS:
            return f"The sprint is complete, as it ends after level {LEVELS}."
        return reason

    @property
    def headline(self) -> str:
        return "score"
