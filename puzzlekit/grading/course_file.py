"""The instructor's course file: the private seed, points, limits, and rules for late work."""

import datetime
import json
import math
import secrets
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from puzzlekit.core.errors import FileError, PuzzlekitError, number, unknown, whole
from puzzlekit.core.files import write_text
from puzzlekit.course import catalogue
from puzzlekit.course.checking.exercise import Exercise
from puzzlekit.game import make

VERSION = 1
MAX_BYTES = 1_000_000
TEMPLATE = """# Keep this file from your students: its seed makes the cases that they are marked on.
version = {version}
seed = {seed}
dropped = []  # exercises that do not count, such as ["08.4"]
# capstone = "2048-cramped"  # the one game of lesson 18 and its tournament

[limits]  # for each exercise
seconds = 20
memory_mb = 2000
output_mb = 20

[points]  # in place of the usual. A written question counts only if it is named here.
# "08.2" = 5
# "08.q1" = 2

[late]
percent_a_day = 0  # of the marks earned, for each day or part of one

[due]  # on the clock of the platform's download
# "08" = 2027-03-01T23:59:00

[extensions]  # in days, by a student's name or ID as in grades.csv
# "12345" = 2
"""


@dataclass(frozen=True)
class Limits:
    seconds: float = 20
    memory_mb: float = 2000
    output_mb: float = 20


@dataclass(frozen=True)
class Course:
    seed: int
    limits: Limits = Limits()
    points: dict[str, float] = field(default_factory=dict)
    dropped: tuple[str, ...] = ()
    percent_a_day: float = 0
    due: dict[str, datetime.datetime] = field(default_factory=dict)
    extensions: dict[str, float] = field(default_factory=dict)
    capstone: str | None = None

    def exercises(self, lesson: str) -> list[Exercise]:
        return [e for e in catalogue.lesson(lesson).exercises if e.id not in self.dropped]

    def worth(self, lesson: str) -> dict[str, float]:
        """Of each exercise, and then of each written question that counts."""
        written = sorted(
            i for i in self.points if i.startswith(f"{lesson}.q") and i not in self.dropped
        )
        usual = {exercise.id: exercise.points for exercise in self.exercises(lesson)}
        return {id_: self.points.get(id_, usual.get(id_, 0)) for id_ in [*usual, *written]}

    def days_late(
        self, lesson: str, handed_in: datetime.datetime | None, flagged: bool, names: list[str]
    ) -> int:
        """Where a platform says only that work is late, that counts as one day."""
        days = float(flagged)
        if handed_in and lesson in self.due:
            days = (handed_in - self.due[lesson]) / datetime.timedelta(days=1)
        excused = max((self.extensions.get(name.casefold(), 0) for name in names), default=0)
        return max(0, math.ceil(days - excused))


def read_or_make(path: Path) -> Course:
    if not path.exists():
        write_text(path, TEMPLATE.format(version=VERSION, seed=2**32 + secrets.randbits(48)))
    return read(path)


def read(path: Path) -> Course:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise PuzzlekitError(f"A course file has at most {MAX_BYTES:,} bytes.")
        content = path.read_bytes()
        return _course(tomllib.loads(content.decode(json.detect_encoding(content))))
    except UnicodeDecodeError:
        raise FileError(f"{path}: Save it as UTF-8.") from None
    except (OSError, ValueError) as error:
        raise FileError(f"{path}: {error}") from None


def _course(fields: dict[str, Any]) -> Course:
    tables = ("limits", "points", "late", "due", "extensions")
    _only(fields, ("version", "seed", "dropped", "capstone", *tables))
    if whole("version", fields.get("version", VERSION), 1) > VERSION:
        raise PuzzlekitError("It is from a later puzzlekit. Upgrade puzzlekit to read it.")
    if wrong := [name for name in tables if not isinstance(fields.get(name, {}), dict)]:
        raise PuzzlekitError(f"{wrong[0]} must be a heading, [{wrong[0]}], with its lines below.")
    limits, points, late, due, extensions = (_flat(fields.get(name, {})) for name in tables)
    _only(limits, tuple(vars(Limits())))
    _only(late, ("percent_a_day",))
    dropped, capstone = fields.get("dropped", []), fields.get("capstone")
    if not isinstance(dropped, list) or not isinstance(capstone, (str, type(None))):
        raise PuzzlekitError(
            'dropped must be a list such as ["08.4"], and capstone text in quotes.'
        )
    if capstone:
        make(capstone)
    return Course(
        whole("seed", fields.get("seed"), 1, 2**62),
        Limits(**{name: number(name, value, 0.1, 10**6) for name, value in limits.items()}),
        {_item(id_): number(f"The points of {id_}", n, 0, 10**6) for id_, n in points.items()},
        tuple(map(_item, dropped)),
        number("percent_a_day", late.get("percent_a_day", 0), 0, 100),
        {catalogue.lesson(lesson).number: _moment(when) for lesson, when in due.items()},
        {n.casefold(): number(f"The extension of {n}", d, 0, 1000) for n, d in extensions.items()},
        capstone,
    )


def _flat(table: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Without its quotes, TOML takes 08.2 or ana.lopez for a table within a table."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        flat |= (
            _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
        )
    return flat


def _only(fields: dict[str, Any], names: tuple[str, ...]) -> None:
    for name in fields:
        if name not in names:
            raise unknown("setting called", name, names)


def _item(id_: object) -> str:
    lesson, _, rest = str(id_).partition(".")
    if not rest.startswith("q"):
        return catalogue.exercise(id_).id
    questions = catalogue.lesson(lesson).written_questions
    if (item := f"{lesson.zfill(2)}.{rest}") not in questions:
        raise unknown("written question", id_, questions)
    return item


def _moment(when: object) -> datetime.datetime:
    if isinstance(when, datetime.datetime) and when.tzinfo is None:
        return when
    if type(when) is datetime.date:
        return datetime.datetime.combine(when, datetime.time.max)
    raise PuzzlekitError(
        f"Write a due date as 2027-03-01T23:59:00, with no quotes or zone, not {when}."
    )
