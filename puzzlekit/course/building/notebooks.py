"""A lesson's two notebooks, made from its source: the learner's, and the worked one."""

import os
import re
import tempfile
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.course import cell_ids
from puzzlekit.course.building import diagrams
from puzzlekit.course.building.lesson_text import EXERCISE_HEADING, SOLUTION, STUB
from puzzlekit.course.building.source import Source
from puzzlekit.course.lesson import Lesson
from puzzlekit.course.notebooks import editions, headings
from puzzlekit.course.notebooks.cells import TEST_COMMENT
from puzzlekit.course.notebooks.questions import PLACEHOLDER

NOTEBOOK_VERSION = 1
KERNELSPEC = {"display_name": "Python 3", "language": "python", "name": "python3"}
CELL_SECONDS = 900
LAST_CELL = 999  # the number in its ID

TEST_MARK = re.compile(r"^# NBVAL_\w+.*\n", re.MULTILINE)
TEST_TAG = "test"
WIDGET = "application/vnd.jupyter.widget-view+json"
HANDING_IN = (
    '**Handing this in?** Save the notebook, and run `pk.validate("{}")` in a new cell. '
    "It marks the saved file as the grader will."
)


class CellFails(PuzzlekitError):
    """A cell of a notebook that was run."""

    def __init__(self, message: str, cell_id: str, cause: str) -> None:
        super().__init__(message)
        self.cell_id = cell_id
        self.cause = cause


def notebook(source: Source, worked: bool, draw: bool = True) -> NotebookNode:
    """The worked notebook, not yet run; or the learner's. `draw=False` skips the pictures."""
    lesson = source.lesson
    cells = []
    for position, cell in enumerate(source.cells):
        if "question" in cell.metadata:
            cells += _question_and_answer(source, cell.metadata.question, worked)
        elif cell.cell_type != "code":
            cell_id = cell_ids.numbered(lesson.number, position)
            cells.append(new_markdown_cell(_markdown(source, cell, draw), id=cell_id))
        elif worked or "test" not in cell.metadata:
            cells.append(_code_cell(lesson, cell, position, worked))
    cells[0].source = _with_title(lesson, cells[0])
    about = {"lesson": lesson.name, "version": NOTEBOOK_VERSION}
    if not worked:
        last_id = cell_ids.numbered(lesson.number, LAST_CELL)
        cells.append(new_markdown_cell(HANDING_IN.format(lesson.number), id=last_id))
        about["edition"] = editions.stamp(cell.source for cell in cells)
    metadata = {
        "kernelspec": KERNELSPEC,
        "language_info": {"name": "python"},
        "puzzlekit": about,
    }
    book: NotebookNode = new_notebook(cells=cells, metadata=metadata)
    return book


def for_instructor(source: Source) -> NotebookNode:
    """The worked notebook, not yet run, and without what is there only to test the lesson."""
    book = notebook(source, worked=True)
    book.cells = [cell for cell in book.cells if TEST_TAG not in cell.metadata.get("tags", [])]
    for cell in book.cells:
        if cell.cell_type == "code":
            cell.source = TEST_MARK.sub("", cell.source)
    return book


def line_of_cell(source: Source, cell_id: str) -> int | None:
    """The line of lesson.py from which a code cell of the notebooks comes."""
    if exercise := cell_ids.answered_by(cell_id):
        return source.line_of(exercise)
    number = source.lesson.number
    lines = {cell_ids.numbered(number, index): each.line for index, each in enumerate(source.cells)}
    return lines.get(cell_id)


def executed(book: NotebookNode, may_warn: bool = False) -> NotebookNode:
    """Run a notebook afresh in an empty folder, and keep only the outputs that can be saved."""
    begun: list[str] = []  # the IDs of the cells
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        client = NotebookClient(
            book,
            timeout=CELL_SECONDS,
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
            resources={"metadata": {"path": folder}},
            extra_arguments=["--log-level=ERROR"],  # the kernel's own remarks are not the lesson's
            on_cell_execute=lambda cell, cell_index: begun.append(cell.id),
        )
        try:
            client.execute(env=os.environ | {"PUZZLEKIT_PROGRESS": "0", "PUZZLEKIT_HOME": folder})
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            message = f"{book.metadata.puzzlekit.lesson} failed. {error}"
            raise CellFails(message, begun[-1] if begun else "", _cause_of(error)) from None
    book.metadata.language_info = {"name": "python"}
    for cell in book.cells:
        for output in cell.get("outputs", []):
            if output.get("name") == "stderr" and not may_warn:
                raise PuzzlekitError(f"This cell warns:\n{cell.source}\n\n{output.text}")
            if WIDGET in output.get("data", {}):
                del output.data[WIDGET]
            if "text/html" in output.get("data", {}):  # a plot's HTML holds its PNG already
                output.data.pop("image/png", None)
                output.metadata.pop("image/png", None)
    return book


