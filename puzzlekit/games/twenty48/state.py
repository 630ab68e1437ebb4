"""A position of 2048."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.draw.scene import Scene
from puzzlekit.game import State
from puzzlekit.games.twenty48 import diagram, drawing
from puzzlekit.games.twenty48.kernels import bitboard
from puzzlekit.games.twenty48.kernels.bitboard import CELL_MASK, CELL_SHIFTS, Bits
from puzzlekit.games.twenty48.rules import CELLS, MAX_TILE, RANK_OF_TILE, SIZE, TILE_OF_RANK, Tiles


@dataclass(frozen=True, slots=True, init=False, repr=False)
class Board(State):
    """A state or an afterstate. It holds the tiles and nothing else: not even the score."""

    bits: Bits  # all 16 cells in one number, as kernels/bitboard.py explains

    def __init__(self, bits: Bits) -> None:
        _set_bits(self, bits)

    @classmethod
    def of(cls, tiles: Iterable[int]) -> "Board":
        """The board with these 16 tiles, row by row; 0 is empty."""
        cells = list(tiles)
        all_are_tiles = all(isinstance(cell, Hashable) and cell in RANK_OF_TILE for cell in cells)
        if len(cells) != CELLS or not all_are_tiles:
            raise PuzzlekitError(f"A board is {CELLS} of 0, 2, 4, 8, ... {MAX_TILE}, not {cells}.")
        return cls(bitboard.from_ranks(RANK_OF_TILE[tile] for tile in cells))

    @property
    def ranks(self) -> tuple[int, ...]:
        """The 16 cells, row by row: 0 for empty, 1 for a 2, 2 for a 4, and so on."""
        return tuple([(self.bits >> shift) & CELL_MASK for shift in CELL_SHIFTS])

    @property
    def tiles(self) -> Tiles:
        """The 16 cells, row by row: 0 for empty, else the number on the tile."""
        return tuple([TILE_OF_RANK[rank] for rank in self.ranks])

    @property
    def rows(self) -> tuple[Tiles, ...]:
        """The tiles of each row, from the top."""
        tiles = self.tiles
        return tiles[:SIZE], tiles[SIZE : 2 * SIZE], tiles[2 * SIZE : 3 * SIZE], tiles[3 * SIZE :]

    @property
    def columns(self) -> tuple[Tiles, ...]:
        """The tiles of each column, from the left."""
        return tuple(zip(*self.rows, strict=True))

    def symmetries(self) -> list["Board"]:
        """The board's eight turns and reflections, itself first."""
        return [Board(bits) for bits in bitboard.symmetries(self.bits)]

    def draw(self, outline: Iterable[int] = ()) -> Scene:
        """The board's picture, with a frame around the cells in `outline`."""
        return drawing.still(self.rows, outline)

    def __str__(self) -> str:
        return diagram.write(self.rows)

    __repr__ = __str__


# Every move makes a few boards. Filling the slot directly is quicker than the way in which a
# frozen dataclass sets its own fields.
_set_bits = vars(Board)["bits"].__set__
