"""Four in a row under the game contract. The rules themselves are in rules.py."""

import dataclasses
import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from puzzlekit.core.errors import PuzzlekitError, whole
from puzzlekit.core.keys import Rng
from puzzlekit.draw.scene import Scene
from puzzlekit.game import Aim, Game, foreign_state
from puzzlekit.games.four import diagram, drawing, rules
from puzzlekit.games.four.rules import DISCS, EMPTY, LONGEST_SIDE, Board, Line
from puzzlekit.games.four.state import Position, contents_of


@dataclass(frozen=True)
class Four(Game[Position, int]):
    """Four in a row, for two players. Seat 0 has the X discs, and moves first.

    Actions: a column that has an empty cell, counted from 0. The disc falls to the lowest one.
    Reward: always 0. `scores(state)` gives the winner 1 and the loser -1; otherwise both have 0.
    Chance: none, so an afterstate is the next state.
    End: a player has `connect` discs in a line; or the board is full, which is a draw.
    Options: `width` and `height` are at most 20. `blocked` lists cells as (row, column), with row
    0 at the top, or as a text such as "r5c3+r2c0". A disc falls past them, and no line uses them.
    """

    width: int = 7
    height: int = 6
    connect: int = 4
    blocked: str = ""

    name: ClassVar[str] = "four"
    encoding: ClassVar[str] = "puzzlekit.games.four.encoding:encoding"
    players = 2
    side_names: ClassVar[Sequence[str]] = DISCS  # for a board, which says whose discs are whose
    keys: ClassVar[Mapping[Any, Sequence[str]]] = {
        "left": ("ArrowLeft", "a"),
        "drop": ("ArrowDown", "s", " "),
        "right": ("ArrowRight", "d"),
    }
    key_help: ClassVar[Mapping[Any, str]] = {
        "left": "move the disc left",
        "drop": "drop the disc",
        "right": "move the disc right",
    }
    mouse_help: ClassVar[str] = "Click a column to drop your disc into it."
    agents: ClassVar[Mapping[str, str]] = {
        "simple": "puzzlekit.games.four.agents:simple",
        "alpha_beta": "puzzlekit.games.four.agents:alpha_beta",
        "best": "puzzlekit.games.four.agents:best",
    }

    def __post_init__(self) -> None:
        width = whole("width", self.width, 1, LONGEST_SIDE)
        height = whole("height", self.height, 1, LONGEST_SIDE)
        # A frozen dataclass refuses `self.width = ...`.
        vars(self).update(
            width=width,
            height=height,
            connect=whole("connect", self.connect, 2, LONGEST_SIDE),
            blocked=rules.write_blocked(rules.read_blocked(self.blocked, width, height)),
        )
        if not self.lines:
            raise PuzzlekitError(
                f"Nobody could win: this board has no room for a line of {self.connect}. "
                "Make `connect` smaller, or the board larger, or block fewer cells."
            )

    def __reduce__(self) -> tuple[Any, ...]:
        """Copy only the options, so that an agent which holds the game never seems to change."""
        return type(self), dataclasses.astuple(self)

    @functools.cached_property
    def board(self) -> Board:
        """The board's size, the length of a line, and the blocked cells as (row, column)."""
        blocked = rules.read_blocked(self.blocked, self.width, self.height)
        return Board(self.width, self.height, self.connect, blocked)

    @property
    def lines(self) -> tuple[Line, ...]:
        """Every line on which a player could win. A line is a tuple of (row, column)."""
        return rules.lines(self.board)

    def read_lines(self, state: Position) -> list[str]:
        """What each of `lines` holds, as a text such as "XX.O". This is quick."""
        self.check_state(state)
        cells = state.cells
        return [cells[line] for line in self._slices]

    @property
    def headline(self) -> str:
        return "win"

    def start(self, rng: Rng) -> Position:
        cells = rules.empty_cells(self.board)
        return Position(self.board, cells, 0, None, rules.open_columns(self.board, cells))

    def actions(self, state: Position) -> tuple[int, ...]:
        self.check_state(state)
        return state.legal_columns

    def afterstate(self, state: Position, action: int) -> tuple[Position, int]:
        is_plainly_legal = type(action) is int and action in self.actions(state)
        column = action if is_plainly_legal else self.legal(state, action)  # which is slower
        board = self.board
        mover = state.player
        index = rules.landing_row(board, state.cells, column) * self.width + column
        cells = state.cells[:index] + DISCS[mover] + state.cells[index + 1 :]

        full_line = DISCS[mover] * self.connect
        for line in self._slices_through[index]:
            if cells[line] == full_line:
                return Position(board, cells, 1 - mover, mover, ()), 0

        columns = state.legal_columns
        if EMPTY not in cells[column :: self.width]:
            columns = tuple(other for other in columns if other != column)
        return Position(board, cells, 1 - mover, None, columns), 0

    def step(self, state: Position, action: int, rng: Rng) -> tuple[Position, int]:
        return self.afterstate(state, action)

    def chance(self, after: Position, rng: Rng) -> tuple[Position, int]:
        self.check_state(after)
        return after, 0

    def outcomes(self, after: Position) -> list[tuple[float, Position, float]]:
        self.check_state(after)
        return [(1.0, after, 0)]

    def player(self, state: Position) -> int:
        self.check_state(state)
        return state.player

    def scores(self, state: Position) -> list[int]:
        """1 for the winner and -1 for the loser. In a draw, and until the end, both have 0."""
        self.check_state(state)
        if state.winner is None:
            return [0, 0]
        return [1, -1] if state.winner == 0 else [-1, 1]

    def parse(self, text: str) -> Position:
        return diagram.read(text, self.board)

    def measures(self, state: Position) -> dict[str, float]:
        is_draw = not self.actions(state) and state.winner is None
        return {"draw": int(is_draw)}

    def frames(self, state: Position, action: int, key: int) -> list[Scene]:
        column = self.legal(state, action)
        next_state, _ = self.afterstate(state, column)
        row = rules.landing_row(self.board, state.cells, column)
        return [drawing.still(contents_of(next_state), falling=(row, column))]

    def aim(self, state: Position, aimed: int | None, control: str | float | None) -> Aim:
        self.check_state(state)
        column = self.width // 2 if aimed is None else aimed
        if isinstance(control, float):
            column = drawing.column_at(control)
        elif control == "left":
            column -= 1
        elif control == "right":
            column += 1
        column = max(0, min(self.width - 1, column))
        return Aim(column, self._disc_over(state, column))

    def marked_picture(self, state: Position, action: int) -> Scene:
        return self._disc_over(state, self.legal(state, action))

    def action_in_words(self, state: Position, action: int) -> str:
        return f"column {action}"

    def why_illegal(self, state: Position, action: Any) -> str:
        if not self.actions(state):
            return "The game is over."
        if action in range(self.width):
            return "That column is full."
        return f"The columns are 0 to {self.width - 1}."

    def why_over(self, state: Position) -> str:
        if self.actions(state):
            return ""
        if state.winner is None:
            return f"The board is full, and nobody has {self.connect} in a line."
        first, *_ = rules.complete_lines(self.board, state.cells, state.winner)
        return f"{DISCS[state.winner]} has {self.connect} in a {_kind_of(first)}."

    def check_state(self, state: object) -> None:
        """Refuse anything but a position on this game's board."""
        if not isinstance(state, Position):
            raise foreign_state(self, state)
        if state.board != self.board:
            raise foreign_state(self, state, "it is on another board")

    def _disc_over(self, state: Position, column: int) -> Scene:
        row = rules.landing_row(self.board, state.cells, column)
        return drawing.aiming(contents_of(state), DISCS[state.player], row, column)

    @functools.cached_property
    def _slices(self) -> list[slice]:
        return [rules.slice_of(self.board, line) for line in self.lines]

    @functools.cached_property
    def _slices_through(self) -> list[list[slice]]:
        """For the index of each cell, the lines that a disc there could complete."""
        through: list[list[slice]] = [[] for _ in range(self.width * self.height)]
        for line, its_slice in zip(self.lines, self._slices, strict=True):
            for row, column in line:
                through[row * self.width + column].append(its_slice)
        return through


def _kind_of(line: Line) -> str:
    """Whether a line is a row, a column or a diagonal."""
    first_row, first_column = line[0]
    last_row, last_column = line[-1]
    if first_row == last_row:
        return "row"
    return "column" if first_column == last_column else "diagonal"
