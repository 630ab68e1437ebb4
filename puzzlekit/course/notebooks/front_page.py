"""The page that a learner comes back to: a map of the course, their progress, and a glossary."""

import json
from pathlib import Path

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from puzzlekit.core.files import shipped, write_text
from puzzlekit.core.text import read_text
from puzzlekit.course.building.notebooks import KERNELSPEC, text_of
from puzzlekit.course.notebooks import front_page_stamps
from puzzlekit.course.progress import records, summary

NAME = "index.ipynb"
MOTTO = "Write each algorithm, reproduce a study, and beat it."
PROGRESS_CODE = "import puzzlekit as pk\n\npk.progress(links=True)"
HOW_TO_REFRESH = (
    "To see the lessons with your latest progress, click the cell below and press Ctrl+Enter."
)
STAMPS = "puzzlekit_front_page"  # their key in the page's metadata


def glossary() -> str:
    """The course's glossary, in Markdown."""
    return read_text(shipped("data") / "glossary.md")


def write(folder: Path) -> None:
    """Put the front page in a learner's folder, unless the one there holds work of theirs.

    The map is the saved output of the page's code cell. So its links work before anything is run,
    and running that cell brings the progress up to date in the same place.
    """
    path = folder / NAME
    if not _may_write(path):
        return
    shown = summary.course_with_progress(records.home(folder))
    data = {"text/html": shown._repr_html_(), "text/plain": shown.text}
    cells = [
        new_markdown_cell(f"# puzzlekit\n\n{MOTTO}\n\n{HOW_TO_REFRESH}", id="title"),
        new_code_cell(PROGRESS_CODE, id="run", outputs=[new_output("display_data", data)]),
        new_markdown_cell(glossary(), id="glossary"),
    ]
    stamps = front_page_stamps.stamps(cell.source for cell in cells)
    metadata = {"kernelspec": KERNELSPEC, STAMPS: " ".join(sorted(stamps))}
    write_text(path, text_of(new_notebook(cells=cells, metadata=metadata)))


def _may_write(path: Path) -> bool:
    """Whether the page is missing, or holds nothing but what the kit wrote."""
    try:
        if not path.exists():
            return True
        page = json.loads(read_text(path))
        sources = ["".join(cell["source"]) for cell in page["cells"]]
        return front_page_stamps.is_untouched(sources, page["metadata"].get(STAMPS))
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return False  # a damaged page may still have their work in it
