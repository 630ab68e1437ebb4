"""A table of a learner's progress through the course."""

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.course import catalogue
from puzzlekit.course.progress import records
from puzzlekit.draw.markup import Html, paragraph, stack, table

SIGNS = {"right": "✓", "wrong": "✗", "not tried": "○"}


def progress() -> Html:
    """Every exercise's latest verdict, and your points."""
    rows = []
    problems = []
    all_earned = all_possible = 0
    for lesson in catalogue.present().values():
        verdicts = []
        earned = 0
        for exercise in lesson.exercises:
            try:
                attempt = records.attempt(exercise.id)
            except PuzzlekitError as error:
                attempt = records.Attempt()
                problems.append(paragraph(f"{error} Run its check again."))
            verdicts.append(f"{SIGNS[attempt.status]} {exercise.id}")
            earned += attempt.points
        possible = sum(exercise.points for exercise in lesson.exercises)
        rows.append((lesson.name, " · ".join(verdicts), f"{earned} of {possible}"))
        all_earned += earned
        all_possible += possible
    rows.append(("all lessons", "", f"{all_earned} of {all_possible}"))
    legend = paragraph("✓ right, ✗ not right yet, ○ not tried")
    return stack(table(["lesson", "exercises", "points"], rows, left=2), legend, *problems)
