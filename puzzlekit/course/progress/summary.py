"""A table of a learner's progress through the course."""

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.course import catalogue
from puzzlekit.course.progress import records
from puzzlekit.course.progress.records import Attempt
from puzzlekit.draw.markup import Html, paragraph, stack, table

SIGNS = {"right": "✓", "wrong": "✗", "not tried": "○"}


def progress() -> Html:
    """Every exercise's latest verdict, and your points."""
    rows, problems, earned, possible = [], [], 0, 0
    for lesson, name in catalogue.present().items():
        attempts = {}
        for exercise in (exercises := catalogue.exercises_of(lesson)):
            try:
                attempts[exercise.id] = records.attempt(exercise.id)
            except PuzzlekitError as error:
                attempts[exercise.id] = Attempt()
                problems.append(paragraph(f"{error} Run its check again."))
        points, most = sum(a.points for a in attempts.values()), sum(e.points for e in exercises)
        signs = " · ".join(f"{SIGNS[a.status]} {id_}" for id_, a in attempts.items())
        rows.append((name, signs, f"{points} of {most}"))
        earned, possible = earned + points, possible + most
    rows.append(("all lessons", "", f"{earned} of {possible}"))
    legend = paragraph("✓ right, ✗ not right yet, ○ not tried")
    return stack(table(["lesson", "exercises", "points"], rows, left=2), legend, *problems)
