"""A lesson's worked notebook, made into the notebook that is its page in the book."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.course import cell_ids
from puzzlekit.course.book import giveaways, outputs
from puzzlekit.course.book.markdown_text import (
    Outline,
    code_block,
    folded,
    html_block,
    literal,
    without_headings,
)
from puzzlekit.course.building.exercise_cells import exercise_checked_by
from puzzlekit.course.building.lesson_text import SOLUTION, STUB, without_markers
from puzzlekit.course.building.notebooks import KERNELSPEC, TEST_MARK, TEST_TAG
from puzzlekit.course.lesson import Lesson
from puzzlekit.course.quizzes import question_view
from puzzlekit.course.quizzes.finding import quiz_called
from puzzlekit.course.quizzes.question import written
from puzzlekit.draw.markup import box, paragraph, stack

QUIZ = re.compile(r'pk\.quiz\("(?P<id>[^"]+)", seed=(?P<seed>\d+), answer=None\)')
PROGRESS = "pk.progress()"  # its saved output is the progress of the build, and not the reader's
MODEL_ANSWER = "**Model answer.** "

HOW_TO_WORK = (
    "This page is for reading. To run its cells and do its exercises, "
    "[set up the course](manual/setup.md) and open `{file_name}`."
)
OF_THE_OUTPUTS = "The outputs here were made with the worked solutions, so yours may differ."
OUTPUT_LEFT_OUT = "The output is left out here, because it could reveal an answer."
OF_PROGRESS = "In the notebook, this cell shows which exercises you have solved."


def lesson_page(lesson: Lesson, with_solutions: bool) -> NotebookNode:
    """The page, with its solutions folded away or left out."""
    if not lesson.worked_notebook_path.exists():
        raise PuzzlekitError(
            f"{lesson.worked_notebook_path} is missing. Run `puzzlekit build {lesson.number}`, "
            "or install the course again."
        )
    worked = nbformat.read(lesson.worked_notebook_path, 4).cells
    cells = [cell for cell in worked if TEST_TAG not in cell.metadata.get("tags", [])]
    page = _Page(lesson, cells, with_solutions)
    metadata = {"kernelspec": KERNELSPEC, "language_info": {"name": "python"}}
    notebook: NotebookNode = new_notebook(cells=list(page.cells()), metadata=metadata)
    return notebook


@dataclass
class _Page:
    lesson: Lesson
    worked: list[NotebookNode]
    with_solutions: bool
    outline: Outline = field(default_factory=Outline)

    def cells(self) -> Iterator[NotebookNode]:
        first, *rest = self.worked
        telling = giveaways.cells_that_tell(rest)
        yield new_markdown_cell(self._opening(first.source))
        for cell in rest:
            item = cell_ids.answered_by(cell.id)
            if cell.cell_type == "code" and item:
                yield from self._exercise(cell, item)
            elif cell.cell_type == "code":
                yield from self._code(cell, may_show=self.with_solutions or cell.id not in telling)
            elif not item:
                yield new_markdown_cell(self.outline.nested(cell.source))
            elif self.with_solutions:
                answer = without_headings(cell.source.removeprefix(MODEL_ANSWER))
                yield new_markdown_cell(folded("Model answer", answer))

    def _opening(self, text: str) -> str:
        """The first cell. Its title and question come from lesson.toml, and are plain text."""
        lesson = self.lesson
        text = text.removeprefix(f"# {lesson.heading}").lstrip("\n")
        parts = [f"# {literal(lesson.heading)}"]
        if lesson.question:
            text = text.removeprefix(f"**{lesson.question}**")
            parts.append(_paragraph("book-question", literal(lesson.question)))
        note = HOW_TO_WORK.format(file_name=lesson.file_name)
        parts.append(_paragraph("book-note", f"{note} {OF_THE_OUTPUTS}"))
        return "\n\n".join([*parts, self.outline.nested(text)])

    def _exercise(self, cell: NotebookNode, exercise_id: str) -> Iterator[NotebookNode]:
        """The stub as a student gets it, and then the solution with its check's verdict."""
        code = TEST_MARK.sub("", cell.source)
        yield new_code_cell(SOLUTION.sub(STUB, code), metadata={"tags": ["exercise"]})
        if not self.with_solutions:
            return
        parts = [code_block(without_markers(code))]
        checks = [each for each in self.worked if self._checks(each) == exercise_id]
        for output in [*cell.outputs, *(output for each in checks for output in each.outputs)]:
            if markup := outputs.as_html(output):
                parts.append(_output_block(markup))
        yield new_markdown_cell(folded(f"Solution of {exercise_id}", *parts))

    def _code(self, cell: NotebookNode, may_show: bool) -> Iterator[NotebookNode]:
        code = TEST_MARK.sub("", cell.source)
        if quiz := QUIZ.fullmatch(code.strip()):
            yield from self._quiz(code, quiz["id"], int(quiz["seed"]))
        elif code.strip() == PROGRESS:
            yield new_code_cell(code, outputs=[_note(OF_PROGRESS)])
        elif self._checks(cell):
            yield new_code_cell(code)
        elif may_show or not cell.outputs:
            yield new_code_cell(code, outputs=outputs.for_reading(cell.outputs))
        else:
            yield new_code_cell(code, outputs=[_note(OUTPUT_LEFT_OUT)])

    def _quiz(self, code: str, quiz_id: str, seed: int) -> Iterator[NotebookNode]:
        """The question, without its lines on typing an answer; and then its working."""
        quiz = quiz_called(quiz_id)
        question = quiz.draw(seed)
        heading = paragraph(f"{quiz.id} · {quiz.title}", bold=True)
        asked = box("neutral", heading, question_view.asked(question))
        yield new_code_cell(code, outputs=[outputs.html_output(asked.markup)])
        if self.with_solutions:
            answer = paragraph(f"The answer is {written(question.answer)}.", bold=True)
            working = stack(question_view.worked_out(question), answer)
            yield new_markdown_cell(folded(f"Working of {quiz.id}", _output_block(working.markup)))

    @staticmethod
    def _checks(cell: NotebookNode) -> str | None:
        """The exercise that a cell checks, if it is such a cell."""
        return exercise_checked_by(cell.source) if cell.cell_type == "code" else None


def _note(sentence: str) -> NotebookNode:
    """An output that stands in the place of a cell's own."""
    return outputs.html_output(f'<div class="book-left-out">{sentence}</div>')


def _output_block(markup: str) -> str:
    """An output inside a fold. If a table may scroll in it, the Tab key must reach it."""
    needs_focus = "<table" in markup and "tabindex" not in markup
    focus = ' tabindex="0"' if needs_focus else ""
    return html_block(f'<div class="book-output"{focus}>{markup}</div>')


def _paragraph(css_class: str, markdown: str) -> str:
    return f'<div class="{css_class}">\n\n{markdown}\n\n</div>'
