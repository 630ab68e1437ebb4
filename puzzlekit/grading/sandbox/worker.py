"""What runs inside a sandbox. It is given no answer key and no seed, and decides no marks.

Requests arrive from the grader as pickles. Replies go back as JSON, since they are not trusted.
"""

import contextlib
import io
import json
import linecache
import random
import sys
import types
from multiprocessing.connection import Listener
from pathlib import Path
from typing import Any

import numpy as np

from puzzlekit.course import catalogue
from puzzlekit.course.checking.asking import MAX_TEXT, answer_to, to_plain_data
from puzzlekit.course.checking.exercise import Case, action_of
from puzzlekit.grading.sandbox.limits import MEGABYTE

MAX_FILE_BYTES = 200 * MEGABYTE
RESERVED_BYTES = 1024 * MEGABYTE  # libraries reserve much memory that they never use


class TooMuchOutput(BaseException):
    """The code has printed too much. This is no Exception, so `except Exception` lets it pass."""


class OutputCounter(io.TextIOBase):
    """A stream that throws text away, and raises TooMuchOutput after `limit` characters."""

    def __init__(self, limit: float) -> None:
        self.limit = limit
        self.written = 0

    def write(self, text: str) -> int:
        self.written += len(text)
        if self.written > self.limit:
            raise TooMuchOutput
        return len(text)


class Worker:
    """Holds the student's global variables. Each method is a request that the grader can make."""

    def __init__(self, max_output: float) -> None:
        self.namespace: dict[str, Any] = {}
        self.output = OutputCounter(max_output)
        self.rng = np.random.default_rng(0)

    def reset(self, module: str = "__main__") -> None:
        """Forget all variables, and reseed the global generators so that every run is the same."""
        self.namespace = {
            "__name__": module,
            "__file__": str(Path("agent.py").resolve()),
            "display": print,
        }
        if module != "__main__":  # a dataclass looks its module up
            sys.modules[module] = types.ModuleType(module)
        self.output.written = 0
        random.seed(0)
        np.random.seed(0)

    def define(self, code: str) -> None:
        """Run some code. Its lines are kept, so that an error can say where it was raised."""
        file_name = f"<statement {len(linecache.cache)}>"
        linecache.cache[file_name] = len(code), None, code.splitlines(keepends=True), file_name
        exec(compile(code, file_name, "exec"), self.namespace)

    def ask(self, exercise_id: str, case: Case) -> Any:
        """What the student's function answers to one case of an exercise."""
        exercise = catalogue.exercise(exercise_id)
        return answer_to(exercise, self.namespace[exercise.function], case)

    def move(self, game: Any, state: Any, seed: int | None) -> Any:
        """The action of the student's `agent`. Its first move of a game brings its seed."""
        if seed is not None:
            self.rng = np.random.default_rng(seed)
            self.output.written = 0
        choice = self.namespace["agent"](game, state, self.rng)
        return {"action": to_plain_data(action_of(choice))}


def serve(address: str, secret: bytes, memory_bytes: int, max_output: float) -> None:
    """Answer the grader's requests, until it kills this process."""
    _limit_resources(memory_bytes)
    worker = Worker(max_output)
    output: Any = worker.output
    with Listener(address, authkey=secret) as listener, listener.accept() as grader:
        while True:
            method, *arguments = grader.recv()
            try:
                with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
                    reply = getattr(worker, method)(*arguments)
            except BaseException as error:
                reply = {"error": type(error).__name__, "message": str(error)[:MAX_TEXT]}
            grader.send_bytes(json.dumps(reply).encode())


def _limit_resources(memory_bytes: int) -> None:
    """Have Linux refuse a huge allocation or file at once. The grader watches memory besides."""
    if sys.platform == "linux":
        import resource

        limits = {
            resource.RLIMIT_DATA: 2 * memory_bytes + RESERVED_BYTES,
            resource.RLIMIT_FSIZE: MAX_FILE_BYTES,
        }
        for kind, limit in limits.items():
            with contextlib.suppress(ValueError):
                resource.setrlimit(kind, (limit, limit))