def text_of(book: NotebookNode) -> str:
    """What a notebook's file holds."""
    return f"{nbformat.writes(book)}\n"


def _cause_of(error: Exception) -> str:
    if isinstance(error, CellExecutionError):
        return f"{error.ename}: {error.evalue}"
    if isinstance(error, CellTimeoutError):
        return f"It takes over {CELL_SECONDS} seconds."
    return "Python stops in it, perhaps for lack of memory."


def _with_title(lesson: Lesson, cell: NotebookNode) -> str:
    """The first cell's text, with the title and question above, and the time after a paragraph."""
    opening, *rest = cell.source.split("\n\n")
    needs = f"*{lesson.prerequisites_and_time}*"
    question = [f"**{lesson.question}**"] if lesson.question else []
    return "\n\n".join([f"# {lesson.heading}", *question, opening, needs, *rest])


def _code_cell(lesson: Lesson, cell: NotebookNode, position: int, worked: bool) -> Any:
    cell_id = cell_ids.numbered(lesson.number, position)
    code = _code(cell.source, worked)
    metadata: dict[str, Any] = {}
    if "exercise" in cell.metadata:
        cell_id = cell_ids.answer(cell.metadata.exercise)
        metadata["nbgrader"] = _for_nbgrader(cell_id, is_written=False)
    if "test" in cell.metadata:
        code = f"{TEST_COMMENT}\n{code}"
        metadata["tags"] = [TEST_TAG]
    return new_code_cell(code, id=cell_id, metadata=metadata)


def _markdown(source: Source, cell: NotebookNode, draw: bool) -> str:
    if "diagram" in cell.metadata:
        if not draw:
            return diagrams.markdown_undrawn(cell.source)
        return diagrams.markdown(source.lesson, cell.metadata.diagram, cell.source)
    text = _prose(source.lesson, cell.source)
    if "terms" in cell.metadata:
        entries = [f"- **{term}**: {meaning}" for term, meaning in source.terms.items()]
        return "\n".join([text, "", *entries])
    return text


def _question_and_answer(source: Source, question: str, worked: bool) -> list[NotebookNode]:
    """Two cells, so that a learner has no need to edit the question's."""
    wording, model_answer = source.written_question(question)
    answer = f"**Model answer.** {model_answer}" if worked else PLACEHOLDER
    answer_id = cell_ids.answer(question)
    metadata = {"nbgrader": _for_nbgrader(answer_id, is_written=True)}
    return [
        new_markdown_cell(wording, id=cell_ids.question(question)),
        new_markdown_cell(answer, id=answer_id, metadata=metadata),
    ]


def _code(code: str, worked: bool) -> str:
    return code if worked else SOLUTION.sub(STUB, TEST_MARK.sub("", code))


def _prose(lesson: Lesson, text: str) -> str:
    return EXERCISE_HEADING.sub(lambda match: _exercise_heading(lesson, match), text).rstrip()


def _exercise_heading(lesson: Lesson, heading: re.Match[str]) -> str:
    exercise = next(each for each in lesson.exercises if each.id == heading["id"])
    title = heading["title"] or exercise.title
    line = headings.time_and_points(exercise.id, exercise.minutes, exercise.points)
    return f"### Exercise {exercise.id}: {title}\n\n{line}\n"


def _for_nbgrader(cell_id: str, is_written: bool) -> dict[str, Any]:
    metadata = {
        "schema_version": 3,
        "grade_id": cell_id,
        "solution": True,
        "grade": is_written,
        "locked": False,
        "task": False,
    }
    return metadata | {"points": 0} if is_written else metadata
