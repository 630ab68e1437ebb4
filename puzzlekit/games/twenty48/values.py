"""Learned value functions: the n-tuple network, the table of whole boards, and their files."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence, Sized
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core.errors import PuzzlekitError, flag, number, whole
from puzzlekit.core.files import Arrays, Fields, Format, PathLike
from puzzlekit.core.sparse import pack, unpack
from puzzlekit.games.twenty48.kernels import hashtable, ntuples
from puzzlekit.games.twenty48.kernels.bitboard import Bits
from puzzlekit.games.twenty48.kernels.values import (
    NO_MOVE,
    ValueFunction,
    nudge_from_python,
    read_from_python,
)
from puzzlekit.games.twenty48.rules import CELLS, MOVES
from puzzlekit.games.twenty48.state import Board

Key: TypeAlias = Board | tuple[Board, str]

FORMAT = Format("2048 values", 1)
# Cells are numbered in hex, row by row. The large one is from Yeh et al. (2016).
NETWORKS = {
    "small": "0123 4567 0145 1256 569a",
    "medium": "01234 45678 01245 45689",
    "large": "012345 456789 012456 45689a",
}
MAX_TUPLES = 64
MAX_WEIGHTS = 2**28


class LearnedValues(ABC):
    """`V[after]` is an afterstate's value; with `per_move`, `Q[state, move]` is a move's."""

    per_move: bool

    @abstractmethod
    def for_kernels(self) -> ValueFunction:
        """The arrays that kernels read and change, as a NamedTuple."""

    @abstractmethod
    def to_stored(self, rounding: float) -> tuple[Fields, Arrays]:
        """The fields and the arrays that this kind of value function writes to its file."""

    @classmethod
    @abstractmethod
    def from_stored(cls, fields: Fields, arrays: Arrays) -> Self:
        """The value function whose file holds these fields and arrays."""

    def __getitem__(self, key: Key) -> float:
        board, move = self._board_and_move(key)
        return read_from_python(self.for_kernels(), board, move)

    def __setitem__(self, key: Key, value: float) -> None:
        raise TypeError("A network cannot set one value alone. Use .nudge(key, amount).")

    def save(self, path: PathLike, rounding: float = 0) -> None:
        """Write an npz file. Rounding each number to a multiple of `rounding` makes it smaller."""
        fields, arrays = self.to_stored(number("rounding", rounding, 0))
        FORMAT.write_arrays(path, {"per_move": self.per_move, **fields}, arrays)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read a file that `save` wrote."""
        fields, arrays = FORMAT.read_arrays(path)
        with FORMAT.reading(path):
            kind = Network if "tuples" in fields else BoardTable
            number("rounding", fields["rounding"], 0)
            values = kind.from_stored(fields, arrays)
        if not isinstance(values, cls):
            raise PuzzlekitError(f"{path} holds a {kind.__name__}, not a {cls.__name__}.")
        return values

    def _board_and_move(self, key: Any) -> tuple[Bits, int]:
        """A key as the two numbers that kernels take."""
        is_pair = isinstance(key, tuple) and len(key) == 2
        board, move = key if is_pair else (key, None)
        if isinstance(board, Board):
            if self.per_move and move in MOVES:
                return board.bits, MOVES.index(move)
            if not self.per_move and move is None:
                return board.bits, NO_MOVE
        usage = "a board and a move: Q[state, move]" if self.per_move else "one board: V[after]"
        raise PuzzlekitError(f"These values are looked up by {usage}. This is not that:\n{key!r}")


