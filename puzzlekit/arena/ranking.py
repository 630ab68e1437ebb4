"""Ranks that claim no more than the games can show."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from puzzlekit.arena import statistics


def ranks(results: Mapping[str, ArrayLike]) -> dict[str, int]:
    """The best mean first. Each shares the rank above it, unless it is surely worse, game by game,
    than the first entry of that rank."""
    ranked, leader = dict[str, int](), None
    for place, name in enumerate(
        sorted(results, key=lambda n: -np.mean(np.asarray(results[n]))), 1
    ):
        if leader is None or statistics.mean(np.subtract(results[leader], results[name])).low > 0:
            leader, rank = name, place
        ranked[name] = rank
    return ranked
