"""A second right answer to each exercise, written differently from the worked one."""

import itertools
import math
from collections import Counter

import numpy as np
from scipy.stats import hypergeom


def chance_of_one(copies, pool, drawn):
    return hypergeom.sf(0, pool, copies, drawn)


def count_distribution(chances):
    row = np.zeros(len(chances) + 1)
    for offers in itertools.product((0, 1), repeat=len(chances)):
        row[sum(offers)] += math.prod(
            p if o else 1 - p for p, o in zip(chances, offers, strict=True)
        )
    return row


def outlook(points, held, distribution, cost):
    nets = (points(held + i) - i * cost for i in itertools.count())
    return sum(
        p * best for p, best in zip(distribution, itertools.accumulate(nets, max), strict=False)
    )


def prune(values, margin, most):
    top = max(values.values())
    return tuple(pick for pick, value in Counter(values).most_common(most) if top - value <= margin)
