"""The times that `--times` has given an output folder, and whether they still fit the work."""

import datetime
import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.grading.course import Course
from puzzlekit.grading.groups import Group, Groups
from puzzlekit.grading.marking.choosing import content_of
from puzzlekit.grading.platforms import times
from puzzlekit.grading.platforms.intake import Submission
from puzzlekit.grading.platforms.people import People
from puzzlekit.grading.wording import form_for, some_of

NO_TIME = "No time was imported for this work."
OLD_TIME = "The files have changed since this work's time was imported."


@dataclass
class ImportedTimes:
    """All are by the student's name in grades.csv. A group's time is kept for each submitter."""

    times: dict[str, datetime.datetime] = field(default_factory=dict)
    files: dict[str, list[str]] = field(default_factory=dict)  # the hashes of what had that time
    outdated: set[str] = field(default_factory=set)  # who have handed in other files since

    def take_in(
        self, path: Path, download: list[Submission], groups: Groups, course: Course
    ) -> Iterator[str]:
        """Read a sheet of times. Yields what to tell the instructor."""
        listed = times.read(path)
        owners = groups.owners()
        matches = People(owners).match(person for person, _ in listed)
        latest: dict[str, datetime.datetime] = {}
        strangers = []
        for person, time in listed:
            students = {owners[each] for each in matches[person]}
            if len(students) == 1:
                student = students.pop()
                time = course.on_our_clock(time)
                latest[student] = max(time, latest.get(student, time))
            else:
                strangers.append(person.label)
        if not latest:
            raise PuzzlekitError(
                f"Nobody in {path} has handed in. It has {strangers[0]!r}, and the download has "
                f"{next(iter(owners)).label!r}. Use the download's names or IDs."
            )

        hashes = {each.student: _hashes(each) for each in download}
        for group in groups:
            for student in group.handed_in:
                new_time = latest.get(group.marked_as)
                # The same time as before cannot be that of other files.
                if new_time and new_time != self.times.get(student):
                    self.times[student] = new_time
                    self.files[student] = hashes.get(student, self.files.get(student, []))
                    self.outdated.discard(student)
        if strangers:
            who = form_for(len(strangers), "This student has", "These have")
            yield f"{who} a time in {path}, and no work by that name: {some_of(strangers)}"

    def notice_new_files(self, download: list[Submission]) -> None:
        for submission in download:
            known = self.files.get(submission.student)
            if known and not set(_hashes(submission)) <= set(known):
                self.outdated.add(submission.student)

    def time_of(self, group: Group) -> datetime.datetime | None:
        known = [self.times[student] for student in group.handed_in if student in self.times]
        return max(known, default=None)

    def doubt_about(self, group: Group) -> str:
        """Why a group's work may be later than its time says; or ""."""
        if not self.times:
            return ""
        if not self.times.keys() >= group.handed_in.keys():
            return NO_TIME
        return OLD_TIME if self.outdated & group.handed_in.keys() else ""

    def to_stored(self) -> dict[str, Any]:
        return {
            student: (time.isoformat(), self.files[student], student in self.outdated)
            for student, time in self.times.items()
        }

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Self:
        imported = cls()
        for student, (time, files, is_outdated) in stored.items():
            imported.times[student] = datetime.datetime.fromisoformat(time)
            imported.files[student] = list(files)
            if is_outdated:
                imported.outdated.add(student)
        return imported


def _hashes(submission: Submission) -> list[str]:
    return sorted(hashlib.sha256(content_of(each)).hexdigest() for each in submission.uploads)
