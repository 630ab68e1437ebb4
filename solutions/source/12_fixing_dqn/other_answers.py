"""A second right answer to each exercise, written differently from the worked one."""

import numpy as np
import torch


def relative_inputs(state, x, radius, rim):
    squares = [((radius + r) ** 2 - (x - at) ** 2, y, kind) for kind, at, y, r in state.circles]
    y, kind = max([(radius, 0), *((y + s**0.5, kind) for s, y, kind in squares if s > 0)])
    step = (kind - state.held) / 5 if kind else 0
    return np.array([y / rim, kind == state.held, step * (step > 0), -step * (step < 0)])


def q_values(body, advantage, value, inputs):
    rows = []
    for position in inputs:
        gains = advantage(body(position))[:, 0]
        rows.append(gains + value(body(position).mean(0)) - gains.mean() if value else gains)
    return torch.stack(rows)


def follow(target, network, tau):
    old, new = target.state_dict(), network.state_dict()
    target.load_state_dict({name: (1 - tau) * old[name] + tau * new[name] for name in old})


@torch.no_grad()
def double_targets(network, target, batch, gamma):
    picks = network(batch.next_inputs).max(1, keepdim=True).indices
    worth = target(batch.next_inputs).gather(1, picks)[:, 0]
    return torch.where(batch.done == 1, batch.reward, batch.reward + gamma * worth)
