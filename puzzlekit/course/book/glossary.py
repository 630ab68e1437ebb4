"""The glossary: each lesson's terms, with a link to the place where each is taught."""

import hashlib
import itertools
import re
from html import escape
from urllib.parse import quote

from puzzlekit.course.book.markdown_text import literal
from puzzlekit.course.building.lesson_settings import LessonSettings
from puzzlekit.course.lesson import Lesson
from puzzlekit.course.notebooks import front_page

PAGE = "glossary"
TABLE_OF_TERMS = "| Term |"  # in data/glossary.md, this follows the opening and the symbols

Terms = dict[str, str]  # each term, and what it means


def terms_of(lesson: Lesson) -> Terms:
    return dict(LessonSettings.read(lesson.source_folder / "lesson.toml").tables.get("terms", {}))


def terms_by_page(terms: dict[str, Terms]) -> dict[str, list[str]]:
    """The terms that need an anchor on each page: its lesson's, or all of them in the glossary."""
    by_page = {name: list(of_lesson) for name, of_lesson in terms.items()}
    every_term = {term for of_lesson in terms.values() for term in of_lesson}
    return by_page | {PAGE: sorted(every_term)}


def anchor(term: str) -> str:
    """Such as "term-action-value". A hash stands for any signs that an address cannot hold."""
    words = re.findall("[a-z0-9]+", term.lower())
    if not term.isascii() or not words:
        words.append(hashlib.sha256(term.encode()).hexdigest()[:4])
    return "-".join(["term", *words])


def page(lessons: list[Lesson], terms: dict[str, Terms]) -> str:
    """The page in Markdown. A term means what its first lesson says."""
    opening = front_page.glossary().partition(TABLE_OF_TERMS)[0]
    teachers: dict[str, list[Lesson]] = {}
    for lesson in lessons:
        for term in terms[lesson.name]:
            teachers.setdefault(term, []).append(lesson)

    parts = [opening]
    for letter, group in itertools.groupby(sorted(teachers, key=_order), key=_letter):
        parts += [f"## {letter}", '<div class="book-terms">']
        for term in group:
            meaning = " ".join(terms[teachers[term][0].name][term].split())
            links = ", ".join(_link(lesson, term) for lesson in teachers[term])
            taught = f'<span class="book-taught">Taught in {links}</span>'
            parts.append(f"**{literal(term)}** {meaning} {taught}")
        parts.append("</div>")
    return "\n\n".join(parts)


def _letter(term: str) -> str:
    initial = term[:1].upper()
    return initial if "A" <= initial <= "Z" else "Others"


def _order(term: str) -> tuple[bool, str]:
    return _letter(term) == "Others", term.casefold()


def _link(lesson: Lesson, term: str) -> str:
    address = escape(f"{quote(lesson.name)}.html#{anchor(term)}")
    return f'<a href="{address}">{literal(lesson.heading)}</a>'
