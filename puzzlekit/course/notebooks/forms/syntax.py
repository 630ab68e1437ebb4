"""Tell Python from prose, without running it."""

import ast
import re

from puzzlekit.course.notebooks.parsing import PARSING_ERRORS, parsing

MAGIC_LINE = re.compile(r"^([ \t]*)(?:\w+ ?= ?)?[!%]+[A-Za-z].*", re.MULTILINE)


def syntax_error(code: str) -> str | None:
    """Why the code does not parse, or None if it does. Lines such as `!ls` are allowed."""
    try:
        with parsing():
            ast.parse(MAGIC_LINE.sub(r"\1pass", code))
    except PARSING_ERRORS as error:
        return repr(error)
    return None


def is_python(code: str) -> bool:
    return syntax_error(code) is None


def is_unfinished(code: str) -> bool:
    """Whether the code ends inside brackets, or inside a string of several lines."""
    error = syntax_error(code) or ""
    return "was never closed" in error or "unterminated triple-quoted" in error
