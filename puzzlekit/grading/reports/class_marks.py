"""The report's figures: the class's totals, its marks by exercise, and its mistakes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from puzzlekit.draw.markup import Html, inline, paragraph
from puzzlekit.draw.page_parts import KeyFigure, key_figures, remark, stacking_table, with_bar
from puzzlekit.grading.course import Course
from puzzlekit.grading.marking.outcome import NOT_TRIED, Outcome
from puzzlekit.grading.marking.record import Record
from puzzlekit.grading.platforms.sheets import format_number
from puzzlekit.grading.reports.rows import Row
from puzzlekit.grading.wording import counted
from puzzlekit.grading.work import Work

MAX_MISTAKES = 15


class Student(NamedTuple):
    """A row of grades, and the records of the work behind it, which partners share."""

    row: Row
    records: list[Record]

    @property
    def outcomes(self) -> dict[str, Outcome]:
        return {id_: each for record in self.records for id_, each in record.outcomes.items()}

    def has_not_tried(self, item: str) -> bool:
        """Whether an exercise or a written question was left as it was, and has no marks."""
        if self.row.marks.get(item) != 0 or any(record.problem for record in self.records):
            return False
        if item in self.outcomes:
            return self.outcomes[item].reason == NOT_TRIED
        return not any(record.written.get(item) for record in self.records)


def students_of(work: list[Work], rows: list[Row]) -> list[Student]:
    """Each row, with its records."""
    records = {name: list(each.records.values()) for each in work for name in each.group.row_names}
    return [Student(row, records.get(row.student, [])) for row in rows]


def summary(students: list[Student]) -> Iterator[Html]:
    """The key figures. Totals that are out of different amounts are scaled to the largest."""
    rows = [student.row for student in students]
    most = max(row.possible for row in rows)
    totals = [row.total * most / row.possible if row.possible else row.total for row in rows]
    low, median, high = np.percentile(totals, [25, 50, 75]).round(2)
    out_of = format_number(most)
    spread = f"The quartiles are {format_number(low)} and {format_number(high)}."
    flagged = sum(row.is_flagged for row in rows)
    doubt = "A mark may be wrong." if flagged else "No mark is in doubt."
    items = [(student, item) for student in students for item in student.row.marks]
    not_tried = sum(student.has_not_tried(item) for student, item in items)

    figures = [
        KeyFigure(
            f"Median of {counted(len(rows), 'student')}",
            f"{format_number(median)} of {out_of}",
            spread,
            share=median / most if most else None,
        ),
        KeyFigure("To look at", counted(flagged, "student"), doubt),
        KeyFigure(
            "Not tried", f"{not_tried:,} of {len(items):,}", "Of all the answers that were set."
        ),
    ]
    unmarked = sum(mark is None for row in rows for mark in row.marks.values())
    if unmarked:
        figures.append(KeyFigure("Not marked yet", counted(unmarked, "answer"), "Counted as 0."))
    yield key_figures(*figures)
    if any(row.possible != most for row in rows):
        yield remark(f"For the median and quartiles, every total is scaled to be out of {out_of}.")


def by_exercise(students: list[Student], course: Course, lessons: Sequence[str]) -> Iterator[Html]:
    """A row for each exercise and written question, with how many students got what."""
    titles = {each.id: f"{each.id} {each.title}" for each in course.exercises(*lessons)}
    lines = []
    for item, out_of in course.max_points(*lessons).items():
        who_had_it = [student for student in students if item in student.row.marks]
        if not who_had_it:
            continue
        cells = [student.row.marks[item] for student in who_had_it]
        marks = [mark for mark in cells if mark is not None]
        not_tried = sum(student.has_not_tried(item) for student in who_had_it)
        full = sum(mark > 0 and mark >= out_of for mark in marks)
        some = sum(0 < mark < out_of for mark in marks)
        none = len(marks) - full - some - not_tried
        unmarked = len(cells) - len(marks)
        title = inline(titles.get(item, f"{item} a written answer"))
        mean = f"? of {format_number(out_of)}" if unmarked else _mean(marks, out_of)
        lines.append((title, mean, full, some, none, not_tried, unmarked))
    header = ["exercise", "mean", "full marks", "some", "none", "not tried", "unmarked"]
    yield remark("The mean is known once all are marked. The other figures count students.")
    yield stacking_table(header, lines)


def commonest_mistakes(students: list[Student]) -> Iterator[Html]:
    """The mistakes that most students made. An exercise that was not tried has none."""
    counts: Counter[tuple[str, str]] = Counter()
    for student in students:
        for exercise_id, outcome in student.outcomes.items():
            if mistake := _mistake_in(outcome):
                counts[exercise_id, mistake] += 1
    if not counts:
        yield paragraph("None.")
        return
    lines = [
        (exercise_id, inline(mistake), count)
        for (exercise_id, mistake), count in counts.most_common(MAX_MISTAKES)
    ]
    yield remark("Each is in the words of the students' feedback.")
    yield stacking_table(["exercise", "mistake", "students"], lines, words=2)
    if len(counts) > MAX_MISTAKES:
        yield remark(f"These are {MAX_MISTAKES} of {len(counts):,}. grades.csv has them all.")


def _mean(marks: list[float], out_of: float) -> Html:
    mean = float(np.mean(marks))
    text = f"{mean:.1f} of {format_number(out_of)}"
    return with_bar(text, 0, mean / out_of if out_of else 0)


def _mistake_in(outcome: Outcome) -> str:
    """What went wrong, without the student's own line, so that like mistakes count together."""
    if outcome.mistake:
        return f"It looks as if {outcome.mistake}"
    if outcome.reason == NOT_TRIED:
        return ""
    reason, has_line, _ = outcome.reason.partition(", at:")
    return f"{reason}." if has_line else reason
