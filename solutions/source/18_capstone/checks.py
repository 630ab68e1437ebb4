"""The exercises of 18_capstone."""

from typing import Any

import numpy as np

from puzzlekit.core.keys import Dice
from puzzlekit.course.checking.cases import Cases, new_key
from puzzlekit.course.checking.exercise import Answer, Case, Exercise, Function, Part

NAMES = "ABCDEFG"


def hills(about: str) -> Cases:
    def one(dice: Dice) -> Case:
        peak = [3 + dice.below(3), -3 - dice.below(3)]
        return {
            "peak": peak,
            "tries": 200 + dice.below(99),
            "step": 0.5,
            "_key": new_key(dice),
            "_about": about,
        }

    return lambda dice: [one(dice), one(dice)]


def probe_climb(hill_climb: Function, case: Case) -> Answer:
    seen = []

    def fitness(weights: Any) -> float:
        seen.append(-float(np.sum(np.square(np.subtract(weights, case["peak"])))))
        return seen[-1]

    found = hill_climb(
        fitness, np.zeros(2), case["tries"], case["step"], np.random.default_rng(case["_key"])
    )
    if found is None:
        return None
    if case["_about"] == "calls":
        return {"calls of fitness": len(seen)}
    result = fitness(found)
    return {
        "it returns the worst that it tried": result == min(seen),
        "it gets near the peak": result > -0.2,
        "it returns the best that it tried": result == max(seen),
    }


def fields(gaps: tuple[int, ...]) -> Cases:
    def one(dice: Dice) -> Case:
        means = (100 + dice.below(50) - np.cumsum([0, *gaps])).tolist()
        entries = list(zip(dice.shuffled(NAMES), means, strict=False))
        results = {name: [mean - 1, mean + 1] for name, mean in dice.shuffled(entries)}
        return {"results": results, "surely better": "by more than 10 on average"}

    return lambda dice: [one(dice), one(dice)]


def probe_ranks(shared_ranks: Function, case: Case) -> Answer:
    results = {name: list(scores) for name, scores in case["results"].items()}
    return shared_ranks(results, lambda a, b: np.mean(a) - np.mean(b) > 10)


def charts(scores: tuple[int, ...]) -> Cases:
    def one(dice: Dice) -> Case:
        times, names = sorted(dice.shuffled(range(1, 99))[: len(scores)]), dice.shuffled(NAMES)
        points = zip(names, zip(times, scores, strict=True), strict=False)
        return {"methods": dict(dice.shuffled(points))}

    return lambda dice: [one(dice), one(dice)]


EXERCISES = [
    Exercise(
        id="18.1",
        title="hill climbing",
        function="hill_climb",
        minutes=10,
        probe=probe_climb,
        parts=[
            Part("it climbs", 2, hills("result")),
            Part("it wastes no games", 1, hills("calls")),
        ],
    ),
    Exercise(
        id="18.2",
        title="ranks with ties",
        function="shared_ranks",
        minutes=15,
        probe=probe_ranks,
        parts=[
            Part("clear gaps", 1, fields((20, 15))),
            Part("a tie", 1, fields((4, 20, 3))),
            Part("many small gaps", 1, fields((6, 6, 6, 6))),
        ],
    ),
    Exercise(
        id="18.3",
        title="the frontier",
        function="frontier",
        minutes=10,
        probe=lambda frontier, case: frontier(dict(case["methods"])),
        parts=[
            Part("some are beaten", 1, charts((2, 7, 4, 5, 9))),
            Part("equal scores", 1, charts((-3, -3, 8))),
        ],
    ),
]
