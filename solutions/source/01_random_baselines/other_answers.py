"""A second right answer to each exercise, written differently from the worked one."""

import statistics

import numpy as np


def random_agent(game, state, rng):
    return rng.permutation(game.actions(state))[-1]


def quartiles(scores):
    return statistics.quantiles(scores, method="inclusive")


def tile_rates(top_tiles, levels):
    return {np.int64(level): np.mean(np.array(top_tiles) >= level) for level in levels[::-1]}


def mean_interval(scores):
    error = np.std(scores, ddof=1) / len(scores) ** 0.5
    return np.mean(scores) + np.array([-1.96, 1.96]) * error
