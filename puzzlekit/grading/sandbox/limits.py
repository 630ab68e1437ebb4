"""How much a student's code may use, and the error for code that has been stopped."""

from dataclasses import dataclass

MEGABYTE = 2**20

# Why code was stopped.
TIMED_OUT = "time"
OUT_OF_MEMORY = "memory"
TOO_MUCH_OUTPUT = "output"
CRASHED = "crash"


@dataclass(frozen=True)
class Limits:
    """The limits for each exercise. A course file may set others."""

    seconds: float = 20
    memory_mb: float = 2000
    output_mb: float = 20


class Stopped(Exception):
    """A student's code passed a limit, or crashed."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason

    @property
    def timed_out(self) -> bool:
        return self.reason == TIMED_OUT

    def explain(self, limits: Limits) -> str:
        """A sentence that tells the student what happened."""
        sentences = {
            TIMED_OUT: f"It ran for more than {limits.seconds:g} seconds.",
            OUT_OF_MEMORY: f"It used more than {limits.memory_mb:,g} MB of memory.",
            TOO_MUCH_OUTPUT: f"It printed more than {limits.output_mb:g} MB.",
            CRASHED: "It crashed Python, or ended it.",
        }
        return sentences[self.reason]
