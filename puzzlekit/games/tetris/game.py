"""Tetris under the game contract. Its rules are told in rules.py."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, TypeAlias

import numpy as np

from puzzlekit.core.errors import PuzzlekitError, flag, whole
from puzzlekit.core.keys import Rng, key_of
from puzzlekit.draw.scene import Scene
from puzzlekit.game import Aim, Game, foreign_state
from puzzlekit.games.tetris import aiming, animation, drawing, features, fragments, rules
from puzzlekit.games.tetris.decorated import DecoratedStack, decorate
from puzzlekit.games.tetris.kernels.features import EVERY_GROUP, FEATURE_COUNT
from puzzlekit.games.tetris.kernels.rules import (
    OVERFLOW,
    bag_without,
    deal,
    landing_row,
    place,
    points,
)
from puzzlekit.games.tetris.kernels.search import Move, measure_move, new_evaluator
from puzzlekit.games.tetris.rules import FULL_BAG, NAMES, NO_BAG, ROTATIONS
from puzzlekit.games.tetris.state import Stack, read_diagram

Placement: TypeAlias = tuple[int, int]  # the rotation, and the leftmost column


@dataclass(frozen=True)
class Tetris(Game[Stack, Placement]):
    """Tetris, one placement at a time: a piece is turned, and dropped straight down.

    Actions: (rotation, leftmost column). One that does not fit under the ceiling is legal.
    Reward: 1 for each row fallen, and 400, 1,000, 3,000 or 12,000 for clearing 1 to 4 rows.
    Chance: the next piece; each of the seven is equally likely.
    End: a piece sticks out above the ceiling, even if it would have cleared a row.
    Options: `width` and `height`; `preview` shows one more piece; `bag` deals all seven pieces
    in a random order before any comes again.
    """

    width: int = 10
    height: int = 20
    preview: bool = False
    bag: bool = False

    name: ClassVar[str] = "tetris"
    encoding: ClassVar[str] = "puzzlekit.games.tetris.encoding:encoding"
    keys: ClassVar[Mapping[Any, Sequence[str]]] = {
        "left": ("ArrowLeft", "a"),
        "turn": ("ArrowUp", "w"),
        "drop": ("ArrowDown", "s", " "),
        "right": ("ArrowRight", "d"),
    }
    key_help: ClassVar[Mapping[Any, str]] = {
        "left": "move the piece left",
        "turn": "turn it clockwise",
        "drop": "drop it",
        "right": "move it right",
    }
    mouse_help: ClassVar[str] = "Point to move the piece. Right-click to turn it. Click to drop it."
    agents: ClassVar[Mapping[str, str]] = {
        name: f"puzzlekit.games.tetris.agents:{name}"
        for name in ("weighted", "study", "dellacherie", "bcts", "best")
    }
    trainers: ClassVar[Mapping[str, str]] = {
        name: f"puzzlekit.games.tetris.training:{name}"
        for name in ("genetic", "cross_entropy", "policy_gradient")
    }

    def __post_init__(self) -> None:
        checked = {
            "width": whole("width", self.width, rules.MIN_WIDTH, rules.MAX_WIDTH),
            "height": whole("height", self.height, rules.MIN_HEIGHT, rules.MAX_HEIGHT),
            "preview": flag("preview", self.preview),
            "bag": flag("bag", self.bag),
        }
        for option, value in checked.items():
            object.__setattr__(self, option, value)  # the class is frozen

    @property
    def pieces_shown(self) -> int:
        """How many pieces a state shows: the one to place, and any preview."""
        return 2 if self.preview else 1

    @property
    def headline(self) -> str:
        return "lines"

    def start(self, rng: Rng) -> Stack:
        key = key_of(rng)
        bag = FULL_BAG if self.bag else NO_BAG
        pieces = ""
        for index in range(self.pieces_shown):
            piece, bag = deal(bag, key, index)
            pieces += NAMES[piece]
        empty_columns = (0,) * self.width
        return Stack(empty_columns, self.height, pieces, bag=bag)

    def actions(self, state: Stack) -> tuple[Placement, ...]:
        self.check_state(state)
        if state.lost or not state.pieces:
            return ()
        return _placements(state.pieces[0], self.width)

    def afterstate(self, state: Stack, action: Placement) -> tuple[Stack, int]:
        piece, rotation, left = self._move(state, action)
        columns = np.array(state.column_bits)
        row, cleared, _ = place(columns, self.height, piece, rotation, left, columns)
        if cleared == OVERFLOW:
            lost = Stack(state.column_bits, self.height, "", state.lines, lost=True, bag=state.bag)
            return lost, 0
        preview = state.pieces[1:]
        lines = state.lines + cleared
        after = Stack(tuple(columns.tolist()), self.height, preview, lines, bag=state.bag)
        return after, points(self.height, piece, rotation, row, cleared)

    def chance(self, after: Stack, rng: Rng) -> tuple[Stack, int]:
        self.check_state(after)
        key = key_of(rng)
        if not self._needs_a_piece(after):
            return after, 0
        piece, bag = deal(after.bag, key, 0)
        return _with_piece(after, piece, bag), 0

    def outcomes(self, after: Stack) -> list[tuple[float, Stack, float]]:
        self.check_state(after)
        if not self._needs_a_piece(after):
            return [(1.0, after, 0)]
        pieces = rules.pieces_in(FULL_BAG if after.bag == NO_BAG else after.bag)
        states = [_with_piece(after, piece, bag_without(after.bag, piece)) for piece in pieces]
        return [(1 / len(states), state, 0) for state in states]

    def features(self, state: Stack, action: Placement) -> dict[str, float]:
        """Every feature of a placement, by name."""
        move = self._move(state, action)
        no_weights = np.zeros(FEATURE_COUNT)
        evaluator = new_evaluator(no_weights, EVERY_GROUP, self.width)
        if not measure_move(evaluator, np.array(state.column_bits), self.height, move):
            raise PuzzlekitError(f"{action} ends the game here, so it has no features:\n\n{state}")
        return dict(zip(features.ALL, evaluator.features.tolist(), strict=True))

    def parse(self, text: str) -> Stack:
        return read_diagram(text, self.width, self.height, self.preview, self.bag)

    def measures(self, state: Stack) -> dict[str, float]:
        self.check_state(state)
        return {"lines": state.lines}

    def frames(self, state: Stack, action: Placement, key: int) -> list[Scene]:
        next_state = self.decorated(state, action, key, self.step(state, action, key)[0])
        if not isinstance(next_state, DecoratedStack):
            return [next_state.draw()]
        return animation.frames(state, self._landed(state, action), next_state)

    def decorated(self, before: Stack, action: Placement, key: int, after: Stack) -> Stack:
        self.check_state(after)
        usual, _ = Tetris.afterstate(self, before, action)
        if usual.column_bits != after.column_bits or type(after) not in (Stack, DecoratedStack):
            return after  # a subclass has changed the rules, so the colours cannot be followed
        return decorate(before, self._landed(before, action), after)

    def marked_picture(self, state: Stack, action: Placement) -> Scene:
        marks = drawing.aimed(self._landed(state, action), self.width, self.height)
        return drawing.scene(state.backdrop(), marks)

    def action_in_words(self, state: Stack, action: Placement) -> str:
        rotation, left = action
        return f"rotation {rotation}, column {left}"

    def why_over(self, state: Stack) -> str:
        self.check_state(state)
        if not state.lost:
            return ""
        piece = state.losing_piece if isinstance(state, DecoratedStack) else None
        if piece is None:
            return "The last piece did not fit under the dashed line."
        reason = f"The {piece.name} piece sticks out above the dashed line."
        if fragments.rows_filled(state.column_bits, piece):
            reason += " That loses the game, even though the piece fills a row."
        return reason

    def aim(self, state: Stack, aimed: Placement | None, control: str | float | None) -> Aim:
        self.check_state(state)
        placement = aiming.steer(state, aimed, control)
        return Aim(placement, self.marked_picture(state, placement))

    def check_state(self, state: object) -> None:
        """Refuse anything but a position on a board of this game's size."""
        if not isinstance(state, Stack):
            raise foreign_state(self, state)
        width = len(state.column_bits)
        if width != self.width or state.height != self.height:
            difference = f"it is {width} by {state.height}, not {self.width} by {self.height}"
            raise foreign_state(self, state, difference)

    def _move(self, state: Stack, action: Placement) -> Move:
        """A placement as kernels take it. Refuses an illegal one, and a foreign state."""
        self.check_state(state)
        rotation, left = self.legal(state, action)
        return NAMES.index(state.pieces[0]), rotation, left

    def _landed(self, state: Stack, action: Placement) -> fragments.Fragment:
        """The piece in play, where this placement makes it stop."""
        piece, rotation, left = self._move(state, action)
        row = landing_row(np.array(state.column_bits), piece, rotation, left)
        name = NAMES[piece]
        return fragments.Fragment(name, ROTATIONS[name][rotation], left, row)

    def _needs_a_piece(self, after: Stack) -> bool:
        return not after.lost and len(after.pieces) < self.pieces_shown


@functools.cache
def _placements(name: str, width: int) -> tuple[Placement, ...]:
    """Every placement of a piece on a board of this width."""
    return tuple(
        (rotation, left)
        for rotation, cells in enumerate(ROTATIONS[name])
        for left in range(width - rules.width_of(cells) + 1)
    )


def _with_piece(after: Stack, piece: int, bag: int) -> Stack:
    """The state that follows an afterstate, when this piece is dealt and leaves this bag."""
    pieces = after.pieces + NAMES[piece]
    return Stack(after.column_bits, after.height, pieces, after.lines, after.lost, bag)
