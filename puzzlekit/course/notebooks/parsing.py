"""What every use of `ast` on a learner's code needs. The grader reads files on several threads."""

import contextlib
import threading
import warnings
from collections.abc import Iterator

PARSING_ERRORS = (SyntaxError, ValueError, RuntimeError, MemoryError)

_lock = threading.Lock()  # in some versions of Python, `ast` fails on two threads at once


@contextlib.contextmanager
def parsing() -> Iterator[None]:
    """A block that one thread enters at a time, and in which odd code raises no warnings."""
    with _lock, warnings.catch_warnings(action="ignore"):
        yield
