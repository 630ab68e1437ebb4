"""The exercises of 16_card_odds."""

import functools
import heapq
from typing import Any

import numpy as np

from puzzlekit.core.keys import Dice
from puzzlekit.course.checking.exercise import Answer, Case, Exercise, Function, Part
from puzzlekit.course.lessons.cases import Cases
from puzzlekit.games.sushigo import CARDS, score_round


def draws(dice: Dice) -> list[Case]:
    pools = 5 + dice.below(3), 8, 60 + dice.below(40)
    return [{"copies": 1 + dice.below(3), "pool": n, "drawn": 2 + dice.below(2)} for n in pools]


def certainties(dice: Dice) -> list[Case]:
    pool = 4 + dice.below(5)
    pairs = (0, 3), (2, pool - 1), (1, pool), (3, 0)
    return [{"copies": copies, "pool": pool, "drawn": drawn} for copies, drawn in pairs]


def kits_chance(copies: int, pool: int, drawn: int) -> float:
    miss = 1.0
    for left in range(pool, pool - drawn, -1):
        miss *= max(0, left - copies) / left
    return 1 - miss


def turns(*counts: int) -> Cases:
    return lambda dice: [{"chances": [(6 + dice.below(4)) / 10 for _ in range(n)]} for n in counts]


def kits_distribution(chances: list[float]) -> Any:
    return functools.reduce(np.convolve, ([1 - p, p] for p in chances), np.ones(1))


def sets(cost: float, longest: int) -> Cases:
    def one(dice: Dice, card: str, held: int) -> Case:
        cuts = sorted(dice.shuffled(range(1, 10))[: longest - 1])
        distribution = (np.diff([0, *cuts, 10]) / 10).tolist()
        return {"card": card, "held": held, "distribution": distribution, "cost": cost}

    holdings = [("tempura", 1), ("sashimi", 1), ("sashimi", 2), ("dumpling", 2), ("tempura", 2)]
    return lambda dice: [one(dice, *holding) for holding in holdings]


def probe_outlook(outlook: Function, case: Case) -> Answer:
    def points(count: int) -> int:
        return score_round([[case["card"]] * int(count), []])[0]

    return outlook(points, case["held"], list(case["distribution"]), case["cost"])


def kits_outlook(points: Function, held: int, distribution: list[float], cost: float) -> float:
    net = [points(held + more) - more * cost for more in range(len(distribution))]
    return float(np.maximum.accumulate(net) @ distribution)


def hands(margins: list[float], most: int) -> Cases:
    def one(dice: Dice, margin: float) -> Case:
        top = 4 + dice.below(4)
        values = dice.shuffled([top, top - 0.5, top - 1, top - 2, top - 3.5])
        return {
            "values": dict(zip(dice.shuffled(CARDS), values, strict=False)),
            "margin": margin,
            "most": most,
        }

    return lambda dice: [one(dice, margin) for margin in margins]


def kits_prune(values: dict[str, float], margin: float, most: int) -> list[str]:
    floor = max(values.values()) - margin
    return [p for p in heapq.nlargest(most, values, values.__getitem__) if values[p] >= floor]


def by_name(function: Function, case: Case) -> Answer:
    """The case holds the arguments, in order."""
    return function(*(value.copy() if hasattr(value, "copy") else value for value in case.values()))


EXERCISES = [
    Exercise(
        "16.1",
        "the chance of a card",
        "chance_of_one",
        5,
        by_name,
        [Part("some chance", 1, draws), Part("sure, or impossible", 1, certainties)],
        kits_chance,
    ),
    Exercise(
        "16.2",
        "how many chances",
        "count_distribution",
        15,
        by_name,
        [Part("one turn, or none", 1, turns(1, 0)), Part("several turns", 2, turns(2, 3, 7))],
        kits_distribution,
    ),
    Exercise(
        "16.3",
        "dynamic probabilistic scoring",
        "outlook",
        15,
        probe_outlook,
        [Part("picks are free", 1, sets(0, 3)), Part("picks have a cost", 3, sets(3, 4))],
        kits_outlook,
    ),
    Exercise(
        "16.4",
        "pruning",
        "prune",
        10,
        by_name,
        [
            Part("the margin", 1, hands([1.5, 2, 0], 9)),
            Part("at most so many", 1, hands([3, 9], 2)),
        ],
        kits_prune,
    ),
]
