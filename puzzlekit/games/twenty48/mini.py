"""2048 on a 2x2 board, in plain Python: small enough to solve exactly, and to read in a minute."""

import functools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from puzzlekit.core.keys import Dice, Rng
from puzzlekit.draw.scene import Scene
from puzzlekit.game import Agent, Choice, Game, State
from puzzlekit.games.twenty48 import diagram, drawing
from puzzlekit.games.twenty48.bitboard import CHANCE_OF_FOUR, MOVES
from puzzlekit.games.twenty48.game import KEYS

NEW_TILES = ((2, 1 - CHANCE_OF_FOUR), (4, CHANCE_OF_FOUR))


@dataclass(frozen=True, repr=False)
class MiniBoard(State):
    tiles: tuple[int, ...]  # row by row; 0 is empty

    @property
    def rows(self) -> tuple[tuple[int, ...], ...]:
        size = math.isqrt(len(self.tiles))
        return tuple(self.tiles[start : start + size] for start in range(0, size * size, size))

    def draw(self) -> Scene:
        return drawing.still(self.rows)

    def __str__(self) -> str:
        return diagram.write(self.rows)

    __repr__ = __str__


@dataclass(frozen=True)
class Mini(Game[MiniBoard, str]):
    """2048 on a 2x2 board. Actions, reward, chance and end are as in the full game."""

    name: ClassVar[str] = "2048-mini"
    size: ClassVar[int] = 2
    keys: ClassVar[Mapping[Any, Sequence[str]]] = KEYS
    milestones: ClassVar[Sequence[str]] = ("max_tile",)
    agents: ClassVar[Mapping[str, str]] = {"best": "puzzlekit.games.twenty48.mini:best"}

    def start(self, rng: Rng) -> MiniBoard:
        dice, board = Dice(rng), MiniBoard((0,) * self.size**2)
        for _ in range(2):
            board, _ = self.chance(board, dice.below(2**53))
        return board

    def actions(self, state: MiniBoard) -> tuple[str, ...]:
        return tuple(_slides(state))

    def afterstate(self, state: MiniBoard, action: str) -> tuple[MiniBoard, int]:
        return _slides(state)[self.legal(state, action)]

    def outcomes(self, after: MiniBoard) -> list[tuple[float, MiniBoard, float]]:
        tiles = after.tiles
        empty = [cell for cell in range(len(tiles)) if not tiles[cell]]
        return [
            (probability / len(empty), MiniBoard((*tiles[:cell], tile, *tiles[cell + 1 :])), 0)
            for cell in empty
            for tile, probability in NEW_TILES
        ] or [(1.0, after, 0)]

    def parse(self, text: str) -> MiniBoard:
        return MiniBoard(tuple(diagram.read(text, self.size)))

    def frames(self, state: MiniBoard, action: str, key: int) -> list[Scene]:
        return [drawing.sliding(state.rows, action, self.step(state, action, key)[0].rows)]

    def measures(self, state: MiniBoard) -> dict[str, float]:
        return {"max_tile": max(state.tiles)}


@functools.lru_cache(4096)
def _slides(board: MiniBoard) -> dict[str, tuple[MiniBoard, int]]:
    """The afterstate and the reward of each move that changes something."""
    slides, size = {}, math.isqrt(len(board.tiles))
    for move in MOVES:
        tiles, reward = list(board.tiles), 0
        for cells in _lines(move, size):
            line, points = _slid(tuple([tiles[cell] for cell in cells]))
            reward += points
            for cell, tile in zip(cells, line, strict=True):
                tiles[cell] = tile
        if tuple(tiles) != board.tiles:
            slides[move] = MiniBoard(tuple(tiles)), reward
    return slides


_lines = functools.cache(drawing.lines_towards)


@functools.cache
def _slid(line: tuple[int, ...]) -> tuple[tuple[int, ...], int]:
    """Towards its first cell."""
    tiles = [tile for tile in line if tile]
    if not tiles:
        return line, 0
    merges = tiles[1:2] == tiles[:1] and tiles[0] < 32768
    rest, points = _slid(tuple(tiles[1 + merges :]))
    slid = (tiles[0] * (1 + merges), *rest, *[0] * len(line))
    return slid[: len(line)], points + 2 * tiles[0] * merges


def best(game: Mini) -> Agent:
    """Perfect play, by searching every game to its end."""

    def agent(game: Mini, state: MiniBoard, rng: np.random.Generator) -> Choice:
        return Choice.best(_points_to_come(state))

    return agent


@functools.cache
def _points_to_come(board: MiniBoard) -> dict[str, float]:
    values = {}
    for move, (after, reward) in _slides(board).items():
        chances, boards, _ = zip(*Mini().outcomes(after), strict=True)
        later = [max(_points_to_come(following).values(), default=0) for following in boards]
        values[move] = reward + float(np.dot(chances, later))
    return values
