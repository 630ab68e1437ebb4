"""Helpers for probes: turn a case into arguments, and what a function does into an answer."""

import zlib
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from puzzlekit.core.keys import Dice
from puzzlekit.course.checking.exercise import Case, action_of, game_of


def state_of(case: Case, name: str = "state") -> Any:
    """The state whose diagram a case has under this name."""
    return game_of(case).parse(case[name])


def rng_of(case: Case) -> np.random.Generator:
    """A new generator, which gives the same numbers whenever this case is tried."""
    return np.random.default_rng(case["_key"])


def arbitrary_value(case: Case, *subject: object, below: int = 100) -> int:
    """A whole number to serve as the value of something, such as a state, or a state and an action.

    It looks random, but depends only on the case's key and on the text of its subject.
    """
    text = repr((case["_key"], *map(str, subject)))
    return Dice(zlib.crc32(text.encode())).below(below)


def action_shares(choose: Callable[[], Any], draws: int) -> dict[str, float]:
    """Call `choose` so many times, and return the share of the calls that gave each action."""
    counts = Counter(str(action_of(choose())) for _ in range(draws))
    return {action: counts[action] / draws for action in sorted(counts)}
