"""The book's front page, which also gives Sphinx the order of all the other pages."""

import itertools
import json
import re
from html import escape
from urllib.parse import quote

from nbformat import NotebookNode

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.core.files import shipped
from puzzlekit.core.text import read_text
from puzzlekit.course.book import glossary, manual, outputs
from puzzlekit.course.book.markdown_text import html_block, literal
from puzzlekit.course.lesson import Lesson
from puzzlekit.course.notebooks.front_page import MOTTO

README = shipped("README.md")
INTRODUCTION = re.compile(r"^\w.*(\n.+)*", re.MULTILINE)  # its first paragraph
RESULTS = re.compile(r"^\| Study \|.*(\n\|.*)+", re.MULTILINE)
LINK = re.compile(r"\[([^\[\]]*)\]\([^)]*\)")
SHOWN_LESSON = "07"  # the page shows this lesson's first replay, if it has one

PAGE = """---
html_theme.sidebar_secondary.remove: true
---

# puzzlekit

<p class="book-motto">{motto}</p>

{introduction}

![Positions of the course's games](manual/games.svg)

<div class="book-routes">

{routes}

</div>

{replay}

## How far it goes

The lessons repeat published studies, and then go past them.
[The studies, reproduced](manual/reproduction.md) has every published figure beside ours.

{results}

## The map of the course

{course_map}

{contents}
"""
FOR_STUDENTS = """<div class="book-route">

**If you are a student**

1. [Set up the course](manual/setup.md). You need only Python.
2. Begin with [{heading}]({file_name}).
3. See [how checks and hints work](manual/learning.md), and keep the [glossary](glossary.md) open.

</div>"""
FOR_TEACHERS = """<div class="book-route">

**If you teach**

1. Read [the steps of a term](manual/teaching.md), with plans for 6 to 15 weeks.
2. See [each lesson's goals, time and rubric](manual/lesson_guide.md).
3. Look at [the projects](manual/projects.md), or [add your own exercises](manual/lessons.md).

</div>"""
REPLAY = """## Watch an agent play

This replay is from [{heading}]({file_name}). Press Play, or step through it one move at a time.

{replay}"""


def page(lessons: list[Lesson], notebooks: dict[str, NotebookNode], with_solutions: bool) -> str:
    """The page in Markdown. `notebooks` has the page of each lesson, by its number."""
    routes = [FOR_STUDENTS.format(**_link_to(lessons[0]))]
    if with_solutions:
        routes.append(FOR_TEACHERS)
    parts = [(part, list(group)) for part, group in itertools.groupby(lessons, _part_of)]
    return PAGE.format(
        motto=MOTTO,
        introduction=_from_readme(INTRODUCTION),
        routes="\n\n".join(routes),
        replay=_replay(lessons, notebooks),
        results=_from_readme(RESULTS),
        course_map=html_block("".join(itertools.starmap(_part_of_the_map, parts))),
        contents=_contents(parts, with_solutions),
    )


def _part_of(lesson: Lesson) -> str:
    return lesson.part


def _link_to(lesson: Lesson) -> dict[str, str]:
    return {"heading": literal(lesson.heading), "file_name": lesson.file_name}


def _from_readme(pattern: re.Pattern[str]) -> str:
    """A passage of the README. Its links are to the course's files, so they become plain words."""
    passage = pattern.search(read_text(README)) if README.exists() else None
    if not passage:
        raise PuzzlekitError(
            f"{README} lacks its introduction or its table of studies, which the book shows. "
            "Download or install the course again."
        )
    return LINK.sub(r"\1", passage[0])


def _replay(lessons: list[Lesson], notebooks: dict[str, NotebookNode]) -> str:
    for lesson in sorted(lessons, key=lambda each: each.number != SHOWN_LESSON):
        cells = notebooks[lesson.number].cells
        shown = [output for cell in cells for output in cell.get("outputs", [])]
        if replays := list(filter(outputs.is_a_replay, shown)):
            markup = f'<div class="book-output book-stand">{outputs.html_of(replays[0])}</div>'
            return REPLAY.format(replay=html_block(markup), **_link_to(lesson))
    return ""


def _part_of_the_map(part: str, lessons: list[Lesson]) -> str:
    cards = "".join(map(_card, lessons))
    return f'<div class="book-part"><h3>{escape(part)}</h3><ul class="book-map">{cards}</ul></div>'


def _card(lesson: Lesson) -> str:
    return (
        f'<li><a href="{quote(lesson.name)}.html">'
        f'<span class="book-number">{lesson.number}</span> {escape(lesson.title)}</a>'
        f"<p>{escape(lesson.question)}</p>"
        f'<p class="book-needs">{escape(lesson.prerequisites_and_time)}</p></li>'
    )


def _contents(parts: list[tuple[str, list[Lesson]]], with_solutions: bool) -> str:
    """The lists from which the theme makes the sidebar."""
    lists = [_toctree(part, [lesson.name for lesson in lessons]) for part, lessons in parts]
    for title, names in manual.sections(with_solutions).items():
        pages = [f"{manual.FOLDER}/{name}" for name in names]
        if names[:1] == manual.FOR_STUDENTS[:1]:
            pages.insert(0, glossary.PAGE)
        lists.append(_toctree(title, pages))
    return "\n\n".join(lists)


def _toctree(caption: str, pages: list[str]) -> str:
    quoted = json.dumps(caption, ensure_ascii=False)
    return "\n".join(["```{toctree}", ":hidden:", f":caption: {quoted}", "", *pages, "```"])
