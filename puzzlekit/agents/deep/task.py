"""A game as a network meets it: numbers in, and one output for each action."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from puzzlekit.agents.deep.settings import Layout
from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.game import Agent, AnyGame, Choice

Inputs: TypeAlias = NDArray[Any]


def points(state: Any, next_state: Any, earned: float) -> float:
    return earned


@dataclass(frozen=True)
class Task:
    """An output whose action is not legal stands for the nearest one whose action is."""

    game: AnyGame  # to train in
    actions: Sequence[Any]  # of each output
    inputs: Callable[[Any], Inputs]  # of a state: always of one shape
    reward: Callable[[Any, Any, float], float] = points
    mirrored: Callable[[Inputs], Inputs] | None = None  # the inputs, with left and right swapped

    @property
    def shape(self) -> tuple[int, ...]:
        return np.shape(self.inputs(self.game.start(0)))

    def check(self, layout: Layout) -> None:
        if layout.shared and self.shape[:-1] != (len(self.actions),):
            raise PuzzlekitError(
                f"Shared weights need a row of inputs for each of the {len(self.actions)} outputs, "
                f"and these inputs have the shape {self.shape}. Try shared=false."
            )

    def action(self, state: Any, output: int) -> Any:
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
        values, legal = self.values(self.task.inputs(state)), game.actions(state)
        shown = zip(self.task.actions, values.astype(float).round(3).tolist(), strict=True)
        action = self.task.action(state, int(values.argmax()))
        return Choice(action, {action: value for action, value in shown if action in legal})


class Transition(NamedTuple):
    """One move, as a replay buffer keeps it. A *batch* is the same, with a row for each move."""

    inputs: Any
    action: Any  # the number of the output
    reward: Any
    next_inputs: Any
    done: Any  # whether the game ended here. One that was only cut off did not.
