"""An entry at play. Its code runs in a sandbox, and the game itself stays out here."""

from time import monotonic
from typing import Any

import numpy as np

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.core.keys import key_of
from puzzlekit.course.checking.exercise import failed
from puzzlekit.game import AnyGame
from puzzlekit.grading.sandbox.limits import TIMED_OUT, Stopped
from puzzlekit.grading.sandbox.sandbox import Sandbox
from puzzlekit.grading.tournaments.entries import Entry
from puzzlekit.grading.tournaments.rules import GRACE_SECONDS

PRELUDE = "import math\nimport numpy as np\nimport puzzlekit as pk"
MAX_ERROR_QUOTED = 200  # characters


class Contestant:
    """An agent that asks an entry for each move, against the clock.

    A game starts with GRACE_SECONDS on the clock, and each move adds `move_seconds`. After a
    forfeit, random moves finish the game, for the sake of the other seats.
    """

    def __init__(self, entry: Entry, game: AnyGame, sandbox: Sandbox, move_seconds: float) -> None:
        self.__name__ = entry.name  # by which replays name an agent
        self.entry = entry
        self.game = game
        self.sandbox = sandbox
        self.move_seconds = move_seconds
        self.problem = entry.problem  # why it cannot play at all
        self.forfeit = ""  # why it has forfeited the present game
        self.seconds = 0.0  # in all its games
        self.moves = 0
        self._clock = GRACE_SECONDS
        self._is_first_move = True

    def new_game(self) -> None:
        """Reset the clock. Load the entry, if this is its first game or it was stopped."""
        if not self.problem and not self.sandbox.running:
            self.problem = self._load()
        self.forfeit = self.problem
        self._clock = GRACE_SECONDS
        self._is_first_move = True

    def __call__(self, game: AnyGame, state: Any, rng: np.random.Generator) -> Any:
        if not self.forfeit:
            try:
                return self._ask_for_move(state, rng)
            except Stopped as stop:
                if stop.timed_out:
                    self.forfeit = "It ran out of time."
                else:
                    self.forfeit = stop.explain(self.sandbox.limits)
            except PuzzlekitError as error:
                self.forfeit = str(error)
        actions = game.actions(state)
        return actions[int(rng.integers(len(actions)))]

    def _ask_for_move(self, state: Any, rng: np.random.Generator) -> Any:
        seed = key_of(rng) if self._is_first_move else None
        self._is_first_move = False
        self._clock += self.move_seconds

        started = monotonic()
        with self.sandbox.time_limit(self._clock):
            reply = self.sandbox.call("move", self.game, state, seed)
        spent = monotonic() - started
        self._clock -= spent
        self.seconds += spent
        self.moves += 1

        if self._clock < 0:
            raise Stopped(TIMED_OUT)
        if failed(reply):
            raise PuzzlekitError(f"It raised {_describe_error(reply)}")
        try:
            return self.game.legal(state, reply["action"])
        except (PuzzlekitError, LookupError, TypeError, RecursionError):
            raise PuzzlekitError("It made an illegal move.") from None

    def _load(self) -> str:
        """Run the entry's code in the sandbox. Returns what is wrong with it, or ""."""
        seconds = 3 * self.sandbox.limits.seconds
        try:
            with self.sandbox.time_limit(seconds):
                self.sandbox.call("reset", "entry")
                replies = [
                    self.sandbox.call("define", code) for code in [PRELUDE, *self.entry.code]
                ]
        except Stopped as stop:
            return f"It could not be loaded in {seconds:g} seconds, or crashed ({stop.reason})."
        for reply in replies:
            if failed(reply):
                return f"Loading it raised {_describe_error(reply)}"
        if self.moves == 0:
            try:
                self._warm_up()
            except Stopped:
                return self._load()
        return ""

    def _warm_up(self) -> None:
        """Make one move off the clock, for the sake of whatever must first be compiled."""
        self.moves += 1
        opening = self.game.start(0)
        view = self.game.view(opening, self.game.player(opening))
        with self.sandbox.time_limit(self.sandbox.limits.seconds):
            self.sandbox.call("move", self.game, view, 0)


def _describe_error(error: dict[str, Any]) -> str:
    description = f"{error['error']}: {error.get('message', '')}"
    return description[:MAX_ERROR_QUOTED].rstrip(": ")
