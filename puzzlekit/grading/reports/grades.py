"""grades.csv: a row for each student. What the instructor changes there by hand is kept."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from puzzlekit.core.errors import FileError
from puzzlekit.core.files import Format
from puzzlekit.grading.course_file import Course
from puzzlekit.grading.marking.batch import Record
from puzzlekit.grading.platforms import sheets
from puzzlekit.grading.platforms.intake import Submission

# What was last written, and the cells that were then changed by hand.
LEDGER = Format("grades ledger", 1)
DAYS_LATE = "days late"  # the title of that column
LOOK = "LOOK:"  # in a row's notes, it flags the row for the instructor

Cells = dict[str, str]  # the text of some cells in a row, by column


@dataclass
class Row:
    """One student's grades."""

    student: str
    marks: dict[str, float | None]  # None: a written answer that nobody has marked yet
    possible: float
    days_late: float = 0
    notes: str = ""
    total: float = 0
    comments: dict[str, str] = field(default_factory=dict)  # on the written answers
    added_cells: Cells = field(default_factory=dict)  # in columns that the instructor added
    changed_by_hand: set[str] = field(default_factory=set)  # the titles of those columns

    @property
    def is_flagged(self) -> bool:
        return LOOK in self.notes

    def cells(self) -> dict[str, Any]:
        """The row's values by column, in the order of the sheet."""
        return {
            "student": self.student,
            **self.marks,
            DAYS_LATE: self.days_late,
            "total": self.total,
            "possible": self.possible,
            "notes": self.notes,
            **self.added_cells,
        }


def row_of(record: Record, submission: Submission | None, course: Course, lesson: str) -> Row:
    """A student's row with the automatic marks in it. `GradeSheet.write` adds them up."""
    max_points = course.max_points(lesson)
    marks: dict[str, float | None] = {}
    for item in max_points:
        marks[item] = None if record.written.get(item) else 0

    notes = []
    if record.problem:
        notes.append(f"{LOOK} {record.problem}")
    for exercise in course.exercises(lesson):
        outcome = record.outcomes.get(exercise.id)
        if outcome:
            marks[exercise.id] = round(max_points[exercise.id] * outcome.share(exercise), 2)
            explanation = outcome.mistake or outcome.reason
            if explanation:
                notes.append(f"{exercise.id}: {explanation}")
    notes.append(record.note)

    row = Row(record.student, marks, sum(max_points.values()), notes=" ".join(notes).strip())
    if submission:
        upload = submission.upload_named(record.file)
        row.days_late = course.days_late(lesson, upload.handed_in, upload.late, submission.known_as)
    return row


class GradeSheet:
    """grades.csv, and a ledger of what was last written to it.

    A cell that differs from the ledger was changed by hand, and stays so until it is emptied.
    """

    def __init__(self, path: Path, ledger_path: Path) -> None:
        self.path = path
        self.ledger_path = ledger_path
        self.last_written: dict[str, Cells] = {}  # by student
        self.changes: dict[str, Cells] = {}  # by student
        if ledger_path.exists():
            ledger = LEDGER.read(ledger_path)
            with LEDGER.reading(ledger_path):
                self.last_written = dict(ledger["written"])
                self.changes = dict(ledger["by hand"])
        if path.exists():
            if not ledger_path.exists():
                raise FileError(f"{path} was not written by this grader. Choose another --out.")
            for cells in sheets.Sheet.read(path).records("student", "total"):
                self._note_changes(cells)

    def write(self, rows: list[Row], course: Course, lesson: str) -> list[Row]:
        """Apply the changes by hand, add up, and save. Returns the rows, and any added by hand."""
        rows = rows + self._rows_added_by_hand(rows, course.max_points(lesson))
        for row in rows:
            self._apply_changes(row, course)

        all_cells = [row.cells() for row in rows]
        columns = list(dict.fromkeys(column for cells in all_cells for column in cells))
        table = [[cells.get(column) for column in columns] for cells in all_cells]

        self._save_ledger()  # first, so that the changes are safe even if the sheet is not written
        sheets.write(self.path, columns, table)
        self.last_written = {
            cells["student"]: {column: _as_text(cells.get(column)) for column in columns}
            for cells in all_cells
        }
        self._save_ledger()
        return rows

    def _note_changes(self, cells: Cells) -> None:
        student = self._student_meant_by(cells.pop("student"))
        written = self.last_written.get(student, {})
        changes = self.changes.setdefault(student, {})
        for title, text in cells.items():
            # A spreadsheet may have turned the title 08.1 into 8.1.
            column = next((ours for ours in written if _same(ours, title)), title)
            if not text:
                changes.pop(column, None)
            elif not _same(text, written.get(column, "")):
                changes[column] = text

    def _student_meant_by(self, name: str) -> str:
        """Our name for a student, though a spreadsheet has made 00123 into 123, or 李 into ?."""
        if name in self.last_written:
            return name
        fits = [ours for ours in self.last_written if _same(ours, name) or _in_cp1252(ours) == name]
        return fits[0] if len(fits) == 1 else name

    def _rows_added_by_hand(self, rows: list[Row], max_points: dict[str, float]) -> list[Row]:
        marked = {row.student for row in rows}
        return [
            Row(student, dict.fromkeys(max_points), sum(max_points.values()))
            for student, changes in self.changes.items()
            if changes and student not in marked
        ]

    def _apply_changes(self, row: Row, course: Course) -> None:
        """Put the instructor's changes into a row, and work out its total."""
        remaining = dict(self.changes.get(row.student, {}))
        row.changed_by_hand = set(remaining)

        def take_number(column: str, automatic: Any) -> Any:
            if column not in remaining:
                return automatic
            text = remaining.pop(column)
            number = sheets.parse_number(text)
            if number is None:
                raise FileError(
                    f"{self.path}: {column} of {row.student} is {text!r}, which is no number."
                )
            return number

        row.marks = {item: take_number(item, mark) for item, mark in row.marks.items()}
        row.days_late = take_number(DAYS_LATE, row.days_late)
        row.possible = take_number("possible", row.possible)
        earned = sum(mark or 0 for mark in row.marks.values())
        late_factor = max(0.0, 1 - row.days_late * course.percent_a_day / 100)
        row.total = take_number("total", round(late_factor * earned, 2))
        row.notes = remaining.pop("notes", row.notes)
        row.added_cells = remaining

    def _save_ledger(self) -> None:
        LEDGER.write(self.ledger_path, {"written": self.last_written, "by hand": self.changes})


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else sheets.format_number(value)


def _same(text: str, other: str) -> bool:
    """Whether `text` could be `other`, after a spreadsheet has opened and saved it."""
    number = sheets.parse_number(text)
    if number is not None:
        return number == sheets.parse_number(other)
    return text.split() == other.split() or text == _in_cp1252(other)


def _in_cp1252(text: str) -> str:
    """A text as Excel on Windows saves it, with "?" for each character that it cannot."""
    return text.encode("cp1252", "replace").decode("cp1252")
