"""The kit's PyTorch network, in every layout that the lessons compare."""

import itertools
import math
from collections.abc import Callable
from typing import TypeAlias

import torch
from torch import Tensor, nn

from puzzlekit.agents.deep.settings import Layout

Layer: TypeAlias = Callable[[Tensor], Tensor]


class Network(nn.Module):
    """A batch of inputs in; a row of Q values out for each."""

    def __init__(self, shape: tuple[int, ...], outputs: int, layout: Layout) -> None:
        super().__init__()
        sizes = [shape[-1] if layout.shared else math.prod(shape), *[layout.width] * layout.depth]
        self.layout = layout
        self.hidden = nn.ModuleList(itertools.starmap(nn.Linear, itertools.pairwise(sizes)))
        self.out = nn.Linear(layout.width, 1 if layout.shared else outputs)
        self.value = nn.Linear(layout.width, 1) if layout.dueling else None

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs if self.layout.shared else inputs.flatten(1).unsqueeze(1)
        for layer in self.hidden:
            rows = torch.relu_(layer(rows))
        return heads(rows, self.out, self.value)


def heads(rows: Tensor, out: Layer, value: Layer | None) -> Tensor:
    q = out(rows).flatten(1)
    return q if value is None else q + (value(rows.mean(1)) - q.mean(1, keepdim=True))
