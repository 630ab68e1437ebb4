"""How one exercise went, judged from a function's answers to its cases."""

import builtins
from dataclasses import dataclass, field
from typing import Any

from puzzlekit.core.quoting import as_code
from puzzlekit.course import numbering
from puzzlekit.course.checking import ladder_view, marking
from puzzlekit.course.checking.advice import general_advice
from puzzlekit.course.checking.asking import is_borrowed
from puzzlekit.course.checking.examples import ExamplesPart
from puzzlekit.course.checking.exercise import Exercise, failed
from puzzlekit.course.checking.ladders import is_ladder
from puzzlekit.course.checking.signs.errors import left_over_stub
from puzzlekit.grading.marking.answer_key import AnswerKey

NOT_TRIED = "Not tried."
BORROWS = "It calls the kit's own version of what the exercise asks for, which earns nothing."
KITS_ERRORS = ("IllegalAction", "PuzzlekitError")
SPECIAL_ERRORS = {
    "SystemExit": "It calls exit().",
    "StdinNotImplementedError": "It calls input(), and nobody is there to answer.",
    "MemoryError": "It asked for too much memory.",
    "UsageError": "It uses a magic command that the grader does not have.",
}
# Code that raises one of these for the grader may well have worked on the student's computer.
ENVIRONMENT_ERRORS = (
    "StdinNotImplementedError",
    "MemoryError",
    "UsageError",
    "ImportError",
    "ModuleNotFoundError",
    "MissingExtra",
    "FileNotFoundError",
    "PermissionError",
    "OSError",
    "URLError",
)


@dataclass
class Outcome:
    """How one exercise went. It names no private case, so the student may see all but `look`."""

    parts: dict[str, bool] = field(default_factory=dict)  # whether each is right
    share: float = 0  # the fraction of the exercise's points that it earns
    reason: str = ""  # why marks were lost
    mistake: str = ""  # the known mistake that the answer behaves like
    look: str = ""  # why a person should look at this mark
    timed_out: bool = False
    by_the_clock: bool = False  # whether that time-out may be the fault of a busy computer
    code: str = ""  # the answer and its helpers; or "" if there is no answer

    @property
    def is_right(self) -> bool:
        return self.share >= 1

    def add_look(self, sentence: str) -> None:
        if sentence not in self.look:
            self.look = f"{self.look} {sentence}".strip()


def judge(
    key: AnswerKey, exercise: Exercise, answers: marking.Answers, code: str, printed: bool = False
) -> Outcome:
    """Compare the answers that some code gave with the key."""
    marks = marking.mark(exercise, answers, key.exercises[exercise.id], key.seed)
    if marking.status_of(marks) == "not tried":
        return Outcome(reason=NOT_TRIED)

    # A part with no case that is new could be learned by heart, so it cannot earn marks alone.
    # In a project, such a part asks about the class's variant, whose answer is to be found.
    is_proven = (
        key.seed == marking.PUBLIC_SEED
        or numbering.is_project(exercise.lesson)
        or any(mark.right and marking.is_proof(exercise, mark.part, key.seed) for mark in marks)
    )
    parts = {mark.part.name: mark.right and is_proven for mark in marks}
    outcome = Outcome(parts, share_of(exercise, parts), code=code)

    wrong = [mark for mark in marks if not mark.right]
    errors = [mark.got for mark in wrong if failed(mark.got)]
    if any(map(is_borrowed, errors)):
        outcome.reason = outcome.look = BORROWS
        return outcome
    outcome.mistake = next((mark.mistake for mark in wrong if mark.mistake), "")
    if errors:
        outcome.reason = _about_error(next(m for m in wrong if failed(m.got)), code, printed)
        if errors[0]["error"] in ENVIRONMENT_ERRORS:
            outcome.add_look("It may work on the student's own computer.")
    elif wrong and is_ladder(exercise):
        outcome.reason = f"{ladder_view.standing(marks)}."
    elif wrong:
        outcome.reason = general_advice(wrong[0], printed) or _name_wrong_parts(wrong)
    return outcome


def share_of(exercise: Exercise, parts: dict[str, bool]) -> float:
    """The fraction of an exercise's points that the right ones among these parts earn."""
    if parts and all(parts.values()):
        return 1
    return sum(part.points for part in exercise.parts if parts.get(part.name)) / exercise.points


def describe_error(error: dict[str, Any], code: str) -> str:
    """An error's kind and line. Its message is left out, as it could repeat a private case."""
    kind = str(error["error"])
    if kind in SPECIAL_ERRORS:
        return SPECIAL_ERRORS[kind]
    is_known = hasattr(builtins, kind) or kind in KITS_ERRORS
    description = f"It raised {kind}" if is_known else "It raised an error"

    pieces = str(error.get("message")).split("'")  # as in: name 'total' is not defined
    if len(pieces) > 1 and pieces[1] in code:
        if kind == "NameError":
            description += f" ({as_code(pieces[1])} is not defined)"
        elif kind in ("ModuleNotFoundError", "FileNotFoundError"):
            missing = as_code(pieces[1])
            description += f" ({missing} was not handed in, and is not part of the course)"

    line = str(error.get("line", ""))
    if line and line in code:
        return f"{description}, at: {as_code(line)}"
    return f"{description}."


def _about_error(mark: marking.Mark, code: str, printed: bool) -> str:
    """The advice on an error. If the student's own code raised it, its kind and line follow."""
    advice = general_advice(mark, printed)
    if advice and ("returned" in mark.got or left_over_stub(mark.got)):
        return advice
    description = describe_error(mark.got, code)
    return f"{advice} {description}".strip()


def _name_wrong_parts(wrong: list[marking.Mark]) -> str:
    if isinstance(wrong[0].part, ExamplesPart):
        return "Your function gives a wrong result in at least one of the cases that were tried."
    names = ", ".join(f"“{mark.part.name}”" for mark in wrong)
    return f"Some results are wrong, in: {names}."
