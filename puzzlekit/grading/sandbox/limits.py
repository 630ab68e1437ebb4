"""How much a student's code may use, and the error for code that has been stopped."""

from dataclasses import dataclass

from puzzlekit.course.class_settings import DEFAULT_SECONDS
from puzzlekit.grading.wording import counted

MEGABYTE = 2**20

# Time is CPU time, which other programs on the computer do not add to. Code that only waits uses
# none, so there is also a limit by the clock.
CLOCK_FACTOR = 5
CLOCK_MARGIN = 10  # seconds

# Why code was stopped.
TIMED_OUT = "time"  # by the clock
OUT_OF_CPU_TIME = "CPU time"
OUT_OF_MEMORY = "memory"
TOO_MUCH_OUTPUT = "output"
CRASHED = "crash"


@dataclass(frozen=True)
class Limits:
    """The limits for each exercise, and for each statement. A course file may set others."""

    seconds: float = DEFAULT_SECONDS  # of CPU time
    memory_mb: float = 2000
    output_mb: float = 20


def clock_seconds(cpu_seconds: float) -> float:
    """The limit by the clock that stands behind a limit on CPU time."""
    return CLOCK_FACTOR * cpu_seconds + CLOCK_MARGIN


class Stopped(Exception):
    """A student's code passed a limit, or crashed."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason

    @property
    def timed_out(self) -> bool:
        return self.reason in (TIMED_OUT, OUT_OF_CPU_TIME)

    def explain(self, limits: Limits) -> str:
        """A sentence that tells the student what happened."""
        cpu_time = counted(limits.seconds, "second")
        by_the_clock = counted(clock_seconds(limits.seconds), "second")
        sentences = {
            OUT_OF_CPU_TIME: f"It ran for more than {cpu_time} of CPU time.",
            TIMED_OUT: f"It had not ended after {by_the_clock} by the clock.",
            OUT_OF_MEMORY: f"It used more than {limits.memory_mb:,g} MB of memory.",
            TOO_MUCH_OUTPUT: f"It printed more than {limits.output_mb:g} MB.",
            CRASHED: "It crashed Python, or ended it.",
        }
        return sentences[self.reason]
