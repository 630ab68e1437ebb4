"""The parts of DQN that a learner writes, and the kit's own versions of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import torch
from torch import Tensor, nn

from puzzlekit.agents.deep.memory import Memory
from puzzlekit.agents.deep.task import Transition

Values: TypeAlias = Callable[[Tensor], Tensor]
Loss: TypeAlias = Callable[[Tensor, Tensor], Tensor]

LOSSES: dict[str, Loss] = {"huber": nn.functional.huber_loss, "l1": nn.functional.l1_loss}


def as_batch(sample: Transition | Sequence[Transition], device: str = "cpu") -> Transition:
    """A list of transitions, as one tensor for each field."""
    columns = sample if isinstance(sample, Transition) else zip(*sample, strict=True)
    tensors = Transition(*(torch.as_tensor(np.asarray(c), device=device) for c in columns))
    return Transition(*(t.float() for t in tensors))._replace(action=tensors.action.long())


def _picked(values: Tensor, columns: Tensor) -> Tensor:
    return torch.take_along_dim(values, columns.view(-1, 1), 1).view(-1)


@torch.no_grad()
def _bootstrapped(batch: Transition, gamma: float, judge: Values, picker: Values | None) -> Tensor:
    later = judge(batch.next_inputs)
    choices = (later if picker is None else picker(batch.next_inputs)).argmax(1)
    return torch.add(
        batch.reward, _picked(later, choices).masked_fill(batch.done > 0, 0), alpha=gamma
    )


def descend(optimizer: torch.optim.Optimizer, error: Tensor) -> float:
    """One step down the slopes of an error."""
    weights = [weight for group in optimizer.param_groups for weight in group["params"]]
    for weight, slope in zip(weights, torch.autograd.grad(error, weights), strict=True):
        weight.grad = slope
    optimizer.step()
    return error.item()


def _step(network: Values, optimizer: Any, loss: Loss, batch: Transition, goals: Tensor) -> float:
    return descend(optimizer, loss(_picked(network(batch.inputs), batch.action), goals))


def _follow(target: nn.Module, network: nn.Module, tau: float) -> None:
    for ours, theirs in zip(target.parameters(), network.parameters(), strict=True):
        ours.detach().lerp_(theirs.detach(), tau)


@dataclass(frozen=True)
class Pieces:
    """Give the ones that you have written.

    buffer(capacity)            has add(transition), sample(count, rng) and a length
    targets(network, batch, gamma)
    double_targets(network, target, batch, gamma)
    training_step(network, optimizer, loss, batch, targets)
    follow(target, network, tau)
    """

    buffer: Callable[[int], Any] = Memory
    targets: Callable[..., Tensor] = lambda net, batch, gamma: _bootstrapped(
        batch, gamma, net, None
    )
    double_targets: Callable[..., Tensor] = lambda net, target, batch, gamma: _bootstrapped(
        batch, gamma, target, net
    )
    training_step: Callable[..., float] = _step
    follow: Callable[..., None] = _follow
