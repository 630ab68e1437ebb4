"""A page for each student, which names mistakes but gives away no answer and no private case."""

from collections.abc import Iterator
from typing import NamedTuple

from puzzlekit.course import catalogue
from puzzlekit.course.checking.exercise import Exercise
from puzzlekit.course.notebooks.assigned import listed
from puzzlekit.draw import documents
from puzzlekit.draw.direction import isolated
from puzzlekit.draw.markup import Html, Tone, box, inline, paragraph, table
from puzzlekit.draw.page_parts import KeyFigure, key_figures, remark
from puzzlekit.grading.assignments import Assignment
from puzzlekit.grading.course import Course
from puzzlekit.grading.marking.outcome import NOT_TRIED, Outcome
from puzzlekit.grading.marking.record import Record
from puzzlekit.grading.platforms.sheets import format_number
from puzzlekit.grading.reports.rows import Row
from puzzlekit.grading.reports.written_answers import in_a_box
from puzzlekit.grading.wording import counted


class Page(NamedTuple):
    """One student's feedback."""

    title: str
    parts: list[Html]
    student: str = ""

    @property
    def whole_title(self) -> str:
        return f"{self.title}: {self.student}" if self.student else self.title


def verdict(exercise: Exercise, outcome: Outcome, mark: float, out_of: float) -> Html:
    """A box with one exercise's mark, which of its parts are right, and why the others are not."""
    tone: Tone
    if mark >= out_of:
        tone = "right"
    elif outcome.code:
        tone = "wrong"
    else:
        tone = "neutral"

    lines = []
    if outcome.parts:
        lines.append(_parts(outcome.parts))
    if outcome.mistake:
        lines.append(paragraph(f"It looks as if {outcome.mistake}"))
    elif outcome.reason:
        lines.append(paragraph(outcome.reason))
    return _card(tone, f"{exercise.id}, {exercise.title}", _score(mark, out_of), lines)


def page(records: dict[str, Record], row: Row, course: Course, assignment: Assignment) -> Page:
    """The feedback on what one student handed in. It has a record for each lesson."""
    parts = [_key_figures(records, row), *_remarks(row, course, assignment)]
    what_was_marked: list[tuple[str, str]] = []
    for lesson, record in records.items():
        if len(records) > 1:
            parts.append(documents.heading(catalogue.lesson(lesson).heading))
        else:
            parts.append(documents.heading("Your marks"))
        if record.problem:
            parts.append(box("wrong", paragraph(f"This could not be marked. {record.problem}")))
        parts += _marks(record, row, course, lesson)
        what_was_marked += _what_was_marked(record)
    facts = table(["", ""], what_was_marked, left=2)
    parts += [
        documents.heading("For an appeal"),
        remark("Your code was tried on new cases of the same kinds as those of `pk.check`."),
        Html(f'<div class="appeal">{facts.markup}</div>', facts.text),
    ]
    return Page(assignment.title, parts, row.student)


def _key_figures(records: dict[str, Record], row: Row) -> Html:
    total = f"{format_number(row.total)} of {counted(round(row.possible, 2), 'point')}"
    share = row.total / row.possible if row.possible else None
    figures = [KeyFigure("Your mark", total, share=share)]
    outcomes = [
        outcome
        for record in records.values()
        for id_, outcome in record.outcomes.items()
        if id_ in row.marks
    ]
    if outcomes:
        right = sum(outcome.is_right for outcome in outcomes)
        not_tried = sum(outcome.reason == NOT_TRIED for outcome in outcomes)
        note = f"Not tried: {not_tried}." if not_tried else ""
        figures.append(KeyFigure("Exercises right", f"{right} of {len(outcomes)}", note))
    unmarked = sum(mark is None for mark in row.marks.values())
    if unmarked:
        figures.append(
            KeyFigure("Not marked yet", counted(unmarked, "answer"), "Your mark may rise.")
        )
    return key_figures(*figures)


