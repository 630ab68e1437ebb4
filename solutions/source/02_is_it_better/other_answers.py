"""A second right answer to each exercise, written differently from the worked one."""

import statistics

import numpy as np


def bootstrap_interval(scores, statistic, rng, resamples=2000):
    places = rng.integers(len(scores), size=(resamples, len(scores)))
    results = sorted(statistic([scores[place] for place in row]) for row in places.tolist())
    return [results[resamples // 40], results[-1 - resamples // 40]]


def paired_difference(first, second):
    gaps = [ours - theirs for ours, theirs in zip(first, second, strict=True)]
    return [statistics.fmean(gaps), (statistics.variance(gaps) / len(gaps)) ** 0.5]


def games_needed(deviation, gap):
    return np.ceil(7.84 * np.square(deviation) / np.square(gap))


def honest_winner(results):
    halves = np.reshape(list(results.values()), (len(results), 2, -1)).mean(axis=2)
    winner = halves[:, 0].argmax()
    return np.array(list(results))[winner], halves[winner, 1]
