"""2048 on a 2x2 board, in plain Python: small enough to solve exactly, and to read in a minute."""

import functools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from puzzlekit.core.keys import Dice, Rng
from puzzlekit.draw.scene import Scene
from puzzlekit.game import Agent, Choice, Game, State, foreign_state
from puzzlekit.games.twenty48 import diagram, drawing
from puzzlekit.games.twenty48.game import KEY_HELP, KEYS, NO_MOVE_LEFT, why_no_slide
from puzzlekit.games.twenty48.rules import MOVES, NEW_TILES, OPENING_TILES, Tiles, slide

DIFFERENT_KEYS = 2**53  # as many as one roll of the dice can tell apart


@dataclass(frozen=True, repr=False)
class MiniBoard(State):
    """A state or an afterstate, on a square board of any size."""

    tiles: Tiles  # row by row; 0 is empty

    @property
    def rows(self) -> tuple[Tiles, ...]:
        """The tiles of each row, from the top."""
        size = math.isqrt(len(self.tiles))
        return tuple(self.tiles[start : start + size] for start in range(0, size * size, size))

    def draw(self) -> Scene:
        return drawing.still(self.rows)

    def __str__(self) -> str:
        return diagram.write(self.rows)

    __repr__ = __str__


@dataclass(frozen=True)
class Mini(Game[MiniBoard, str]):
    """2048 on a 2x2 board.

    Actions: "up", "left", "right", "down". A move that changes nothing is illegal.
    Reward: the sum of the tiles that the move makes by merging.
    Chance: a 2 (90%) or a 4 appears on a random empty cell.
    End: no move is legal.
    Options: none.
    """

    name: ClassVar[str] = "2048-mini"
    size: ClassVar[int] = 2
    keys: ClassVar[Mapping[Any, Sequence[str]]] = KEYS
    key_help: ClassVar[Mapping[Any, str]] = KEY_HELP
    milestones: ClassVar[Sequence[str]] = ("max_tile",)
    agents: ClassVar[Mapping[str, str]] = {"best": "puzzlekit.games.twenty48.mini:best"}

    def start(self, rng: Rng) -> MiniBoard:
        dice = Dice(rng)
        board = MiniBoard((0,) * self.size**2)
        for _ in range(OPENING_TILES):
            key = dice.below(DIFFERENT_KEYS)
            board, _ = self.chance(board, key)
        return board

    def actions(self, state: MiniBoard) -> tuple[str, ...]:
        self.check_state(state)
        return tuple(_legal_slides(state.tiles))

    def afterstate(self, state: MiniBoard, action: str) -> tuple[MiniBoard, int]:
        action = self.legal(state, action)
        return _legal_slides(state.tiles)[action]

    def outcomes(self, after: MiniBoard) -> list[tuple[float, MiniBoard, float]]:
        self.check_state(after)
        empty = [cell for cell, tile in enumerate(after.tiles) if tile == 0]
        if not empty:
            return [(1.0, after, 0)]
        outcomes: list[tuple[float, MiniBoard, float]] = []
        for cell in empty:
            tiles = list(after.tiles)
            for tile, probability in NEW_TILES.items():
                tiles[cell] = tile
                outcomes.append((probability / len(empty), MiniBoard(tuple(tiles)), 0))
        return outcomes

    def parse(self, text: str) -> MiniBoard:
        return MiniBoard(tuple(diagram.read(text, self.size)))

    def frames(self, state: MiniBoard, action: str, key: int) -> list[Scene]:
        next_state, _ = self.step(state, action, key)
        return [drawing.sliding(state.rows, self.legal(state, action), next_state.rows)]

    def marked_picture(self, state: MiniBoard, action: str) -> Scene:
        move = self.legal(state, action)
        return drawing.marked(state.rows, move)

    def why_illegal(self, state: MiniBoard, action: Any) -> str:
        return why_no_slide(action)

    def why_over(self, state: MiniBoard) -> str:
        return "" if self.actions(state) else NO_MOVE_LEFT

    def measures(self, state: MiniBoard) -> dict[str, float]:
        self.check_state(state)
        return {"max_tile": max(state.tiles)}

    def check_state(self, state: object) -> None:
        """Refuse anything but a board of this game's size."""
        if not isinstance(state, MiniBoard):
            raise foreign_state(self, state)
        cells = self.size * self.size
        if len(state.tiles) != cells:
            raise foreign_state(self, state, f"it has {len(state.tiles)} cells, not {cells}")


@functools.lru_cache(4096)
def _legal_slides(tiles: Tiles) -> dict[str, tuple[MiniBoard, int]]:
    """The afterstate and the reward of each move that changes something."""
    slides = {}
    for move in MOVES:
        after, reward = slide(tiles, move)
        if after != tiles:
            slides[move] = MiniBoard(after), reward
    return slides


def best(game: Mini) -> Agent:
    """Perfect play, by searching every game to its end."""

    def agent(game: Mini, state: MiniBoard, rng: np.random.Generator) -> Choice:
        game.check_state(state)
        return Choice.best(_optimal_action_values(state))

    return agent


@functools.cache
def _optimal_action_values(state: MiniBoard) -> dict[str, float]:
    """For each legal move, the points that perfect play can expect from here on."""
    game = Mini()
    values = {}
    for move, after, reward in game.afterstates(state):
        # Rounding decides between tied moves. That of `np.dot` differs between processors, and
        # that of `sum` between versions of Python.
        expected_value = 0.0
        for probability, next_state, _ in game.outcomes(after):
            next_value = max(_optimal_action_values(next_state).values(), default=0)
            expected_value += probability * next_value
        values[move] = reward + expected_value
    return values
