"""The capstone's variant of Sushi Go."""

from dataclasses import dataclass
from typing import ClassVar

from puzzlekit.games.sushigo.game import SushiGo
from puzzlekit.games.sushigo.state import Deal


@dataclass(frozen=True)
class Diet(SushiGo):
    """Sushi Go in which the lowest score wins. A tie is shared."""

    name: ClassVar[str] = "sushigo-diet"

    def winners(self, state: Deal) -> list[int]:
        scores = self.scores(state)
        return [seat for seat, score in enumerate(scores) if score == min(scores)]
