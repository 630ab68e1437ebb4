"""Small networks and batches for the cases of lessons 10 to 12.

PyTorch loads only when one is made, so that progress can be listed without it. Their numbers are
small multiples of a power of two, which 32-bit arithmetic keeps exact on any processor.
"""

from typing import Any

import numpy as np

from puzzlekit.core.keys import Dice
from puzzlekit.course.checking.exercise import Case

RATE = 1 / 16


def numbers(dice: Dice, *shape: int, most: int = 3) -> Any:
    """Nested lists of whole numbers from -most to most."""
    drawn = [dice.below(2 * most + 1) - most for _ in range(np.prod(shape))]
    return np.reshape(drawn, shape).tolist()


def tensor(values: Any) -> Any:
    import torch

    return torch.tensor(values, dtype=torch.float32)


def layer(weights: Any) -> Any:
    """A linear layer with these weights, a row for each output, and no constant."""
    import torch

    made = torch.nn.Linear(len(weights[0]), len(weights), bias=False)
    made.weight.data = tensor(weights)
    return made


def descent(network: Any) -> Any:
    import torch

    return torch.optim.SGD(network.parameters(), RATE)


def listed(result: Any) -> Any:
    import torch

    if not isinstance(result, torch.Tensor):
        raise TypeError(f"The result must be a tensor, not {type(result).__name__}.")
    return result.tolist()


def some_moves(dice: Dice, count: int, done: list[int] | None = None) -> Case:
    """Rows of three inputs, in which no two are equal."""

    def rows() -> list[list[int]]:
        return [dice.shuffled(range(-3, 9))[:3] for _ in range(count)]

    fields = {"inputs": rows(), "action": [n % 3 for n in dice.shuffled(range(count))]}
    return fields | {
        "reward": numbers(dice, count),
        "next_inputs": rows(),
        "done": done or [0] * count,
    }


def batch_of(case: Case) -> Any:
    from puzzlekit.agents.dqn import Transition, as_batch

    return as_batch(Transition(*(case[name] for name in Transition._fields)))


def labels(result: Any, case: Case) -> Any:
    """What is compared of a function that returns targets."""
    values = listed(result)
    return (
        {"targets": values, "they have slopes": result.requires_grad}
        if "_slopes" in case
        else values
    )
