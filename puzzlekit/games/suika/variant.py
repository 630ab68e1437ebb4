"""The capstone's variant of Suika."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from puzzlekit.core.keys import Rng
from puzzlekit.games.suika.game import Suika
from puzzlekit.games.suika.state import Pile


@dataclass(frozen=True)
class Crowd(Suika):
    """Suika in a low box, whose score is the number of circles in it. So each merge costs one."""

    physics: str = "fast"
    height: int = 200

    name: ClassVar[str] = "suika-crowd"
    trainers: ClassVar[Mapping[str, str]] = {}

    def chance(self, after: Pile, rng: Rng) -> tuple[Pile, int]:
        state, _ = super().chance(after, rng)
        return state, len(state.array) - len(after.array)
