"""A page for each student, which names mistakes but gives away no answer and no private case."""

import re
import zipfile
from collections.abc import Iterable
from pathlib import Path

from puzzlekit.core.files import replacing
from puzzlekit.course import catalogue
from puzzlekit.course.checking.exercise import Exercise
from puzzlekit.draw import documents
from puzzlekit.draw.markup import Html, Tone, box, paragraph, table
from puzzlekit.grading.course_file import Course
from puzzlekit.grading.marking.batch import Record
from puzzlekit.grading.marking.examiner import Outcome
from puzzlekit.grading.platforms.intake import Submission
from puzzlekit.grading.platforms.sheets import shown
from puzzlekit.grading.reports.grades import Row


def verdict(exercise: Exercise, outcome: Outcome, mark: float, worth: float) -> Html:
    tone: Tone = "right" if mark >= worth else "wrong" if outcome.code else "neutral"
    title = f"{exercise.id}, {exercise.title} · {shown(mark)} of {shown(worth)}"
    parts = " · ".join(f"{'✓' if right else '✗'} {name}" for name, right in outcome.parts.items())
    why = f"It looks as if {outcome.mistake}" if outcome.mistake else outcome.reason
    return box(
        tone, paragraph(title, bold=True), *(paragraph(text) for text in (parts, why) if text)
    )


def page(record: Record, row: Row, course: Course, lesson: str) -> str:
    worth = course.worth(lesson)
    parts = [paragraph(f"{shown(row.total)} of {shown(row.possible)} points", bold=True)]
    if row.days_late and course.percent_a_day:
        parts.append(
            paragraph(f"Days late: {shown(row.days_late)}, at {course.percent_a_day:g}% a day.")
        )
    if row.by_hand & {*worth, "total"}:
        parts.append(
            paragraph(
                f"Set by your instructor: {', '.join(sorted(row.by_hand & {*worth, 'total'}))}."
            )
        )
    if record.problem:
        parts.append(box("wrong", paragraph(f"This could not be marked. {record.problem}")))
    for exercise in course.exercises(lesson):
        if outcome := record.outcomes.get(exercise.id):
            told = verdict(exercise, outcome, row.marks[exercise.id] or 0, worth[exercise.id])
            parts.append(Html(f"<p>{told.markup}</p>", told.text))
    for id_ in (id_ for id_ in worth if ".q" in id_):
        mark = (
            "not marked yet"
            if row.marks[id_] is None
            else f"{shown(row.marks[id_])} of {shown(worth[id_])}"
        )
        parts.append(paragraph(f"Written answer {id_}: {mark}. {row.comments.get(id_, '')}"))
    parts += [
        documents.heading("For an appeal"),
        paragraph("Your code was tried on new cases of the same kinds as those of `pk.check`."),
        table(
            ["", ""],
            [("file", record.file), ("SHA-256", record.sha256), ("puzzlekit", record.kit)],
            left=2,
        ),
    ]
    return documents.document(f"{catalogue.lesson(lesson).name}: {record.student}", *parts)


def write(path: Path, entries: Iterable[tuple[Submission, Record, str]]) -> None:
    """Each page is named as its platform needs, to find the student again."""
    used: set[str] = set()
    with replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for submission, record, text in entries:
            name = _name(submission, record)
            while name.casefold() in used:
                name = f"{name.removesuffix('.html')}+.html"
            used.add(name.casefold())
            archive.writestr(
                zipfile.ZipInfo(name), text.encode("utf-8", "replace"), zipfile.ZIP_DEFLATED
            )


def _name(submission: Submission, record: Record) -> str:
    name = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", submission.name).strip(". ")[:100] or "student"
    if submission.platform == "Moodle":
        return f"{name}_{submission.id}_assignsubmission_file_/feedback.html"
    if submission.platform == "Canvas":
        upload = next(
            (u for u in submission.uploads if u.name == record.file), submission.uploads[-1]
        )
        return f"{name}_{submission.id}_{upload.attempt}_feedback.html"
    return f"{name}.html"
