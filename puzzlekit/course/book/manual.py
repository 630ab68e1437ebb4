"""The manual: the pages in docs/, with their links turned to the book's own pages."""

import posixpath
import re
import shutil
from pathlib import Path

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.core.files import shipped, write_text
from puzzlekit.core.text import read_text
from puzzlekit.course.book import glossary
from puzzlekit.course.lesson import Lesson

FOLDER = "manual"  # in the book
DOCS = shipped("docs")

FOR_STUDENTS = ["setup", "learning", "playing", "games", "own_game"]
FOR_TEACHERS = [
    "teaching",
    "lesson_guide",
    "projects",
    "grading",
    "marking",
    "gradescope",
    "tournaments",
    "lessons",
]
REFERENCE = ["api", "reproduction", "figures", "speed", "architecture"]

ELSEWHERE = "(in the teachers' edition of this book)"
PICTURES = (".svg", ".png", ".jpg", ".gif")
CODE_OR_LINK = re.compile(
    r"^(?P<fence>`{3,}).*?^(?P=fence)|`[^`\n]*`"
    r"|(?P<start>!?\[(?P<words>[^\[\]]*)\])\((?P<file>[\w./-]+)(?P<anchor>#[^)\s]*)?\)",
    re.DOTALL | re.MULTILINE,
)


def sections(with_solutions: bool) -> dict[str, list[str]]:
    """The names of the pages under each heading.

    The teachers' pages have rubrics and advice on the projects, so they count as solutions. So
    does any page that is not listed above, since nobody has said that a class may read it.
    """
    present = sorted(path.stem for path in DOCS.glob("*.md"))
    if not present:
        raise PuzzlekitError(f"{DOCS} is missing. Download or install the course again.")
    found = {"For students": FOR_STUDENTS, "For teachers": FOR_TEACHERS, "Reference": REFERENCE}
    if with_solutions:
        listed = {*FOR_STUDENTS, *FOR_TEACHERS, *REFERENCE}
        found["Reference"] = [*REFERENCE, *(name for name in present if name not in listed)]
    else:
        del found["For teachers"]
    return {title: [name for name in names if name in present] for title, names in found.items()}


def write(sources: Path, lessons: list[Lesson], with_solutions: bool) -> None:
    """Put the manual's pages and pictures among the book's sources."""
    names = [name for section in sections(with_solutions).values() for name in section]
    places = {"README.md": "index.md", "data/glossary.md": f"{glossary.PAGE}.md"}
    places |= {f"docs/{name}.md": f"{FOLDER}/{name}.md" for name in names}
    for lesson in lessons:
        places[f"lessons/{lesson.file_name}"] = lesson.file_name
        places[f"solutions/{lesson.file_name}"] = lesson.file_name
    for picture in DOCS.rglob("*"):
        if picture.suffix in PICTURES:  # Sphinx publishes only those that a page shows
            name = picture.relative_to(DOCS).as_posix()
            places[f"docs/{name}"] = f"{FOLDER}/{name}"
            (sources / FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(picture, sources / FOLDER / name)
    for name in names:
        text = read_text(DOCS / f"{name}.md")
        write_text(sources / FOLDER / f"{name}.md", _relinked(text, places))


def _relinked(text: str, places: dict[str, str]) -> str:
    """`places` says where the course's files are in the book. Any other link becomes its words."""
    pages = {f"docs/{path.name}" for path in DOCS.glob("*.md")}

    def link(match: re.Match[str]) -> str:
        if not match["file"]:
            return match[0]
        file = posixpath.normpath(f"docs/{match['file']}")
        place = places.get(file)
        if not place:
            is_left_out = file in pages and _sends_the_reader(match)
            return f"{match['words']} {ELSEWHERE}" if is_left_out else match["words"]
        anchor = match["anchor"] if place.startswith(FOLDER) and match["anchor"] else ""
        return f"{match['start']}(../{place}{anchor})"

    return CODE_OR_LINK.sub(link, text)


def _sends_the_reader(link: re.Match[str]) -> bool:
    """Whether a link names a page, as in "See Teaching". Other words make sense without it."""
    before = link.string[: link.start()].rstrip().lower()
    return link["words"][:1].isupper() or before.endswith("see")
