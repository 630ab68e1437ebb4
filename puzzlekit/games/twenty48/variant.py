"""The capstone's variant of 2048. It is plain Python, as the kernels know only 4×4."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from puzzlekit.game import Agent
from puzzlekit.games.twenty48.mini import Mini


@dataclass(frozen=True)
class Cramped(Mini):
    """2048 on a 3x3 board, where the shipped networks do not fit."""

    name: ClassVar[str] = "2048-cramped"
    size: ClassVar[int] = 3
    agents: ClassVar[Mapping[str, str]] = {"best": "puzzlekit.games.twenty48.variant:best"}


def best(game: Cramped) -> Agent:
    """A mere baseline, which searches two moves ahead and counts only their points."""
    return game.agent("expectimax", depth=2)
