"""The kit's PyTorch network, in every layout that the lessons compare."""

import itertools

import torch
from torch import Tensor, nn

from puzzlekit.agents.deep.settings import Layout


class Network(nn.Module):
    """Takes a batch of inputs, and gives a row of Q values for each."""

    def __init__(self, shape: tuple[int, ...], outputs: int, layout: Layout) -> None:
        super().__init__()
        self.layout = layout
        sizes = itertools.pairwise(layout.sizes(shape))
        self.hidden = nn.ModuleList(nn.Linear(before, after) for before, after in sizes)
        self.out = nn.Linear(layout.width, 1 if layout.shared else outputs)
        self.value = nn.Linear(layout.width, 1) if layout.dueling else None

    def forward(self, inputs: Tensor) -> Tensor:
        # With shared weights a position has a row for each action, and otherwise one long row.
        rows = inputs if self.layout.shared else inputs.flatten(1).unsqueeze(1)
        for layer in self.hidden:
            rows = torch.relu_(layer(rows))
        advantages: Tensor = self.out(rows).flatten(1)
        if self.value is None:
            return advantages
        # The dueling head: Q = the state's value + the action's advantage − the mean advantage.
        state_value: Tensor = self.value(rows.mean(1))
        return advantages + (state_value - advantages.mean(1, keepdim=True))
