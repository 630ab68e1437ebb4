"""The capstone's variant of Tetris."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from puzzlekit.games.tetris.game import Placement, Tetris
from puzzlekit.games.tetris.state import Stack

LINES_TO_FINISH = 40


@dataclass(frozen=True)
class Sprint(Tetris):
    """Tetris that ends at 40 lines, and is ranked by its score. Safe single lines earn little."""

    name: ClassVar[str] = "tetris-sprint"
    trainers: ClassVar[Mapping[str, str]] = {}

    def actions(self, state: Stack) -> tuple[Placement, ...]:
        placements = super().actions(state)  # this comes first, as it refuses a foreign state
        return placements if state.lines < LINES_TO_FINISH else ()

    def why_over(self, state: Stack) -> str:
        reason = super().why_over(state)
        if state.lines >= LINES_TO_FINISH:
            return f"The sprint is complete, as it ends at {LINES_TO_FINISH} lines."
        return reason

    @property
    def headline(self) -> str:
        return "score"
