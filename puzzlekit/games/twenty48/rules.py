"""The rules of 2048.

The board is a square of cells, and starts with two tiles. A move slides every tile towards one
wall. Two equal tiles that meet merge into one of twice the number, which is added to the score.
A tile merges at most once in a move, and those nearest the wall merge first:

    2 2 2 .   --left-->   4 2 . .   (4 points)
    2 2 4 8   --left-->   4 4 8 .   (4 points)

Then a new tile appears on a random empty cell. A move that would change nothing is illegal, and
the game ends when no move is legal.

A tile's *rank* is its power of two: 1 for a 2, 2 for a 4, and so on. An empty cell has rank 0.

The small boards play by `slide`, below. The 4×4 game needs more speed: see kernels/rules.py.
"""

import functools
import math
from typing import TypeAlias

Tiles: TypeAlias = tuple[int, ...]  # of one line, or of a whole board row by row; 0 is empty

SIZE = 4
CELLS = SIZE * SIZE
OPENING_TILES = 2

MOVES = ("up", "left", "right", "down")
UP, LEFT, RIGHT, DOWN = range(len(MOVES))

MAX_RANK = 15
MAX_TILE = 2**MAX_RANK  # two of these do not merge
TILE_OF_RANK = (0, *(2**rank for rank in range(1, MAX_RANK + 1)))
RANK_OF_TILE = {tile: rank for rank, tile in enumerate(TILE_OF_RANK)}

CHANCE_OF_FOUR = 0.1
NEW_TILES = {2: 1 - CHANCE_OF_FOUR, 4: CHANCE_OF_FOUR}  # each with its probability

# Under the study's rules, every move is legal while a cell is empty, even if it changes nothing.
RULE_SETS = ("standard", "study")


def slide(tiles: Tiles, move: str) -> tuple[Tiles, int]:
    """The tiles of a square board after a move, and the points that it earns."""
    after = list(tiles)
    reward = 0
    for cells in lines_towards(move, math.isqrt(len(tiles))):
        line = tuple([tiles[cell] for cell in cells])
        slid, points = slide_line(line)
        reward += points
        for cell, tile in zip(cells, slid, strict=True):
            after[cell] = tile
    return tuple(after), reward


@functools.cache
def slide_line(line: Tiles) -> tuple[Tiles, int]:
    """One row or column after a move towards its first cell, and the points that it earns."""
    waiting = [tile for tile in line if tile]
    slid = []
    points = 0
    while waiting:
        tile = waiting.pop(0)
        if waiting and waiting[0] == tile and tile < MAX_TILE:
            tile += waiting.pop(0)
            points += tile
        slid.append(tile)
    gaps = [0] * (len(line) - len(slid))
    return tuple(slid + gaps), points


@functools.cache
def lines_towards(move: str, size: int) -> list[range]:
    """The cells of each row or column, starting at the wall that the tiles move to."""
    cells = range(size * size)
    if move in ("left", "right"):
        lines = [cells[row * size : (row + 1) * size] for row in range(size)]
    else:
        lines = [cells[column::size] for column in range(size)]
    if move in ("right", "down"):
        return [line[::-1] for line in lines]
    return lines