class Network(LearnedValues):
    """An n-tuple network: "small", "medium", "large", or cells such as "0123 0145".

    `weights[t]` is the table of `tuples[t]`. Every weight starts at 0.
    """

    def __init__(self, tuples: str | Sequence[Sequence[int]] = "small", per_move: bool = False):
        self.tuples = _checked_tuples(tuples)
        self.per_move = flag("per_move", per_move)
        size = sum(ntuples.table_size(cells) for cells in self.tuples)
        if self.per_move:
            size *= len(MOVES)
        if size > MAX_WEIGHTS:
            raise PuzzlekitError(f"That is {size:,} weights; the limit is {MAX_WEIGHTS:,} (1 GB).")
        self._weights = np.zeros(size, np.float32)  # all the tables, end to end
        self._layout = ntuples.layout_of(self.tuples)

    @property
    def weights(self) -> list[ntuples.Weights]:
        """The table of each tuple. With `per_move`, a table has a column for each move."""
        entries = self._weights.reshape(-1, len(MOVES)) if self.per_move else self._weights
        table_starts = self._layout[:, ntuples.TABLE_START]
        return np.split(entries, table_starts[1:])

    def __getitem__(self, key: Key) -> float:
        if type(key) is Board and not self.per_move:  # the usual case, by a quicker way
            return ntuples.afterstate_value(self._weights, self._layout, key.bits)
        return super().__getitem__(key)

    def nudge(self, key: Key, amount: float) -> None:
        """Add about `amount` to a value, by sharing it among the weights that make it up."""
        if not math.isfinite(amount):
            raise PuzzlekitError(f"Cannot nudge by {amount}. Is the learning rate too large?")
        if type(key) is Board and not self.per_move:  # the usual case, by a quicker way
            ntuples.nudge_afterstate(self._weights, self._layout, key.bits, float(amount))
        else:
            board, move = self._board_and_move(key)
            nudge_from_python(self.for_kernels(), board, move, float(amount))

    def tuples_in_hex(self) -> str:
        """The tuples as text, such as "0123 0145"."""
        words = ["".join(f"{cell:x}" for cell in cells) for cells in self.tuples]
        return " ".join(words)

    def __repr__(self) -> str:
        size = len(self._weights)
        return f"<Network of the tuples {self.tuples_in_hex()}, with {size:,} weights>"

    def for_kernels(self) -> ntuples.Tuples | ntuples.MoveTuples:
        weights = np.asarray(self._weights)  # in a worker process, they may be a memory map
        if self.per_move:
            return ntuples.MoveTuples(weights, self._layout)
        return ntuples.Tuples(weights, self._layout)

    def to_stored(self, rounding: float) -> tuple[Fields, Arrays]:
        fields = {"tuples": self.tuples_in_hex(), "rounding": rounding}
        return fields, pack(self._weights, rounding)

    @classmethod
    def from_stored(cls, fields: Fields, arrays: Arrays) -> Self:
        network = cls(fields["tuples"], fields["per_move"])
        unpack(arrays, fields["rounding"], network.for_kernels().weights)
        return network


class BoardTable(LearnedValues):
    """A value for each whole board that training has met. Any other has the value 0."""

    def __init__(self, per_move: bool = False) -> None:
        self.per_move = per_move
        self._table = hashtable.new_table(0)

    def __len__(self) -> int:
        return self._table.used.item()

    def __repr__(self) -> str:
        return f"<BoardTable of {len(self):,} values>"

    def make_room(self, entries: int) -> None:
        """Grow, if need be, so that a kernel can add this many entries."""
        self._table = hashtable.with_room(self._table, entries)

    def add_entries(self, boards: NDArray[Any], moves: NDArray[Any], values: NDArray[Any]) -> None:
        """Add the entries of a file. Raises ValueError unless the arrays are equally long."""
        boards = np.asarray(boards, np.int64).reshape(-1)
        moves = np.asarray(moves, np.uint8).reshape(len(boards))
        values = np.asarray(values, np.float32).reshape(len(boards))
        self.make_room(int(np.count_nonzero(boards)))
        hashtable.fill(self._table, boards, moves, values)

    def for_kernels(self) -> hashtable.HashTable:
        return self._table

    def to_stored(self, rounding: float) -> tuple[Fields, Arrays]:
        table = self._table
        in_use = table.boards != hashtable.FREE
        keys = {"boards": table.boards[in_use], "moves": table.moves[in_use]}
        return {"rounding": rounding}, keys | pack(table.values[in_use], rounding)

    @classmethod
    def from_stored(cls, fields: Fields, arrays: Arrays) -> Self:
        table = cls(flag("per_move", fields["per_move"]))
        values = np.zeros(arrays["boards"].size, np.float32)
        unpack(arrays, fields["rounding"], values)
        table.add_entries(arrays["boards"], arrays["moves"], values)
        return table


def _checked_tuples(tuples: str | Sequence[Sequence[int]]) -> tuple[tuple[int, ...], ...]:
    """The cells of each tuple in rising order, however the network was described."""
    if isinstance(tuples, str) or not isinstance(tuples, Sized):
        tuples = _parse_tuples(tuples)
    whole("The number of tuples", len(tuples), 1, MAX_TUPLES)
    return tuple(_checked_cells(cells) for cells in tuples)


def _parse_tuples(description: object) -> list[list[int]]:
    """The tuples of a network that is given by its name, or as cells in hex."""
    text = str(description)
    text = NETWORKS.get(text, text)
    words = re.split(r"[\s,+]+", text.strip())
    if not all(re.fullmatch(r"[0-9a-fA-F]+", word) for word in words):
        raise PuzzlekitError(
            f"A network is {', '.join(NETWORKS)}, or cells in hex such as '0123 0145', "
            f"not {description!r}."
        )
    return [[int(digit, base=16) for digit in word] for word in words]


def _checked_cells(cells: Sequence[int]) -> tuple[int, ...]:
    are_different = np.ndim(cells) == 1 and len(set(cells)) == len(cells)
    if not (are_different and 1 <= len(cells) <= ntuples.MAX_CELLS):
        raise PuzzlekitError(f"A tuple is 1 to {ntuples.MAX_CELLS} different cells, not {cells}.")
    return tuple(sorted(whole("A cell", cell, 0, CELLS - 1) for cell in cells))
