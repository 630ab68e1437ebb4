"""A tournament's entries: found in a download, and played from a kernel of their own."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Any

import numpy as np

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.core.files import Format
from puzzlekit.core.keys import key_of
from puzzlekit.course.checking.exercise import failed
from puzzlekit.course.notebooks.answers import Work
from puzzlekit.game import AnyGame
from puzzlekit.grading.course_file import Limits
from puzzlekit.grading.marking.examiner import why_stopped
from puzzlekit.grading.platforms.intake import Submission, Upload
from puzzlekit.grading.sandbox.kernel import TIMED_OUT, Kernel, Stopped

ENTRY = Format("entry", 1)
WEIGHTS, MAX_WEIGHTS_BYTES = "weights.npz", 5 * 2**20
PRELUDE = "import math\nimport numpy as np\nimport puzzlekit as pk"
GRACE_SECONDS = 2.0


@dataclass(frozen=True)
class Entry:
    name: str
    code: Sequence[str] = ()
    weights: Path | None = None
    problem: str = ""


def entry_of(submission: Submission) -> Entry:
    """The latest file that defines `agent`, and of equally late ones a packed entry first."""
    problems = []
    for upload in sorted(
        submission.uploads, key=lambda u: (-u.attempt, not u.name.endswith("agent.py"))
    ):
        try:
            code = [] if upload.name.endswith((".npz", "entry.json")) else _code(upload)
        except (OSError, PuzzlekitError) as error:
            problems.append(f"{upload.name}: {error}")
            continue
        weights = [u for u in submission.uploads if u.name.endswith(".npz")]
        nearest = max(
            weights,
            key=lambda u: (Path(u.name).parent == Path(upload.name).parent, u.attempt),
            default=None,
        )
        if (
            code
            and nearest
            and (not nearest.path or nearest.path.stat().st_size > MAX_WEIGHTS_BYTES)
        ):
            return Entry(
                submission.student, problem=f"Its weights are over {MAX_WEIGHTS_BYTES >> 20} MB."
            )
        if code:
            return Entry(submission.student, code, nearest.path if nearest else None)
    return Entry(submission.student, problem=" ".join(problems[:2]) or "It has no code.")


def _code(upload: Upload) -> list[str]:
    """A script runs whole. Of a notebook, only `agent` and what it reads."""
    if upload.path is None:
        raise PuzzlekitError(upload.problem)
    work = Work.of(upload.path.read_bytes())
    if not work.definition("agent"):
        raise PuzzlekitError(work.syntax_error("agent") or "It does not define `agent`.")
    if upload.name.endswith(".py") and len(work.cells) == 1:
        return [work.cells[0]["source"]]
    return [statement.text for statement in work.needed_by("agent")]


class Contestant:
    """An agent that asks an entry's kernel. The game itself stays out here.

    A game's time is a bank: it starts with a grace, and each move adds the budget. After a
    forfeit, random moves finish the game, for the sake of the other seats.
    """

    def __init__(
        self,
        entry: Entry,
        game: AnyGame,
        limits: Limits,
        move_seconds: float,
        hidden: Sequence[Path] = (),
        cancelled: threading.Event | None = None,
    ) -> None:
        files = {WEIGHTS: entry.weights.read_bytes()} if entry.weights else {}
        self.kernel = Kernel(limits, hidden, files, cancelled)
        self.entry, self.game, self.move_seconds = entry, game, move_seconds
        self.__name__ = entry.name
        self.problem, self.forfeit = entry.problem, ""
        self.seconds, self.moves = 0.0, 0

    def new_game(self) -> None:
        if not self.problem and not self.kernel.running:
            self.problem = self._load()
        self.forfeit, self._bank, self._first = self.problem, GRACE_SECONDS, True

    def __call__(self, game: AnyGame, state: Any, rng: np.random.Generator) -> Any:
        if not self.forfeit:
            try:
                return self._move(state, rng)
            except Stopped as stop:
                late = stop.args == (TIMED_OUT,)
                self.forfeit = (
                    "It ran out of time." if late else why_stopped(stop, self.kernel.limits)
                )
            except PuzzlekitError as error:
                self.forfeit = str(error)
        actions = game.actions(state)
        return actions[int(rng.integers(len(actions)))]

    def _move(self, state: Any, rng: np.random.Generator) -> Any:
        self._bank += self.move_seconds
        key, started, self._first = key_of(rng) if self._first else None, monotonic(), False
        with self.kernel.within(self._bank):
            reply = self.kernel.call("move", self.game, state, key)
        spent = monotonic() - started
        self._bank -= spent
        self.seconds, self.moves = self.seconds + spent, self.moves + 1
        if self._bank < 0:
            raise Stopped(TIMED_OUT)
        if failed(reply):
            raise PuzzlekitError(f"It raised {_told(reply)}")
        try:
            return self.game.legal(state, reply["action"])
        except (PuzzlekitError, LookupError, TypeError, RecursionError):
            raise PuzzlekitError("It made an illegal move.") from None

    def _load(self) -> str:
        """What is wrong, if anything. One move is made off the clock, for what must be compiled."""
        kernel, limits, opening = self.kernel, self.kernel.limits, self.game.start(0)
        try:
            with kernel.within(3 * limits.seconds):
                kernel.call("begin", "entry")
                replies = [kernel.call("define", text) for text in (PRELUDE, *self.entry.code)]
        except Stopped as stop:
            return f"It could not be loaded in {3 * limits.seconds:g} seconds, or crashed ({stop})."
        if error := next(filter(failed, replies), None):
            return f"Loading it raised {_told(error)}"
        if not self.moves:
            self.moves = 1
            try:
                with kernel.within(limits.seconds):
                    kernel.call(
                        "move", self.game, self.game.view(opening, self.game.player(opening)), 0
                    )
            except Stopped:
                return self._load()
        return ""


def _told(error: dict[str, Any]) -> str:
    return f"{error['error']}: {error.get('message', '')}"[:200].rstrip(": ")
