"""The exercises of 18_capstone."""

from typing import Any

import numpy as np

from puzzlekit.core.keys import Dice
from puzzlekit.course.checking.exercise import Answer, Case, Exercise, Function, Part
from puzzlekit.course.lessons.cases import Cases, new_key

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


def kits_climb(
    fitness: Function, weights: Any, tries: int, step: float, rng: np.random.Generator
) -> Any:
    best = fitness(weights), weights
    for change in rng.normal(0, step, (tries, len(weights))):
        best = max(best, (fitness(moved := best[1] + change), moved), key=lambda pair: pair[0])
    return best[1]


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


def kits_ranks(results: dict[str, Any], surely_better: Function) -> dict[str, int]:
    waiting, found = sorted(results, key=lambda n: -np.mean(results[n])), dict[str, int]()
    while waiting:
        beaten = (
            n
            for n, other in enumerate(waiting)
            if surely_better(results[waiting[0]], results[other])
        )
        end = next(beaten, len(waiting))
        found, waiting = found | dict.fromkeys(waiting[:end], len(found) + 1), waiting[end:]
    return found


def charts(scores: tuple[int, ...]) -> Cases:
    def one(dice: Dice) -> Case:
        times, names = sorted(dice.shuffled(range(1, 99))[: len(scores)]), dice.shuffled(NAMES)
        points = zip(names, zip(times, scores, strict=True), strict=False)
        return {"methods": dict(dice.shuffled(points))}

    return lambda dice: [one(dice), one(dice)]


def kits_frontier(methods: dict[str, tuple[float, float]]) -> list[str]:
    def beaten(time: float, score: float) -> bool:
        return any(t < time and s >= score for t, s in methods.values())

    return sorted((name for name in methods if not beaten(*methods[name])), key=methods.__getitem__)


EXERCISES = [
    Exercise(
        "18.1",
        "hill climbing",
        "hill_climb",
        10,
        probe_climb,
        [Part("it climbs", 2, hills("result")), Part("it wastes no games", 1, hills("calls"))],
        kits_climb,
    ),
    Exercise(
        "18.2",
        "ranks with ties",
        "shared_ranks",
        15,
        probe_ranks,
        [
            Part("clear gaps", 1, fields((20, 15))),
            Part("a tie", 1, fields((4, 20, 3))),
            Part("many small gaps", 1, fields((6, 6, 6, 6))),
        ],
        kits_ranks,
    ),
    Exercise(
        "18.3",
        "the frontier",
        "frontier",
        10,
        lambda frontier, case: frontier(dict(case["methods"])),
        [
            Part("some are beaten", 1, charts((2, 7, 4, 5, 9))),
            Part("equal scores", 1, charts((-3, -3, 8))),
        ],
        kits_frontier,
    ),
]
