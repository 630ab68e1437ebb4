"""How a learner is shown which rungs of a ladder their agent has reached."""

from puzzlekit.arena import statistics
from puzzlekit.course.checking.exercise import failed
from puzzlekit.course.checking.ladders import Rung
from puzzlekit.course.checking.marking import Mark
from puzzlekit.draw.markup import Html, table

HEADER = ["rung", "", "needs", "your score (95% interval)", "points"]
MOST_DECIMALS = 6


def standing(marks: list[Mark]) -> str:
    """Such as "You are on rung 3 of 5". That is the highest rung that is reached."""
    reached = [number for number, mark in enumerate(marks, 1) if mark.right]
    if not reached:
        return f"You are not yet on the first rung of {len(marks)}"
    if len(reached) == len(marks):
        return "You are at the top of the ladder"
    if len(reached) == reached[-1]:
        return f"You are on rung {reached[-1]} of {len(marks)}"
    return f"You have reached {len(reached)} of the {len(marks)} rungs"


def ladder_table(marks: list[Mark]) -> Html:
    """A row for each rung, with the highest at the top."""
    rows = []
    for number, mark in enumerate(marks, 1):
        rung = mark.part
        if isinstance(rung, Rung):
            sign = "✓" if mark.right else "✗"
            points = f"{rung.points if mark.right else 0} of {rung.points}"
            needs = f"{rung.threshold:,g}"
            rows.append((f"{sign} {number}", rung.name, needs, _result(rung, mark), points))
    return table(HEADER, reversed(rows), left=2)


def _result(rung: Rung, mark: Mark) -> str:
    got = mark.attempts[0].got
    if failed(got):
        return "stopped: see below"
    mean = got["mean score"]
    decimals = 2 if abs(rung.threshold) < 10 else 1
    # A near miss must not be rounded up to the threshold.
    while mean < rung.threshold <= round(mean, decimals) and decimals < MOST_DECIMALS:
        decimals += 1
    if rung.is_share:
        _, low, high = statistics.rate(mean * got["games"], got["games"])
        return f"{mean:.{decimals}f} ({low:.2f} to {high:.2f})"
    margin = statistics.Z * got["standard error"]
    return f"{mean:,.{decimals}f} ± {margin:,.{decimals}f}"
