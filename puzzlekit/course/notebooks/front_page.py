"""The page that a learner comes back to: a map of the course, their progress, and a glossary."""

import itertools
from pathlib import Path

import nbformat

from puzzlekit.core.files import shipped, write_text
from puzzlekit.course import catalogue
from puzzlekit.course.building.notebooks import KERNELSPEC
from puzzlekit.course.notebooks.answers import Work

NAME = "index.ipynb"
MOTTO = "Write the heart of each algorithm, reproduce a study, and beat it."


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
    return (shipped("data") / "glossary.md").read_text(encoding="utf-8")


def write(folder: Path) -> None:
    """A page to which the learner has added a cell is left alone."""
    path, new = folder / NAME, nbformat.v4
    cells = [
        new.new_markdown_cell(course_map(".ipynb"), id="map"),
        new.new_markdown_cell("## Your progress\n\nRun the next cell.", id="progress"),
        new.new_code_cell("import puzzlekit as pk\n\npk.progress()", id="run"),
        new.new_markdown_cell(glossary(), id="glossary"),
    ]
    try:
        theirs = Work.of(path.read_bytes()).cells if path.exists() else None
    except (OSError, ValueError):
        return
    written = [cell for cell in theirs or [] if cell["source"].strip()]
    untouched = [c["id"] for c in written] == [c.id for c in cells] and written[2][
        "source"
    ] == cells[2].source
    if theirs is None or (
        untouched and [c["source"] for c in written] != [c.source for c in cells]
    ):
        write_text(
            path,
            f"{nbformat.writes(new.new_notebook(cells=cells, metadata={'kernelspec': KERNELSPEC}))}\n",
        )
