"""Learned values as a Python object, and their file."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core.errors import PuzzlekitError, number, unknown
from puzzlekit.core.files import Format, PathLike
from puzzlekit.core.sparse import pack, unpack
from puzzlekit.games.drop7 import learning, stores
from puzzlekit.games.drop7.state import Position

FORMAT = Format("drop7 values", 1)
NETWORKS = ("linear", "tuples")


class Values:
    """`V[after]` is the number of drops that an afterstate is expected to last, discounted."""

    def __init__(self, network: str = "tuples") -> None:
        if network not in NETWORKS:
            raise unknown("Drop7 network", network, NETWORKS)
        self.network, linear = network, network == "linear"
        size = len(stores.FEATURES) if linear else stores.WEIGHTS
        self.weights: NDArray[Any] = np.zeros(size, float if linear else np.float32)

    def __getitem__(self, after: Position) -> float:
        if not isinstance(after, Position):
            raise PuzzlekitError(f"These values are looked up by a Drop7 position, not:\n{after!r}")
        return learning.value(stores.store_for(self.weights), after._board)

    def __repr__(self) -> str:
        return f"<Drop7 values: {self.network}, with {len(self.weights):,} weights>"

    def save(self, path: PathLike, rounding: float = 0) -> None:
        """Write an npz file. Rounding each weight to a multiple of `rounding` makes it smaller."""
        fields = {"network": self.network, "rounding": number("rounding", rounding, 0)}
        FORMAT.write_arrays(path, fields, pack(self.weights, rounding))

    @classmethod
    def load(cls, path: PathLike) -> "Values":
        fields, arrays = FORMAT.read_arrays(path)
        with FORMAT.reading(path):
            values = cls(fields["network"])
            unpack(arrays, number("rounding", fields["rounding"], 0), values.weights)
        return values
