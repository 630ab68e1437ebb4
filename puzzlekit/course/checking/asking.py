"""The learner's half of a check: call their function on one case, and report in plain data."""

import contextlib
import io
import itertools
import numbers
import traceback
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from puzzlekit.course.checking.exercise import Answer, Case, Exercise, Function

MAX_ITEMS = 5000  # of a list or a dict in an answer
MAX_TEXT = 600  # characters
NOT_TRIED = "NotImplementedError"


class Reply(NamedTuple):
    """The answer to one case, and what the learner's code printed on the way."""

    answer: Answer
    printed: str


class _LimitedOutput(io.StringIO):
    """Keeps only the start of what is printed, so that a flood costs nothing."""

    def write(self, text: str) -> int:
        room = max(0, MAX_TEXT - self.tell())
        super().write(text[:room])
        return len(text)


def ask(exercise: Exercise, function: Function, case: Case) -> Reply:
    """Try a function on one case, and capture what it prints."""
    printed = _LimitedOutput()
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
        answer = answer_to(exercise, function, case)
    return Reply(answer, printed.getvalue())


def answer_to(exercise: Exercise, function: Function, case: Case) -> Answer:
    """The probe's result for one case; or a report of the error, if one is raised."""
    try:
        return to_plain_data(exercise.probe(function, case))
    except (Exception, SystemExit) as error:
        return {
            "error": type(error).__name__,
            "message": str(error)[:MAX_TEXT],
            "line": _learners_line(error, function),
        }


def to_plain_data(value: Any) -> Answer:
    """A value in a form that JSON can hold.

    Tuples and arrays become lists, NumPy's numbers become Python's, and other objects become text.
    """
    if isinstance(value, (np.generic, np.ndarray)):
        value = value.tolist()
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, numbers.Real):
        return _plain_number(value)
    if isinstance(value, Mapping):
        keys = list(itertools.islice(value, MAX_ITEMS))
        return {str(to_plain_data(key)): to_plain_data(value[key]) for key in keys}
    if isinstance(value, (list, tuple)):
        return [to_plain_data(item) for item in itertools.islice(value, MAX_ITEMS)]
    text = value if isinstance(value, str) else repr(value)
    return text[:MAX_TEXT]


def _plain_number(value: Any) -> Answer:
    """An int if the number is whole, and else a float of ten digits."""
    if not abs(value) < 1e300:  # too large for a float, or not a number
        return str(value)[:MAX_TEXT]
    if value == int(value):
        return int(value)
    return float(f"{float(value):.10g}")


def _learners_line(error: BaseException, function: Function) -> str:
    """The deepest line of the traceback that is in the same cell or file as their function."""
    members = vars(function).values() if isinstance(function, type) else [function]
    their_files = {each.__code__.co_filename for each in members if hasattr(each, "__code__")}
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if frame.filename in their_files:
            return frame.line or ""
    return ""
