"""A second right answer to each exercise, written differently from the worked one."""

import collections

import numpy as np


class ReplayBuffer(collections.deque):
    def __init__(self, capacity):
        super().__init__(maxlen=capacity)

    add = collections.deque.append

    def sample(self, count, rng):
        return tuple(self[i] for i in rng.choice(len(self), count, replace=False))


def targets(network, batch, gamma):
    later = network(batch.next_inputs).detach().amax(-1)
    later[batch.done.bool()] = 0
    return later * gamma + batch.reward


def training_step(network, optimizer, loss, batch, targets):
    optimizer.zero_grad(set_to_none=False)
    error = loss(network(batch.inputs).gather(1, batch.action[:, None]), targets[:, None])
    error.backward()
    optimizer.step()
    return error.item()


def top_view(state, slices, simple):
    view = np.array(state.top_view)
    view[simple & (view != state.held)] = 0
    commonest = [np.bincount(part).argmax() for part in np.split(view, slices)]
    return np.array([*commonest, state.held, state.next], float)
