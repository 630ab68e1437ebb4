"""Tetris under the game contract. The rules themselves are in rules.py."""

import dataclasses
import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, TypeAlias

import numpy as np

from puzzlekit.core.errors import PuzzlekitError, flag, whole
from puzzlekit.core.keys import Rng, key_of
from puzzlekit.draw.scene import Scene, Sprite
from puzzlekit.game import Aim, Game
from puzzlekit.games.tetris import drawing, features, rules, search
from puzzlekit.games.tetris import state as stack
from puzzlekit.games.tetris.pieces import FULL_BAG, NAMES, ROTATIONS, WIDE
from puzzlekit.games.tetris.state import Stack

Placement: TypeAlias = tuple[int, int]

MAX_WIDTH, MAX_HEIGHT = 20, 40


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
    agents: ClassVar[Mapping[str, str]] = {
        name: f"puzzlekit.games.tetris.agents:{name}"
        for name in ("weighted", "study", "dellacherie", "bcts", "best")
    }
    trainers: ClassVar[Mapping[str, str]] = {
        name: f"puzzlekit.games.tetris.trainers:{name}" for name in ("genetic", "cross_entropy")
    }

    def __post_init__(self) -> None:
        checked = {
            "width": whole("width", self.width, 4, MAX_WIDTH),
            "height": whole("height", self.height, 4, MAX_HEIGHT),
            "preview": flag("preview", self.preview),
            "bag": flag("bag", self.bag),
        }
        vars(self).update(checked)

    def start(self, rng: Rng) -> Stack:
        key, bag, pieces = key_of(rng), FULL_BAG * self.bag, ""
        for index in range(1 + self.preview):
            piece, bag = rules.deal(bag, key, index)
            pieces += NAMES[piece]
        return Stack((0,) * self.width, self.height, pieces, _bag=bag)

    def actions(self, state: Stack) -> tuple[Placement, ...]:
        return () if state.lost else _placements(state.pieces[:1], len(state._columns))

    def afterstate(self, state: Stack, action: Placement) -> tuple[Stack, int]:
        move, columns = self._move(state, action), np.array(state._columns)
        row, cleared, _ = rules.place(columns, state._height, *move, columns)
        lost, lines = cleared == rules.OVERFLOW, state.lines + max(0, cleared)
        coming = "" if lost else state.pieces[1:]
        after = Stack(tuple(columns.tolist()), state._height, coming, lines, lost, state._bag)
        return after, rules.points(state._height, move[0], move[1], row, cleared)

    def chance(self, after: Stack, rng: Rng) -> tuple[Stack, int]:
        return self._dealt(after, rules.deal(after._bag, key_of(rng), 0)[0]), 0

    def outcomes(self, after: Stack) -> list[tuple[float, Stack, float]]:
        pieces = [piece for piece in range(7) if (after._bag or FULL_BAG) >> piece & 1]
        states = dict.fromkeys(self._dealt(after, piece) for piece in pieces)
        return [(1 / len(states), state, 0) for state in states]

    def features(self, state: Stack, action: Placement) -> dict[str, float]:
        """Every feature of a placement, by name."""
        judge = search.new_judge(np.zeros(features.COUNT), features.EVERY_GROUP, self.width)
        move = self._move(state, action)
        if not search.describe(judge, self._board(state), state._height, move):
            raise PuzzlekitError(f"{action} ends the game here, so it has no features:\n\n{state}")
        return dict(zip(features.ALL, judge.measured.tolist(), strict=True))

    def parse(self, text: str) -> Stack:
        return stack.read(text, self.width, self.height, 1 + self.preview, self.bag)

    @property
    def headline(self) -> str:
        return "lines"

    def measures(self, state: Stack) -> dict[str, float]:
        return {"lines": state.lines}

    def frames(self, state: Stack, action: Placement, key: int) -> list[Scene]:
        following, _ = self.step(state, action, key)
        rotation, left = action = self.legal(state, action)
        name, row = state.pieces[0], self._landing_row(state, action)
        falling = drawing.piece_at(name, rotation, left, row, self.height, falls=True)
        if following.lines == state.lines:
            waiting = following.draw().sprites[-1:] if following.pieces else ()
            shown = dataclasses.replace(following, _columns=state._columns)
            return [_scene(shown, following, [falling, *waiting])]
        added = [row + up for _, up in ROTATIONS[name][rotation]]
        counts = {r: added.count(r) + state.rows[-1 - r].count("#") for r in added}
        full = [
            drawing.flash(r, self.width, self.height) for r in counts if counts[r] == self.width
        ]
        return [_scene(state, state, [falling, *full]), following.draw()]

    def aim(self, state: Stack, aimed: Placement | None, control: str | float | None) -> Aim:
        name = state.pieces[0]
        rotation, left = aimed or (0, (self.width - 3) // 2)
        rotation = (rotation + (control == "turn")) % len(ROTATIONS[name])
        wide = int(WIDE[NAMES.index(name), rotation])
        if isinstance(control, float):
            left = drawing.column_at(control) - (wide - 1) // 2
        left = max(0, min(self.width - wide, left + (control == "right") - (control == "left")))
        row = self._landing_row(state, (rotation, left))
        held = drawing.piece_at(name, rotation, left, self.height, self.height, falls=False)
        shadow = drawing.shadow(name, rotation, left, row, self.height)
        return Aim((rotation, left), _scene(state, state, [shadow, held]))

    def _move(self, state: Stack, action: Placement) -> tuple[int, int, int]:
        rotation, left = self.legal(state, action)
        return NAMES.index(state.pieces[0]), rotation, left

    def _landing_row(self, state: Stack, action: Placement) -> int:
        return rules.landing_row(self._board(state), *self._move(state, action))

    def _board(self, state: Stack) -> rules.Columns:
        if (len(state._columns), state._height) != (self.width, self.height):
            raise PuzzlekitError(f"This position is not {self.width} by {self.height}:\n\n{state}")
        return np.array(state._columns)

    def _dealt(self, after: Stack, piece: int) -> Stack:
        if after.lost or len(after.pieces) > self.preview:
            return after
        bag = after._bag and (after._bag ^ 1 << piece or FULL_BAG)
        pieces = after.pieces + NAMES[piece]
        return Stack(after._columns, after._height, pieces, after.lines, False, bag)


@functools.cache
def _placements(name: str, width: int) -> tuple[Placement, ...]:
    return tuple(
        (rotation, left)
        for rotation in range(len(ROTATIONS.get(name, ())))
        for left in range(width - WIDE[NAMES.index(name), rotation] + 1)
    )


def _scene(shown: Stack, text: Stack, extras: list[Sprite]) -> Scene:
    board = shown._columns, shown._height, shown.pieces[1:], shown.lines, shown.lost
    return drawing.scene(*board, text, extras)
