"""A weight for each named feature, and their file."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core.errors import PuzzlekitError, number, unknown
from puzzlekit.core.files import Format, PathLike, expect

FORMAT = Format("weights", 1)
LARGEST = 1e9


class Weights(dict[str, float]):
    """A dict from feature to weight that can be saved."""

    def save(self, path: PathLike) -> None:
        FORMAT.write(path, {"weights": _checked(self)}, indent=1)

    @classmethod
    def load(cls, path: PathLike) -> "Weights":
        stored = FORMAT.read(path)
        with FORMAT.reading(path):
            return cls(_checked(expect("weights", stored["weights"], dict)))


def opened(weights: object, kind: Any, advice: str = "", setting: str = "weights") -> Any:
    """`weights` as an object of the class `kind`. It may be given as one, or as a file of one."""
    if isinstance(weights, (str, os.PathLike)):
        return kind.load(weights)
    if not isinstance(weights, kind):
        raise PuzzlekitError(
            f"{setting} must be a file, or the `.learned` of this agent's training method, "
            f"not {type(weights).__name__}.{advice}"
        )
    return weights


def vector(weights: object, features: Sequence[str]) -> NDArray[np.float64]:
    """A dict or a file of weights, in the order of `features`. Those not named weigh 0."""
    if isinstance(weights, (str, os.PathLike)):
        weights = Weights.load(weights)
    if not isinstance(weights, Mapping):
        raise PuzzlekitError(f"weights must be a dict by feature, or a file, not {weights!r:.60}.")
    named = _checked(weights)
    for name in named:
        if name not in features:
            raise unknown("feature", name, features)
    return np.array([named.get(name, 0.0) for name in features])


def _checked(weights: Mapping[str, object]) -> dict[str, float]:
    return {n: number(f"The weight of {n}", w, -LARGEST, LARGEST) for n, w in weights.items()}
