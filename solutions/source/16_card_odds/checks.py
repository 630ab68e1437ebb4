"""The exercises of 16_card_odds."""

import numpy as np

from puzzlekit.core.keys import Dice
from puzzlekit.course.checking.cases import Cases
from puzzlekit.course.checking.exercise import Answer, Case, Exercise, Function, Part
from puzzlekit.games.sushigo import CARDS, score_round


def draws(dice: Dice) -> list[Case]:
    pools = 5 + dice.below(3), 8, 60 + dice.below(40)
    return [{"copies": 1 + dice.below(3), "pool": n, "drawn": 2 + dice.below(2)} for n in pools]


def certainties(dice: Dice) -> list[Case]:
    pool = 4 + dice.below(5)
    pairs = (0, 3), (2, pool - 1), (1, pool), (3, 0)
    return [{"copies": copies, "pool": pool, "drawn": drawn} for copies, drawn in pairs]


def turns(*counts: int) -> Cases:
    return lambda dice: [{"chances": [(6 + dice.below(4)) / 10 for _ in range(n)]} for n in counts]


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


def by_name(function: Function, case: Case) -> Answer:
    """The case holds the arguments, in order."""
    return function(*(value.copy() if hasattr(value, "copy") else value for value in case.values()))


EXERCISES = [
    Exercise(
        id="16.1",
        title="the chance of a card",
        function="chance_of_one",
        minutes=5,
        probe=by_name,
        parts=[Part("some chance", 1, draws), Part("sure, or impossible", 1, certainties)],
    ),
    Exercise(
        id="16.2",
        title="how many chances",
        function="count_distribution",
        minutes=15,
        probe=by_name,
        parts=[Part("one turn, or none", 1, turns(1, 0)), Part("several turns", 2, turns(2, 3, 7))],
    ),
    Exercise(
        id="16.3",
        title="dynamic probabilistic scoring",
        function="outlook",
        minutes=15,
        probe=probe_outlook,
        parts=[Part("picks are free", 1, sets(0, 3)), Part("picks have a cost", 3, sets(3, 4))],
    ),
    Exercise(
        id="16.4",
        title="pruning",
        function="prune",
        minutes=10,
        probe=by_name,
        parts=[
            Part("the margin", 1, hands([1.5, 2, 0], 9)),
            Part("at most so many", 1, hands([3, 9], 2)),
        ],
    ),
]
