"""A trained network as NumPy arrays: its file, and its Q values."""

import math
import os
from dataclasses import asdict, dataclass
from typing import Any, Protocol

import numpy as np

from puzzlekit.agents.deep.settings import Layout
from puzzlekit.agents.deep.task import Inputs, Task
from puzzlekit.agents.weights import opened
from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.core.files import Arrays, Format, PathLike, expect
from puzzlekit.game import Agent, AnyGame

FORMAT = Format("q network", 1)


class Sight(Protocol):
    """A game's choices of inputs, outputs and reward, as a frozen dataclass."""

    def task(self, game: Any) -> Task: ...


@dataclass(frozen=True, eq=False, repr=False)
class QNetwork:
    """`arrays` has the names and shapes of the PyTorch network's `state_dict`."""

    game: str
    sight: dict[str, Any]
    layout: Layout
    arrays: Arrays

    def __call__(self, inputs: Inputs) -> Inputs:
        rows = np.asarray(inputs if self.layout.shared else inputs.reshape(1, -1), np.float32)
        for number in range(self.layout.depth):
            rows = np.maximum(self._layer(f"hidden.{number}", rows), 0)
        q = self._layer("out", rows).reshape(-1)
        return q + (self._layer("value", rows.mean(0)) - q.mean()) if self.layout.dueling else q

    def __repr__(self) -> str:
        return f"<A {self.game} Q network of {sum(a.size for a in self.arrays.values()):,} weights>"

    def save(self, path: PathLike) -> None:
        fields = {"game": self.game, "sight": self.sight, "layout": asdict(self.layout)}
        FORMAT.write_arrays(path, fields, self.arrays)

    @classmethod
    def load(cls, path: PathLike) -> "QNetwork":
        fields, arrays = FORMAT.read_arrays(path)
        with FORMAT.reading(path):
            if not all(a.dtype == np.float32 and np.isfinite(a).all() for a in arrays.values()):
                raise ValueError("not all of its weights are finite 32-bit numbers")
            about = expect("game", fields["game"], str), expect("sight", fields["sight"], dict)
            return cls(*about, Layout(**fields["layout"]), arrays)

    def task(self, game: AnyGame, kind: type[Sight]) -> Task:
        """The task that it was trained for. Raises an error if its arrays do not fit that."""
        task, layout = kind(**self.sight).task(game), self.layout
        wide, first = layout.width, task.shape[-1] if layout.shared else math.prod(task.shape)
        layers = {f"hidden.{n}": (wide, wide if n else first) for n in range(layout.depth)}
        layers |= {"out": (1 if layout.shared else len(task.actions), wide)}
        layers |= {"value": (1, wide)} if layout.dueling else {}
        wanted: dict[str, object] = {f"{name}.weight": shape for name, shape in layers.items()}
        wanted |= {f"{name}.bias": shape[:1] for name, shape in layers.items()}
        if {name: array.shape for name, array in self.arrays.items()} != wanted:
            raise ValueError("its arrays do not fit its layout and its inputs")
        task.check(layout)
        return task

    def _layer(self, name: str, rows: Inputs) -> Inputs:
        return np.asarray(rows @ self.arrays[f"{name}.weight"].T + self.arrays[f"{name}.bias"])


def agent(game: AnyGame, kind: type[Sight], weights: object) -> Agent:
    """The agent that plays by a network, or by a file of one."""
    source = weights if isinstance(weights, (str, os.PathLike)) else "This network"
    network: QNetwork = opened(weights, QNetwork)
    if network.game != game.name:
        raise PuzzlekitError(f"{source} was trained for {network.game}, not for {game.name}.")
    with FORMAT.reading(source):
        return network.task(game, kind).agent(network)
