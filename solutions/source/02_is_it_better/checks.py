"""The exercises of 02_is_it_better."""

import numpy as np

from puzzlekit.core.keys import Dice
from puzzlekit.course.checking.cases import Cases, new_key, with_each
from puzzlekit.course.checking.exercise import Answer, Case, Exercise, Function, Part, Roughly

STATISTICS: dict[str, Function] = {
    "the mean": np.mean,
    "the mean logarithm": lambda scores, axis=None: np.mean(np.log(scores), axis),
}
RESAMPLES = 20_000


def lopsided(statistic: str) -> Cases:
    """A few scores with a long tail, on which a symmetric interval is visibly wrong."""
    return lambda dice: [
        {
            "scores": dice.shuffled(round(10 * 1.4**n * (1 + dice.uniform())) for n in range(14)),
            "statistic": statistic,
            "resamples": RESAMPLES,
            "_key": new_key(dice),
        }
    ]


def probe_bootstrap(interval: Function, case: Case) -> Answer:
    statistic, rng = STATISTICS[case["statistic"]], np.random.default_rng(case["_key"])
    return interval(list(case["scores"]), statistic, rng, case["resamples"])


def pairs(measure: int) -> Cases:
    def cases(dice: Dice) -> list[Case]:
        lucks = [[10 + 10 * dice.below(30) for _ in range(size)] for size in (3, 4, 6, 20)]
        found: list[Case] = []
        for luck in lucks:
            gaps = [-1 - dice.below(5), *(3 + dice.below(20) for _ in luck[1:])]
            first = [n + gap for n, gap in zip(luck, dice.shuffled(gaps), strict=True)]
            first, second = (luck, first) if len(found) % 2 else (first, luck)
            found.append({"first": first, "second": second, "_measure": measure})
        return found

    return cases


def probe_paired(paired: Function, case: Case) -> Answer:
    mean, error = paired(list(case["first"]), list(case["second"]))
    return [{"difference": mean}, {"standard error": error}][case["_measure"]]


def spreads(dice: Dice) -> list[Case]:
    return [{"deviation": 11 + 7 * dice.below(40) + dice.below(6) + 0.3} for _ in range(8)]


def contests(dice: Dice) -> list[Case]:
    """The winner of the first half loses the second, and is not the winner overall.

    The winner of the second half has the best single game of the first.
    """
    cases: list[Case] = []
    for half in (1, 2, 3, 5):
        names = dice.shuffled("abc")
        levels = dict(zip(names, [(70, 10), (60, 70), (10, 80)], strict=True))
        rows = {n: [at + dice.below(9) for at in levels[n] for _ in range(half)] for n in "abc"}
        if half > 1:
            rows[names[2]][:2] = 80 + dice.below(9), dice.below(9)
        cases.append({"results": rows})
    return cases


def probe_contest(function: Function, case: Case) -> Answer:
    name, mean = function({name: list(scores) for name, scores in case["results"].items()})
    return [{"chosen": name}, {"its mean": mean}][case["_measure"]]


EXERCISES = [
    Exercise(
        id="02.1",
        title="a bootstrap interval",
        function="bootstrap_interval",
        minutes=15,
        probe=probe_bootstrap,
        parts=[
            Roughly("the mean", 2, lopsided("the mean"), 0.05),
            Roughly("another statistic", 2, lopsided("the mean logarithm"), 0.04),
        ],
    ),
    Exercise(
        id="02.2",
        title="a paired difference",
        function="paired_difference",
        minutes=10,
        probe=probe_paired,
        parts=[Part("the difference", 1, pairs(0)), Part("its standard error", 2, pairs(1))],
    ),
    Exercise(
        id="02.3",
        title="how many games?",
        function="games_needed",
        minutes=5,
        probe=lambda function, case: function(case["deviation"], case["gap"]),
        parts=[Part("the games", 2, with_each(spreads, gap=[10, 3, 0.5]))],
    ),
    Exercise(
        id="02.4",
        title="an honest winner",
        function="honest_winner",
        minutes=10,
        probe=probe_contest,
        parts=[
            Part("choosing", 1, with_each(contests, _measure=[0])),
            Part("measuring", 2, with_each(contests, _measure=[1])),
        ],
    ),
]
