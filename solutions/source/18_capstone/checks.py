"""The exercises of 18_capstone."""

from functools import partial
from typing import Any

import numpy as np

from puzzlekit.core.keys import Dice
from puzzlekit.course.checking.cases import new_key
from puzzlekit.course.checking.exercise import Answer, Case, Exercise, Function, Part
from puzzlekit.course.checking.probing import rng_of

NAMES = "ABCDEFG"  # of agents and methods

# 18.1: hill climbing


def hills(dice: Dice, about: str) -> list[Case]:
    """Two hills to climb from (0, 0), of which either the "result" or the "calls" is looked at."""
    return [
        {
            "peak": [3 + dice.below(3), -3 - dice.below(3)],
            "tries": 200 + dice.below(99),
            "step": 0.5,
            "_key": new_key(dice),
            "_about": about,
        }
        for _ in range(2)
    ]


def probe_hill_climb(hill_climb: Function, case: Case) -> Answer:
    """How often `fitness` is called, or how the result compares with all that was tried."""
    fitnesses = []

    def fitness(weights: Any) -> float:
        squared_distance = float(np.sum(np.square(np.subtract(weights, case["peak"]))))
        fitnesses.append(-squared_distance)
        return -squared_distance

    weights = hill_climb(fitness, np.zeros(2), case["tries"], case["step"], rng_of(case))
    if weights is None:
        return None
    if case["_about"] == "calls":
        return {"calls of fitness": len(fitnesses)}
    result = fitness(weights)
    return {
        "it returns the worst that it tried": result == min(fitnesses),
        "it gets near the peak": result > -0.2,
        "it returns the best that it tried": result == max(fitnesses),
    }


# 18.2: ranks with ties

SURE_GAP = 10


def tournaments(dice: Dice, gaps: list[int]) -> list[Case]:
    """Two sets of results, in no order, with these gaps between each mean and the next."""
    cases = []
    for _ in range(2):
        means = [100 + dice.below(50)]
        for gap in gaps:
            means.append(means[-1] - gap)
        agents = list(zip(dice.shuffled(NAMES), means, strict=False))
        results = {name: [mean - 1, mean + 1] for name, mean in dice.shuffled(agents)}
        cases.append({"results": results, "surely better": f"by more than {SURE_GAP} on average"})
    return cases


def surely_better(a: Any, b: Any) -> Any:
    """Whether one list of scores beats another, by a rule that is easy to apply by eye."""
    return np.mean(a) - np.mean(b) > SURE_GAP


def probe_shared_ranks(shared_ranks: Function, case: Case) -> Answer:
    """The ranks for a copy of the case's results."""
    results = {name: list(scores) for name, scores in case["results"].items()}
    return shared_ranks(results, surely_better)


# 18.3: the frontier


def trade_offs(dice: Dice, scores: list[int]) -> list[Case]:
    """Two sets of methods, in no order, that have these scores from the quickest to the slowest."""
    cases = []
    for _ in range(2):
        times = sorted(dice.shuffled(range(1, 99))[: len(scores)])
        times_and_scores = zip(times, scores, strict=True)
        methods = list(zip(dice.shuffled(NAMES), times_and_scores, strict=False))
        cases.append({"methods": dict(dice.shuffled(methods))})
    return cases


def probe_frontier(frontier: Function, case: Case) -> Answer:
    """The frontier of a copy of the case's methods."""
    return frontier(dict(case["methods"]))


EXERCISES = [
    Exercise(
        id="18.1",
        title="hill climbing",
        function="hill_climb",
        minutes=10,
        probe=probe_hill_climb,
        parts=[
            Part("it climbs", points=2, cases=partial(hills, about="result")),
            Part("it wastes no games", points=1, cases=partial(hills, about="calls")),
        ],
    ),
    Exercise(
        id="18.2",
        title="ranks with ties",
        function="shared_ranks",
        minutes=15,
        probe=probe_shared_ranks,
        parts=[
            Part("clear gaps", points=1, cases=partial(tournaments, gaps=[20, 15])),
            Part("a tie", points=1, cases=partial(tournaments, gaps=[4, 20, 3])),
            Part("many small gaps", points=1, cases=partial(tournaments, gaps=[6, 6, 6, 6])),
        ],
        kit_versions=["puzzlekit.arena.ranking:ranks"],
    ),
    Exercise(
        id="18.3",
        title="the frontier",
        function="frontier",
        minutes=10,
        probe=probe_frontier,
        parts=[
            Part("some are beaten", points=1, cases=partial(trade_offs, scores=[2, 7, 4, 5, 9])),
            Part("equal scores", points=1, cases=partial(trade_offs, scores=[-3, -3, 8])),
        ],
    ),
]
