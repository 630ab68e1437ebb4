"""Stopping at a safe moment."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator

# What ends a program from outside: its terminal closing, `kill`, and Ctrl-Break on Windows.
ENDING_SIGNALS = [
    getattr(signal, name) for name in ("SIGHUP", "SIGTERM", "SIGBREAK") if hasattr(signal, name)
]


@contextlib.contextmanager
def held_interrupt() -> Iterator[Callable[[], bool]]:
    """Hold back Ctrl-C, and yield a function that says whether it came. A second gets through."""
    presses = 0

    def note(*_: object) -> None:
        nonlocal presses
        presses += 1
        if presses > 1:
            raise KeyboardInterrupt

    with _handling(signal.SIGINT, note):
        yield lambda: presses > 0


@contextlib.contextmanager
def held_ending() -> Iterator[Callable[[], bool]]:
    """Hold back a signal to end the program until the block is left, so that work can be saved.

    Yields a function that says whether one came. A signal that the program ignores, as under
    `nohup`, or handles by itself, is left alone.
    """
    received: list[int] = []

    def note(number: int, _frame: object) -> None:
        received.append(number)

    try:
        with contextlib.ExitStack() as handlers:
            for number in ENDING_SIGNALS:
                if signal.getsignal(number) is signal.SIG_DFL:
                    handlers.enter_context(_handling(number, note))
            yield lambda: len(received) > 0
    finally:
        if received:
            signal.raise_signal(received[0])


@contextlib.contextmanager
def _handling(number: int, handler: Callable[[int, object], None]) -> Iterator[None]:
    # Only the main thread ever gets a signal, and only it may set a handler.
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    usual = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, signal.default_int_handler if usual is None else usual)
