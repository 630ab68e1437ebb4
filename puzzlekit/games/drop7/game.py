"""Drop7 under the game contract. The rules themselves are in rules.py and grid.py."""

import dataclasses
import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from puzzlekit.core.errors import unknown
from puzzlekit.core.keys import Rng, key_of
from puzzlekit.draw.scene import Scene
from puzzlekit.game import Aim, Game
from puzzlekit.games.drop7 import drawing, rules, stores, waves
from puzzlekit.games.drop7 import state as position
from puzzlekit.games.drop7.grid import ACROSS, CEILING, SIZE
from puzzlekit.games.drop7.state import Position


@dataclass(frozen=True)
class Drop7(Game[Position, int]):
    """Drop7 on a 7x7 board.

    Actions: a column, 0 to 6, that is not full.
    Reward: points for each disc that breaks, and more in each later wave of a chain. A numbered
    disc breaks when it equals the length of its run, across or down, and hits the greys beside it.
    Chance: the number in a grey, drawn on its second hit; and the next disc. An afterstate stops
    at the first such reveal.
    End: the rising floor would push a disc out at the top, or the board is full.
    Options: `rules` is "study", "stanford", "blitz" or "classic". See docs/games.md.
    """

    rules: str = "study"

    name: ClassVar[str] = "drop7"
    encoding: ClassVar[str] = "puzzlekit.games.drop7.encoding:encoding"
    keys: ClassVar[Mapping[Any, Sequence[str]]] = {
        "left": ("ArrowLeft", "a"),
        "drop": ("ArrowDown", "s", " "),
        "right": ("ArrowRight", "d"),
    }
    agents: ClassVar[Mapping[str, str]] = {
        name: f"puzzlekit.games.drop7.agents:{name}" for name in ("random", "q", "td", "best")
    } | {"dqn": "puzzlekit.games.drop7.deep:dqn"}
    trainers: ClassVar[Mapping[str, str]] = {
        "q": "puzzlekit.games.drop7.study:QLearning",
        "td": "puzzlekit.games.drop7.trainers:SurvivalTD",
        "dqn": "puzzlekit.games.drop7.deep:train_dqn",
    }

    def __post_init__(self) -> None:
        if self.rules not in rules.NAMES:
            raise unknown("set of Drop7 rules called", self.rules, rules.NAMES)

    @functools.cached_property
    def _rule_set(self) -> int:
        return rules.NAMES.index(self.rules)

    @property
    def headline(self) -> str:
        """Under 7^k, a mean score is mostly one lucky chain. Each study counts its own way."""
        return "level" if self.rules == "study" else "moves"

    def start(self, rng: Rng) -> Position:
        return Position(rules.opening(self._rule_set), rules.deal(self._rule_set, key_of(rng)))

    def actions(self, state: Position) -> tuple[int, ...]:
        (ones, twos, fours, eights), _, _, _, lost = state._board
        return () if lost or not state._disc else _open((ones | twos | fours | eights) & CEILING)

    def afterstate(self, state: Position, action: int) -> tuple[Position, int]:
        column = self.legal(state, action)
        board, points = rules.drop(self._rule_set, state._board, state._disc, column)
        return Position(board), points

    def chance(self, after: Position, rng: Rng) -> tuple[Position, int]:
        key, board, points = key_of(rng), after._board, 0
        if after._disc:
            return after, 0
        if _stopped(after):
            board, points = rules.settle(self._rule_set, board, key)
        return Position(board, 0 if board[4] else rules.deal(self._rule_set, key)), points

    def outcomes(self, after: Position) -> list[tuple[float, Position, float]] | None:
        if after.lost or after._disc:
            return [(1.0, after, 0)]
        discs = range(1, 1 + rules.TABLE[self._rule_set].discs)
        listed = [(1 / len(discs), Position(after._board, disc), 0.0) for disc in discs]
        return None if _stopped(after) else listed

    def features(self, after: Position) -> stores.Vector:
        """The features of a position, in the order of FEATURES. Most are counts, scaled down."""
        measured = np.empty(len(stores.FEATURES))
        stores.measure(after._board, measured)
        return measured

    def parse(self, text: str) -> Position:
        return position.read(text, self._rule_set)

    def measures(self, state: Position) -> dict[str, float]:
        return {"level": state.level}

    def frames(self, state: Position, action: int, key: int) -> list[Scene]:
        following = self.step(state, action, key)[0].draw()
        *earlier, last = waves.frames(self._rule_set, state, self.legal(state, action), key)
        held = following.sprites[len(last.sprites) :]
        return [*earlier, dataclasses.replace(following, sprites=last.sprites + held)]

    def aim(self, state: Position, aimed: int | None, control: str | float | None) -> Aim:
        column = SIZE // 2 if aimed is None else aimed
        if isinstance(control, float):
            column = drawing.column_at(control)
        column = max(0, min(SIZE - 1, column + (control == "right") - (control == "left")))
        height = len(state.columns[column])
        shadow = [drawing.shadow((column, height))] if height < SIZE else []
        return Aim(column, drawing.still(state, column, shadow))


@functools.cache
def _open(full: int) -> tuple[int, ...]:
    return tuple(x for x in range(SIZE) if not full >> ACROSS * x + SIZE - 1 & 1)


def _stopped(after: Position) -> bool:
    """Whether it waits for the number of a grey that has opened."""
    return after._board[3] > 0
