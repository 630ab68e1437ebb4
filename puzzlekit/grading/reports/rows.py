"""One student's row of grades, and the notes that go with it."""

from dataclasses import dataclass, field
from typing import Any

from puzzlekit.grading.course_file import Course
from puzzlekit.grading.marking.record import Record
from puzzlekit.grading.platforms.intake import Submission

DAYS_LATE = "days late"  # the title of that column
NOTES = "notes"  # the title of that column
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
            NOTES: self.notes,
            **self.added_cells,
        }


def row_of(record: Record, submission: Submission | None, course: Course, lesson: str) -> Row:
    """A student's row with the automatic marks in it. `GradeSheet.write` adds them up."""
    max_points = course.max_points(lesson)
    marks: dict[str, float | None] = {}
    for item in max_points:
        marks[item] = None if record.written.get(item) else 0

    for exercise_id, outcome in record.outcomes.items():
        if exercise_id in marks:
            marks[exercise_id] = round(max_points[exercise_id] * outcome.share, 2)

    row = Row(record.student, marks, sum(max_points.values()), notes=_notes(record, course, lesson))
    if submission:
        upload = submission.upload_named(record.file)
        row.days_late = course.days_late(lesson, upload.handed_in, upload.late, submission.known_as)
    return row


def _notes(record: Record, course: Course, lesson: str) -> str:
    """What a person should look at, and then why any other marks were lost."""
    looks = [record.problem, *record.looks]
    others = []
    for exercise in course.exercises(lesson):
        outcome = record.outcomes.get(exercise.id)
        if outcome is None:
            if record.outcomes:
                looks.append(f"{exercise.id} did not count when this was marked, so has no mark.")
            continue
        explanation = outcome.mistake or outcome.reason
        if outcome.look:
            look = outcome.look.replace(explanation, "").strip()
            looks.append(f"{exercise.id}: {explanation} {look}".strip())
        elif explanation:
            others.append(f"{exercise.id}: {explanation}")

    unanswered = [q for q in course.written_questions(lesson) if not record.written.get(q)]
    if unanswered and record.has_stray_text:
        looks.append(
            f"No answer to {', '.join(unanswered)} was found, "
            "but the student has written text elsewhere."
        )
    notes = [*(f"{LOOK} {look}" for look in looks if look), *others, record.note]
    return " ".join(notes).strip()
