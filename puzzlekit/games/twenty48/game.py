"""2048 under the game contract. Its rules are told in rules.py."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from puzzlekit.core.errors import unknown
from puzzlekit.core.keys import Rng, key_of
from puzzlekit.draw.scene import Scene
from puzzlekit.game import Game, foreign_state
from puzzlekit.games.twenty48 import diagram, drawing
from puzzlekit.games.twenty48.kernels.bitboard import CELL_SHIFTS, empty_cells, max_tile
from puzzlekit.games.twenty48.kernels.rules import (
    EVERY_MOVE,
    ILLEGAL,
    NEW_RANKS,
    legal_moves,
    opening,
    slide,
    spawn,
    try_moves,
)
from puzzlekit.games.twenty48.rules import MOVES, RULE_SETS, SIZE
from puzzlekit.games.twenty48.state import Board

KEYS = {
    "left": ("ArrowLeft", "a"),
    "up": ("ArrowUp", "w"),
    "down": ("ArrowDown", "s"),
    "right": ("ArrowRight", "d"),
}
KEY_HELP = {move: f"slide the tiles {move}" for move in KEYS}
NO_MOVE_LEFT = "The board is full, and no two tiles can merge."

# Kernels know a move by its number, and a set of moves as a bit for each.
MOVE_NUMBERS = {action: move for move, action in enumerate(MOVES)}
ACTIONS_IN_SET = [
    tuple(action for move, action in enumerate(MOVES) if (moves >> move) & 1)
    for moves in range(EVERY_MOVE + 1)
]


@dataclass(frozen=True)
class Twenty48(Game[Board, str]):
    """2048 on a 4x4 board.

    Actions: "up", "left", "right", "down". A move that changes nothing is illegal.
    Reward: the sum of the tiles that the move makes by merging. Two 32768s do not merge.
    Chance: a 2 (90%) or a 4 appears on a random empty cell.
    End: no move is legal.
    Options: under `rules="study"`, a move that changes nothing is allowed while a cell is empty,
    and a tile still appears. That reproduces the random baseline of Cho et al. (2023).
    """

    rules: str = "standard"

    name: ClassVar[str] = "2048"
    encoding: ClassVar[str] = "puzzlekit.games.twenty48.encoding:encoding"
    keys: ClassVar[Mapping[Any, Sequence[str]]] = KEYS
    key_help: ClassVar[Mapping[Any, str]] = KEY_HELP
    milestones: ClassVar[Sequence[str]] = ("max_tile",)
    agents: ClassVar[Mapping[str, str]] = {
        name: f"puzzlekit.games.twenty48.agents:{name}"
        for name in ("random", "expectimax", "monte_carlo", "q", "td", "best")
    }
    trainers: ClassVar[Mapping[str, str]] = {
        "q": "puzzlekit.games.twenty48.training:QLearning",
        "td": "puzzlekit.games.twenty48.training:AfterstateTD",
        "online_td": "puzzlekit.games.twenty48.online_training:OnlineTD",
    }

    def __post_init__(self) -> None:
        if self.rules not in RULE_SETS:
            raise unknown("set of 2048 rules called", self.rules, RULE_SETS)

    def start(self, rng: Rng) -> Board:
        return Board(opening(key_of(rng)))

    # Each method tests its state for itself. They are so quick that a call of a shared
    # function would slow a game down.

    def actions(self, state: Board) -> tuple[str, ...]:
        if not isinstance(state, Board):
            raise foreign_state(self, state)
        return ACTIONS_IN_SET[legal_moves(state.bits, self.rules == "study")]

    def afterstate(self, state: Board, action: str) -> tuple[Board, int]:
        if not isinstance(state, Board):
            raise foreign_state(self, state)
        if isinstance(action, str) and action in MOVE_NUMBERS:
            after, reward = slide(state.bits, MOVE_NUMBERS[action], self.rules == "study")
            if reward != ILLEGAL:
                return Board(after), reward
        # `legal` either raises IllegalAction, or finds the plain form of an action from NumPy.
        return self.afterstate(state, self.legal(state, action))

    def afterstates(self, state: Board) -> list[tuple[str, Board, float]]:
        if not isinstance(state, Board):
            raise foreign_state(self, state)
        legal, afters, rewards = try_moves(state.bits, self.rules == "study")
        found: list[tuple[str, Board, float]] = []
        for action in ACTIONS_IN_SET[legal]:
            move = MOVE_NUMBERS[action]
            found.append((action, Board(afters[move]), rewards[move]))
        return found

    def chance(self, after: Board, rng: Rng) -> tuple[Board, int]:
        if not isinstance(after, Board):
            raise foreign_state(self, after)
        return Board(spawn(after.bits, key_of(rng))), 0

    def step(self, state: Board, action: str, rng: Rng) -> tuple[Board, int]:
        after, reward = self.afterstate(state, action)
        return Board(spawn(after.bits, key_of(rng))), reward

    def outcomes(self, after: Board) -> list[tuple[float, Board, float]]:
        if not isinstance(after, Board):
            raise foreign_state(self, after)
        empty = empty_cells(after.bits)
        shifts = [shift for shift in CELL_SHIFTS if (empty >> shift) & 1]
        if not shifts:
            return [(1.0, after, 0)]
        return [
            (probability / len(shifts), Board(after.bits | (rank << shift)), 0)
            for shift in shifts
            for rank, probability in NEW_RANKS
        ]

    def parse(self, text: str) -> Board:
        return Board.of(diagram.read(text, SIZE))

    def frames(self, state: Board, action: str, key: int) -> list[Scene]:
        next_state, _ = self.step(state, action, key)
        return [drawing.sliding(state.rows, self.legal(state, action), next_state.rows)]

    def marked_picture(self, state: Board, action: str) -> Scene:
        move = self.legal(state, action)
        return drawing.marked(state.rows, move)

    def why_illegal(self, state: Board, action: Any) -> str:
        return why_no_slide(action)

    def why_over(self, state: Board) -> str:
        return "" if self.actions(state) else NO_MOVE_LEFT

    def measures(self, state: Board) -> dict[str, float]:
        if not isinstance(state, Board):
            raise foreign_state(self, state)
        return {"max_tile": max_tile(state.bits)}


def why_no_slide(action: object) -> str:
    """Why an action is illegal, on a board of any size."""
    if isinstance(action, str) and action in MOVES:
        return f"Nothing can slide {action}."
    return "The moves are up, left, right and down."
