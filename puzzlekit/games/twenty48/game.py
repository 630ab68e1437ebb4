"""2048 under the game contract. The rules themselves are in bitboard.py."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from puzzlekit.core.errors import unknown
from puzzlekit.core.keys import Rng, key_of
from puzzlekit.draw.scene import Scene
from puzzlekit.game import Game
from puzzlekit.games.twenty48 import bitboard, diagram, drawing
from puzzlekit.games.twenty48.bitboard import CHANCE_OF_FOUR, MOVES
from puzzlekit.games.twenty48.state import Board

RULES = ("standard", "study")
KEYS = {
    "left": ("ArrowLeft", "a"),
    "up": ("ArrowUp", "w"),
    "down": ("ArrowDown", "s"),
    "right": ("ArrowRight", "d"),
}
NUMBER = {move: number for number, move in enumerate(MOVES)}
# For each set of legal moves, as four bits: the moves' names.
NAMES = [tuple(move for move in MOVES if bits >> NUMBER[move] & 1) for bits in range(16)]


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
    milestones: ClassVar[Sequence[str]] = ("max_tile",)
    agents: ClassVar[Mapping[str, str]] = {
        name: f"puzzlekit.games.twenty48.agents:{name}"
        for name in ("random", "expectimax", "monte_carlo", "q", "td", "best")
    }
    trainers: ClassVar[Mapping[str, str]] = {
        "q": "puzzlekit.games.twenty48.trainers:QLearning",
        "td": "puzzlekit.games.twenty48.trainers:AfterstateTD",
    }

    def __post_init__(self) -> None:
        if self.rules not in RULES:
            raise unknown("set of 2048 rules called", self.rules, RULES)

    def start(self, rng: Rng) -> Board:
        return Board(bitboard.opening(key_of(rng)))

    def actions(self, state: Board) -> tuple[str, ...]:
        return NAMES[bitboard.legal_moves(state._bits, self.rules == "study")]

    def afterstate(self, state: Board, action: str) -> tuple[Board, int]:
        move = NUMBER.get(action) if isinstance(action, str) else None
        if move is not None:
            after, reward = bitboard.slide(state._bits, move, self.rules == "study")
            if reward >= 0:
                return Board(after), reward
        return self.afterstate(state, self.legal(state, action))

    def afterstates(self, state: Board) -> list[tuple[str, Board, float]]:
        legal, afters, rewards = bitboard.options(state._bits, self.rules == "study")
        return [(move, Board(afters[n := NUMBER[move]]), rewards[n]) for move in NAMES[legal]]

    def chance(self, after: Board, rng: Rng) -> tuple[Board, int]:
        return Board(bitboard.spawn(after._bits, key_of(rng))), 0

    def step(self, state: Board, action: str, rng: Rng) -> tuple[Board, int]:
        after, reward = self.afterstate(state, action)
        return Board(bitboard.spawn(after._bits, key_of(rng))), reward

    def outcomes(self, after: Board) -> list[tuple[float, Board, float]]:
        empty = bitboard.empty_cells(after._bits)
        cells = [1 << shift for shift in range(60, -4, -4) if empty >> shift & 1]
        return [
            (probability / len(cells), Board(after._bits | cell * rank), 0)
            for cell in cells
            for rank, probability in ((1, 1 - CHANCE_OF_FOUR), (2, CHANCE_OF_FOUR))
        ] or [(1.0, after, 0)]

    def parse(self, text: str) -> Board:
        return Board.of(diagram.read(text, 4))

    def frames(self, state: Board, action: str, key: int) -> list[Scene]:
        return [drawing.sliding(state.rows, action, self.step(state, action, key)[0].rows)]

    def measures(self, state: Board) -> dict[str, float]:
        return {"max_tile": bitboard.top_tile(state._bits)}
