"""A game for a probe to hand to a learner's loop, in place of the real one."""

import zlib
from collections import Counter
from collections.abc import Sequence
from typing import Any

from puzzlekit.core.keys import Rng, key_of
from puzzlekit.course.checking.exercise import Case, game_of
from puzzlekit.game import Game

MAX_CALLS = 20_000  # of `actions`, before a loop counts as endless
MAX_USES_OF_A_KEY = 5


class FixedLuckGame(Game[Any, Any]):
    """The case's game, with luck that depends only on the case and the position.

    So every right loop plays the same game, however it draws from its generator. A loop is stopped
    if it never ends, or if it gives every move the same key.
    """

    def __init__(self, case: Case) -> None:
        self._game = game_of(case)
        self._key = case["_key"]
        self._calls = 0
        self._uses_of_key: Counter[int] = Counter()

    @property
    def moves_made(self) -> int:
        """How often chance has had its half of a move."""
        return self._uses_of_key.total()

    def start(self, rng: Rng) -> Any:
        key_of(rng)  # refuses what the real game would refuse
        return self._game.start(self._key)

    def actions(self, state: Any) -> Sequence[Any]:
        self._calls += 1
        if isinstance(state, tuple):
            raise TypeError("`game.step` returns two things. Write: state, reward = game.step(...)")
        if self._calls > MAX_CALLS:
            raise RuntimeError("The loop does not end. Does `state` move on to the next position?")
        return self._game.actions(state)

    def afterstate(self, state: Any, action: Any) -> tuple[Any, float]:
        return self._game.afterstate(state, self.legal(state, action))

    def chance(self, after: Any, rng: Rng) -> tuple[Any, float]:
        their_key = key_of(rng)
        self._uses_of_key[their_key] += 1
        if self._uses_of_key[their_key] > MAX_USES_OF_A_KEY:
            raise RuntimeError("Every move gets the same luck. Pass `rng` on to the game.")
        fixed_key = self._key + zlib.crc32(str(after).encode())
        return self._game.chance(after, fixed_key)

    def outcomes(self, after: Any) -> Any:
        return self._game.outcomes(after)

    def parse(self, text: str) -> Any:
        return self._game.parse(text)
