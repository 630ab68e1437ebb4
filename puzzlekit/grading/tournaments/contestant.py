"""An entry at play. Its code runs in a sandbox, and the game itself stays out here."""

import contextlib
import re
from time import monotonic
from typing import Any

import numpy as np

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.core.keys import key_of
from puzzlekit.core.quoting import verbatim
from puzzlekit.course.checking.exercise import failed
from puzzlekit.game import AnyGame
from puzzlekit.grading.sandbox.limits import CRASHED, OUT_OF_MEMORY, TIMED_OUT, Stopped
from puzzlekit.grading.sandbox.sandbox import Sandbox
from puzzlekit.grading.tournaments.entries import Entry
from puzzlekit.grading.tournaments.rules import COMPILE_SECONDS, GRACE_SECONDS
from puzzlekit.grading.wording import counted

PRELUDE = "import math\nimport numpy as np\nimport puzzlekit as pk"
TORCH_PRELUDE = "import torch\ntorch.manual_seed(0)"
USES_TORCH = re.compile(r"\btorch\b|agents\.dqn|agents import .*\bdqn\b")
ILLEGAL = "It made an illegal move."
MAX_ERROR_QUOTED = 200  # characters


class Contestant:
    """An agent that asks an entry for each move, against the clock.

    A game starts with GRACE_SECONDS on the clock, and each move adds `move_seconds`. After a
    forfeit, random moves finish the game, for the sake of the other seats. The time that the kit
    takes to compile its own code is not charged: see `sandbox.stopwatch`. Nor is importing PyTorch.
    """

    def __init__(self, entry: Entry, game: AnyGame, sandbox: Sandbox, move_seconds: float) -> None:
        self.__name__ = entry.name  # by which replays name an agent
        self.entry = entry
        self.game = game
        self.sandbox = sandbox
        self.move_seconds = move_seconds
        self.problem = entry.problem  # why it cannot play at all
        self._is_warm_up_safe = True
        self._compile_allowance = COMPILE_SECONDS

        # These are about the present game.
        self.forfeit = ""  # why it has forfeited
        self.was_stopped = False  # whether that was for a hang or a crash
        self.moves = 0
        self.seconds = 0.0
        self.compile_seconds = 0.0

    def new_game(self) -> None:
        """Reset the clock. Load the entry, if this is its first game or it was stopped."""
        self.compile_seconds = 0.0
        if not self.problem and not self.sandbox.running:
            self.problem = self._load()
        self.forfeit = self.problem
        self.was_stopped = bool(self.problem) and not self.sandbox.running
        self.moves = 0
        self.seconds = 0.0

    def __call__(self, game: AnyGame, state: Any, rng: np.random.Generator) -> Any:
        if not self.forfeit:
            try:
                return self._move(state, rng)
            except Stopped as stop:
                self.was_stopped = True
                if stop.timed_out:
                    self.forfeit = "It ran out of time."
                else:
                    self.forfeit = stop.explain(self.sandbox.limits)
            except PuzzlekitError as error:
                self.forfeit = str(error)
        actions = game.actions(state)
        return actions[int(rng.integers(len(actions)))]

    def _move(self, state: Any, rng: np.random.Generator) -> Any:
        seed = key_of(rng) if self.moves == 0 else None
        clock = GRACE_SECONDS + (self.moves + 1) * self.move_seconds - self.seconds
        action, spent = self._ask(state, seed, clock)
        self.seconds += spent
        self.moves += 1
        if spent > clock:
            raise Stopped(TIMED_OUT)
        try:
            return self.game.legal(state, action)
        except (PuzzlekitError, LookupError, TypeError, RecursionError):
            raise PuzzlekitError(ILLEGAL) from None

    def _ask(self, state: Any, seed: int | None, seconds: float) -> tuple[Any, float]:
        """The entry's action, and the seconds that are charged for it."""
        with self.sandbox.time_limit(seconds + self._compile_allowance):
            started = monotonic()
            try:
                reply = self.sandbox.call("move", self.game, state, seed, seconds)
            except Stopped as stop:
                if stop.reason == CRASHED and monotonic() - started >= seconds:
                    raise Stopped(TIMED_OUT) from None  # its stopwatch ended it
                raise
            spent = monotonic() - started
        if failed(reply):
            raise PuzzlekitError(f"It raised {_describe_error(reply)}")
        match reply:
            case {"action": action, "compile_seconds": float(claimed)} if claimed >= 0:
                # The claim comes from the entry's process, so it is believed only up to a limit.
                compiling = min(claimed, spent, self._compile_allowance)
                self._compile_allowance -= compiling
                self.compile_seconds += compiling
                return action, spent - compiling
        raise PuzzlekitError(ILLEGAL)

    def _load(self) -> str:
        """Run the entry's code in the sandbox. Returns what is wrong with it, or ""."""
        seconds = 3 * self.sandbox.limits.seconds
        self._compile_allowance = COMPILE_SECONDS
        try:
            with self.sandbox.time_limit(seconds + COMPILE_SECONDS):
                replies = self._define_agent(seconds)
        except Stopped as stop:
            if stop.reason == OUT_OF_MEMORY:
                return f"It could not be loaded. {stop.explain(self.sandbox.limits)}"
            return f"It could not be loaded in {counted(seconds, 'second')}, or crashed."
        for reply in replies:
            if failed(reply):
                return f"Loading it raised {_describe_error(reply)}"
        if self._is_warm_up_safe:
            try:
                self._warm_up()
            except Stopped:
                self._is_warm_up_safe = False
                return self._load()
        return ""

    def _define_agent(self, seconds: float) -> list[Any]:
        """Run the entry's code on the stopwatch, and return the replies."""
        call = self.sandbox.call
        if any(map(USES_TORCH.search, self.entry.code)):
            # On a slow disk this takes longer than loading may, so it comes before the stopwatch.
            # If PyTorch is missing, the entry's own import will say so.
            call("define", TORCH_PRELUDE)
        replies = [call("start_loading", seconds)]
        replies += [call("define", code) for code in [PRELUDE, *self.entry.code]]
        return [*replies, call("finish_loading")]

    def _warm_up(self) -> None:
        """Make one move off the clock, for whatever the entry itself imports or compiles."""
        opening = self.game.start(0)
        view = self.game.view(opening, self.game.player(opening))
        with contextlib.suppress(PuzzlekitError):  # an error counts only in a real game
            self._ask(view, 0, self.sandbox.limits.seconds)


def _describe_error(error: dict[str, Any]) -> str:
    description = f"{error['error']}: {error.get('message', '')}"
    kind, colon, message = description[:MAX_ERROR_QUOTED].rstrip(": ").partition(": ")
    return f"{verbatim(kind)}{colon}{verbatim(message)}"
