"""What a check hands to a learner's function in place of the real thing."""

import zlib
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import Any

from puzzlekit.agents.table import Table
from puzzlekit.core.keys import Rng, key_of
from puzzlekit.course.checking.exercise import Case, action_of, game_of
from puzzlekit.game import Game

MOST_CALLS = 20_000


class Scripted(Game[Any, Any]):
    """The case's game, with luck that depends only on the position.

    So every right loop plays the same game, however it draws from its generator; and a loop that
    never ends is stopped.
    """

    def __init__(self, case: Case) -> None:
        self._game, self._key = game_of(case), case["_key"]
        self._calls = 0
        self._keys_given: Counter[int] = Counter()

    def start(self, rng: Rng) -> Any:
        key_of(rng)
        return self._game.start(self._key)

    def actions(self, state: Any) -> Sequence[Any]:
        self._calls += 1
        if isinstance(state, tuple):
            raise TypeError("`game.step` returns two things. Write: state, reward = game.step(...)")
        if self._calls > MOST_CALLS:
            raise RuntimeError("The loop does not end. Does `state` move on to the next position?")
        return self._game.actions(state)

    def afterstate(self, state: Any, action: Any) -> tuple[Any, float]:
        return self._game.afterstate(state, self.legal(state, action))

    def chance(self, after: Any, rng: Rng) -> tuple[Any, float]:
        self._keys_given[key := key_of(rng)] += 1
        if self._keys_given[key] > 5:
            raise RuntimeError("Every move gets the same luck. Pass `rng` on to the game.")
        return self._game.chance(after, self._key + zlib.crc32(str(after).encode()))

    def outcomes(self, after: Any) -> Any:
        return self._game.outcomes(after)

    def parse(self, text: str) -> Any:
        return self._game.parse(text)


class NudgeOnly(Table):
    """A table that, like a network, cannot be assigned to."""

    def __setitem__(self, key: Hashable, value: float) -> None:
        raise TypeError("Change a value with .nudge(key, amount), which works on a network too.")

    def get(self, *_: Any) -> Any:
        raise TypeError("Read a value with [key], which works on a network too.")

    def nudge(self, key: Hashable, amount: float) -> None:
        dict.__setitem__(self, key, self[key] + amount)


def changes(before: dict[Any, float], now: Table, key: Any, name: str) -> dict[str, Any]:
    """What an update made of the one value that it should change, and whether it changed more."""
    others = [k for k in now if k != key and now[k] != before.get(k, 0)]
    return {name: now[key]} | ({"other values changed": len(others)} if others else {})


def shares(draw: Callable[[], Any], draws: int) -> dict[str, float]:
    """How often each action comes up."""
    counts = Counter(str(action_of(draw())) for _ in range(draws))
    return {outcome: counts[outcome] / draws for outcome in sorted(counts)}
