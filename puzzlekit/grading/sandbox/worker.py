"""What runs in a submission's kernel. It holds no solution and no seed, and decides no marks.

Requests arrive as pickles, from the judge. Replies go back as JSON, since they are not trusted.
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
from puzzlekit.course.checking.asking import MAX_TEXT, answer_to, plain
from puzzlekit.course.checking.exercise import Case, action_of

MAX_FILE_BYTES = 200 * 2**20


class TooMuchOutput(BaseException):
    """Not an Exception, so that an answer's own `except` does not swallow it."""


class Drain(io.TextIOBase):
    def __init__(self, limit: float) -> None:
        self.limit, self.written = limit, 0

    def write(self, text: str) -> int:
        self.written += len(text)
        if self.written > self.limit:
            raise TooMuchOutput
        return len(text)


class Worker:
    def __init__(self, output: float) -> None:
        self.names: dict[str, Any] = {}
        self.drain = Drain(output)
        self.rng = np.random.default_rng(0)

    def begin(self, module: str = "__main__") -> None:
        """Each answer starts from nothing, with the same luck in every run."""
        self.names, self.drain.written = {"__name__": module, "display": print}, 0
        if module != "__main__":  # a dataclass looks its module up
            sys.modules[module] = types.ModuleType(module)
        self.names["__file__"] = str(Path("agent.py").resolve())
        random.seed(0)
        np.random.seed(0)

    def define(self, text: str) -> None:
        name = f"<statement {len(linecache.cache)}>"
        linecache.cache[name] = len(text), None, text.splitlines(keepends=True), name
        exec(compile(text, name, "exec"), self.names)

    def ask(self, exercise_id: str, case: Case) -> Any:
        exercise = catalogue.exercise(exercise_id)
        return answer_to(exercise, self.names[exercise.function], case)

    def move(self, game: Any, state: Any, key: int | None) -> Any:
        """`key` starts the agent's generator, on its first move of a game."""
        if key is not None:
            self.rng, self.drain.written = np.random.default_rng(key), 0
        return {"action": plain(action_of(self.names["agent"](game, state, self.rng)))}


def serve(address: str, secret: bytes, memory: int, output: float) -> None:
    _limit(memory)
    worker = Worker(output)
    with Listener(address, authkey=secret) as listener, listener.accept() as judge:
        while True:
            method, *arguments = judge.recv()
            drain: Any = worker.drain
            try:
                with contextlib.redirect_stdout(drain), contextlib.redirect_stderr(drain):
                    reply = getattr(worker, method)(*arguments)
            except BaseException as error:
                reply = {"error": type(error).__name__, "message": str(error)[:MAX_TEXT]}
            judge.send_bytes(json.dumps(reply).encode())


def _limit(memory: int) -> None:
    """The judge watches memory on every system. Linux can also stop one huge request at once."""
    if sys.platform == "linux":
        import resource

        for kind, most in (
            (resource.RLIMIT_DATA, 2 * memory + 2**30),
            (resource.RLIMIT_FSIZE, MAX_FILE_BYTES),
        ):
            with contextlib.suppress(ValueError):
                resource.setrlimit(kind, (most, most))
