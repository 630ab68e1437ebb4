"""The learner's half of a check: call their function on one case, and report in plain data."""

import contextlib
import io
import numbers
import traceback
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from puzzlekit.course.checking.exercise import Answer, Case, Exercise, Function

MAX_ITEMS = 5000
MAX_TEXT = 600
NOT_TRIED = "NotImplementedError"


class _FirstLines(io.StringIO):
    """Keeps the start of what is printed, so that a flood costs nothing."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, MAX_TEXT - self.tell())])
        return len(text)


class Reply(NamedTuple):
    answer: Answer
    printed: str


def ask(exercise: Exercise, function: Function, case: Case) -> Reply:
    """The answer to one case, and what was printed on the way."""
    printed = _FirstLines()
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
        return Reply(answer_to(exercise, function, case), printed.getvalue())


def answer_to(exercise: Exercise, function: Function, case: Case) -> Answer:
    try:
        return plain(exercise.probe(function, case))
    except (Exception, SystemExit) as error:
        return {
            "error": type(error).__name__,
            "message": str(error)[:MAX_TEXT],
            "line": _learners_line(error, function),
        }


def plain(value: Any) -> Answer:
    """Lists for tuples and arrays, Python numbers for NumPy's, and text for anything else."""
    if isinstance(value, (np.generic, np.ndarray)):
        value = value.tolist()
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, numbers.Real):
        return _number(value)
    if isinstance(value, Mapping):
        return {str(plain(key)): plain(value[key]) for key in _some(value)}
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in _some(value)]
    return (value if isinstance(value, str) else repr(value))[:MAX_TEXT]


def _number(value: Any) -> Answer:
    if not abs(value) < 1e300:  # too large for a float, or not a number
        return str(value)[:MAX_TEXT]
    return int(value) if value == int(value) else float(f"{float(value):.10g}")


def _some(items: Iterable[Any]) -> list[Any]:
    return [item for item, _ in zip(items, range(MAX_ITEMS), strict=False)]


def _learners_line(error: BaseException, function: Function) -> str:
    """The deepest line of the traceback that is in the same cell or file as their function."""
    parts = vars(function).values() if isinstance(function, type) else [function]
    theirs = {part.__code__.co_filename for part in parts if hasattr(part, "__code__")}
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in theirs]
    return (frames[-1].line or "") if frames else ""
