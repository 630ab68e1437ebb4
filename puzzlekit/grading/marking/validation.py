"""A student's check before handing in: the saved file, run as the grader will run it."""

import datetime
from pathlib import Path
from typing import Any

from puzzlekit.core.errors import FileError, PuzzlekitError
from puzzlekit.core.files import PathLike
from puzzlekit.course import catalogue, cell_ids
from puzzlekit.course.lesson import Lesson
from puzzlekit.course.notebooks.answers import ParsedNotebook
from puzzlekit.draw.live import in_notebook
from puzzlekit.draw.markup import Html, box, paragraph, stack


def validate(notebook: PathLike) -> Html:
    """Grade a saved notebook, given by its lesson's number or its path, on the public cases."""
    path = Path(str(notebook))
    if not path.is_file():
        path = Path(catalogue.lesson(path.name).file_name)
    try:
        saved = ParsedNotebook.read(path)
        saved_at = datetime.datetime.fromtimestamp(path.stat().st_mtime)
    except (OSError, PuzzlekitError) as error:
        raise FileError(f"{path} cannot be graded. {error}") from None
    number = saved.lesson()
    if number not in catalogue.present():
        raise FileError(f"{path} holds none of the lessons of this course.")

    verdicts, total, possible = _mark(saved, number)
    title = (
        f"{path}, as saved at {saved_at:%H:%M on %d %B}: "
        f"{total:g} of {possible:g} automatic points."
    )
    warnings = _warnings(saved, catalogue.lesson(number))
    return stack(
        *[box("wrong", paragraph(warning, bold=True)) for warning in warnings],
        paragraph(title, bold=True),
        *verdicts,
        paragraph("The grader uses new cases of the same kinds."),
    )


def _mark(saved: ParsedNotebook, lesson: str) -> tuple[list[Html], float, float]:
    """The verdict on each exercise, the points earned, and the points possible."""
    # The grader is imported here, to keep `import puzzlekit` quick.
    from puzzlekit.grading.marking.examiner import AnswerKey, examine
    from puzzlekit.grading.release import students_course
    from puzzlekit.grading.reports import feedback
    from puzzlekit.grading.sandbox.sandbox import Sandbox

    course = students_course()
    key = AnswerKey.public(lesson)
    max_points = course.max_points(lesson)
    verdicts = []
    total = 0.0
    possible = 0.0
    with Sandbox(course.limits) as sandbox:
        for exercise in course.exercises(lesson):
            outcome = examine(key, exercise, saved, sandbox)
            out_of = max_points[exercise.id]
            mark = out_of * outcome.share(exercise)
            verdicts.append(feedback.verdict(exercise, outcome, mark, out_of))
            total += mark
            possible += out_of
    return verdicts, total, possible


def _warnings(saved: ParsedNotebook, lesson: Lesson) -> list[str]:
    warnings = []
    unsaved = _unsaved_answers(saved, lesson)
    if unsaved:
        names = ", ".join(f"`{name}`" for name in unsaved)
        warnings.append(
            f"The saved file is stale: you last ran another {names}. Save, and run this again."
        )
    if _has_other_prose(saved, lesson):
        warnings.append(
            "The lesson's text differs from the course's. "
            f"`puzzlekit update {lesson.number}` renews it."
        )
    answers = saved.written_answers(lesson.number)
    unanswered = [question for question in lesson.written_questions if not answers.get(question)]
    if unanswered:
        warnings.append(f"These have no written answer: {', '.join(unanswered)}.")
    return warnings


def _has_other_prose(saved: ParsedNotebook, lesson: Lesson) -> bool:
    """Whether any of the lesson's own Markdown cells differs from the course's current one."""
    prose = {
        cell.id: cell.source
        for cell in ParsedNotebook.read(lesson.notebook_path).cells
        if cell.cell_type == "markdown" and cell_ids.is_numbered(cell.id)
    }
    return any(cell.id in prose and cell.source != prose[cell.id] for cell in saved.cells)


def _unsaved_answers(saved: ParsedNotebook, lesson: Lesson) -> list[str]:
    """The names of the answers that this Jupyter kernel last ran in another form than is saved."""
    if not in_notebook():
        return []
    from IPython.core.getipython import get_ipython

    shell: Any = get_ipython()
    history = ParsedNotebook.from_code("\n# %%\n".join(shell.history_manager.input_hist_raw))
    names = [exercise.function for exercise in lesson.exercises]
    return [name for name in names if _definitions(history, name) - _definitions(saved, name)]


def _definitions(notebook: ParsedNotebook, name: str) -> set[str]:
    """The code of the functions and classes that make up an answer."""
    texts = [statement.text for statement in notebook.needed_by(name)]
    return {text for text in texts if text.startswith(("def ", "class ", "@"))}
