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
LATE, LOOK = "days late", "LOOK:"


@dataclass
class Row:
    student: str
    marks: dict[str, float | None]  # None: a written answer that nobody has marked yet
    possible: float
    days_late: float = 0
    notes: str = ""
    total: float = 0
    comments: dict[str, str] = field(default_factory=dict)  # on the written answers
    others: dict[str, str] = field(default_factory=dict)  # columns that the instructor added
    by_hand: set[str] = field(default_factory=set)

    def cells(self) -> dict[str, Any]:
        ending = {LATE: self.days_late, "total": self.total, "possible": self.possible}
        return {"student": self.student, **self.marks, **ending, "notes": self.notes, **self.others}


def row_of(record: Record, submission: Submission | None, course: Course, lesson: str) -> Row:
    worth, notes = course.worth(lesson), [f"{LOOK} {record.problem}"] * bool(record.problem)
    marks: dict[str, float | None] = {id_: None if record.written.get(id_) else 0 for id_ in worth}
    for exercise in course.exercises(lesson):
        if outcome := record.outcomes.get(exercise.id):
            marks[exercise.id] = round(worth[exercise.id] * outcome.share(exercise), 2)
            why = outcome.mistake or outcome.reason
            notes += [f"{exercise.id}: {why}"] * bool(why)
    row = Row(
        record.student, marks, sum(worth.values()), notes=" ".join([*notes, record.note]).strip()
    )
    if submission:
        upload = next(
            (u for u in submission.uploads if u.name == record.file), submission.uploads[-1]
        )
        names = [submission.student, submission.name, submission.id]
        row.days_late = course.days_late(lesson, upload.handed_in, upload.late, names)
    return row


class Grades:
    def __init__(self, path: Path, ledger: Path) -> None:
        """Notes each cell that differs from what was last written. An emptied one is given back."""
        self.path, self.ledger = path, ledger
        stored = LEDGER.read(ledger) if ledger.exists() else {"written": {}, "by hand": {}}
        with LEDGER.reading(ledger):
            self.written, self.by_hand = dict(stored["written"]), dict(stored["by hand"])
        if path.exists() and not ledger.exists():
            raise FileError(f"{path} was not written by this grader. Choose another --out.")
        for cells in sheets.Sheet.read(path).records("student", "total") if path.exists() else []:
            student = self._known(cells.pop("student"))
            changes, before = self.by_hand.setdefault(student, {}), self.written.get(student, {})
            for column, text in cells.items():
                column = next(
                    (c for c in before if _same(c, column)), column
                )  # 08.1 may be 8.1 now
                if not _same(text, before.get(column, "")):
                    changes[column] = text
                if not text:
                    changes.pop(column, None)

    def finish(self, rows: list[Row], course: Course, lesson: str) -> None:
        """Apply the changes, add up, and write. A row that was added by hand joins `rows`."""
        worth, marked = course.worth(lesson), {row.student for row in rows}
        for student in (s for s in self.by_hand if s not in marked and self.by_hand[s]):
            rows.append(Row(student, dict.fromkeys(worth), sum(worth.values())))
        for row in rows:
            self._apply(row, dict(self.by_hand.get(row.student, {})), course)
        columns = list(dict.fromkeys(column for row in rows for column in row.cells()))
        table = [[row.cells().get(column) for column in columns] for row in rows]
        as_text = ([c if isinstance(c, str) else sheets.shown(c) for c in cells] for cells in table)
        written = {cells[0]: dict(zip(columns, cells, strict=True)) for cells in as_text}
        # The changes are stored first, so that they are safe whether or not the sheet is written.
        LEDGER.write(self.ledger, {"written": self.written, "by hand": self.by_hand})
        sheets.write(self.path, [columns, *table])
        LEDGER.write(self.ledger, {"written": written, "by hand": self.by_hand})

    def _apply(self, row: Row, changes: dict[str, str], course: Course) -> None:
        row.by_hand = set(changes)

        def changed(column: str, usual: Any) -> Any:
            if column not in changes:
                return usual
            if (value := sheets.as_number(text := changes.pop(column))) is None:
                raise FileError(
                    f"{self.path}: {column} of {row.student} is {text!r}, which is no number."
                )
            return value

        row.marks = {id_: changed(id_, mark) for id_, mark in row.marks.items()}
        row.days_late, row.possible = (
            changed(LATE, row.days_late),
            changed("possible", row.possible),
        )
        kept = max(0.0, 1 - row.days_late * course.percent_a_day / 100)
        row.total = changed("total", round(kept * sum(m or 0 for m in row.marks.values()), 2))
        row.notes, row.others = changes.pop("notes", row.notes), changes

    def _known(self, student: str) -> str:
        """A spreadsheet may have taken the zeros off 00123, or lost the letters of a name."""
        if student in self.written:
            return student
        fits = [s for s in self.written if _same(s, student) or _in_cp1252(s) == student]
        return fits[0] if len(fits) == 1 else student


def _same(a: str, b: str) -> bool:
    if sheets.as_number(a) is not None:
        return sheets.as_number(a) == sheets.as_number(b)
    return a.split() == b.split() or _in_cp1252(b) == a


def _in_cp1252(text: str) -> str:
    return text.encode("cp1252", "replace").decode("cp1252")
