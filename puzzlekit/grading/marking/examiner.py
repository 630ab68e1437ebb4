"""Mark one file. Its code runs in a kernel; the cases are made and judged out here."""

import builtins
import functools
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from puzzlekit.course import catalogue
from puzzlekit.course.checking import marking
from puzzlekit.course.checking.exercise import Exercise, failed
from puzzlekit.course.notebooks.answers import Work
from puzzlekit.course.notebooks.statements import Statement
from puzzlekit.grading.course_file import Limits
from puzzlekit.grading.sandbox.kernel import CRASHED, OUT_OF_MEMORY, TIMED_OUT, Kernel, Stopped

FLOOD = "TooMuchOutput"
SPECIAL_ERRORS = {
    "SystemExit": "It calls exit().",
    "StdinNotImplementedError": "It calls input(), and nobody is there to answer.",
    "MemoryError": "It asked for too much memory.",
}


@dataclass
class Outcome:
    """Of one exercise. It names no private case, so all of it may be shown to the student."""

    parts: dict[str, bool] = field(default_factory=dict)
    reason: str = ""
    mistake: str = ""
    timed_out: bool = False
    code: str = ""  # the answer and its helpers

    def share(self, exercise: Exercise) -> float:
        return sum(p.points for p in exercise.parts if self.parts.get(p.name)) / exercise.points


@dataclass(frozen=True)
class Paper:
    """The exercises of one lesson, with the answers to the cases of one seed."""

    lesson: str
    seed: int
    keys: dict[str, dict[str, Any]]

    @classmethod
    def private(cls, lesson: str, seed: int, exercises: Sequence[Exercise]) -> "Paper":
        from puzzlekit.course.building import keys
        from puzzlekit.course.building.source import Source

        source = Source.read(lesson)
        return cls(lesson, seed, {e.id: keys.key_for(e, source, seed) for e in exercises})

    @classmethod
    def public(cls, lesson: str) -> "Paper":
        keys = {e.id: catalogue.key_of(e) for e in catalogue.lesson(lesson).exercises}
        return cls(lesson, marking.PUBLIC_SEED, keys)


def examine(paper: Paper, exercise: Exercise, work: Work, kernel: Kernel) -> Outcome:
    answer, statements = work.definition(exercise.function), work.needed_by(exercise.function)
    if answer is None or answer.stub:
        if error := work.syntax_error(exercise.function):
            return Outcome(reason=f"A syntax error: {error}")
        return Outcome(reason="Not tried." if answer else f"`{exercise.function}` is not defined.")
    outcome = Outcome(code="\n".join(statement.text for statement in statements))
    try:
        prepare(kernel, imports_of(paper.lesson), statements, answer, outcome)
        with kernel.within(kernel.limits.seconds):
            answers = marking.examine(
                exercise, functools.partial(_ask, kernel, exercise), paper.seed
            )
    except Stopped as stop:
        outcome.reason, outcome.timed_out = (
            why_stopped(stop, kernel.limits),
            stop.args == (TIMED_OUT,),
        )
        return outcome
    return judged(paper, exercise, answers, outcome)


def judged(paper: Paper, exercise: Exercise, answers: marking.Answers, outcome: Outcome) -> Outcome:
    marks = marking.mark(exercise, answers, paper.keys[exercise.id], paper.seed)
    # A part with no case that is new could be learned by heart, so it cannot earn marks alone.
    private = paper.seed != marking.PUBLIC_SEED
    proven = not private or any(
        m.right and marking.is_fresh(exercise, m.part, paper.seed) for m in marks
    )
    outcome.parts = {mark.part.name: mark.right and proven for mark in marks}
    if wrong := [mark for mark in marks if not mark.right]:
        outcome.mistake = next((mark.mistake for mark in wrong if mark.mistake), "")
        raised = next((mark.got for mark in wrong if failed(mark.got)), None)
        outcome.reason += _raised(raised, outcome.code) if raised else "Some results are wrong."
    else:
        outcome.reason, outcome.timed_out = "", False
    return outcome


def prepare(
    kernel: Kernel,
    imports: Sequence[str],
    statements: list[Statement],
    answer: Statement,
    outcome: Outcome,
) -> None:
    """Define the answer. A statement that fails or passes a limit is left out."""
    waiting = list(statements)
    while True:
        with kernel.within(10 * kernel.limits.seconds + 60):  # the kit's own time
            kernel.call("begin")
            for line in imports:
                kernel.call("define", line)
        try:
            for statement in waiting:
                with kernel.within(kernel.limits.seconds):
                    if failed(reply := kernel.call("define", statement.text)):
                        outcome.reason = f"In code that it needs: {_raised(reply, '')} "
            return
        except Stopped as stop:
            if statement is answer or len(statements) - len(waiting) >= 2:
                raise
            outcome.reason = f"Code that it needs was cut off: {why_stopped(stop, kernel.limits)} "
            outcome.timed_out = stop.args == (TIMED_OUT,)
            waiting.remove(statement)


@functools.cache
def imports_of(lesson: str) -> list[str]:
    """An answer may count on the lesson's imports, even where their cell has been lost."""
    work = Work.of((catalogue.lesson(lesson).notebook_path).read_bytes())
    return [s.text for s in work.statements if s.text.startswith(("import ", "from "))]


def why_stopped(stop: Stopped, limits: Limits) -> str:
    return {
        TIMED_OUT: f"It ran for more than {limits.seconds:g} seconds.",
        OUT_OF_MEMORY: f"It used more than {limits.memory_mb:,g} MB of memory.",
        FLOOD: f"It printed more than {limits.output_mb:g} MB.",
        CRASHED: "It crashed Python, or ended it.",
    }[stop.args[0]]


def _ask(kernel: Kernel, exercise: Exercise, case: dict[str, Any]) -> Any:
    reply = kernel.call("ask", exercise.id, case)
    if failed(reply) and reply["error"] == FLOOD:
        raise Stopped(FLOOD)
    return reply


def _raised(error: dict[str, Any], code: str) -> str:
    """An error's message could repeat a private case, so only its kind and line are told."""
    kind, line = str(error["error"]), str(error.get("line", ""))
    if kind in SPECIAL_ERRORS:
        return SPECIAL_ERRORS[kind]
    known = hasattr(builtins, kind) or kind in ("IllegalAction", "PuzzlekitError")
    where = f", at: {line}" if line and line in code else "."
    name = str(error.get("message")).split("'")[1:2]
    if kind == "NameError" and name and name[0] in code:
        where = f" (`{name[0]}` is not defined){where}"
    return f"It raised {kind if known else 'an error'}{where}"
