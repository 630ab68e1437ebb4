"""The kit's replay buffer, and the mirror that a move may pass on its way into any buffer."""

import numpy as np

from puzzlekit.agents.deep.task import Inputs, Task, Transition
from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.core.files import Arrays

KINDS = (np.float16, np.int64, np.float32, np.float16, np.float32)  # of a Transition's fields
MAX_BYTES = 2**30


class Memory:
    """One array for each field of a transition, so a sample comes out as a batch."""

    def __init__(self, capacity: int) -> None:
        self.capacity, self.added = capacity, 0
        self._columns: list[Inputs] = []

    def __len__(self) -> int:
        return min(self.added, self.capacity)

    def add(self, transition: Transition) -> None:
        self._columns = self._columns or self._room_for(transition)
        for column, value in zip(self._columns, transition, strict=True):
            column[self.added % self.capacity] = value
        self.added += 1

    def sample(self, count: int, rng: np.random.Generator) -> Transition:
        rows = rng.integers(len(self), size=count)
        return Transition(*(column[rows] for column in self._columns))

    def snapshot(self) -> Arrays:
        filled = (column[: len(self)] for column in self._columns)
        return dict(zip(Transition._fields, filled, strict=False)) | {"added": np.array(self.added)}

    def restore(self, arrays: Arrays) -> None:
        self.added, filled = int(arrays["added"]), [arrays[name] for name in Transition._fields]
        self._columns = self._room_for(Transition(*(column[0] for column in filled)))
        for column, values in zip(self._columns, filled, strict=True):
            column[: len(self)] = values

    def _room_for(self, example: Transition) -> list[Inputs]:
        fields = [np.asarray(value, kind) for value, kind in zip(example, KINDS, strict=True)]
        if (size := self.capacity * sum(field.nbytes for field in fields)) > MAX_BYTES:
            raise PuzzlekitError(
                f"A memory of {self.capacity:,} such moves takes {size >> 20:,} MB, and the limit "
                f"is {MAX_BYTES >> 20:,} MB. Ask for a smaller memory."
            )
        return [np.zeros((self.capacity, *field.shape), field.dtype) for field in fields]


def mirrored(move: Transition, task: Task) -> Transition:
    """The same move, as seen from behind the board."""
    if task.mirrored is None:
        return move
    inputs, next_inputs = task.mirrored(move.inputs), task.mirrored(move.next_inputs)
    action = len(task.actions) - 1 - move.action
    return move._replace(inputs=inputs, action=action, next_inputs=next_inputs)
