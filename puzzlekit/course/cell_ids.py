"""The IDs of a lesson's cells. Updating and grading find cells by them.

    05-012          the cell at index 12 of lesson 05, which is the course's own
    answer-05-2     the answer to exercise 05.2
    answer-05-q1    the answer to the written question 05.q1

Cells that a learner adds get random IDs from Jupyter.
"""

import re

ANSWER = re.compile(r"answer-(\d\d)-(\w+)")
COURSES_OWN = re.compile(r"\d\d-\d{3}")


def numbered(lesson: str, position: int) -> str:
    """The ID of a cell that holds no answer."""
    return f"{lesson}-{position:03}"


def is_numbered(cell_id: str) -> bool:
    return COURSES_OWN.fullmatch(cell_id) is not None


def answer(item: str) -> str:
    """The ID of the cell that answers an exercise or a written question."""
    return f"answer-{item.replace('.', '-')}"


def answered_by(cell_id: str) -> str | None:
    """The exercise or written question whose answer cell has this ID, if any."""
    match = ANSWER.fullmatch(cell_id)
    return f"{match[1]}.{match[2]}" if match else None


def check(exercise_id: str) -> str:
    """The ID under which nbgrader knows the cell that checks an exercise."""
    return f"check-{exercise_id.replace('.', '-')}"
