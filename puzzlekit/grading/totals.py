"""Join the automatic marks, the assistants' marks and the changes by hand in grades.csv."""

import copy
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from puzzlekit.core.quoting import verbatim
from puzzlekit.grading.assignments import Assignment
from puzzlekit.grading.course import Course
from puzzlekit.grading.marking import assistants
from puzzlekit.grading.marking.written import MarkingSheets
from puzzlekit.grading.platforms import sheets
from puzzlekit.grading.reports.grades import GradeSheet
from puzzlekit.grading.reports.rows import Row
from puzzlekit.grading.work import Work


@dataclass
class Totals:
    """The sheets of one output folder."""

    out: Path
    course: Course
    assignment: Assignment
    assistants: Sequence[str] = ()  # who mark the written answers
    hide_names: bool = False  # from them
    remarks: list[str] = field(default_factory=list)  # for the instructor, once `save` has run

    def check_sheets(self) -> None:
        """Refuse what cannot be read. That is better found before the marking than after it."""
        assistants.check(self.assistants, self.course.written_questions(*self.assignment.lessons))
        sheets.check_not_locked(self.out / "grades.csv")
        self._read_sheets()

    def add_up(self, work: list[Work], class_items: Collection[str] | None = None) -> list[Row]:
        """A row for each student, and then any that were added by hand. No file is changed.

        Those are out of `class_items`, or else of all the exercises and questions.
        """
        self._read_sheets()
        rows_by_work = [_rows_of(each, self.course, self.assignment) for each in work]
        rows = [row for group in rows_by_work for row in group]
        records = [record for each in work for record in each.records.values()]
        self._marking_sheets.update(records, rows, self.assistants, self._grades.ledger)
        for group in rows_by_work:
            _share_marks(group)

        rows.sort(key=lambda row: row.student.casefold())
        items = self.course.max_points(*self.assignment.lessons)
        given = [item for item in items if class_items is None or item in class_items]
        return self._grades.add_up(rows, given)

    def save(self) -> None:
        """Write the sheets, as they were last added up."""
        self._marking_sheets.save()
        self._grades.save()
        self.remarks = self._grades.remarks + self._marking_sheets.remarks

    def _read_sheets(self) -> None:
        lessons = self.assignment.lessons
        ledger_path = self.out / "records" / "ledger.json"
        self._grades = GradeSheet(self.out / "grades.csv", ledger_path, self.course, lessons)
        self._marking_sheets = MarkingSheets(
            self.out / "marking", self.course, lessons, self.hide_names
        )


def _rows_of(work: Work, course: Course, assignment: Assignment) -> list[Row]:
    """The row of the work, and then a copy of it for each partner."""
    first = work.row(course, assignment)
    rows = []
    for student in work.group.row_names:
        row = copy.deepcopy(first)
        row.student = student
        row.partners = [name for name in work.group.row_names if name != student]
        rows.append(row)
    return rows


def _share_marks(group: list[Row]) -> None:
    """The assistants mark a group's written answers once, in its first row."""
    first, *others = group
    for row in others:
        for question in row.comments:  # so it was marked before they became partners
            if row.marks[question] != first.marks.get(question):
                first.flag(
                    f"The marking sheets give {verbatim(row.student)} another mark for {question}. "
                    f"That of {verbatim(first.student)} counts, so empty the other."
                )
    marks, comments, notes = first.marks, first.comments, first.notes
    for row in group:
        if row.partners:
            row.marks = dict(marks)
            row.comments = dict(comments)
            row.notes = f"{notes} With {'; '.join(row.partners)}.".strip()
