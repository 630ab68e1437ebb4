"""A second right answer to each exercise, written differently from the worked one."""

import numpy as np

import puzzlekit as pk


def play_game(game, agent, rng):
    def from_here(state):
        while len(game.actions(state)) != 0:
            after, reward = game.afterstate(state, agent(game, state, rng))
            state, _ = game.chance(after, int(rng.integers(10**9)))
            yield reward

    return np.sum(list(from_here(game.start(rng))))


def corner_agent(game, state, rng):
    return np.str_(min(game.actions(state), key=["down", "left", "right", "up"].index))


def greedy_agent(game, state, rng):
    return pk.Choice.best({a: r for a, _, r in reversed(game.afterstates(state))})


def my_agent(game, state, rng):
    def promise(option):
        action, after, reward = option
        later = max([r for _, _, r in game.afterstates(after)] + [0])
        return action != "up", reward + later

    return max(game.afterstates(state), key=promise)[0]
