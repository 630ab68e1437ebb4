"""Mark one answer. Its code runs in a sandbox; the cases are made and judged out here."""

import builtins
import functools
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from puzzlekit.course import catalogue
from puzzlekit.course.checking import marking
from puzzlekit.course.checking.exercise import Case, Exercise, failed
from puzzlekit.course.notebooks.answers import ParsedNotebook
from puzzlekit.course.notebooks.statements import Statement
from puzzlekit.grading.sandbox.limits import TOO_MUCH_OUTPUT, Stopped
from puzzlekit.grading.sandbox.sandbox import Sandbox
from puzzlekit.grading.sandbox.worker import TooMuchOutput

MAX_CUT_OFF = 2  # how many of the statements that an answer needs may be stopped and left out
KITS_ERRORS = ("IllegalAction", "PuzzlekitError")
SPECIAL_ERRORS = {
    "SystemExit": "It calls exit().",
    "StdinNotImplementedError": "It calls input(), and nobody is there to answer.",
    "MemoryError": "It asked for too much memory.",
}


@dataclass
class Outcome:
    """How one exercise went. It names no private case, so the student may see all of it."""

    parts: dict[str, bool] = field(default_factory=dict)  # whether each is right
    reason: str = ""  # why marks were lost
    mistake: str = ""  # the known mistake that the answer behaves like
    timed_out: bool = False
    code: str = ""  # the answer and its helpers

    def share(self, exercise: Exercise) -> float:
        """The fraction of the exercise's points that it earns."""
        earned = sum(part.points for part in exercise.parts if self.parts.get(part.name))
        return earned / exercise.points


@dataclass(frozen=True)
class AnswerKey:
    """The right answers, and those of the known mistakes, to a lesson's cases for one seed."""

    lesson: str
    seed: int
    exercises: dict[str, dict[str, Any]]  # the key of each, by its ID

    @classmethod
    def private(cls, lesson: str, seed: int, exercises: Sequence[Exercise]) -> Self:
        """The key for the instructor's own seed. It is worked out from the lesson's source."""
        from puzzlekit.course.building import keys
        from puzzlekit.course.building.source import Source

        source = Source.read(lesson)
        return cls(lesson, seed, {e.id: keys.key_for(e, source, seed) for e in exercises})

    @classmethod
    def public(cls, lesson: str) -> Self:
        """The key that `pk.check` uses."""
        keys = {e.id: catalogue.key_of(e) for e in catalogue.lesson(lesson).exercises}
        return cls(lesson, marking.PUBLIC_SEED, keys)


def examine(
    key: AnswerKey, exercise: Exercise, notebook: ParsedNotebook, sandbox: Sandbox
) -> Outcome:
    """Find a notebook's answer to an exercise, run it on the key's cases, and judge it."""
    answer = notebook.definition(exercise.function)
    if answer is None or answer.is_stub:
        syntax_error = notebook.syntax_error(exercise.function)
        if syntax_error:
            return Outcome(reason=f"A syntax error: {syntax_error}")
        return Outcome(reason="Not tried." if answer else f"`{exercise.function}` is not defined.")

    statements = notebook.needed_by(exercise.function)
    outcome = Outcome(code="\n".join(statement.text for statement in statements))
    try:
        _define_answer(sandbox, imports_of(key.lesson), statements, answer, outcome)
        with sandbox.time_limit(sandbox.limits.seconds):
            ask = functools.partial(_ask, sandbox, exercise)
            answers = marking.examine(exercise, ask, key.seed)
    except Stopped as stop:
        outcome.reason = stop.explain(sandbox.limits)
        outcome.timed_out = stop.timed_out
        return outcome
    return judge(key, exercise, answers, outcome)


def judge(
    key: AnswerKey, exercise: Exercise, answers: marking.Answers, outcome: Outcome
) -> Outcome:
    """Compare a function's answers with the key, and fill in `outcome`."""
    marks = marking.mark(exercise, answers, key.exercises[exercise.id], key.seed)
    # A part with no case that is new could be learned by heart, so it cannot earn marks alone.
    is_proven = key.seed == marking.PUBLIC_SEED or any(
        mark.right and marking.is_fresh(exercise, mark.part, key.seed) for mark in marks
    )
    outcome.parts = {mark.part.name: mark.right and is_proven for mark in marks}

    wrong = [mark for mark in marks if not mark.right]
    if not wrong:
        outcome.reason = ""
        outcome.timed_out = False
        return outcome
    outcome.mistake = next((mark.mistake for mark in wrong if mark.mistake), "")
    errors = [mark.got for mark in wrong if failed(mark.got)]
    if errors:
        outcome.reason += _describe_error(errors[0], outcome.code)
    else:
        outcome.reason += "Some results are wrong."
    return outcome


@functools.cache
def imports_of(lesson: str) -> list[str]:
    """A lesson's imports. An answer may count on them, even where their cell has been lost."""
    notebook = ParsedNotebook.read(catalogue.lesson(lesson).notebook_path)
    return [statement.text for statement in notebook.statements if statement.is_import]


def _define_answer(
    sandbox: Sandbox,
    imports: Sequence[str],
    statements: list[Statement],
    answer: Statement,
    outcome: Outcome,
) -> None:
    """Run the statements that an answer needs. If one is stopped, start again without it."""
    limits = sandbox.limits
    remaining = list(statements)
    while True:
        with sandbox.time_limit(10 * limits.seconds + 60):  # this is the kit's time, not theirs
            sandbox.call("reset")
            for line in imports:
                sandbox.call("define", line)
        try:
            for statement in remaining:
                with sandbox.time_limit(limits.seconds):
                    reply = sandbox.call("define", statement.text)
                if failed(reply):
                    outcome.reason = f"In code that it needs: {_describe_error(reply, '')} "
            return
        except Stopped as stop:
            if statement is answer or len(statements) - len(remaining) >= MAX_CUT_OFF:
                raise
            outcome.reason = f"Code that it needs was cut off: {stop.explain(limits)} "
            outcome.timed_out = stop.timed_out
            remaining.remove(statement)


def _ask(sandbox: Sandbox, exercise: Exercise, case: Case) -> Any:
    reply = sandbox.call("ask", exercise.id, case)
    if failed(reply) and reply["error"] == TooMuchOutput.__name__:
        raise Stopped(TOO_MUCH_OUTPUT)
    return reply


def _describe_error(error: dict[str, Any], code: str) -> str:
    """An error's kind and line. Its message is left out, as it could repeat a private case."""
    kind = str(error["error"])
    if kind in SPECIAL_ERRORS:
        return SPECIAL_ERRORS[kind]
    is_known = hasattr(builtins, kind) or kind in KITS_ERRORS
    description = f"It raised {kind}" if is_known else "It raised an error"

    pieces = str(error.get("message")).split("'")  # as in: name 'total' is not defined
    if kind == "NameError" and len(pieces) > 1 and pieces[1] in code:
        description += f" (`{pieces[1]}` is not defined)"

    line = str(error.get("line", ""))
    if line and line in code:
        return f"{description}, at: {line}"
    return f"{description}."
