"""The class report: what was hard, what to look into, and the written answers side by side."""

from collections.abc import Iterator
from dataclasses import replace

from puzzlekit.course.building.source import Source
from puzzlekit.draw import documents
from puzzlekit.draw.markup import Html, inline, paragraph, stack
from puzzlekit.draw.page_parts import contents, remark, stacking_table
from puzzlekit.grading.assignments import Assignment
from puzzlekit.grading.course import Course
from puzzlekit.grading.reports import class_marks, copies, possible, written_answers
from puzzlekit.grading.reports.rows import LOOK, Row
from puzzlekit.grading.reports.style import style_of
from puzzlekit.grading.sandbox import isolation
from puzzlekit.grading.work import Work


def page(work: list[Work], rows: list[Row], course: Course, assignment: Assignment) -> str:
    """The report, as a whole HTML page."""
    lessons = assignment.lessons
    students = class_marks.students_of(work, rows)
    sections = {
        "To look at": [_flagged(rows)],
        "Marks by exercise": class_marks.by_exercise(students, course, lessons),
        "The commonest mistakes": class_marks.commonest_mistakes(students),
    }
    for lesson in lessons:
        source = Source.read(lesson)
        records = [replace(each.records[lesson], student=each.group.title) for each in work]
        which = f" in {lesson}" if len(lessons) > 1 else ""
        sections[f"Signs of copying{which}"] = copies.sections(records, source)
        sections[f"Written answers{which}"] = written_answers.section(records, source)

    anchors = {title.lower().replace(" ", "-"): title for title in sections}
    parts = [
        *class_marks.summary(students),
        *map(paragraph, possible.remarks(rows, course, lessons)),
        remark(isolation.summary()),
        contents(anchors),
    ]
    for anchor, title in anchors.items():
        parts.append(documents.heading(title, anchor=anchor))
        parts += sections[title]
    style = style_of("written_answers", "side_by_side")
    return documents.document(assignment.title, *parts, kind="Class report", style=style)


def _flagged(rows: list[Row]) -> Html:
    lines = [(row.student, stack(*_reasons(row))) for row in rows if row.is_flagged]
    return stacking_table(["student", "why"], lines, words=2) if lines else paragraph("None.")


def _reasons(row: Row) -> Iterator[Html]:
    for note in row.notes.split(LOOK):
        if note.strip():
            reason = inline(note.strip())
            yield Html(f"<div>{reason.markup}</div>", reason.text)
