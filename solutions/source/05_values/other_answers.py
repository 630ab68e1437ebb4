"""A second right answer to each exercise, written differently from the worked one."""

import functools

import numpy as np


def discounted_return(rewards, gamma):
    return functools.reduce(lambda later, reward: reward + gamma * later, reversed(rewards), 0)


def backup(game, V, state, action, gamma):
    after, reward = game.afterstate(state, action)
    return sum(p * (reward + r + gamma * V.get(s, 0)) for p, s, r in game.outcomes(after))


def epsilon_greedy(values, epsilon, rng):
    actions = sorted(values, key=values.get)
    return rng.choice(actions) if rng.uniform() >= 1 - epsilon else actions[-1]


def q_update(game, Q, state, action, reward, next_state, alpha, gamma):
    later = [Q.get((next_state, a), 0) for a in game.actions(next_state)] or [0]
    Q[state, action] = (1 - alpha) * Q[state, action] + alpha * (reward + gamma * np.max(later))
