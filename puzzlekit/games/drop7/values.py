"""A learned value function as a Python object, and its file."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core.errors import PuzzlekitError, number, unknown
from puzzlekit.core.files import Format, PathLike
from puzzlekit.core.sparse import pack, unpack
from puzzlekit.games.drop7.features import FEATURES
from puzzlekit.games.drop7.kernels import neural, ntuples
from puzzlekit.games.drop7.kernels.values import Linear, ValueFunction, value
from puzzlekit.games.drop7.state import Position

FORMAT = Format("drop7 values", 1)
NETWORKS = ("linear", "tuples", "neural")


class Values:
    """`V[after]` is the number of drops that an afterstate is expected to last, discounted.

    `network` is "linear" for a weighted sum of the features, "tuples" for an n-tuple network, or
    "neural" for a small neural network. Every weight starts at 0.
    """

    def __init__(self, network: str = "tuples") -> None:
        if network not in NETWORKS:
            raise unknown("Drop7 network", network, NETWORKS)
        self.network = network
        self.weights: NDArray[Any]
        if network == "linear":
            self.weights = np.zeros(len(FEATURES))
        elif network == "tuples":
            self.weights = np.zeros(ntuples.WEIGHT_COUNT, np.float32)
        else:
            self.weights = np.zeros(neural.WEIGHT_COUNT, np.float32)

    def for_kernels(self) -> ValueFunction:
        """The same weights in the form that kernels take, with new scratch space."""
        weights = np.asarray(self.weights)
        if len(weights) == len(FEATURES):
            return Linear(weights, np.zeros(len(FEATURES)))
        if len(weights) == neural.WEIGHT_COUNT:
            return neural.network_of(weights)
        return ntuples.network_of(weights)

    def __getitem__(self, after: Position) -> float:
        if not isinstance(after, Position):
            raise PuzzlekitError(f"These values are looked up by a Drop7 position, not:\n{after!r}")
        return value(self.for_kernels(), after.board)

    def __repr__(self) -> str:
        return f"<Drop7 values: {self.network}, with {len(self.weights):,} weights>"

    def save(self, path: PathLike, rounding: float = 0) -> None:
        """Write an npz file. Rounding each weight to a multiple of `rounding` makes it smaller."""
        fields = {"network": self.network, "rounding": number("rounding", rounding, 0)}
        FORMAT.write_arrays(path, fields, pack(self.weights, rounding))

    @classmethod
    def load(cls, path: PathLike) -> "Values":
        """Read a file that `save` wrote."""
        fields, arrays = FORMAT.read_arrays(path)
        with FORMAT.reading(path):
            values = cls(fields["network"])
            unpack(arrays, number("rounding", fields["rounding"], 0), values.weights)
        return values
