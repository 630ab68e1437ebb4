"""A lesson's one source, in jupytext's py:percent form, and the two notebooks that come from it.

    # %% exercise="08.2"                    an answer cell
    # %% [markdown] question="08.q1"        a written answer
    ### Exercise 08.2                       in prose: gains its title, minutes and points

In both kinds of answer, the solution stands between ### BEGIN SOLUTION and ### END SOLUTION.
"""

import ast
import re
from dataclasses import dataclass
from typing import Any

import jupytext
import nbformat
from nbformat import NotebookNode

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.core.extras import require
from puzzlekit.course import catalogue
from puzzlekit.course.notebooks.answers import UNANSWERED

SOLUTION = re.compile(
    r"^( *)### BEGIN SOLUTION\n(.*?)^ *### END SOLUTION$", re.MULTILINE | re.DOTALL
)
HEADING = re.compile(r"^### Exercise (\d\d\.\d+)$", re.MULTILINE)
TEST_MARK = re.compile(r"^# NBVAL_\w+.*\n", re.MULTILINE)
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
NOTEBOOK_VERSION = 1
HANDING_IN = (
    '**Handing this in?** Save the notebook, and run `pk.validate("{}")` in a new cell. '
    "It marks the saved file as the grader will."
)


@dataclass(frozen=True)
class Source:
    lesson: str
    cells: list[NotebookNode]

    @classmethod
    def read(cls, lesson: str) -> "Source":
        return cls.of(lesson, catalogue.source_path(lesson).read_text(encoding="utf-8-sig"))

    @classmethod
    def of(cls, lesson: str, text: str) -> "Source":
        source = cls(lesson, jupytext.reads(text, fmt="py:percent").cells)
        source._validate()
        return source

    def answer_cell(self, exercise_id: str) -> str:
        return str(next(c.source for c in self.cells if c.metadata.get("exercise") == exercise_id))

    def worked_answer(self, exercise_id: str) -> str:
        return SOLUTION.sub(lambda match: match[2].rstrip("\n"), self.answer_cell(exercise_id))

    def run(self, answer_cell: str) -> dict[str, Any]:
        """What an answer cell defines, given only the lesson's imports."""
        code = "\n".join(cell.source for cell in self.cells if cell.cell_type == "code")
        imports = [n for n in ast.parse(code).body if isinstance(n, (ast.Import, ast.ImportFrom))]
        names: dict[str, Any] = {}
        if "torch" in code:
            require("deep")
        exec("\n".join([*map(ast.unparse, imports), answer_cell]), names)
        return names

    def notebook(self, worked: bool) -> NotebookNode:
        """The solution's notebook, not yet run; or the learner's."""
        cells = [self._cell(cell, number, worked) for number, cell in enumerate(self.cells)]
        if not worked:
            ending = HANDING_IN.format(self.lesson)
            cells.append(nbformat.v4.new_markdown_cell(ending, id=f"{self.lesson}-999"))
        about = {"lesson": catalogue.LESSONS[self.lesson], "version": NOTEBOOK_VERSION}
        metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}, "puzzlekit": about}
        return nbformat.v4.new_notebook(cells=cells, metadata=metadata)  # type: ignore[no-any-return]

    def _cell(self, cell: NotebookNode, number: int, worked: bool) -> NotebookNode:
        text, metadata = cell.source, {}
        cell_id = f"{self.lesson}-{number:03}"
        if answers := cell.metadata.get("exercise") or cell.metadata.get("question"):
            cell_id = f"answer-{answers.replace('.', '-')}"
            written = cell.cell_type == "markdown"
            grading = {"grade": written, "locked": False, "task": False} | (
                {"points": 0} if written else {}
            )
            metadata["nbgrader"] = {
                "schema_version": 3,
                "grade_id": cell_id,
                "solution": True,
                **grading,
            }
        if cell.cell_type == "markdown":
            answer = r"**Model answer.** \2" if worked else UNANSWERED
            text = SOLUTION.sub(answer, HEADING.sub(_heading, text)).rstrip()
        elif not worked:
            text = SOLUTION.sub(
                r"\1# YOUR CODE HERE\n\1raise NotImplementedError", TEST_MARK.sub("", text)
            )
        new: Any = (
            nbformat.v4.new_code_cell if cell.cell_type == "code" else nbformat.v4.new_markdown_cell
        )
        return new(text, id=cell_id, metadata=metadata)  # type: ignore[no-any-return]

    def _validate(self) -> None:
        name = catalogue.source_path(self.lesson).name
        for cell in self.cells:
            is_answer = "exercise" in cell.metadata or "question" in cell.metadata
            rest, solutions = SOLUTION.subn("", cell.source)
            if is_answer != bool(solutions) or re.search("(BEGIN|END) SOLUTION", rest):
                raise PuzzlekitError(
                    f"{name}: a solution needs both of its markers, in a cell that is marked "
                    f"exercise= or question=. See the cell that starts:\n{cell.source[:200]}"
                )
        found = [cell.metadata["exercise"] for cell in self.cells if "exercise" in cell.metadata]
        wanted = [exercise.id for exercise in catalogue.exercises_of(self.lesson)]
        if found != wanted:
            raise PuzzlekitError(
                f"{name} has answer cells for {found}, and needs them for {wanted}."
            )


def _heading(match: re.Match[str]) -> str:
    exercise = catalogue.find(match[1])
    return (
        f"### Exercise {exercise.id}: {exercise.title}\n\n"
        f"*About {exercise.minutes} minutes, {exercise.points} points. "
        f'If you are stuck, run* `pk.hint("{exercise.id}")`\n'
    )
