"""A table of a learner's progress through the course."""

import datetime
import itertools
from html import escape
from pathlib import Path
from typing import NamedTuple

from puzzlekit.core.errors import PuzzlekitError, flag
from puzzlekit.course import catalogue
from puzzlekit.course.lesson import Lesson
from puzzlekit.course.progress import records
from puzzlekit.draw.markup import TONES, Html, Tone, paragraph, stack, table
from puzzlekit.draw.meters import RULE, meter, small_print

SIGNS = {"right": "✓", "wrong": "✗", "not tried": "○"}
LEGEND = "✓ right, ✗ not right yet, ○ not tried"
TONE_OF: dict[str, Tone] = {"right": "right", "wrong": "wrong", "not tried": "neutral"}


class Standing(NamedTuple):
    """Where a learner stands in one lesson."""

    lesson: Lesson
    statuses: dict[str, str]  # by the ID of the exercise
    earned: int
    possible: int
    problems: list[str]  # with records that could not be read

    @property
    def points(self) -> str:
        return f"{self.earned} of {self.possible}"

    @property
    def verdicts(self) -> str:
        """Such as "✓ 05.1 · ○ 05.2"."""
        return " · ".join(f"{SIGNS[status]} {name}" for name, status in self.statuses.items())


def progress(links: bool = False) -> Html:
    """Every exercise's latest verdict, your points, and the time at which they were read.

    With `links`, it is the map of the course, with a link to each lesson in this folder.
    """
    if flag("links", links):
        return course_with_progress(records.home())
    standings = _standings(records.home())
    rows = [(each.lesson.name, each.verdicts, each.points) for each in standings]
    text = table(["lesson", "exercises", "points"], rows, left=2).text
    markup = "".join(_row(escape(each.lesson.heading), each) for each in standings)
    return _page(standings, Html(markup, text))


def course_with_progress(records_folder: Path) -> Html:
    """The map of the course: a link to each lesson, with the learner's progress beside it."""
    standings = _standings(records_folder)
    rows = []
    for part, members in itertools.groupby(standings, lambda each: each.lesson.part):
        rows.append(_part_row(part))
        rows += map(_lesson_row, members)
    return _page(standings, stack(*rows))


def _standings(records_folder: Path) -> list[Standing]:
    return [_standing(lesson, records_folder) for lesson in catalogue.present().values()]


def _standing(lesson: Lesson, records_folder: Path) -> Standing:
    statuses = {}
    problems = []
    earned = 0
    for exercise in lesson.exercises:
        try:
            attempt = records.attempt(exercise.id, records_folder)
        except PuzzlekitError as error:
            attempt = records.Attempt()
            problems.append(f"{error} Run its check again.")
        statuses[exercise.id] = attempt.status
        earned += attempt.points
    possible = sum(exercise.points for exercise in lesson.exercises)
    return Standing(lesson, statuses, earned, possible, problems)


def _when_read() -> str:
    """A notebook saves its outputs, so a learner may be looking at this weeks later."""
    now = datetime.datetime.now()
    return f"Your progress as it was at {now:%H:%M} on {now.day} {now:%B %Y}."


def _page(standings: list[Standing], rows: Html) -> Html:
    """The rows, under the learner's total and above any records that could not be read."""
    problems = [paragraph(problem) for each in standings for problem in each.problems]
    page = stack(_total(standings), rows, *problems)
    style = "max-width:900px;font-size:14px;line-height:1.35"
    return Html(f'<div style="{style}">{page.markup}</div>', page.text)


def _total(standings: list[Standing]) -> Html:
    earned = sum(each.earned for each in standings)
    possible = sum(each.possible for each in standings)
    total = f"You have {earned} of {possible} points."
    bar = meter(earned / possible if possible else 0, TONES["right"])
    when = _when_read()
    large = f'<div style="font-size:20px;font-weight:600">{total}</div>'
    markup = f"{large}{bar}{small_print(when)}{small_print(LEGEND)}"
    return Html(f'<div style="margin:4px 0 12px">{markup}</div>', f"{total}\n{when}\n{LEGEND}")


def _part_row(part: str) -> Html:
    style = "margin:20px 0 6px;font-size:17px;font-weight:600"
    return Html(f'<div style="{style}">{escape(part)}</div>', part)


def _lesson_row(standing: Standing) -> Html:
    lesson = standing.lesson
    link = f'<a href="{escape(lesson.file_name)}"><b>{escape(lesson.heading)}</b></a>'
    question = f"<div>{escape(lesson.question)}</div>" if lesson.question else ""
    about = f"<div>{link}</div>{question}{small_print(lesson.prerequisites_and_time)}"
    text = f"  {lesson.heading}: {standing.points} points  {standing.verdicts}"
    return Html(_row(about, standing), text)


def _row(about: str, standing: Standing) -> str:
    """A lesson beside its verdicts; or above them, where the page is narrow."""
    chips = "".join(_chip(name, status) for name, status in standing.statuses.items())
    points = f'<div style="flex:none;width:60px;text-align:right">{standing.points}</div>'
    verdicts = f'<div style="flex:1 1 0px;display:flex;flex-wrap:wrap;gap:4px">{chips}</div>'
    style = f"display:flex;flex-wrap:wrap;gap:4px;padding:7px 0;border-top:{RULE}"
    return (
        f'<div class="pk-lesson" style="{style}">'
        f'<div style="flex:1 1 300px;padding-right:12px">{about}</div>'
        f'<div style="flex:1 1 380px;display:flex;align-items:flex-start">{verdicts}{points}</div>'
        "</div>"
    )


def _chip(exercise_id: str, status: str) -> str:
    tint = 0.1 if status == "not tried" else 0.3
    background = f"rgba({TONES[TONE_OF[status]]},{tint})"
    style = f"padding:2px 7px;border-radius:10px;font-size:12px;background:{background}"
    return f'<span style="{style}">{SIGNS[status]}&nbsp;{escape(exercise_id)}</span>'
