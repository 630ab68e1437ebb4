"""What an exercise is.

A check has two halves that exchange only plain data, so that they can run in separate processes:

    the judge's half (a Part)  ---- case ---->  the learner's half (the exercise's `probe`)
    makes cases and compares   <--- answer ---  calls the learner's function
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from puzzlekit.arena.runner import AgentError, Match
from puzzlekit.core.keys import Dice, key_of
from puzzlekit.draw.markup import Html
from puzzlekit.game import AnyGame, Choice, make, plain_action

# Keys that start with _ are not shown to the learner. "_game" names the game of its diagrams.
Case: TypeAlias = dict[str, Any]
Answer: TypeAlias = Any  # plain data; or {"error": ...} if the learner's code raised one
Ask: TypeAlias = Callable[[Case], Answer]
Function: TypeAlias = Callable[..., Any]

NOT_FROM_RNG = "Equal seeds give different results. Draw from `rng`, not `random` or `np.random`."


def failed(answer: Answer) -> bool:
    return isinstance(answer, dict) and "error" in answer


def game_of(case: Case) -> AnyGame:
    return make(case["_game"])


def close(got: Answer, expected: Answer) -> bool:
    """Equal, but for rounding."""
    if isinstance(expected, dict):
        same_keys = isinstance(got, dict) and got.keys() == expected.keys()
        return same_keys and all(close(got[key], expected[key]) for key in expected)
    if isinstance(expected, list):
        same_length = isinstance(got, list) and len(got) == len(expected)
        return same_length and all(map(close, got, expected))
    if isinstance(expected, (int, float)) and isinstance(got, (int, float)):
        return math.isclose(got, expected, rel_tol=1e-6, abs_tol=1e-6)
    return bool(got == expected)


@dataclass(frozen=True)
class Part:
    """A separately marked part, judged exactly. `cases` gives the simplest first."""

    name: str
    points: int
    cases: Callable[[Dice], list[Case]]

    def examine(self, ask: Ask, case: Case) -> Answer:
        return ask(case)

    def accepts(self, case: Case, got: Answer, expected: Answer) -> bool:
        return self.alike(case, got, expected)

    def alike(self, case: Case, got: Answer, other: Answer) -> bool:
        """Whether two functions behave the same here."""
        return close(got, other)

    def wanted(self, expected: Answer) -> Answer:
        """What to show as expected."""
        return expected


@dataclass(frozen=True)
class ByDistribution(Part):
    """The answer is {outcome: its share of case["draws"] draws}."""

    must_repeat: bool = True  # unless another part marks that

    def examine(self, ask: Ask, case: Case) -> Answer:
        answer = ask(case)
        if self.must_repeat and not failed(answer) and ask(case) != answer:
            return {"error": "RuntimeError", "message": NOT_FROM_RNG}
        return answer

    def alike(self, case: Case, got: Answer, other: Answer) -> bool:
        if not isinstance(got, dict) or got.keys() != other.keys():
            return False
        for outcome, theirs in other.items():
            share = (got[outcome] + theirs) / 2
            # Five standard errors: a right answer fails less than once in a million outcomes.
            if abs(got[outcome] - theirs) > 5 * math.sqrt(2 * share * (1 - share) / case["draws"]):
                return False
        return True

    def wanted(self, expected: Answer) -> Answer:
        shares = ", ".join(f"{key}: {share:.2f}" for key, share in expected.items())
        return f"{shares} (each action and its share of the draws, roughly)"


@dataclass(frozen=True)
class Roughly(Part):
    """The answer is numbers that depend on luck. Each may miss by a share of their range."""

    share: float

    def alike(self, case: Case, got: Answer, other: Answer) -> bool:
        ours, theirs = (a if isinstance(a, list) else [a] for a in (got, other))
        if len(ours) != len(theirs) or not all(isinstance(n, (int, float)) for n in ours):
            return False
        slack = self.share * case.get("_range", max(theirs) - min(theirs)) + 1e-6
        return all(abs(a - b) <= slack for a, b in zip(ours, theirs, strict=True))

    def wanted(self, expected: Answer) -> Answer:
        return f"about {', '.join(f'{n:.3g}' for n in np.atleast_1d(expected))}"


@dataclass(frozen=True)
class ByStrength(Part):
    """The learner's agent only names actions. The games run here, in the judge."""

    threshold: float
    max_moves: int

    def examine(self, ask: Ask, case: Case) -> Answer:
        problems = []

        def relay(game: AnyGame, state: Any, rng: np.random.Generator) -> Any:
            action = ask({"_game": case["_game"], "state": str(state), "_key": key_of(rng)})
            if failed(action):
                problems.append(action | {"state": str(state)})
            return plain_action(action)

        match = Match(game_of(case), relay, None, self.max_moves)
        try:
            scores = [match.run(case["_seed"] + number)["score"] for number in range(case["games"])]
        except AgentError as error:
            illegal = {"error": "IllegalAction", "message": "Its move is not legal here."}
            return problems[0] if problems else illegal | {"state": str(error.state)}
        return {"mean score": round(float(np.mean(scores)))}

    def accepts(self, case: Case, got: Answer, expected: Answer) -> bool:
        return bool(got["mean score"] >= self.threshold)

    def wanted(self, expected: Answer) -> Answer:
        return f"a mean score of {self.threshold:,} or more"


@dataclass(frozen=True)
class Exercise:
    id: str
    title: str
    function: str  # the name that the learner defines
    minutes: int
    probe: Callable[[Function, Case], Answer]
    parts: Sequence[Part]
    details: Callable[[Case], Html] | None = None  # more to show about a failing case

    @property
    def points(self) -> int:
        return sum(part.points for part in self.parts)

    @property
    def lesson(self) -> str:
        return self.id.partition(".")[0]


def action_of(choice: Any) -> Any:
    """The plain action in whatever an agent returned."""
    return plain_action(choice.action if isinstance(choice, Choice) else choice)
