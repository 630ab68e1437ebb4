"""Blocks under the game contract. The rules themselves are in rules.py."""

import dataclasses
import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from puzzlekit.core.errors import PuzzlekitError, whole
from puzzlekit.core.keys import Dice, Rng
from puzzlekit.draw.scene import Scene
from puzzlekit.game import Aim, Game, foreign_state, plain_action
from puzzlekit.games.blocks import diagram, drawing, rules
from puzzlekit.games.blocks.rules import Cell, Placement, Setup
from puzzlekit.games.blocks.state import Position, contents_of, is_stuck

MOST_TURNS = 100_000
STEPS = {"left": (0, -1), "up": (-1, 0), "down": (1, 0), "right": (0, 1)}  # (rows, columns)
NO_PIECE = (
    "The piece to place has not been dealt in this position, so it has no actions yet. "
    "Use game.outcomes(...) or game.chance(...) to deal it."
)
NOTHING_TO_DEAL = (
    "Both pieces of this position have been dealt already. "
    "Chance follows an afterstate, which game.afterstate(state, action) gives."
)


@dataclass(frozen=True)
class Blocks(Game[Position, Cell]):
    """Place pieces on a square board with no gravity, to fill its rows and columns.

    Actions: the (row, column) of the top left corner of the rectangle round the piece.
    Reward: n × n, for clearing n rows and columns with one piece.
    Chance: deals one piece. An afterstate knows its `piece`, so a search may move on from it
    at once, and leave the dealing until no piece is known.
    End: the piece fits nowhere, or `turns` pieces have been placed.
    Options: `size` is from 3 to 10. `piece_set` lists the pieces, such as ["##", "##/#."], or is
    the same as a text, "##+##/#.".
    """

    size: int = 5
    piece_set: str = rules.USUAL_PIECES
    turns: int = 30

    name: ClassVar[str] = "blocks"
    encoding: ClassVar[str] = "puzzlekit.games.blocks.encoding:encoding"
    keys: ClassVar[Mapping[Any, Sequence[str]]] = {
        "left": ("ArrowLeft", "a"),
        "up": ("ArrowUp", "w"),
        "down": ("ArrowDown", "s"),
        "right": ("ArrowRight", "d"),
        "drop": ("Enter", " "),
    }
    key_help: ClassVar[Mapping[Any, str]] = {
        **{direction: f"move the piece {direction}" for direction in STEPS},
        "drop": "place the piece",
    }
    mouse_help: ClassVar[str] = "Point at a place, and click to put the piece there."
    agents: ClassVar[Mapping[str, str]] = {"best": "puzzlekit.games.blocks.agents:best"}

    def __post_init__(self) -> None:
        size = whole("size", self.size, rules.SMALLEST_SIZE, rules.LARGEST_SIZE)
        # A frozen dataclass refuses `self.size = ...`.
        vars(self).update(
            size=size,
            piece_set="+".join(rules.read_pieces(self.piece_set, size)),
            turns=whole("turns", self.turns, 1, MOST_TURNS),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """Copy only the options, so that an agent which holds the game never seems to change."""
        return type(self), dataclasses.astuple(self)

    @functools.cached_property
    def setup(self) -> Setup:
        """The board's size, and the pieces."""
        return Setup(self.size, rules.read_pieces(self.piece_set, self.size))

    @property
    def pieces(self) -> tuple[str, ...]:
        """The pieces that may be dealt, each as a text such as "##/#."."""
        return self.setup.pieces

    def places(self, position: Position, piece: str) -> list[Cell]:
        """Each (row, column) at which any one of the game's pieces would fit on this board."""
        self.check_state(position)
        try:
            covers = self._covers[piece]
        except (KeyError, TypeError):
            raise PuzzlekitError(f"{piece!r} is not one of the pieces {self.pieces}.") from None
        filled = position.bits
        return [corner for corner, bits in covers if not bits & filled]

    def start(self, rng: Rng) -> Position:
        dice = Dice(rng)
        return Position(self.setup, 0, self._any_piece(dice), self._any_piece(dice), self.turns)

    def actions(self, state: Position) -> list[Cell]:
        self.check_state(state)
        if state.turns_left == 0:
            return []
        if state.piece is None:
            raise PuzzlekitError(NO_PIECE)
        return self.places(state, state.piece)

    def afterstate(self, state: Position, action: Cell) -> tuple[Position, int]:
        placement = self._placement(state, action)
        filled = state.bits | placement.bits
        remaining = filled
        lines = 0
        for line in placement.lines:
            if filled & line == line:
                remaining &= ~line
                lines += 1
        after = Position(state.setup, remaining, state.next_piece, None, state.turns_left - 1)
        return after, rules.points_for(lines)

    def outcomes(self, after: Position) -> list[tuple[float, Position, float]]:
        probability = 1 / len(self.pieces)
        return [(probability, self._dealt(after, piece), 0) for piece in self.pieces]

    def chance(self, after: Position, rng: Rng) -> tuple[Position, int]:
        return self._dealt(after, self._any_piece(Dice(rng))), 0

    def parse(self, text: str) -> Position:
        return diagram.read(text, self.setup, self.turns)

    def measures(self, state: Position) -> dict[str, float]:
        self.check_state(state)
        return {"stuck": int(is_stuck(state))}

    def frames(self, state: Position, action: Cell, key: int) -> list[Scene]:
        corner = self.legal(state, action)
        next_state, _ = self.step(state, corner, key)
        return [*drawing.placing(contents_of(state), corner), next_state.draw()]

    def aim(self, state: Position, aimed: Cell | None, control: str | float | None) -> Aim:
        """A new piece starts at the nearest place where it fits. The keys move it anywhere."""
        legal = self.actions(state)
        row, column = aimed or (0, 0)
        if control in STEPS:
            down, right = STEPS[control]
            return self._aim(state, row + down, column + right)
        nearest = min(
            legal, key=lambda cell: abs(cell[0] - row) + abs(cell[1] - column), default=(0, 0)
        )
        return self._aim(state, *nearest)

    def aim_at(self, state: Position, aimed: Cell | None, x: float, y: float) -> Aim:
        """For a person: put the middle of the piece under the mouse."""
        self.check_state(state)
        return self._aim(state, *drawing.corner_under(_piece_of(state), x, y))

    def marked_picture(self, state: Position, action: Cell) -> Scene:
        corner = self.legal(state, action)
        return drawing.aiming(contents_of(state), corner)

    def action_in_words(self, state: Position, action: Cell) -> str:
        row, column = action
        return f"row {row}, column {column}"

    def why_illegal(self, state: Position, action: Any) -> str:
        if not self.actions(state):
            return "The game is over."
        if plain_action(action) in list(self._placements[state.piece]):
            return "The piece does not fit there, because a block is in its way."
        return "The whole piece must be on the board."

    def why_over(self, state: Position) -> str:
        self.check_state(state)
        if is_stuck(state):
            return "The piece does not fit anywhere on the board."
        return "The last piece has been placed." if state.turns_left == 0 else ""

    def check_state(self, state: object) -> None:
        """Refuse anything but a position with this game's board and pieces."""
        if not isinstance(state, Position):
            raise foreign_state(self, state)
        if state.setup is not self.setup and state.setup != self.setup:
            raise foreign_state(self, state, "it has another board or other pieces")

    def _placement(self, state: Position, action: Cell) -> Placement:
        """What an action covers. Refuses an illegal action, and a foreign state."""
        self.check_state(state)
        try:
            placement = self._placements[state.piece][action]
            if state.turns_left and not placement.bits & state.bits:
                return placement
        except (KeyError, TypeError):
            pass  # it may be a list or an array, which `legal` can read
        corner = self.legal(state, action)
        return self._placements[state.piece][corner]

    def _any_piece(self, dice: Dice) -> str:
        return self.pieces[dice.below(len(self.pieces))]

    def _dealt(self, after: Position, piece: str) -> Position:
        """The position with one more piece dealt."""
        self.check_state(after)
        if after.next_piece is not None:
            raise PuzzlekitError(NOTHING_TO_DEAL)
        if after.piece is None:
            return Position(after.setup, after.bits, piece, None, after.turns_left)
        return Position(after.setup, after.bits, after.piece, piece, after.turns_left)

    def _aim(self, state: Position, row: int, column: int) -> Aim:
        """The aim at a cell; or at the nearest one that keeps the piece on the board."""
        height, width = rules.extent_of(_piece_of(state))
        corner = max(0, min(self.size - height, row)), max(0, min(self.size - width, column))
        return Aim(corner, drawing.aiming(contents_of(state), corner))

    @functools.cached_property
    def _placements(self) -> dict[str | None, dict[Cell, Placement]]:
        return {piece: rules.placements(piece, self.size) for piece in self.pieces}

    @functools.cached_property
    def _covers(self) -> dict[str, list[tuple[Cell, int]]]:
        """For each piece, the corner and the bitboard of each placement. This is quick to scan."""
        return {
            piece: [(corner, each.bits) for corner, each in self._placements[piece].items()]
            for piece in self.pieces
        }


def _piece_of(state: Position) -> str:
    if state.piece is None:
        raise PuzzlekitError(NO_PIECE)
    return state.piece
