"""A position of 2048."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.draw.scene import Scene
from puzzlekit.game import State
from puzzlekit.games.twenty48 import diagram, drawing, ntuples
from puzzlekit.games.twenty48.bitboard import Bits

SHIFTS = range(60, -4, -4)
DIGITS = {2**rank if rank else 0: f"{rank:x}" for rank in range(16)}


@dataclass(frozen=True, slots=True, repr=False)
class Board(State):
    """A state or an afterstate. It holds the tiles and nothing else: not even the score."""

    _bits: Bits

    @classmethod
    def of(cls, tiles: Iterable[int]) -> "Board":
        """The board with these 16 tiles, row by row; 0 is empty."""
        cells = list(tiles)
        if len(cells) != 16 or not all(isinstance(t, Hashable) and t in DIGITS for t in cells):
            raise PuzzlekitError(f"A board is 16 of 0, 2, 4, 8, ... 32768, not {cells}.")
        digits = "".join(DIGITS[tile] for tile in cells)
        return cls(int.from_bytes(bytes.fromhex(digits), signed=True))

    @property
    def ranks(self) -> tuple[int, ...]:
        """The 16 cells, row by row: 0 for empty, 1 for a 2, 2 for a 4, and so on."""
        return tuple([self._bits >> shift & 0xF for shift in SHIFTS])

    @property
    def tiles(self) -> tuple[int, ...]:
        """The 16 cells, row by row: 0 for empty, else the number on the tile."""
        return tuple([1 << rank if rank else 0 for rank in self.ranks])

    @property
    def rows(self) -> tuple[tuple[int, ...], ...]:
        tiles = self.tiles
        return tiles[:4], tiles[4:8], tiles[8:12], tiles[12:]

    @property
    def columns(self) -> tuple[tuple[int, ...], ...]:
        return tuple(zip(*self.rows, strict=True))

    def symmetries(self) -> list["Board"]:
        """Its eight turns and reflections, itself first."""
        return [Board(bits) for bits in ntuples.symmetries(self._bits)]

    def draw(self, outline: Iterable[int] = ()) -> Scene:
        """Its picture, with a frame around the cells in `outline`."""
        return drawing.still(self.rows, outline)

    def __str__(self) -> str:
        return diagram.write(self.rows)

    __repr__ = __str__
