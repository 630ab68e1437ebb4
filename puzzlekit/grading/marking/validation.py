"""A student's check before handing in: the saved file, run as the grader will run it."""

import datetime
from pathlib import Path
from typing import Any

from puzzlekit.core.errors import FileError, PuzzlekitError
from puzzlekit.core.files import PathLike
from puzzlekit.course import catalogue
from puzzlekit.course.notebooks.answers import Work
from puzzlekit.draw.live import in_notebook
from puzzlekit.draw.markup import Html, box, paragraph, stack


def validate(notebook: PathLike) -> Html:
    """Grade a saved notebook, given by its lesson's number or its path, on the public cases."""
    from puzzlekit.grading import release
    from puzzlekit.grading.marking.examiner import Paper, examine
    from puzzlekit.grading.reports import feedback
    from puzzlekit.grading.sandbox.kernel import Kernel

    path = Path(str(notebook))
    path = path if path.is_file() else Path(catalogue.lesson(path.name).file_name)
    try:
        work, saved = (
            Work.of(path.read_bytes()),
            datetime.datetime.fromtimestamp(path.stat().st_mtime),
        )
    except (OSError, PuzzlekitError) as error:
        raise FileError(f"{path} cannot be graded. {error}") from None
    if (lesson := work.lesson()) not in catalogue.present():
        raise FileError(f"{path} holds none of the lessons of this course.")
    course, paper, told, total = release.students_course(), Paper.public(lesson), [], 0.0
    worth = course.worth(lesson)
    with Kernel(course.limits) as kernel:
        for exercise in course.exercises(lesson):
            outcome = examine(paper, exercise, work, kernel)
            total += (mark := worth[exercise.id] * outcome.share(exercise))
            told.append(feedback.verdict(exercise, outcome, mark, worth[exercise.id]))
    most = sum(worth[exercise.id] for exercise in course.exercises(lesson))
    title = f"{path}, as saved at {saved:%H:%M on %d %B}: {total:g} of {most:g} automatic points."
    warnings = [box("wrong", paragraph(text, bold=True)) for text in _warnings(work, lesson)]
    note = paragraph("The grader uses new cases of the same kinds.")
    return stack(*warnings, paragraph(title, bold=True), *told, note)


def _warnings(work: Work, lesson: str) -> list[str]:
    warnings, answers = [], work.written(lesson)
    if unsaved := _unsaved(work, lesson):
        names = ", ".join(f"`{name}`" for name in unsaved)
        warnings.append(
            f"The saved file is stale: you last ran another {names}. Save, and run this again."
        )
    fresh = Work.of((catalogue.lesson(lesson).notebook_path).read_bytes())
    prose = {cell["id"]: cell["source"] for cell in fresh.cells if cell["cell_type"] == "markdown"}
    if any(
        c["source"] != prose.get(c["id"], c["source"]) for c in work.cells if c["id"][:2] == lesson
    ):
        warnings.append(
            f"The lesson's text differs from the course's. `puzzlekit update {lesson}` renews it."
        )
    if blank := [id_ for id_ in catalogue.lesson(lesson).written_questions if not answers.get(id_)]:
        warnings.append(f"These have no written answer: {', '.join(blank)}.")
    return warnings


def _unsaved(saved: Work, lesson: str) -> list[str]:
    """The answers whose last version in this kernel is not the one in the file."""
    if not in_notebook():
        return []
    from IPython.core.getipython import get_ipython

    shell: Any = get_ipython()
    ran = Work.of("\n# %%\n".join(["pass", *shell.history_manager.input_hist_raw]).encode())

    def text(work: Work, name: str) -> set[str]:
        return {s.text for s in work.needed_by(name) if s.text.startswith(("def ", "class ", "@"))}

    names = (exercise.function for exercise in catalogue.lesson(lesson).exercises)
    return [name for name in names if text(ran, name) - text(saved, name)]
