"""`puzzlekit export`: write the book's sources, let Sphinx build them, and publish the result."""

import tempfile
from importlib.util import find_spec
from pathlib import Path

from puzzlekit.core.errors import MissingExtra, PuzzlekitError
from puzzlekit.core.files import write_text
from puzzlekit.course import catalogue
from puzzlekit.course.book import front_page, glossary, manual, publishing
from puzzlekit.course.book.lesson_page import lesson_page
from puzzlekit.course.building.notebooks import text_of
from puzzlekit.course.lesson import Lesson

TOOLS = ("sphinx", "myst_nb", "sphinx_book_theme", "sphinx_copybutton")


def export(folder: Path, with_solutions: bool = True) -> list[str]:
    """Write the book into a folder, and return Sphinx's warnings."""
    check(folder)
    from puzzlekit.course.book import sphinx_build

    lessons = list(catalogue.lessons().values())
    terms = {lesson.name: glossary.terms_of(lesson) for lesson in lessons}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as place:
        sources = Path(place, "sources")
        site = Path(place, "site")
        _write_sources(sources, lessons, terms, with_solutions)
        warnings = sphinx_build.build(sources, site, glossary.terms_by_page(terms))
        publishing.publish(site, folder)
    return warnings


def check(folder: Path) -> None:
    """Refuse at once an export that is sure to fail."""
    lessons = catalogue.lessons().values()
    if not all(lesson.source_folder.exists() for lesson in lessons):
        raise PuzzlekitError(
            "An export is made from the full course, and this is a student's copy."
        )
    for tool in TOOLS:
        if not find_spec(tool):
            raise MissingExtra(
                f"An export needs {tool}, which is not installed. Run `python start.py "
                "--copy-only`, or install the course again with pip or conda."
            )
    pages = ["index", glossary.PAGE, *(lesson.name for lesson in lessons)]
    publishing.refuse_other_files(folder, [f"{page}.html" for page in pages])


def _write_sources(
    sources: Path, lessons: list[Lesson], terms: dict[str, glossary.Terms], with_solutions: bool
) -> None:
    notebooks = {lesson.number: lesson_page(lesson, with_solutions) for lesson in lessons}
    for lesson in lessons:
        write_text(sources / lesson.file_name, text_of(notebooks[lesson.number]))
    write_text(sources / f"{glossary.PAGE}.md", glossary.page(lessons, terms))
    manual.write(sources, lessons, with_solutions)
    write_text(sources / "index.md", front_page.page(lessons, notebooks, with_solutions))
