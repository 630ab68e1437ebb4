"""A second right answer to each exercise, written differently from the worked one."""

import numpy as np


def hill_climb(fitness, weights, tries, step, rng):
    tried = {fitness(weights): list(weights)}
    for _ in range(tries):
        trial = np.array([w + step * rng.standard_normal() for w in tried[max(tried)]])
        tried[fitness(trial)] = list(trial)
    return tried[max(tried)]


def shared_ranks(results, surely_better):
    groups = []
    for name in sorted(results, key=lambda name: -sum(results[name])):
        if not groups or surely_better(results[groups[-1][0]], results[name]):
            groups.append([])
        groups[-1].append(name)
    return {n: 1 + sum(map(len, groups[:at])) for at, group in enumerate(groups) for n in group}


def frontier(methods):
    quickest_with = {}
    for name, (_, score) in sorted(methods.items(), key=lambda item: item[1]):
        quickest_with.setdefault(max([score, *quickest_with]), name)
    return tuple(quickest_with.values())
