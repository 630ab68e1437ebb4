"""Lessons 10 to 12."""

import collections

import numpy as np
import torch
from torch import nn

from other_answers.registry import answers


@answers("10.1")
def labelled_set(teacher, count, rng):
    rows = [[bool(rng.random() < 0.5) for _ in range(5)] for _ in range(count)]
    return rows, [[int(teacher(row) == move) for move in range(3)] for row in rows]


@answers("10.2")
def regression(X, Y):
    A = np.hstack([X, [[1]] * len(X)])
    return np.linalg.solve(A.T @ A, A.T @ Y).tolist()


@answers("10.3")
class TwoLayers(nn.Module):
    def __init__(self, inputs, hidden, outputs):
        super().__init__()
        self.a, self.b = nn.Linear(inputs, hidden), nn.Linear(hidden, outputs)

    def forward(self, x):
        return self.b(self.a(x).clamp(min=0))


@answers("10.4")
def supervised_step(network, optimizer, X, Y):
    loss = nn.MSELoss()(network(X), Y)
    loss.backward()
    optimizer.step()
    network.zero_grad()
    return float(loss.detach())


@answers("10.5")
def epoch(step, X, Y, size, rng):
    order = list(range(len(X)))
    rng.shuffle(order)
    return tuple(map(step, X[order].split(size), Y[order].split(size)))


@answers("11.1")
class Ring(collections.deque):
    def __init__(self, capacity):
        super().__init__(maxlen=capacity)

    add = collections.deque.append

    def sample(self, count, rng):
        return tuple(self[i] for i in rng.choice(len(self), count, replace=False))


@answers("11.2")
def targets(network, batch, gamma):
    later = network(batch.next_inputs).detach().amax(-1)
    later[batch.done.bool()] = 0
    return later * gamma + batch.reward


@answers("11.3")
def q_step(network, optimizer, loss, batch, targets):
    optimizer.zero_grad(set_to_none=False)
    error = loss(network(batch.inputs).gather(1, batch.action[:, None]), targets[:, None])
    error.backward()
    optimizer.step()
    return error.item()


@answers("11.4")
def top_view(state, slices, simple):
    view = np.array(state.top_view)
    view[simple & (view != state.held)] = 0
    commonest = [np.bincount(part).argmax() for part in np.split(view, slices)]
    return np.array([*commonest, state.held, state.next], float)


@answers("12.1")
def relative_inputs(state, x, radius, rim):
    squares = [((radius + r) ** 2 - (x - at) ** 2, y, kind) for kind, at, y, r in state.circles]
    y, kind = max([(radius, 0), *((y + s**0.5, kind) for s, y, kind in squares if s > 0)])
    step = (kind - state.held) / 5 if kind else 0
    return np.array([y / rim, kind == state.held, step * (step > 0), -step * (step < 0)])


@answers("12.2")
def q_values(body, advantage, value, inputs):
    rows = []
    for position in inputs:
        gains = advantage(body(position))[:, 0]
        rows.append(gains + value(body(position).mean(0)) - gains.mean() if value else gains)
    return torch.stack(rows)


@answers("12.3")
def follow(target, network, tau):
    old, new = target.state_dict(), network.state_dict()
    target.load_state_dict({name: (1 - tau) * old[name] + tau * new[name] for name in old})


@answers("12.4")
@torch.no_grad()
def double_targets(network, target, batch, gamma):
    picks = network(batch.next_inputs).max(1, keepdim=True).indices
    worth = target(batch.next_inputs).gather(1, picks)[:, 0]
    return torch.where(batch.done == 1, batch.reward, batch.reward + gamma * worth)
