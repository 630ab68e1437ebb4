"""How much CPU time an answer needs for an exercise's cases, which the grader limits."""

import sys
import time
from dataclasses import dataclass, field
from typing import NamedTuple

from numba.core import event

from puzzlekit.course.checking.asking import ask
from puzzlekit.course.checking.exercise import Answer, Case, Exercise, Function

WARN_FROM = 0.5  # of the limit, since the grader's computer may be slower
COMPILING = "numba:compiler_lock"  # numba's event for compiling a kernel or loading it from disk


class Timing(NamedTuple):
    """The seconds that an answer has needed, and those that the grader allows."""

    seconds: float
    limit: float

    @property
    def is_near_limit(self) -> bool:
        return self.seconds >= WARN_FROM * self.limit


class _Cost(NamedTuple):
    """What one case took."""

    case: Case
    cpu: float
    clock: float
    was_cold: bool  # whether something was imported or compiled on the way


@dataclass
class Stopwatch:
    """Asks for answers, and times only that: not the making of cases, nor the judge's games."""

    exercise: Exercise
    function: Function
    _costs: list[_Cost] = field(default_factory=list)

    def ask(self, case: Case) -> Answer:
        answer, cost = self._timed(case)
        self._costs.append(cost)
        return answer

    def timing(self, limit: float) -> Timing:
        """The time of all the cases so far. If it matters, the cold ones are timed again."""
        timing = Timing(_seconds(self._costs), limit)
        if not timing.is_near_limit:
            return timing
        warm = [self._timed(cost.case)[1] if cost.was_cold else cost for cost in self._costs]
        return Timing(_seconds(warm), limit)

    def _timed(self, case: Case) -> tuple[Answer, _Cost]:
        modules = len(sys.modules)
        with event.install_recorder(COMPILING) as compiling:
            cpu = time.process_time()
            clock = time.perf_counter()
            answer = ask(self.exercise, self.function, case).answer
            cpu = time.process_time() - cpu
            clock = time.perf_counter() - clock
        was_cold = bool(compiling.buffer) or len(sys.modules) != modules
        return answer, _Cost(case, cpu, clock, was_cold)


def _seconds(costs: list[_Cost]) -> float:
    """CPU time, but no more than passed on the clock: idle threads of a library can use CPU too."""
    return min(sum(cost.cpu for cost in costs), sum(cost.clock for cost in costs))
