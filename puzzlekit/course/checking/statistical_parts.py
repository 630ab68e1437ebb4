"""The kinds of Part for answers that depend on luck, which no two right functions need share."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from puzzlekit.arena.runner import AgentError, Match
from puzzlekit.core.keys import key_of
from puzzlekit.course.checking.exercise import Answer, Ask, Case, Part, failed, game_of
from puzzlekit.game import AnyGame, plain_action

NOT_FROM_RNG = "Equal seeds give different results. Draw from `rng`, not `random` or `np.random`."
STANDARD_ERRORS = 5  # a right answer's share is further out less than once in a million times


@dataclass(frozen=True)
class ByDistribution(Part):
    """A part whose answers are {outcome: its share of case["draws"] draws}."""

    must_repeat: bool = True  # whether the same seed must give the same shares

    def examine(self, ask: Ask, case: Case) -> Answer:
        answer = ask(case)
        if self.must_repeat and not failed(answer) and ask(case) != answer:
            return {"error": "RuntimeError", "message": NOT_FROM_RNG}
        return answer

    def alike(self, case: Case, got: Answer, other: Answer) -> bool:
        if not isinstance(got, dict) or got.keys() != other.keys():
            return False
        for outcome in other:
            pooled = (got[outcome] + other[outcome]) / 2
            standard_error = math.sqrt(2 * pooled * (1 - pooled) / case["draws"])
            if abs(got[outcome] - other[outcome]) > STANDARD_ERRORS * standard_error:
                return False
        return True

    def describe_expected(self, expected: Answer) -> Answer:
        shares = ", ".join(f"{outcome}: {share:.2f}" for outcome, share in expected.items())
        return f"{shares} (each action and its share of the draws, roughly)"


@dataclass(frozen=True)
class Roughly(Part):
    """A part whose answers are a number or a list of numbers, each of which may miss a little.

    `tolerance` is a share of case["_range"], or else of the range of the solution's numbers.
    """

    tolerance: float

    def alike(self, case: Case, got: Answer, other: Answer) -> bool:
        ours = _as_list(got)
        theirs = _as_list(other)
        if len(ours) != len(theirs) or not all(isinstance(n, (int, float)) for n in ours):
            return False
        scale = case.get("_range", max(theirs) - min(theirs))
        margin = self.tolerance * scale + 1e-6
        return all(abs(a - b) <= margin for a, b in zip(ours, theirs, strict=True))

    def describe_expected(self, expected: Answer) -> Answer:
        numbers = ", ".join(f"{number:.3g}" for number in _as_list(expected))
        return f"about {numbers}"


@dataclass(frozen=True)
class ByStrength(Part):
    """A part that an agent passes with a high enough mean score in case["games"] games.

    The games run in the judge, from case["_seed"]. The learner's half only names each action.
    """

    threshold: float
    max_moves: int

    def examine(self, ask: Ask, case: Case) -> Answer:
        errors = []
        stops = []  # what `ask` itself raises, as at a time limit, is not a move of the agent

        def learners_agent(game: AnyGame, state: Any, rng: np.random.Generator) -> Any:
            try:
                action = ask({"_game": case["_game"], "state": str(state), "_key": key_of(rng)})
            except Exception as stop:
                stops.append(stop)
                raise
            if failed(action):
                errors.append(action | {"state": str(state)})
            return plain_action(action)

        match = Match(game_of(case), learners_agent, against=None, max_moves=self.max_moves)
        try:
            scores = [match.run(case["_seed"] + number)["score"] for number in range(case["games"])]
        except AgentError as error:
            if stops:
                raise stops[0] from None
            if errors:
                return errors[0]
            message = "Its move is not legal here."
            return {"error": "IllegalAction", "message": message, "state": str(error.state)}
        return {"mean score": round(float(np.mean(scores)))}

    def accepts(self, case: Case, got: Answer, expected: Answer) -> bool:
        return bool(got["mean score"] >= self.threshold)

    def describe_expected(self, expected: Answer) -> Answer:
        return f"a mean score of {self.threshold:,} or more"


def _as_list(answer: Answer) -> list[Answer]:
    return answer if isinstance(answer, list) else [answer]
