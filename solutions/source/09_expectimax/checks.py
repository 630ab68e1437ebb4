"""The exercises of 09_expectimax."""

from collections.abc import Callable
from typing import Any

import numpy as np

from puzzlekit.core.keys import Dice
from puzzlekit.course.checking.cases import (
    Cases,
    both,
    finished,
    made_up,
    moves,
    only,
    playable,
    positions,
    with_each,
)
from puzzlekit.course.checking.exercise import (
    Answer,
    Case,
    Exercise,
    Function,
    Part,
    Roughly,
    game_of,
)
from puzzlekit.course.checking.stand_ins import worked_answer
from puzzlekit.draw.markup import Html, paragraph, show

MINI = "2048-mini"
FEATURES = ("empty", "merges", "monotonicity")
TELLING_LINES = [(1, 1, 0, 0), (1, 0, 0, 1), (2, 2, 2, 0), (1, 3, 1, 0), (3, 2, 1, 0), (0, 1, 2, 3)]


def lines(feature: str) -> Cases:
    def cases(dice: Dice) -> list[Case]:
        drawn = [[(0, 0, 1, 1, 2, 2, 3, 6)[dice.below(8)] for _ in range(4)] for _ in range(30)]
        return [{"line": list(line), "_feature": feature} for line in [*TELLING_LINES, *drawn]]

    return cases


def probe_line(line_features: Function, case: Case) -> Answer:
    features = dict(zip(FEATURES, line_features(tuple(case["line"])), strict=True))
    return {case["_feature"]: features[case["_feature"]]}


def valuation(case: Case) -> Callable[[Any], float]:
    """Made-up values. Half of the cases have only negative ones, as a bad board does."""
    return lambda position: made_up(case, position) - 200 * (case["_key"] % 2)


def afterstates(spec: str, count: int) -> Cases:
    return only(moves(spec, playable, count), "after")


def call_on(name: str, function: Function, case: Case, *rest: Any) -> Answer:
    game = game_of(case)
    return function(game, game.parse(case[name]), *rest)


def outcomes_shown(case: Case) -> Html:
    game, value = game_of(case), valuation(case)
    numbered = enumerate(game.outcomes(game.parse(case["after"])) or (), 1)
    return show({f"{n}. p = {p:.3f}, value {value(s)}": s for n, (p, s, _) in numbered}, 0.4)


def moves_shown(case: Case) -> Html:
    game, value = game_of(case), valuation(case)
    options = game.afterstates(game.parse(case["state"]))
    return show({f"{a}: reward {r}, value {value(after)}": after for a, after, r in options}, 0.5)


def bounded_max_node(depth: int) -> Function:
    """The kit's, which stops a search that goes on for ever."""
    level = 0

    def max_value(*arguments: Any, **named: Any) -> Any:
        nonlocal level
        if (level := level + 1) > depth + 1:
            raise RuntimeError("The search goes too deep. Pass `depth - 1` down, and stop at 0.")
        value = worked_answer("09.3")(*arguments, **named)
        level -= 1
        return value

    return max_value


def probe_search(look_ahead: Function, case: Case) -> Answer:
    pieces = worked_answer("09.2"), bounded_max_node(case["depth"])
    return call_on("after", look_ahead, case, case["depth"], top_left, *pieces)


def probe_pruned(pruned: Function, case: Case) -> Answer:
    leaves = []

    def evaluate(after: Any) -> float:
        leaves.append(after)
        return top_left(after)

    arguments = case["depth"], evaluate, bounded_max_node(case["depth"]), case["cutoff"]
    return {
        "value": call_on("after", pruned, case, *arguments),
        "boards evaluated": len(set(leaves)),
    }


def top_left(after: Any) -> float:
    return float(after.tiles[0])


def evaluation_shown(case: Case) -> Html:
    return paragraph("In this case, `evaluate(after)` is the tile in the top left corner.")


def searches(**settings: list[Any]) -> Cases:
    return with_each(both(afterstates(MINI, 8), afterstates("2048", 1)), **settings)


def drops(reveals: bool) -> Cases:
    """Afterstates of Drop7 in which a grey has just opened, or none has."""

    def cases(dice: Dice) -> list[Case]:
        found: list[Case] = []
        while len(found) < 2:
            drawn = afterstates("drop7", 10)(dice)
            found += [case for case in drawn if ("wave" in case["after"]) == reveals]
        return [case | {"samples": 1500, "_range": 100} for case in found[:2]]

    return cases


def probe_sampled(sampled_value: Function, case: Case) -> Answer:
    seen = []

    def state_value(state: Any) -> float:
        seen.append(state)
        return valuation(case)(state) if case["_game"] == MINI else 100 + made_up(case, state.disc)

    rng = np.random.default_rng(case["_key"])
    value = call_on("after", sampled_value, case, state_value, case["samples"], rng)
    if len(seen) > case["samples"]:
        raise RuntimeError(f"It valued {len(seen):,} states, which is more than `samples`.")
    return value


def discs_shown(case: Case) -> Html:
    if case["_game"] == MINI:
        return outcomes_shown(case)
    values = ", ".join(str(100 + made_up(case, disc)) for disc in range(1, 9))
    return paragraph(
        f"In this case, a state's value depends on its disc, 1 to 7 or grey: {values}."
    )


UNEVEN = with_each(afterstates(MINI, 2), samples=[1500])  # Drop7's outcomes are all equally likely

EXERCISES = [
    Exercise(
        id="09.1",
        title="the study's evaluation",
        function="line_features",
        minutes=15,
        probe=probe_line,
        parts=[Part(feature, 1, lines(feature)) for feature in FEATURES],
    ),
    Exercise(
        id="09.2",
        title="a chance node",
        function="chance_value",
        minutes=5,
        probe=lambda function, case: call_on("after", function, case, valuation(case)),
        parts=[
            Part("a 2×2 board", 1, afterstates(MINI, 6)),
            Part("2048", 1, afterstates("2048", 4)),
        ],
        details=outcomes_shown,
    ),
    Exercise(
        id="09.3",
        title="a max node",
        function="max_value",
        minutes=10,
        probe=lambda function, case: call_on(
            "state", function, case, valuation(case), case["lost"]
        ),
        parts=[
            Part("the game goes on", 2, with_each(positions("2048", count=16), lost=[-1000, 0])),
            Part("it is over", 1, with_each(positions("2048", finished, 2), lost=[-1000, -5])),
        ],
        details=moves_shown,
    ),
    Exercise(
        id="09.4",
        title="the search",
        function="look_ahead",
        minutes=15,
        probe=probe_search,
        parts=[
            Part("no more moves", 1, searches(depth=[0])),
            Part("one more move", 1, searches(depth=[1])),
            Part("deeper", 2, searches(depth=[2, 3])),
        ],
        details=evaluation_shown,
    ),
    Exercise(
        id="09.5",
        title="a cut-off",
        function="pruned_look_ahead",
        minutes=15,
        probe=probe_pruned,
        parts=[
            Part("nothing is cut off", 1, searches(depth=[1, 2], cutoff=[0])),
            Part("unlikely boards are", 3, searches(depth=[3, 4], cutoff=[0.07, 0.3, 0.037])),
        ],
        details=evaluation_shown,
    ),
    Exercise(
        id="09.6",
        title="a sampled chance node",
        function="sampled_value",
        minutes=10,
        probe=probe_sampled,
        parts=[
            Part("the outcomes are listed", 1, both(UNEVEN, drops(False))),
            Roughly("they are not", 2, drops(True), 0.06),
        ],
        details=discs_shown,
    ),
]
