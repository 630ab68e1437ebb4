"""An error in a learner's code, in words that a widget can show."""

import traceback

from puzzlekit.core.tracebacks import learners_lines


def explain(error: Exception) -> str:
    """The error, and the last line of the learner's own code that led to it."""
    text = "".join(traceback.format_exception_only(error)).strip()
    lines = learners_lines(error)
    return f"{text}\n\n{lines[-1].describe()}" if lines else text
