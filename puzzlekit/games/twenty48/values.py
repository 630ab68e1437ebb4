"""Learned values as Python objects: the n-tuple network, the whole-board table, and their files."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence, Sized
from typing import Any, Self, TypeAlias

import numpy as np

from puzzlekit.core.errors import PuzzlekitError, flag, number, whole
from puzzlekit.core.files import Arrays, Fields, Format, PathLike
from puzzlekit.core.sparse import pack, unpack
from puzzlekit.games.twenty48 import hashtable, learning, ntuples
from puzzlekit.games.twenty48.bitboard import MOVES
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
    def _store(self) -> Any:
        """What the kernels work on."""

    @abstractmethod
    def _stored(self, rounding: float) -> tuple[Fields, Arrays]: ...

    def __getitem__(self, key: Key) -> float:
        return learning.read_one(self._store(), *self._entry(key))

    def __setitem__(self, key: Key, value: float) -> None:
        raise TypeError("A network cannot set one value alone. Use .nudge(key, amount).")

    def save(self, path: PathLike, rounding: float = 0) -> None:
        """Write an npz file. Rounding each number to a multiple of `rounding` makes it smaller."""
        fields, arrays = self._stored(number("rounding", rounding, 0))
        FORMAT.write_arrays(path, {"per_move": self.per_move, **fields}, arrays)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        fields, arrays = FORMAT.read_arrays(path)
        with FORMAT.reading(path):
            kind = Network if "tuples" in fields else BoardTable
            number("rounding", fields["rounding"], 0)
            values = kind._restored(fields, arrays)
        if not isinstance(values, cls):
            raise PuzzlekitError(f"{path} holds a {kind.__name__}, not a {cls.__name__}.")
        return values

    def _entry(self, key: Any) -> tuple[int, int]:
        board, move = key if isinstance(key, tuple) and len(key) == 2 else (key, None)
        if isinstance(board, Board) and (move in MOVES if self.per_move else move is None):
            return board._bits, MOVES.index(move) if self.per_move else 0
        usage = "a board and a move: Q[state, move]" if self.per_move else "one board: V[after]"
        raise PuzzlekitError(f"These values are looked up by {usage}. This is not that:\n{key!r}")


class Network(LearnedValues):
    """An n-tuple network: "small", "medium", "large", or cells such as "0123 0145".

    `weights[t]` is the table of `tuples[t]`. Every weight starts at 0.
    """

    def __init__(self, tuples: str | Sequence[Sequence[int]] = "small", per_move: bool = False):
        self.tuples = _checked(tuples)
        self.per_move = flag("per_move", per_move)
        self._layout = ntuples.layout_of(self.tuples)
        size = sum(16 ** len(cells) for cells in self.tuples) * (4 if per_move else 1)
        if size > MAX_WEIGHTS:
            raise PuzzlekitError(f"That is {size:,} weights; the limit is {MAX_WEIGHTS:,} (1 GB).")
        self._weights = np.zeros(size, np.float32)

    @property
    def weights(self) -> list[ntuples.Weights]:
        entries = self._weights.reshape(-1, 4) if self.per_move else self._weights
        return np.split(entries, self._layout[1:, ntuples.START])

    def __getitem__(self, key: Key) -> float:
        if type(key) is Board and not self.per_move:
            return ntuples.value_of(self._weights, self._layout, key._bits)
        return super().__getitem__(key)

    def nudge(self, key: Key, amount: float) -> None:
        """Add about `amount` to a value, by sharing it among the weights that make it up."""
        if not math.isfinite(amount):
            raise PuzzlekitError(f"Cannot nudge by {amount}. Is the learning rate too large?")
        if type(key) is Board and not self.per_move:
            ntuples.add_to(self._weights, self._layout, key._bits, float(amount))
        else:
            learning.nudge_one(self._store(), *self._entry(key), float(amount))

    def __repr__(self) -> str:
        return f"<Network of the tuples {self._spelled()}, with {len(self._weights):,} weights>"

    def _spelled(self) -> str:
        return " ".join("".join(f"{cell:x}" for cell in cells) for cells in self.tuples)

    def _store(self) -> Any:
        kind = ntuples.MoveTuples if self.per_move else ntuples.Tuples
        return kind(np.asarray(self._weights), self._layout)

    def _stored(self, rounding: float) -> tuple[Fields, Arrays]:
        return {"tuples": self._spelled(), "rounding": rounding}, pack(self._weights, rounding)

    @classmethod
    def _restored(cls, fields: Fields, arrays: Arrays) -> "Network":
        network = cls(fields["tuples"], fields["per_move"])
        unpack(arrays, fields["rounding"], network._weights)
        return network


class BoardTable(LearnedValues):
    """A value for each whole board that training has met. Any other is worth 0."""

    def __init__(self, per_move: bool = False) -> None:
        self.per_move = per_move
        self._slots = hashtable.slots_for(0)

    def __len__(self) -> int:
        return int(self._slots.used[0])

    def __repr__(self) -> str:
        return f"<BoardTable of {len(self):,} values>"

    def _make_room(self, entries: int) -> None:
        self._slots = hashtable.with_room(self._slots, entries)

    def _store(self) -> Any:
        return self._slots

    def _stored(self, rounding: float) -> tuple[Fields, Arrays]:
        boards, moves, values, _ = self._slots
        used = boards != 0
        entries = {"boards": boards[used], "moves": moves[used]}
        return {"rounding": rounding}, entries | pack(values[used], rounding)

    @classmethod
    def _restored(cls, fields: Fields, arrays: Arrays) -> "BoardTable":
        table = cls(flag("per_move", fields["per_move"]))
        boards = arrays["boards"].astype(np.int64).reshape(-1)
        values = np.zeros(len(boards), np.float32)
        unpack(arrays, fields["rounding"], values)
        table._make_room(len(boards))
        hashtable.fill(
            table._slots, boards, arrays["moves"].astype(np.uint8).reshape(len(boards)), values
        )
        return table


def _checked(tuples: str | Sequence[Sequence[int]]) -> tuple[tuple[int, ...], ...]:
    if isinstance(tuples, str) or not isinstance(tuples, Sized):
        words = re.split(r"[\s,+]+", NETWORKS.get(str(tuples), str(tuples)).strip())
        if not all(re.fullmatch(r"[0-9a-fA-F]+", word) for word in words):
            raise PuzzlekitError(
                f"A network is {', '.join(NETWORKS)}, or cells in hex such as '0123 0145', "
                f"not {tuples!r}."
            )
        tuples = [[int(digit, 16) for digit in word] for word in words]
    whole("The number of tuples", len(tuples), 1, MAX_TUPLES)
    for cells in tuples:
        if np.ndim(cells) != 1 or not 1 <= len(set(cells)) == len(cells) <= ntuples.MAX_CELLS:
            raise PuzzlekitError(
                f"A tuple is 1 to {ntuples.MAX_CELLS} different cells, not {cells}."
            )
    return tuple(tuple(sorted(whole("A cell", cell, 0, 15) for cell in cells)) for cells in tuples)
