"""Which exercises and written questions a learner was given. Together, these are called items.

They are those of the edition that the learner's file began as, or was last updated to. That edition
is known by the lines that the file has, and never by those that it lacks. So a learner who deletes
an exercise still has the edition that set it.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeAlias

from puzzlekit.core.wording import with_and
from puzzlekit.course import cell_ids
from puzzlekit.course.lesson import Lesson
from puzzlekit.course.notebooks import editions, headings, pictures
from puzzlekit.course.notebooks.cells import Cell
from puzzlekit.course.notebooks.editions import Edition
from puzzlekit.course.notebooks.passages import squeezed

Items: TypeAlias = frozenset[str]  # IDs, such as "05.2" and "05.q1"

MIN_LINE_LENGTH = 20  # characters. A learner may well write a shorter line of the lesson by chance.
MIN_OWN_LINES = 5  # that only one edition has, to know it by in a file with little else of it
MIN_LEAD = 4  # the signs of one edition must be more than so many times those of another


@dataclass
class _Signs:
    """How to know the editions that have the same items."""

    lines: set[str] = field(default_factory=set)
    stamps: list[str] = field(default_factory=list)


def items_in(edition: Edition) -> Items:
    """The items that an edition sets."""
    answered = (cell_ids.answered_by(cell.id) for cell in edition)
    return frozenset(item for item in answered if item)


def current_items(lesson: Lesson) -> Items:
    """The items that a lesson has today."""
    return frozenset([*(each.id for each in lesson.exercises), *lesson.written_questions])


def items_of_each_edition(lesson: Lesson) -> list[Items]:
    """The items of each edition of a lesson, oldest first."""
    return [items_in(edition) for edition in editions.editions_of(lesson)]


def items_given(cells: list[Cell], lesson: Lesson, stamp: object = None) -> Items | None:
    """The items of the edition that these cells are from; or None, if that is not clear.

    `stamp` is the edition that the file's metadata names. It counts for as much as one line.
    """
    all_editions = editions.editions_of(lesson)
    if len({items_in(edition) for edition in all_editions}) <= 1:
        return current_items(lesson)

    signs: dict[Items, _Signs] = {}
    for edition in all_editions:
        of_its_items = signs.setdefault(items_in(edition), _Signs())
        of_its_items.lines |= _lines(edition)
        of_its_items.stamps.append(editions.stamp(cell.source for cell in edition))

    lines = _lines(cells)
    for items, own in signs.items():
        rivals = [other for other in signs.values() if other is not own]
        if all(_fits_plainly_better(own, rival, lines, stamp) for rival in rivals):
            return items

    # Little of the lesson's text is left, but the file may answer what only one edition asks.
    answered = _exercises_defined(cells, lesson)
    possible = [items for items in signs if answered <= items]
    return possible[0] if len(possible) == 1 else None


def listed(items: Iterable[str]) -> str:
    """Such as "05.5, 05.6 and 05.q3"."""
    return with_and(sorted(items))


def _fits_plainly_better(own: _Signs, rival: _Signs, lines: set[str], stamp: object) -> bool:
    own_lines = len(lines & (own.lines - rival.lines))
    rivals_lines = len(lines & (rival.lines - own.lines))
    has_most_of_it = len(lines & own.lines) > len(own.lines) / 2
    if own_lines < MIN_OWN_LINES and not has_most_of_it:
        return False
    signs_for = own_lines + int(stamp in own.stamps)
    signs_against = rivals_lines + int(stamp in rival.stamps)
    return signs_for > MIN_LEAD * signs_against


def _lines(cells: list[Cell]) -> set[str]:
    """The longer lines, in a form that is the same in every class and in every export."""
    text = "\n".join(pictures.without_picture(cell.source) for cell in cells)
    lines = (squeezed(line).lstrip("#") for line in headings.without_points(text).splitlines())
    return {line for line in lines if len(line) >= MIN_LINE_LENGTH}


def _exercises_defined(cells: list[Cell], lesson: Lesson) -> set[str]:
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    names = re.findall(r"^(?:def|class) (\w+)", code, re.MULTILINE)
    return {exercise.id for exercise in lesson.exercises if exercise.function in names}
