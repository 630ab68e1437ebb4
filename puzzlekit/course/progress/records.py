"""A learner's progress and scores, in `.puzzlekit/` beside their notebooks.

Each record is a file of its own, so two notebooks never write over each other's records, and
a damaged file costs only itself. PUZZLEKIT_HOME names another folder.
"""

import hashlib
import os
import uuid
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.core.files import Format

T = TypeVar("T")

FOLDER = ".puzzlekit"
ATTEMPT = Format("progress", 1)
ENTRY = Format("scores", 1)


@dataclass
class Attempt:
    """Where a learner stands on one exercise."""

    status: str = "not tried"
    points: int = 0
    hints: int = 0

    def __post_init__(self) -> None:
        self.points, self.hints = int(self.points), int(self.hints)
        if self.status not in ("not tried", "wrong", "right"):
            raise ValueError(f"its status is {self.status!r}")


@dataclass
class Entry:
    """Scores for the scoreboard: one game by a person, or an evaluation of their agent."""

    game: str
    name: str
    by_hand: bool
    scores: list[float] = field(repr=False)
    cut_off: int = 0

    def __post_init__(self) -> None:
        self.scores = [float(self.scores[0]), *map(float, self.scores[1:])]
        self.game, self.name, self.cut_off = str(self.game), str(self.name), int(self.cut_off)


def home() -> Path:
    return Path(os.environ.get("PUZZLEKIT_HOME") or FOLDER)


def attempt(exercise_id: str) -> Attempt:
    """Raises PuzzlekitError if the record cannot be read."""
    path = home() / "exercises" / f"{exercise_id}.json"
    return _read(ATTEMPT, path, Attempt) if path.exists() else Attempt()


def keep_attempt(exercise_id: str, **changes: Any) -> None:
    path = home() / "exercises" / f"{exercise_id}.json"
    try:
        before = attempt(exercise_id)
    except PuzzlekitError:
        before = Attempt()
        _set_aside(path)
    ATTEMPT.write(path, asdict(before) | changes)


def entries() -> tuple[list[Entry], list[str]]:
    """Those that can be read, and why each other one cannot."""
    found, problems = [], []
    for path in sorted((home() / "scores").glob("*.json")):
        try:
            found.append(_read(ENTRY, path, Entry))
        except PuzzlekitError as error:
            problems.append(str(error))
    return found, problems


def keep_entry(entry: Entry) -> None:
    """A game by hand is added to the others. An agent's scores replace those of its name."""
    identity = uuid.uuid4().hex if entry.by_hand else f"{entry.game}\n{entry.name}"
    stem = hashlib.sha256(identity.encode()).hexdigest()[:16]
    ENTRY.write(home() / "scores" / f"{stem}.json", asdict(entry))


def _read(kind: Format, path: Path, record: Callable[..., T]) -> T:
    fields = kind.read(path)
    with kind.reading(path):
        return record(**{k: v for k, v in fields.items() if k not in ("format", "version")})


def _set_aside(path: Path) -> None:
    try:
        path.rename(path.with_suffix(f".{uuid.uuid4().hex[:6]}.unreadable"))
    except OSError as error:
        raise PuzzlekitError(f"Cannot move the unreadable {path}: {error.strerror}.") from error
