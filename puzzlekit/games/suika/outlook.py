"""A learned value for the planner: how much tidier, or less so, a pile is about to become.

It is the sum, over the circles, of one small network. It plays without PyTorch.
"""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from puzzlekit.core.compiled import kernel
from puzzlekit.core.files import Arrays, Format, PathLike, expect
from puzzlekit.games.suika import surroundings
from puzzlekit.games.suika.landings import Row
from puzzlekit.games.suika.rules import Circles, Floats
from puzzlekit.games.suika.state import Pile
from puzzlekit.games.suika.twin import SLOTS

FORMAT = Format("suika outlook", 1)
UNITS = 32
SHAPES = {
    "0.weight": (UNITS, surroundings.INPUTS),
    "0.bias": (UNITS,),
    "2.weight": (UNITS, UNITS),
    "2.bias": (UNITS,),
    "4.weight": (1, UNITS),
}
Network: TypeAlias = tuple[Row, ...]  # each layer with its bias as the last row; then scratch


@dataclass(frozen=True, eq=False, repr=False)
class Outlook:
    """Only differences between piles mean anything: the constant that training needs is dropped."""

    rules: str
    height: int
    arrays: Arrays

    def __call__(self, state: Pile) -> float:
        return value(state._array, state._radii, state._height, state.held, self.network())

    def __repr__(self) -> str:
        return f"<A Suika outlook for the {self.rules} rules and a height of {self.height}>"

    def network(self) -> Network:
        """For kernels. It has scratch space, so threads may not share one."""
        arrays = self.arrays
        layers = (np.vstack([arrays[f"{n}.weight"].T, arrays[f"{n}.bias"]]) for n in (0, 2))
        scratch = (np.empty(s, np.float32) for s in ((SLOTS, surroundings.INPUTS), (2, UNITS)))
        return tuple(map(np.ascontiguousarray, (*layers, arrays["4.weight"], *scratch)))

    def save(self, path: PathLike) -> None:
        FORMAT.write_arrays(path, {"rules": self.rules, "height": self.height}, self.arrays)

    @classmethod
    def load(cls, path: PathLike) -> "Outlook":
        fields, arrays = FORMAT.read_arrays(path)
        with FORMAT.reading(path):
            if {name: array.shape for name, array in arrays.items()} != SHAPES:
                raise ValueError("its arrays do not fit the network")
            if not all(a.dtype == np.float32 and np.isfinite(a).all() for a in arrays.values()):
                raise ValueError("not all of its weights are finite 32-bit numbers")
            box = expect("rules", fields["rules"], str), expect("height", fields["height"], int)
            return cls(*box, arrays)


NO_NETWORK: Network = (np.empty((0, 0), np.float32),) * 5


@kernel
def value(circles: Circles, radii: Floats, rim: int, held: int, network: Network) -> float:
    first, second, last, rows, hidden = network
    surroundings.describe(circles, radii, rim, held, rows)
    total = 0.0
    for circle in range(len(circles)):
        _layer(rows[circle], first, hidden[0])
        _layer(hidden[0], second, hidden[1])
        for unit in range(UNITS):
            total += hidden[1, unit] * last[0, unit]
    return total


@kernel
def _layer(inputs: Row, weights: Row, out: Row) -> None:
    for unit in range(UNITS):
        out[unit] = weights[len(inputs), unit]
    for number in range(len(inputs)):
        given = inputs[number]
        if given != 0:  # about half are
            for unit in range(UNITS):
                out[unit] += given * weights[number, unit]
    for unit in range(UNITS):
        out[unit] = max(out[unit], np.float32(0))
