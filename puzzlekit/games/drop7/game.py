"""Drop7 under the game contract. The rules themselves are in rules.py."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from puzzlekit.core.errors import unknown
from puzzlekit.core.keys import Rng, key_of
from puzzlekit.draw.scene import Scene
from puzzlekit.game import Aim, Game, foreign_state
from puzzlekit.games.drop7 import animation, diagram, drawing
from puzzlekit.games.drop7.decorated import decorate
from puzzlekit.games.drop7.features import FEATURES, Vector
from puzzlekit.games.drop7.kernels.bitboard import TOP_ROW, Mask, cells_of
from puzzlekit.games.drop7.kernels.features import measure
from puzzlekit.games.drop7.kernels.rules import LOST, WAVE, deal, drop, opening, settle
from puzzlekit.games.drop7.rules import NO_DISC, RULE_NAMES, RULES, SIZE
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
    Options: `rules` is "study", "stanford", "blitz" or "classic". rules.py gives their numbers.
    """

    rules: str = "study"

    name: ClassVar[str] = "drop7"
    encoding: ClassVar[str] = "puzzlekit.games.drop7.encoding:encoding"
    keys: ClassVar[Mapping[Any, Sequence[str]]] = {
        "left": ("ArrowLeft", "a"),
        "drop": ("ArrowDown", "s", " "),
        "right": ("ArrowRight", "d"),
    }
    key_help: ClassVar[Mapping[Any, str]] = {
        "left": "move the disc left",
        "drop": "drop it",
        "right": "move it right",
    }
    mouse_help: ClassVar[str] = "Point at a column, and click to drop the disc."
    agents: ClassVar[Mapping[str, str]] = {
        "random": "puzzlekit.games.drop7.agents:random",
        "q": "puzzlekit.games.drop7.agents:q",
        "td": "puzzlekit.games.drop7.agents:td",
        "best": "puzzlekit.games.drop7.agents:best",
        "dqn": "puzzlekit.games.drop7.deep:dqn",
    }
    trainers: ClassVar[Mapping[str, str]] = {
        "q": "puzzlekit.games.drop7.study:QLearning",
        "td": "puzzlekit.games.drop7.training:SurvivalTD",
        "neural_td": "puzzlekit.games.drop7.neural_training:NeuralTD",
        "dqn": "puzzlekit.games.drop7.deep:train_dqn",
    }

    def __post_init__(self) -> None:
        if self.rules not in RULE_NAMES:
            raise unknown("set of Drop7 rules called", self.rules, RULE_NAMES)

    @functools.cached_property
    def rule_set(self) -> int:
        """The number by which kernels know this game's rules."""
        return RULE_NAMES.index(self.rules)

    @property
    def headline(self) -> str:
        """Agents are ranked by how long they last, as a mean score is mostly one lucky chain."""
        return "level" if self.rules == "study" else "moves"

    def start(self, rng: Rng) -> Position:
        return Position(opening(self.rule_set), deal(self.rule_set, key_of(rng)))

    def actions(self, state: Position) -> tuple[int, ...]:
        if not isinstance(state, Position):
            raise foreign_state(self, state)
        grid, _, _, _, lost = state.board
        if lost or state.disc_code == NO_DISC:
            return ()
        ones, twos, fours, eights = grid
        discs = ones | twos | fours | eights  # faster than a call of the kernel `occupied`
        return _columns_with_room(discs & TOP_ROW)

    def afterstate(self, state: Position, action: int) -> tuple[Position, int]:
        column = self.legal(state, action)
        board, points = drop(self.rule_set, state.board, state.disc_code, column)
        return Position(board), points

    def chance(self, after: Position, rng: Rng) -> tuple[Position, int]:
        if not isinstance(after, Position):
            raise foreign_state(self, after)
        key = key_of(rng)
        if after.disc_code != NO_DISC:
            return after, 0
        board = after.board
        points = 0
        if board[WAVE] > 0:  # the chain has stopped for the number of an opened grey
            board, points = settle(self.rule_set, board, key)
        disc = NO_DISC if board[LOST] else deal(self.rule_set, key)
        return Position(board, disc), points

    def outcomes(self, after: Position) -> list[tuple[float, Position, float]] | None:
        if not isinstance(after, Position):
            raise foreign_state(self, after)
        if after.lost or after.disc_code != NO_DISC:
            return [(1.0, after, 0)]
        if after.board[WAVE] > 0:  # a chain that waits for a reveal can end in too many ways
            return None
        kinds = RULES[self.rules].disc_kinds
        return [(1 / kinds, Position(after.board, disc), 0.0) for disc in range(1, kinds + 1)]

    def features(self, after: Position) -> Vector:
        """The features of a position, in the order of FEATURES. Most are counts, scaled down."""
        if not isinstance(after, Position):
            raise foreign_state(self, after)
        features = np.empty(len(FEATURES))
        measure(after.board, features)
        return features

    def parse(self, text: str) -> Position:
        board, disc = diagram.read(text, self.rule_set)
        return Position(board, disc)

    def measures(self, state: Position) -> dict[str, float]:
        if not isinstance(state, Position):
            raise foreign_state(self, state)
        return {"level": state.level}

    def frames(self, state: Position, action: int, key: int) -> list[Scene]:
        column = self.legal(state, action)
        next_state, _ = self.step(state, column, key)
        next_state = self.decorated(state, column, key, next_state)
        return animation.frames(self.rule_set, state, column, key, next_state)

    def decorated(self, before: Position, action: int, key: int, after: Position) -> Position:
        return decorate(before, action, after)

    def marked_picture(self, state: Position, action: int) -> Scene:
        column = self.legal(state, action)
        return drawing.aiming(state.contents(), column)

    def action_in_words(self, state: Position, action: int) -> str:
        return f"column {action}"

    def why_illegal(self, state: Position, action: Any) -> str:
        if action in range(SIZE) and len(state.columns[int(action)]) == SIZE:
            return "That column is full."
        return super().why_illegal(state, action)

    def why_over(self, state: Position) -> str:
        if not isinstance(state, Position):
            raise foreign_state(self, state)
        full_columns = sum(len(codes) == SIZE for codes in state.columns)
        if state.lost and state.until_rise == 0:
            discs = "a disc" if full_columns == 1 else f"{full_columns} discs"
            return f"The rising floor pushes {discs} out at the top."
        if state.lost and full_columns == SIZE:
            return "The board is full, so there is no room for another disc."
        return ""

    def aim(self, state: Position, aimed: int | None, control: str | float | None) -> Aim:
        if not isinstance(state, Position):
            raise foreign_state(self, state)
        column = drawing.MIDDLE_COLUMN if aimed is None else aimed
        if isinstance(control, float):
            column = drawing.column_at(control)
        elif control == "left":
            column -= 1
        elif control == "right":
            column += 1
        column = max(0, min(SIZE - 1, column))
        return Aim(column, drawing.aiming(state.contents(), column))


@functools.cache
def _columns_with_room(top_discs: Mask) -> tuple[int, ...]:
    """The columns that are not full, given the discs in the top row."""
    empty_top_cells = cells_of(TOP_ROW & ~top_discs)
    return tuple(column for column, _ in empty_top_cells)
