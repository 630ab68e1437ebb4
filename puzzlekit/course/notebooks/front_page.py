"""The page that a learner comes back to: a map of the course, their progress, and a glossary."""

import itertools
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.core.files import shipped, write_text
from puzzlekit.core.text import read_text
from puzzlekit.course import catalogue
from puzzlekit.course.building.notebooks import KERNELSPEC, text_of
from puzzlekit.course.notebooks.cells import cells_of

NAME = "index.ipynb"
MOTTO = "Write the heart of each algorithm, reproduce a study, and beat it."
PROGRESS_CODE = "import puzzlekit as pk\n\npk.progress()"


def course_map(suffix: str) -> str:
    """The map of the course in Markdown. It links to the lessons' files with this suffix."""
    paragraphs = ["# puzzlekit", MOTTO]
    for part, lessons in itertools.groupby(catalogue.present().values(), lambda each: each.part):
        paragraphs.append(f"## {part}")
        for lesson in lessons:
            link = f"[{lesson.heading}]({lesson.name}{suffix})"
            paragraphs.append(f"**{link}** {lesson.question}  \n*{lesson.prerequisites_and_time}*")
    return "\n\n".join(paragraphs)


def glossary() -> str:
    """The course's glossary, in Markdown."""
    return read_text(shipped("data") / "glossary.md")


def write(folder: Path) -> None:
    """Put the front page in a learner's folder, unless the one there holds work of theirs."""
    path = folder / NAME
    cells = [
        new_markdown_cell(course_map(".ipynb"), id="map"),
        new_markdown_cell("## Your progress\n\nRun the next cell.", id="progress"),
        new_code_cell(PROGRESS_CODE, id="run"),
        new_markdown_cell(glossary(), id="glossary"),
    ]
    if _should_write(path, cells):
        write_text(path, text_of(new_notebook(cells=cells, metadata={"kernelspec": KERNELSPEC})))


def _should_write(path: Path, cells: list[NotebookNode]) -> bool:
    """Whether the page is missing; or is out of date, with no new cell and no changed code."""
    try:
        if not path.exists():
            return True
        saved, _ = cells_of(path.read_bytes())
    except (OSError, PuzzlekitError):
        return False
    saved = [cell for cell in saved if cell.source.strip()]
    if [cell.id for cell in saved] != [cell.id for cell in cells]:
        return False
    sources = {cell.id: cell.source for cell in saved}
    is_outdated = any(sources[cell.id] != cell.source for cell in cells)
    return is_outdated and sources["run"] == PROGRESS_CODE
