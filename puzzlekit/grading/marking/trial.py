"""One trial of an answer, as the running notebook has it now.

Its code runs in the sandbox. The cases are made and judged out here.
"""

import contextlib
from dataclasses import dataclass, field, replace
from typing import Any

from puzzlekit.core.quoting import as_code
from puzzlekit.course import numbering
from puzzlekit.course.checking import ladders, marking
from puzzlekit.course.checking.exercise import Case, Exercise, failed
from puzzlekit.course.checking.ladders import Rung
from puzzlekit.grading.marking.answer_key import AnswerKey
from puzzlekit.grading.marking.notebook_run import Failure, NotebookRun, names_in
from puzzlekit.grading.marking.outcome import Outcome, judge
from puzzlekit.grading.marking.steps import Step
from puzzlekit.grading.sandbox.limits import TIMED_OUT, TOO_MUCH_OUTPUT, Limits, Stopped
from puzzlekit.grading.sandbox.sandbox import Sandbox
from puzzlekit.grading.sandbox.worker import TooMuchOutput

MAX_QUOTED = 80  # characters of a statement that failed
ONLY_PUBLIC = "It passes the cases of `pk.check`, but not new ones of the same kinds."
CUT_OFF = "It was cut off, so it may be right all the same."
NEEDS_MORE = "Some of the notebook's code failed here, but may work on the student's computer."


@dataclass
class Trial:
    """An outcome, and what the answer depended on."""

    outcome: Outcome
    names: set[str] = field(default_factory=set)  # the global names that it can read, and its own
    is_plain: bool = False  # whether it can change only when one of those is bound again
    is_under_another_name: bool = False  # than the exercise's, which may hold another answer
    was_stopped: bool = False


def try_answer(key: AnswerKey, exercise: Exercise, run: NotebookRun, check: Step | None) -> Trial:
    """Try what the step `check` has just given to `pk.check`; or else the exercise's function."""
    run.revive()
    sandbox = run.sandbox
    trial = Trial(Outcome(), {exercise.function})
    try:
        with sandbox.cpu_limit(sandbox.limits.seconds):
            found = sandbox.call("select", exercise.id, check is not None)
        found = found if isinstance(found, dict) else {}
        trial.names.update(names_in(found, "names"))
        trial.is_plain = bool(found.get("is_plain"))
        trial.is_under_another_name = bool(found.get("is_under_another_name"))
        code = trial.outcome.code = _code_of(trial.names, run, check)
        questions = _Questions(sandbox, exercise)
        trial.outcome = _no_answer(exercise, found) or _examine(key, questions, code)
        if questions.stop:
            raise questions.stop
    except Stopped as stop:
        trial.was_stopped = True
        trial.outcome.mistake = ""
        trial.outcome.reason = stop.explain(_limits_for(exercise, sandbox))
        trial.outcome.add_look(CUT_OFF)
        _note_time_out(trial.outcome, stop)
    if not trial.outcome.is_right:
        _explain_by_failures(trial, run)
    return trial


def _no_answer(exercise: Exercise, found: dict[str, Any]) -> Outcome | None:
    """The outcome, if there is no function of the student's to try."""
    if found.get("is_callable") or failed(found):  # an odd function may defy being described
        return None
    if found.get("is_defined"):
        reason = f"`{exercise.function}` is not a function."
        return Outcome(reason=reason, look="The name may have been used again for something else.")
    reason = f"`{exercise.function}` is not defined."
    return Outcome(reason=reason, look="It may have been renamed or deleted.")


def _examine(key: AnswerKey, questions: "_Questions", code: str) -> Outcome:
    exercise = questions.exercise
    answers = questions.answers(exercise, key.seed)
    is_private = key.seed != marking.PUBLIC_SEED
    if is_private and ladders.is_ladder(exercise):
        answers |= _rungs_missed_by_luck(questions, answers)
    outcome = judge(key, exercise, answers, code, questions.has_printed)

    may_pass_public = outcome.parts and not outcome.is_right and not questions.stop
    if is_private and may_pass_public and not ladders.is_ladder(exercise):
        again = _Questions(questions.sandbox, exercise)
        public = AnswerKey.public(key.lesson, key.variant)
        with contextlib.suppress(Stopped):
            if judge(public, exercise, again.answers(exercise, public.seed), code).is_right:
                outcome.add_look(ONLY_PUBLIC)
    return outcome


