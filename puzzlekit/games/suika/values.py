"""The planner's value network: how much the heuristic's value of a pile is about to change.

It is the sum, over the circles, of one small network. value_training.py trains it, and it plays
without PyTorch.
"""

from dataclasses import dataclass

import numpy as np

from puzzlekit.core.files import Arrays, Format, PathLike, expect
from puzzlekit.game import foreign_state
from puzzlekit.games.suika.game import Suika
from puzzlekit.games.suika.kernels.circle_inputs import INPUTS
from puzzlekit.games.suika.kernels.network import UNITS, Layer, Network, value
from puzzlekit.games.suika.kernels.physics import MOST_BODIES
from puzzlekit.games.suika.state import Pile

FORMAT = Format("suika outlook", 1)  # what its files call a value network
# The arrays have PyTorch's names, which count the two ReLUs as layers 1 and 3.
SHAPES = {
    "0.weight": (UNITS, INPUTS),
    "0.bias": (UNITS,),
    "2.weight": (UNITS, UNITS),
    "2.bias": (UNITS,),
    "4.weight": (1, UNITS),
}


@dataclass(frozen=True, eq=False, repr=False)
class ValueNetwork:
    """A learned value of piles, for one rule set and height. Call it with a pile.

    Only differences between piles mean anything: the constant that training needs is dropped.
    """

    rules: str
    height: int
    arrays: Arrays

    def __call__(self, state: Pile) -> float:
        if not isinstance(state, Pile):
            raise foreign_state(Suika(), state)
        return value(self.for_kernels(), state.array, state.radii, state.height, state.held)

    def __repr__(self) -> str:
        return f"<A Suika value network for the {self.rules} rules and a height of {self.height}>"

    def fits(self, game: Suika) -> bool:
        """Whether it was learned under this game's rules, and in a box of its height."""
        return self.rules == game.rules and self.height == game.height

    def for_kernels(self) -> Network:
        """Its weights as kernels take them, with new room to work in."""
        return Network(
            inputs=np.empty((MOST_BODIES, INPUTS), np.float32),
            first=self._layer("0"),
            second=self._layer("2"),
            output_weights=self.arrays["4.weight"].flatten(),
        )

    def _layer(self, name: str) -> Layer:
        return Layer(
            weights=np.ascontiguousarray(self.arrays[f"{name}.weight"].T),
            biases=self.arrays[f"{name}.bias"].copy(),
            outputs=np.empty(UNITS, np.float32),
        )

    def save(self, path: PathLike) -> None:
        FORMAT.write_arrays(path, {"rules": self.rules, "height": self.height}, self.arrays)

    @classmethod
    def load(cls, path: PathLike) -> "ValueNetwork":
        fields, arrays = FORMAT.read_arrays(path)
        with FORMAT.reading(path):
            if {name: array.shape for name, array in arrays.items()} != SHAPES:
                raise ValueError("its arrays do not fit the network")
            if not all(a.dtype == np.float32 and np.isfinite(a).all() for a in arrays.values()):
                raise ValueError("not all of its weights are finite 32-bit numbers")
            rules = expect("rules", fields["rules"], str)
            height = expect("height", fields["height"], int)
            return cls(rules, height, arrays)
