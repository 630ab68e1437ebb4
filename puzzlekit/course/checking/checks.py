"""What a learner calls beside an exercise: check, hint, solution and use."""

from typing import Any, TypeVar, cast

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.course import catalogue
from puzzlekit.course.checking import marking
from puzzlekit.course.checking.asking import ask
from puzzlekit.course.checking.exercise import Exercise, Function
from puzzlekit.course.checking.verdict import Verdict, first_failure
from puzzlekit.course.progress import records
from puzzlekit.draw.live import announce
from puzzlekit.draw.markup import box, code, paragraph

F = TypeVar("F", bound=Function)


def check(exercise_id: str, function: Function) -> Verdict:
    """Try `function` on the exercise's cases, show the verdict, and note it in your progress."""
    exercise = catalogue.find(exercise_id)
    verdict = judge(exercise, function)
    announce(verdict.summary())
    # Running a stub again, as a fresh copy of a lesson does, must not wipe out earlier progress.
    if verdict.status != "not tried":
        _keep(exercise, status=verdict.status, points=verdict.points)
    return verdict


def use(exercise_id: str, function: F) -> F:
    """`function` if it is right. If not, the kit's own stand-in, so that the lesson can go on."""
    exercise = catalogue.find(exercise_id)
    if judge(exercise, function).status == "right":
        return function
    note = (
        f"○ {exercise.id} is not solved yet, so the kit stands in for your `{exercise.function}`. "
        "Once you have solved it, run this cell and the ones below again."
    )
    announce(box("neutral", paragraph(note)))
    return cast(F, exercise.stand_in)


def hint(exercise_id: str) -> None:
    """Open one more hint, and show it under those that you have opened before."""
    exercise = catalogue.find(exercise_id)
    hints = catalogue.key_of(exercise)["hints"]
    try:
        opened = min(len(hints), records.attempt(exercise.id).hints + 1)
    except PuzzlekitError:
        opened = 1
    if not _keep(exercise, hints=opened):
        opened = len(hints)  # we cannot count the calls, and nobody may stay stuck
    told = [
        paragraph(f"Hint {n} of {len(hints)}. {text}") for n, text in enumerate(hints[:opened], 1)
    ]
    if opened < len(hints):
        told.append(paragraph("Run this again for the next hint."))
    elif catalogue.source_path(exercise.lesson).exists():
        told.append(
            paragraph(f'That is all of them. `pk.solution("{exercise.id}")` shows an answer.')
        )
    announce(box("neutral", *told))


def solution(exercise_id: str) -> None:
    """Show a worked answer, where this copy of the course has them."""
    exercise = catalogue.find(exercise_id)
    if not catalogue.source_path(exercise.lesson).exists():
        note = f'This copy of the course has no solutions. Try `pk.hint("{exercise.id}")`.'
        return announce(box("neutral", paragraph(note)))
    from puzzlekit.course.building.source import Source

    worked = Source.read(exercise.lesson).worked_answer(exercise.id)
    announce(box("neutral", paragraph(f"One way to write {exercise.id}:", bold=True), code(worked)))


def judge(exercise: Exercise, function: Function) -> Verdict:
    if not callable(function):
        raise PuzzlekitError(
            f'Pass the function itself, without calling it: ("{exercise.id}", {exercise.function}).'
        )
    if function is exercise.stand_in:
        return Verdict(exercise, [])
    seed = marking.PUBLIC_SEED
    answers = marking.examine(exercise, lambda case: ask(exercise, function, case)[0], seed)
    marks = marking.mark(exercise, answers, catalogue.key_of(exercise), seed)
    failing = first_failure(marks).case if marking.status_of(marks) == "wrong" else None
    return Verdict(exercise, marks, ask(exercise, function, failing)[1] if failing else "")


def _keep(exercise: Exercise, **changes: Any) -> bool:
    try:
        records.keep_attempt(exercise.id, **changes)
    except PuzzlekitError as error:
        announce(paragraph(f"Your progress was not saved. {error}"))
        return False
    return True
