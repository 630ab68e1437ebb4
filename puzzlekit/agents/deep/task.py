"""A game as a network meets it: numbers in, and one output for each action."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from puzzlekit.agents.deep.settings import Layout
from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.game import ALL_NAN, Agent, AnyGame, Choice

Inputs: TypeAlias = NDArray[Any]


def points(state: Any, next_state: Any, earned: float) -> float:
    """The usual reward: the points that the game gave."""
    return earned


@dataclass(frozen=True)
class Task:
    """What a network is to learn: which game, from which inputs, and for which reward."""

    game: AnyGame  # to train in
    actions: Sequence[Any]  # the action that each output of the network stands for
    inputs: Callable[[Any], Inputs]  # the observation of a state: an array, always of one shape
    reward: Callable[[Any, Any, float], float] = points
    mirrored: Callable[[Inputs], Inputs] | None = None  # the inputs, with left and right swapped

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of the inputs of one position."""
        return np.shape(self.inputs(self.game.start(0)))

    def check(self, layout: Layout) -> None:
        """Refuse a layout that does not fit these inputs."""
        if layout.shared and self.shape[:-1] != (len(self.actions),):
            raise PuzzlekitError(
                f"Shared weights need a row of inputs for each of the {len(self.actions)} outputs, "
                f"and these inputs have the shape {self.shape}. Try shared=false."
            )

    def check_outputs(self, values: Callable[[Inputs], Inputs]) -> None:
        """Refuse a network that does not give one value for each action."""
        shape = values(self.inputs(self.game.start(0))).shape
        if shape != (len(self.actions),):
            raise PuzzlekitError(
                f"The network must give {len(self.actions)} values for a position, not {shape}."
            )

    def action(self, state: Any, output: int) -> Any:
        """The action of an output; or, if that is not legal, of the nearest output that is."""
        legal = self.game.actions(state)
        if self.actions[output] in legal:
            return self.actions[output]
        usable = [number for number, action in enumerate(self.actions) if action in legal]
        if not usable:
            raise PuzzlekitError("The network has no output for a legal action. Is the game over?")
        return self.actions[min(usable, key=lambda number: abs(number - output))]

    def agent(self, values: Callable[[Inputs], Inputs]) -> Agent:
        """The agent that takes the output with the highest of these values."""
        return _Greedy(self, values)


@dataclass
class _Greedy:
    task: Task
    values: Callable[[Inputs], Inputs]

    __name__ = "dqn"

    def __call__(self, game: AnyGame, state: Any, rng: np.random.Generator) -> Choice:
        legal = game.actions(state)
        values = self.values(self.task.inputs(state))
        best_output = int(values.argmax())
        if np.isnan(values[best_output]):  # argmax takes NaN for the highest
            if np.isnan(values).all():
                raise PuzzlekitError(ALL_NAN)
            best_output = int(np.nanargmax(values))
        rounded = zip(self.task.actions, values.astype(float).round(3).tolist(), strict=True)
        shown = {action: value for action, value in rounded if action in legal}
        return Choice(self.task.action(state, best_output), shown)
