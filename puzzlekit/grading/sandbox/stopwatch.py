"""What runs beside an entry, inside its sandbox: a stopwatch that pauses while the kit compiles.

A kernel of the kit is compiled when it is first called, which may be on any move of any game.
The grader cannot see that from outside. So it waits for longer than the entry's clock allows,
and it is this module that ends the process when the entry's own time has run out.
"""

import contextlib
import faulthandler
import os
from collections.abc import Callable, Iterator
from time import monotonic
from typing import Any

from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

SHORTEST_WAIT = 0.001  # seconds; faulthandler refuses 0


class Stopwatch:
    """Ends the process when its time is up. The time in `paused` blocks does not count."""

    def __init__(self) -> None:
        self.paused_seconds = 0.0  # since it was started
        self._deadline: float | None = None
        self._is_paused = False
        self._nowhere = os.open(os.devnull, os.O_WRONLY)

    def start(self, seconds: float) -> None:
        self.paused_seconds = 0.0
        self._deadline = monotonic() + seconds
        self._set_timer()

    def stop(self) -> None:
        self._deadline = None
        faulthandler.cancel_dump_traceback_later()

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        if self._is_paused:  # compiling a kernel compiles those that it calls
            yield
            return
        faulthandler.cancel_dump_traceback_later()
        self._is_paused = True
        started = monotonic()
        try:
            yield
        finally:
            self._is_paused = False
            self.paused_seconds += monotonic() - started
            self._set_timer()

    def _set_timer(self) -> None:
        if self._deadline is None:
            return
        left = self._deadline + self.paused_seconds - monotonic()
        # Unlike a Python thread or a signal, this timer also ends a loop in compiled code.
        faulthandler.dump_traceback_later(max(left, SHORTEST_WAIT), exit=True, file=self._nowhere)


def pause_for_the_kit(stopwatch: Stopwatch) -> None:
    """Have numba pause the stopwatch while it compiles one of the kit's kernels, or loads it."""
    usual: Callable[[Any, Any], Any] = CPUDispatcher.compile

    def compile_off_the_clock(kernel: Any, signature: Any) -> Any:
        if not str(kernel.py_func.__module__).startswith("puzzlekit."):
            return usual(kernel, signature)
        with global_compiler_lock, stopwatch.paused():
            return usual(kernel, signature)

    setattr(CPUDispatcher, "compile", compile_off_the_clock)  # noqa: B010
