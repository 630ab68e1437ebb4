"""Lessons 00 to 02: playing, and measuring play."""

import statistics

import numpy as np

import puzzlekit as pk
from other_answers.registry import answers


@answers("00.1")
def play_game(game, agent, rng):
    def from_here(state):
        while len(game.actions(state)) != 0:
            after, reward = game.afterstate(state, agent(game, state, rng))
            state, _ = game.chance(after, int(rng.integers(10**9)))
            yield reward

    return np.sum(list(from_here(game.start(rng))))


@answers("00.2")
def corner_agent(game, state, rng):
    return np.str_(min(game.actions(state), key=["down", "left", "right", "up"].index))


@answers("00.3")
def greedy_agent(game, state, rng):
    return pk.Choice.best({a: r for a, _, r in reversed(game.afterstates(state))})


@answers("00.4")
def my_agent(game, state, rng):
    def promise(option):
        action, after, reward = option
        later = max([r for _, _, r in game.afterstates(after)] + [0])
        return action != "up", reward + later

    return max(game.afterstates(state), key=promise)[0]


@answers("01.1")
def random_agent(game, state, rng):
    return rng.permutation(game.actions(state))[-1]


@answers("01.2")
def quartiles(scores):
    return statistics.quantiles(scores, method="inclusive")


@answers("01.3")
def tile_rates(top_tiles, levels):
    return {np.int64(level): np.mean(np.array(top_tiles) >= level) for level in levels[::-1]}


@answers("01.4")
def mean_interval(scores):
    error = np.std(scores, ddof=1) / len(scores) ** 0.5
    return np.mean(scores) + np.array([-1.96, 1.96]) * error


@answers("02.1")
def bootstrap_interval(scores, statistic, rng, resamples=2000):
    places = rng.integers(len(scores), size=(resamples, len(scores)))
    results = sorted(statistic([scores[place] for place in row]) for row in places.tolist())
    return [results[resamples // 40], results[-1 - resamples // 40]]


@answers("02.2")
def paired_difference(first, second):
    gaps = [ours - theirs for ours, theirs in zip(first, second, strict=True)]
    return [statistics.fmean(gaps), (statistics.variance(gaps) / len(gaps)) ** 0.5]


@answers("02.3")
def games_needed(deviation, gap):
    return np.ceil(7.84 * np.square(deviation) / np.square(gap))


@answers("02.4")
def honest_winner(results):
    halves = np.reshape(list(results.values()), (len(results), 2, -1)).mean(axis=2)
    winner = halves[:, 0].argmax()
    return np.array(list(results))[winner], halves[winner, 1]


@answers("18.1")
def hill_climb(fitness, weights, tries, step, rng):
    tried = {fitness(weights): list(weights)}
    for _ in range(tries):
        trial = np.array([w + step * rng.standard_normal() for w in tried[max(tried)]])
        tried[fitness(trial)] = list(trial)
    return tried[max(tried)]


@answers("18.2")
def shared_ranks(results, surely_better):
    groups = []
    for name in sorted(results, key=lambda name: -sum(results[name])):
        if not groups or surely_better(results[groups[-1][0]], results[name]):
            groups.append([])
        groups[-1].append(name)
    return {n: 1 + sum(map(len, groups[:at])) for at, group in enumerate(groups) for n in group}


@answers("18.3")
def frontier(methods):
    quickest_with = {}
    for name, (_, score) in sorted(methods.items(), key=lambda item: item[1]):
        quickest_with.setdefault(max([score, *quickest_with]), name)
    return tuple(quickest_with.values())
