"""An assignment: the lessons that are handed in together, and the rules for handing them in."""

import datetime
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from puzzlekit.course import catalogue

Extensions = Mapping[str, float]  # in days, by `student_key`


@dataclass(frozen=True)
class Assignment:
    """One that the course file does not name is called after its lessons, such as "01,02"."""

    name: str
    lessons: tuple[str, ...]
    due: datetime.datetime | None = None
    extensions: Extensions = field(default_factory=dict)
    excused: tuple[str, ...] = ()  # students, whose term's total leaves it out
    groups: Path | tuple[tuple[str, ...], ...] = ()  # a sheet, or the members of each group

    @classmethod
    def of(cls, *lessons: str) -> Self:
        """The assignment of these lessons, with no name or rules of its own."""
        return cls(",".join(lessons), lessons)

    @property
    def is_named(self) -> bool:
        """Whether the instructor has given it a name."""
        return self.name != ",".join(self.lessons)

    @property
    def title(self) -> str:
        """For the top of a page: its name, or else the headings of its lessons."""
        if self.is_named:
            return self.name
        return " and ".join(catalogue.lesson(number).heading for number in self.lessons)

    @property
    def description(self) -> str:
        """Such as "lesson 01", or "week1 (lessons 00 and 01)"."""
        if not self.lessons:
            return self.name
        *others, last = self.lessons
        lessons = f"lessons {', '.join(others)} and {last}" if others else f"lesson {last}"
        return f"{self.name} ({lessons})" if self.is_named else lessons


def student_key(name: str) -> str:
    """A student's name or ID in the form in which the course file's are compared."""
    return unicodedata.normalize("NFC", name).strip().casefold()


def extension_for(names: Iterable[str], extensions: Extensions) -> float | None:
    """The longest extension under any of these names; or None, if there is none."""
    days = [extensions[key] for key in map(student_key, names) if key in extensions]
    return max(days, default=None)
