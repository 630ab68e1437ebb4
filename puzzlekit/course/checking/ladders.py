"""A ladder: an exercise whose parts are rungs, each of which asks for a stronger agent."""

import json
import math
import statistics
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from puzzlekit.core.errors import IllegalAction
from puzzlekit.core.keys import agent_generator, key_of
from puzzlekit.course.checking.exercise import Answer, Ask, Case, Exercise, failed, game_of
from puzzlekit.course.checking.statistical_parts import ByScore, illegal_move

Move: TypeAlias = Callable[[Any], Any]  # from a state to the learner's action, which is legal

# A ladder's budget is in positions or moves. The limit on CPU time only ends an answer that hangs,
# so it is this many times the usual one.
PATIENCE = 6
WITHIN_LUCK = 3  # standard errors


class _Ended(Exception):
    """Ends a rung's games early, with the answer that says why."""

    def __init__(self, answer: Answer) -> None:
        self.answer = answer


@dataclass(frozen=True)
class Rung(ByScore):
    """A part that an agent passes if the mean of the scores from `play` reaches the threshold.

    It has one case, with a "_game" and a "_seed". The games run in the judge. For each move, the
    probe gets the case without its seed, and with a "state" and a "_key".
    """

    play: Callable[[Move, Case], list[float]]
    # Whether each score is from 0 to 1, as a win or a draw is. Only the interval shown differs.
    is_share: bool = field(default=False, kw_only=True)

    @property
    def source_of_luck(self) -> str:
        return "ladder"

    def shared_work(self, case: Case) -> Hashable:
        return self.play, json.dumps(case, sort_keys=True)

    def examine(self, ask: Ask, case: Case) -> Answer:
        try:
            scores = [float(score) for score in self.scores(_ending_on_errors(ask), case)]
        except _Ended as ended:
            return ended.answer
        spread = statistics.stdev(scores) if len(scores) > 1 else 0
        answer = {
            "mean score": round(statistics.fmean(scores), 6),
            "standard error": round(spread / math.sqrt(len(scores)), 6),
        }
        if self.is_share:
            answer["games"] = len(scores)
        return answer

    def scores(self, ask: Ask, case: Case) -> list[float]:
        """The score of each game. Here `ask` ends the examination if the answer is an error."""
        return self.play(_mover(ask, case), case)

    def case_for_probe(self, case: Case, got: Answer) -> Case:
        if not failed(got):
            got = self.examine(lambda _: {"error": "the first turn is enough"}, case)
        return dict(got["turn"])

    def is_within_luck(self, got: Answer) -> bool:
        """Whether an agent with this answer may well be strong enough for the rung."""
        if failed(got):
            return False
        return bool(got["mean score"] + WITHIN_LUCK * got["standard error"] >= self.threshold)


def is_ladder(exercise: Exercise) -> bool:
    return all(isinstance(part, Rung) for part in exercise.parts)


def seconds_for(exercise: Exercise, usual: float) -> float:
    """The CPU time that an answer to this exercise may use."""
    return PATIENCE * usual if is_ladder(exercise) else usual


def _ending_on_errors(ask: Ask) -> Ask:
    def asking(turn: Case) -> Answer:
        answer = ask(turn)
        if failed(answer):
            raise _Ended(answer | {"turn": turn})
        return answer

    return asking


def _mover(ask: Ask, case: Case) -> Move:
    game = game_of(case)
    rng = agent_generator(case["_seed"], 0)
    # The seed would tell an agent what is to come.
    without_seed = {name: value for name, value in case.items() if name != "_seed"}

    def move(state: Any) -> Any:
        view = game.view(state, game.player(state))
        turn = without_seed | {"state": str(view), "_key": key_of(rng)}
        action = ask(turn)
        try:
            return game.legal(state, action)
        except IllegalAction:
            raise _Ended(illegal_move(action, turn)) from None

    return move
