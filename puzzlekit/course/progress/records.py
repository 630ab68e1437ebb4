"""A learner's progress and scores, in `.puzzlekit/` beside their notebooks.

Each record is a file of its own, so two notebooks never write over each other's records, and
a damaged file costs only itself. PUZZLEKIT_HOME names another folder.
"""

import hashlib
import os
import time
import uuid
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.core.files import Format

T = TypeVar("T")

FOLDER = ".puzzlekit"
ATTEMPTS_FOLDER = "exercises"
SCORES_FOLDER = "scores"
ATTEMPT = Format("progress", 1)
ENTRY = Format("scores", 2)


@dataclass
class Attempt:
    """Where a learner stands on one exercise."""

    status: str = "not tried"
    points: int = 0
    hints: int = 0  # how many they have opened

    def __post_init__(self) -> None:
        self.points = int(self.points)
        self.hints = int(self.hints)
        if self.status not in ("not tried", "wrong", "right"):
            raise ValueError(f"its status is {self.status!r}")


@dataclass
class Entry:
    """Scores for the scoreboard: one game by a person, or an evaluation of their agent."""

    game: str
    name: str
    by_hand: bool
    scores: list[float] = field(repr=False)
    cut_off: int = 0  # how many of the games were cut off
    measure: str = ""  # what the scores count, such as "lines". Version 1 does not say.
    points: float | None = None  # the score of a game by hand, if the measure is something else
    advised: bool = False  # whether the person asked an agent for a move
    time: float = 0  # when it was made, in seconds since 1970

    def __post_init__(self) -> None:
        self.game = str(self.game)
        self.name = str(self.name)
        self.scores = [float(score) for score in self.scores]
        self.cut_off = int(self.cut_off)
        self.measure = str(self.measure)
        if self.points is not None:
            self.points = float(self.points)
        self.time = float(self.time)
        if not self.scores:
            raise ValueError("it has no scores")


def home(lessons_folder: Path = Path()) -> Path:
    """The folder of the records, for the notebooks in `lessons_folder`."""
    return lessons_folder / (os.environ.get("PUZZLEKIT_HOME") or FOLDER)


def attempt(exercise_id: str, records_folder: Path | None = None) -> Attempt:
    """The record of an exercise. Raises PuzzlekitError if there is one that cannot be read."""
    path = _attempt_path(exercise_id, records_folder)
    return _read(ATTEMPT, path, Attempt) if path.exists() else Attempt()


def save_attempt(exercise_id: str, **changes: Any) -> None:
    """Change some fields in the record of an exercise. An unreadable record is set aside."""
    path = _attempt_path(exercise_id)
    try:
        before = attempt(exercise_id)
    except PuzzlekitError:
        before = Attempt()
        _set_aside(path)
    ATTEMPT.write(path, asdict(before) | changes)


def entries() -> tuple[list[Entry], list[str]]:
    """The scoreboard's entries, oldest first, and why any others cannot be read."""
    found = []
    problems = []
    for path in sorted((home() / SCORES_FOLDER).glob("*.json")):
        try:
            found.append(_read_entry(path))
        except PuzzlekitError as error:
            problems.append(str(error))
    return sorted(found, key=lambda entry: entry.time), problems


def save_entry(entry: Entry) -> None:
    """Add a game by hand to the others, or replace the scores of the agent of this name."""
    ENTRY.write(_entry_path(entry), asdict(entry) | {"time": time.time()})


def remove_entry(entry: Entry) -> None:
    """Remove the scores of the agent of this name, if there are any."""
    _entry_path(entry).unlink(missing_ok=True)


def _read_entry(path: Path) -> Entry:
    entry = _read(ENTRY, path, Entry)
    if not entry.time:  # version 1 has none, but its file has
        with ENTRY.reading(path):
            entry.time = path.stat().st_mtime
    return entry


def _entry_path(entry: Entry) -> Path:
    identity = uuid.uuid4().hex if entry.by_hand else f"{entry.game}\n{entry.name}"
    stem = hashlib.sha256(identity.encode()).hexdigest()[:16]
    return home() / SCORES_FOLDER / f"{stem}.json"


def _attempt_path(exercise_id: str, records_folder: Path | None = None) -> Path:
    return (records_folder or home()) / ATTEMPTS_FOLDER / f"{exercise_id}.json"


def _read(file_format: Format, path: Path, record_type: Callable[..., T]) -> T:
    fields = file_format.read(path)
    del fields["format"], fields["version"]
    with file_format.reading(path):
        return record_type(**fields)


def _set_aside(path: Path) -> None:
    try:
        path.rename(path.with_suffix(f".{uuid.uuid4().hex[:6]}.unreadable"))
    except OSError as error:
        raise PuzzlekitError(f"Cannot move the unreadable {path}: {error.strerror}.") from error
