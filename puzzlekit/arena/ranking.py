"""Ranks that claim no more than the games can show."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from puzzlekit.arena import statistics


def ranks(results: Mapping[str, ArrayLike], measure: str = "score") -> dict[str, int]:
    """The rank of each entry, the best mean first.

    An entry shares the rank above it, unless it is surely worse, game by game, than the first
    entry of that rank.
    """
    scores = {name: np.asarray(games) for name, games in results.items()}
    best_first = sorted(scores, key=lambda name: -scores[name].mean())

    def is_surely_better(name: str, other: str) -> bool:
        return statistics.difference_of(measure, scores[name], scores[other]).low > 0

    ranked: dict[str, int] = {}
    leader = None
    for place, name in enumerate(best_first, 1):
        if leader is None or is_surely_better(leader, name):
            leader = name
            ranked[name] = place
        else:
            ranked[name] = ranked[leader]
    return ranked
