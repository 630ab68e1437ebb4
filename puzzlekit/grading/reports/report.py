"""The class report: what was hard, what to look into, and the written answers side by side."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from puzzlekit.course import catalogue
from puzzlekit.course.building import notebooks
from puzzlekit.course.building.source import Source
from puzzlekit.course.notebooks.answers import Work
from puzzlekit.draw import documents
from puzzlekit.draw.markup import Html, paragraph, table
from puzzlekit.grading.course_file import Course
from puzzlekit.grading.marking import similarity as likeness
from puzzlekit.grading.marking.batch import Record
from puzzlekit.grading.marking.examiner import imports_of
from puzzlekit.grading.platforms.sheets import shown
from puzzlekit.grading.reports.grades import LOOK, Row
from puzzlekit.grading.sandbox import isolation

MOST_MISTAKES = 15


def page(records: list[Record], rows: list[Row], course: Course, lesson: str) -> str:
    source, totals = Source.read(lesson), [row.total for row in rows]
    low, median, high = map(shown, np.percentile(totals, [25, 50, 75]))
    possible = shown(sum(course.worth(lesson).values()))
    flagged = [
        (row.student, row.notes.removeprefix(LOOK).strip()) for row in rows if LOOK in row.notes
    ]
    copies, borrowed = list(_copies(records, source)), list(_borrowed(records, source))
    return documents.document(
        f"{catalogue.lesson(lesson).name}: the class",
        paragraph(
            f"{len(rows):,} students. Median {median} of {possible}; quartiles {low} and {high}."
        ),
        paragraph(isolation.ISOLATED if isolation.available() else isolation.NOT_ISOLATED),
        *_section("To look at", ["student", "why"], flagged),
        documents.heading("Marks by exercise"),
        table(
            ["exercise", "out of", "mean", "full marks", "some", "none", "unmarked"],
            _marks(rows, course, lesson),
        ),
        *_section(
            "The commonest mistakes",
            ["exercise", "mistake", "students"],
            _mistakes(records),
            left=2,
        ),
        *_section("Near copies", ["exercise", "like", "students"], copies),
        paragraph(
            "Names, comments and layout are ignored, and very short answers are left out. "
            "Right answers are often alike, above all after the hints: read the code first."
        ),
        *_section("Answers that call on the kit", ["exercise", "student", "uses"], borrowed),
        documents.heading("Written answers"),
        *_written(records, source),
    )


def _section(
    title: str, header: list[str], rows: Sequence[tuple[str, ...]], left: int = 3
) -> list[Html]:
    return [documents.heading(title), table(header, rows, left) if rows else paragraph("None.")]


def _marks(rows: list[Row], course: Course, lesson: str) -> Iterator[tuple[object, ...]]:
    titles = {e.id: f"{e.id} {e.title}" for e in course.exercises(lesson)}
    for id_, worth in course.worth(lesson).items():
        marks = np.array([mark for row in rows if (mark := row.marks[id_]) is not None])
        full, none = int((marks >= worth).sum()), int(((marks <= 0) & (marks < worth)).sum())
        mean = shown(marks.mean()) if len(marks) else ""
        yield (
            titles.get(id_, id_),
            worth,
            mean,
            full,
            len(marks) - full - none,
            none,
            len(rows) - len(marks),
        )


def _mistakes(records: list[Record]) -> list[tuple[str, ...]]:
    told = (
        (id_, o.mistake or o.reason.partition(", at:")[0])
        for r in records
        for id_, o in r.outcomes.items()
    )
    counts = Counter((id_, why) for id_, why in told if why)
    return [(id_, why, str(count)) for (id_, why), count in counts.most_common(MOST_MISTAKES)]


def _copies(records: list[Record], source: Source) -> Iterator[tuple[str, ...]]:
    for exercise in source.lesson.exercises:
        solution = likeness.prints_of(source.worked_answer(exercise.id))
        answers = {r.student: likeness.prints_of(_answer(r, exercise.id)) for r in records}
        if copied := [
            student for student in answers if likeness.are_alike(solution, answers[student])
        ]:
            yield exercise.id, "the public solution", ", ".join(copied)
        others = {
            s: prints for s, prints in answers.items() if not likeness.are_alike(solution, prints)
        }
        for group in likeness.groups(others):
            yield exercise.id, "each other", ", ".join(group)


def _answer(record: Record, exercise_id: str) -> str:
    """Its functions, without the lesson's own variables that they read."""
    code = record.outcomes[exercise_id].code if exercise_id in record.outcomes else ""
    return "\n".join(s.text for s in Work.of(code.encode() or b"pass").statements if s.defines)


def _borrowed(records: list[Record], source: Source) -> Iterator[tuple[str, ...]]:
    imports = imports_of(source.lesson.number)
    for record in records:
        for id_, outcome in record.outcomes.items():
            if used := likeness.use_of_the_kit(outcome.code, source.answer_cell(id_), imports):
                yield id_, record.student, used[:200]


def _written(records: list[Record], source: Source) -> Iterator[Html]:
    for cell in notebooks.notebook(source, worked=True).cells:
        if cell.cell_type == "markdown" and cell.id.startswith("answer-"):
            id_ = cell.id.removeprefix("answer-").replace("-", ".")
            answers = [(r.student, r.written[id_][:5000]) for r in records if r.written.get(id_)]
            question, _, model = cell.source.replace("**", "").partition("Model answer.")
            yield from (
                documents.heading(id_, 3),
                paragraph(question),
                paragraph(f"Model answer: {model}"),
            )
            yield documents.folded(
                f"{len(answers)} answers", table(["student", "answer"], answers, left=2)
            )