def _remarks(row: Row, course: Course, assignment: Assignment) -> Iterator[Html]:
    max_points = course.max_points(*assignment.lessons)
    if row.partners:
        names = "; ".join(map(isolated, row.partners))
        text = f"This work is shared with {'; '.join(row.partners)}."
        yield Html(f"<p>This work is shared with {names}.</p>", text)
    days = format_number(row.days_late)
    if row.days_late and course.slip_days:
        free_days = counted(course.slip_days, "free late day")
        yield paragraph(
            f"Days late: {days}. Nothing is taken off here. You have {free_days} for the term, "
            f"and each further late day costs {course.percent_a_day:g}% of the "
            "assignment's mark in your total for the term."
        )
    elif row.days_late and course.percent_a_day:
        yield paragraph(f"Days late: {days}, at {course.percent_a_day:g}% a day.")
    changed_marks = row.changed_by_hand & {*max_points, "total"}
    if changed_marks:
        yield paragraph(f"Set by your instructor: {', '.join(sorted(changed_marks))}.")
    lacking = max_points.keys() - row.marks.keys()
    if lacking:
        yield paragraph(f"You are not marked on what another edition added: {listed(lacking)}.")


def _what_was_marked(record: Record) -> Iterator[tuple[str, str]]:
    yield "file", record.file
    yield "SHA-256", record.sha256
    yield "puzzlekit", record.kit_version
    if record.variant:
        yield "variant", record.variant


def _marks(record: Record, row: Row, course: Course, lesson: str) -> Iterator[Html]:
    course = course.limited_to(lesson, row.marks.keys())
    max_points = course.max_points(lesson)
    for exercise in course.exercises(lesson):
        outcome = record.outcomes.get(exercise.id)
        if outcome:
            mark = row.marks[exercise.id] or 0
            yield verdict(exercise, outcome, mark, max_points[exercise.id])
            if exercise.id in row.changed_by_hand:
                yield paragraph(f"Your instructor set the mark of {exercise.id}, after this check.")
    for question in course.written_questions(lesson):
        yield _written(question, record, row, max_points[question])


def _written(question: str, record: Record, row: Row, out_of: float) -> Html:
    """A box with the mark of a written answer, and the marker's comment."""
    mark = row.marks[question]
    score = f"? of {format_number(out_of)}" if mark is None else _score(mark, out_of)
    is_answered = bool(record.written.get(question))
    tone: Tone = "neutral"
    if mark is not None and mark >= out_of:
        tone = "right"
    elif mark is not None and is_answered:
        tone = "wrong"

    lines = []
    if mark is None:
        lines.append(paragraph("It is not marked yet."))
    elif mark == 0 and not is_answered:
        lines.append(paragraph("No answer was found."))
    if row.comments.get(question):
        lines += [paragraph("The marker's comment:"), in_a_box(row.comments[question])]
    return _card(tone, f"Written answer {question}", score, lines)


def _card(tone: Tone, title: str, score: str, lines: list[Html]) -> Html:
    """A tinted box under a title. It keeps its look in a notebook, which takes no style sheet."""
    top = f'<div class="verdict-title"><h3>{inline(title).markup}</h3> <b>{score}</b></div>'
    card = box(tone, Html(top, f"{title} · {score}"), *lines)
    return Html(f'<div class="verdict" style="margin:12px 0">{card.markup}</div>', card.text)


def _parts(parts: dict[str, bool]) -> Html:
    """A list of an exercise's parts, each with a sign that a screen reader can say."""
    items = ""
    texts = []
    for name, is_right in parts.items():
        sign, word = ("✓", "Right:") if is_right else ("✗", "Wrong:")
        items += f'<li><b role="img" aria-label="{word}">{sign}</b> {inline(name).markup}</li>'
        texts.append(f"{sign} {name}")
    return Html(f'<ul class="verdict-parts">{items}</ul>', " · ".join(texts))


def _score(mark: float, out_of: float) -> str:
    return f"{format_number(mark)} of {format_number(out_of)}"