def _rungs_missed_by_luck(questions: "_Questions", private: marking.Answers) -> marking.Answers:
    """The answers in `pk.check`'s games, for rungs that the private games have only just missed.

    So a rung that a student has seen reached counts, unless new games speak clearly against it.
    """
    near = []
    for rung in questions.exercise.parts:
        [got] = private[rung.name]
        if isinstance(rung, Rung) and rung.is_within_luck(got) and not rung.accepts({}, got, None):
            near.append(rung)
    if not near or questions.stop:
        return {}
    return questions.answers(replace(questions.exercise, parts=near), marking.PUBLIC_SEED)


@dataclass
class _Questions:
    """Puts an exercise's cases to the answer that the sandbox has selected."""

    sandbox: Sandbox
    exercise: Exercise
    has_printed: bool = False
    # An answer in a project keeps the parts that it passed before it was cut off by this.
    stop: Stopped | None = None

    def answers(self, exercise: Exercise, seed: int) -> marking.Answers:
        with self.sandbox.cpu_limit(_limits_for(exercise, self.sandbox).seconds):
            answers = marking.examine(exercise, self._ask, seed)
            self.has_printed = not self.stop and self.sandbox.call("has_printed") is True
        return answers

    def _ask(self, case: Case) -> Any:
        try:
            if not self.stop:
                return self._reply(case)
        except Stopped as stop:
            if not numbering.is_project(self.exercise.lesson):
                raise
            self.stop = stop
        return {"error": Stopped.__name__}

    def _reply(self, case: Case) -> Any:
        reply = self.sandbox.call("ask", self.exercise.id, case)
        if failed(reply) and reply["error"] == TooMuchOutput.__name__:
            raise Stopped(TOO_MUCH_OUTPUT)
        return reply


def _limits_for(exercise: Exercise, sandbox: Sandbox) -> Limits:
    return replace(sandbox.limits, seconds=ladders.seconds_for(exercise, sandbox.limits.seconds))


def _code_of(names: set[str], run: NotebookRun, check: Step | None) -> str:
    """The student's statements that gave these names their values."""
    steps = [run.bound_by.get(name) for name in names]
    own = {
        step.position: step.statement.text
        for step in [*steps, check]
        if step and step.is_by_student
    }
    return "\n".join(own[position] for position in sorted(own))


def _explain_by_failures(trial: Trial, run: NotebookRun) -> None:
    """Tell of the student's statements that failed, if the answer may have needed them."""
    outcome = trial.outcome
    failures = [failure for failure in run.failures if failure.step.is_by_student]
    needed = [failure for failure in failures if _would_have_bound(failure, trial.names, run)]
    if needed:
        first_line = needed[0].step.statement.text.partition("\n")[0][:MAX_QUOTED]
        cause = f"It needs {as_code(first_line)}, which failed. {needed[0].reason}"
        outcome.reason = f"{cause} Without that: {outcome.reason}"
    for failure in needed if trial.is_plain else failures:
        if failure.may_work_elsewhere:
            outcome.add_look(NEEDS_MORE)
        if failure.stop:
            _note_time_out(outcome, failure.stop)


def _would_have_bound(failure: Failure, names: set[str], run: NotebookRun) -> bool:
    """Whether a step that failed would have bound one of the names, and no later one has."""
    for name in names & failure.step.statement.binds:
        binder = run.bound_by.get(name)
        if binder is None or binder.position < failure.step.position:
            return True
    return False


def _note_time_out(outcome: Outcome, stop: Stopped) -> None:
    outcome.timed_out |= stop.timed_out
    outcome.by_the_clock |= stop.reason == TIMED_OUT
