"""A trained network as NumPy arrays: its file, and its Q values."""

import itertools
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
OBSERVATION_FIELD = "sight"  # its name in the file


class Observation(Protocol):
    """A game's choices of inputs, outputs and reward, as a frozen dataclass."""

    def task(self, game: Any) -> Task: ...


@dataclass(frozen=True, eq=False, repr=False)
class QNetwork:
    """`arrays` has the names and shapes of the PyTorch network's `state_dict`."""

    game: str
    observation: dict[str, Any]  # the fields of its Observation
    layout: Layout
    arrays: Arrays

    def __call__(self, inputs: Inputs) -> Inputs:
        """The Q values of one position: `networks.Network.forward`, in NumPy."""
        rows = np.asarray(inputs if self.layout.shared else inputs.reshape(1, -1), np.float32)
        for number in range(self.layout.depth):
            rows = np.maximum(self._layer(f"hidden.{number}", rows), 0)
        q = self._layer("out", rows).reshape(-1)
        if not self.layout.dueling:
            return q
        state_value = self._layer("value", rows.mean(0))
        return np.asarray(q + (state_value - q.mean()))

    def __repr__(self) -> str:
        return f"<A {self.game} Q network of {sum(a.size for a in self.arrays.values()):,} weights>"

    def save(self, path: PathLike) -> None:
        fields = {
            "game": self.game,
            OBSERVATION_FIELD: self.observation,
            "layout": asdict(self.layout),
        }
        FORMAT.write_arrays(path, fields, self.arrays)

    @classmethod
    def load(cls, path: PathLike) -> "QNetwork":
        fields, arrays = FORMAT.read_arrays(path)
        with FORMAT.reading(path):
            if not all(a.dtype == np.float32 and np.isfinite(a).all() for a in arrays.values()):
                raise ValueError("not all of its weights are finite 32-bit numbers")
            game = expect("game", fields["game"], str)
            observation = expect("its observation", fields[OBSERVATION_FIELD], dict)
            return cls(game, observation, Layout(**fields["layout"]), arrays)

    def task(self, game: AnyGame, kind: type[Observation]) -> Task:
        """The task that it was trained for. Raises an error if its arrays do not fit that."""
        task = kind(**self.observation).task(game)
        shapes = {name: array.shape for name, array in self.arrays.items()}
        if shapes != self._shapes_for(task):
            raise ValueError("its arrays do not fit its layout and its inputs")
        task.check(self.layout)
        return task

    def _shapes_for(self, task: Task) -> dict[str, tuple[int, ...]]:
        layout = self.layout
        hidden = itertools.pairwise(layout.sizes(task.shape))
        layers = {f"hidden.{number}": sizes for number, sizes in enumerate(hidden)}
        layers["out"] = layout.width, 1 if layout.shared else len(task.actions)
        if layout.dueling:
            layers["value"] = layout.width, 1
        shapes: dict[str, tuple[int, ...]] = {}
        for name, (inputs, outputs) in layers.items():
            shapes[f"{name}.weight"] = (outputs, inputs)
            shapes[f"{name}.bias"] = (outputs,)
        return shapes

    def _layer(self, name: str, rows: Inputs) -> Inputs:
        return np.asarray(rows @ self.arrays[f"{name}.weight"].T + self.arrays[f"{name}.bias"])


def agent(game: AnyGame, kind: type[Observation], weights: object) -> Agent:
    """The agent that plays by a network, or by a file of one."""
    source = weights if isinstance(weights, (str, os.PathLike)) else "This network"
    network: QNetwork = opened(weights, QNetwork)
    if network.game != game.name:
        raise PuzzlekitError(f"{source} was trained for {network.game}, not for {game.name}.")
    with FORMAT.reading(source):
        return network.task(game, kind).agent(network)
