"""The judge's half of a check: make the cases, compare the answers, and name the mistake."""

import copy
import functools
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from puzzlekit.core.keys import Dice
from puzzlekit.course.checking.asking import NOT_TRIED
from puzzlekit.course.checking.exercise import Answer, Ask, Case, Exercise, Part, failed

Status: TypeAlias = Literal["not tried", "wrong", "right"]
Answers: TypeAlias = dict[str, list[Answer]]  # for each part, an answer to each of its cases

PUBLIC_SEED = 0


@dataclass(frozen=True)
class Mark:
    """How one part went. If it failed: the simplest case that shows it."""

    part: Part
    right: bool
    case: Case | None = None
    got: Answer = None
    expected: Answer = None
    mistake: str | None = None


def cases_of(exercise: Exercise, part: Part, seed: int) -> list[Case]:
    """A copy, as making them can take longer than judging a whole answer."""
    return copy.deepcopy(_cases(exercise.id, part, seed))


@functools.lru_cache(128)
def _cases(exercise_id: str, part: Part, seed: int) -> list[Case]:
    return part.cases(Dice(seed + zlib.crc32(f"{exercise_id} {part.name}".encode())))


def is_fresh(exercise: Exercise, part: Part, seed: int) -> bool:
    """Whether it has a case that a learner has not seen."""
    seen = _cases(exercise.id, part, PUBLIC_SEED)
    return any(case not in seen for case in _cases(exercise.id, part, seed))


def examine(exercise: Exercise, ask: Ask, seed: int) -> Answers:
    return {
        part.name: [part.examine(ask, case) for case in cases_of(exercise, part, seed)]
        for part in exercise.parts
    }


def mark(exercise: Exercise, answers: Answers, key: dict[str, Any], seed: int) -> list[Mark]:
    """`key` holds the solution's answers, and those of each known mistake, for the same seed."""
    marks = []
    for part in exercise.parts:
        cases, got = cases_of(exercise, part, seed), answers[part.name]
        for case, answer, expected in zip(cases, got, key["expected"][part.name], strict=True):
            if failed(answer) or not _holds(part.accepts, case, answer, expected):
                mistake = _known_mistake(part, cases, got, key.get("mistakes", []))
                marks.append(Mark(part, False, case, answer, expected, mistake))
                break
        else:
            marks.append(Mark(part, True))
    return marks


def status_of(marks: list[Mark]) -> Status:
    if all(m.right for m in marks):
        return "right"
    untouched = all(failed(m.got) and m.got["error"] == NOT_TRIED for m in marks)
    return "not tried" if untouched else "wrong"


def _holds(test: Callable[..., bool], case: Case, answer: Answer, other: Answer) -> bool:
    """An answer can be any plain data at all. One that cannot be compared is wrong."""
    try:
        return test(case, answer, other)
    except (ArithmeticError, LookupError, TypeError, ValueError, AttributeError, RecursionError):
        return False


def _known_mistake(
    part: Part, cases: list[Case], got: list[Answer], mistakes: list[dict[str, Any]]
) -> str | None:
    def alike(case: Case, ours: Answer, theirs: Answer) -> bool:
        if failed(ours) or failed(theirs):
            return failed(ours) and failed(theirs) and bool(ours["error"] == theirs["error"])
        return _holds(part.alike, case, ours, theirs)

    for mistake in mistakes:
        theirs = mistake["answers"].get(part.name)
        if theirs and all(map(alike, cases, got, theirs)):
            return str(mistake["says"])
    return None
