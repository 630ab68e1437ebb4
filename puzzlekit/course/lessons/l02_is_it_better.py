"""The exercises of 02_is_it_better."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from puzzlekit.core.keys import Dice
from puzzlekit.course.checking.exercise import Answer, Case, Exercise, Function, Part, Roughly
from puzzlekit.course.lessons.cases import Cases, new_key, with_each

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


def scipys_bootstrap(
    scores: Sequence[float], statistic: Function, rng: np.random.Generator, resamples: int = 2000
) -> tuple[float, ...]:
    from scipy import stats

    options = {"n_resamples": resamples, "method": "percentile", "random_state": rng}
    return tuple(stats.bootstrap([scores], statistic, batch=200, **options).confidence_interval)


def scipys_difference(first: Sequence[float], second: Sequence[float]) -> tuple[float, float]:
    from scipy import stats

    gaps = stats.describe(np.subtract(first, second))
    return float(gaps.mean), math.sqrt(gaps.variance / gaps.nobs)


def searched_games(deviation: float, gap: float) -> int:
    import bisect

    return bisect.bisect(range(10**18), 0, key=lambda n: abs(gap) * n**0.5 >= 2.8 * deviation)


def pandas_winner(results: Mapping[str, Sequence[float]]) -> tuple[str, float]:
    import pandas as pd

    table = pd.DataFrame(results)
    halves = table.groupby(table.index >= len(table) // 2).mean()
    return str(name := halves.iloc[0].idxmax()), float(halves[name].iloc[1])


EXERCISES = [
    Exercise(
        "02.1",
        "a bootstrap interval",
        "bootstrap_interval",
        15,
        probe_bootstrap,
        [
            Roughly("the mean", 2, lopsided("the mean"), 0.05),
            Roughly("another statistic", 2, lopsided("the mean logarithm"), 0.04),
        ],
        scipys_bootstrap,
    ),
    Exercise(
        "02.2",
        "a paired difference",
        "paired_difference",
        10,
        probe_paired,
        [Part("the difference", 1, pairs(0)), Part("its standard error", 2, pairs(1))],
        scipys_difference,
    ),
    Exercise(
        "02.3",
        "how many games?",
        "games_needed",
        5,
        lambda function, case: function(case["deviation"], case["gap"]),
        [Part("the games", 2, with_each(spreads, gap=[10, 3, 0.5]))],
        searched_games,
    ),
    Exercise(
        "02.4",
        "an honest winner",
        "honest_winner",
        10,
        probe_contest,
        [
            Part("choosing", 1, with_each(contests, _measure=[0])),
            Part("measuring", 2, with_each(contests, _measure=[1])),
        ],
        pandas_winner,
    ),
]
