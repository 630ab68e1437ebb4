"""The exercises of 03_heuristics."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from puzzlekit.course.checking.cases import Cases, both, made_up, playable, positions, with_each
from puzzlekit.course.checking.exercise import (
    Answer,
    ByDistribution,
    Case,
    Exercise,
    Function,
    Part,
    action_of,
    game_of,
)
from puzzlekit.course.checking.fakes import shares
from puzzlekit.course.checking.stand_ins import worked_answer
from puzzlekit.draw.markup import Html, paragraph
from puzzlekit.game import AnyGame
from puzzlekit.games.suika.state import over_twins
from puzzlekit.games.tetris import features

from ..common.suika_piles import with_twins

SMALL, USUAL = "tetris:width=5,height=6", "tetris:height=10"
MIXED = {False, True}


column_heights = worked_answer("03.1")
count_holes = worked_answer("03.2")
study_features = worked_answer("03.3")


def boards(wanted: Function) -> Cases:
    def fits(game: AnyGame, state: Any) -> bool:
        return playable(game, state) and "#" in state.rows[-1] and wanted(state.rows)

    return both(positions(SMALL, fits, 8), positions(USUAL, fits, 3))


def rows_of(case: Case) -> tuple[str, ...]:
    return tuple(game_of(case).parse(case["state"]).rows)


def some_features(*names: str) -> Cases:
    return with_each(boards(count_holes), cleared=[0, 1, 2], _names=[list(names)])


def probe_features(study_features: Function, case: Case) -> Answer:
    found = study_features(rows_of(case), case["cleared"], column_heights, count_holes)
    return {name: found[name] for name in case["_names"]}


def fatal_moves(game: AnyGame, state: Any) -> set[bool]:
    return {after.lost for _, after, _ in game.afterstates(state)}


def placements(fatal: set[bool], wanted: Function = lambda game, state: True) -> Cases:
    def cases(dice: Any) -> list[Case]:
        found = positions(SMALL, lambda g, s: fatal_moves(g, s) == fatal and wanted(g, s), 8)(dice)
        return [case | {"weights": weights_for(case)} for case in found]

    return cases


def weights_for(case: Case) -> dict[str, int]:
    return {
        "holes": -1 - made_up(case, "holes", below=5),
        "roughness": -1 - made_up(case, "roughness", below=3),
        "rows_cleared": 30 * (1 - 2 * (case["_key"] % 2)),
    }


def three_features(rows: Sequence[str], cleared: int) -> dict[str, float]:
    every = study_features(rows, cleared, column_heights, count_holes)
    return {name: every[name] for name in ("rows_cleared", "holes", "roughness")}


def can_clear(game: AnyGame, state: Any) -> bool:
    return any(after.lines > state.lines for _, after, _ in game.afterstates(state))


def losing_looks_best(game: AnyGame, state: Any) -> bool:
    """A losing move leaves the board as it is. Here every other move makes it worse."""
    now = three_features(state.rows, 0)
    safe = (after for _, after, _ in game.afterstates(state) if not after.lost)
    seen = (three_features(after.rows, after.lines - state.lines) for after in safe)
    return all(x != now and not x["rows_cleared"] and all(x[n] >= now[n] for n in x) for x in seen)


def probe_placement(best_placement: Function, case: Case) -> Answer:
    game = game_of(case)
    state = game.parse(case["state"])
    action = action_of(best_placement(game, state, three_features, dict(case["weights"])))
    after, _ = game.afterstate(state, action)
    seen = three_features(after.rows, after.lines - state.lines)
    worth = sum(case["weights"][name] * seen[name] for name in seen)
    return {"the worth of the chosen move": "none, as it loses" if after.lost else worth}


def features_shown(case: Case) -> Html:
    return paragraph("In this case, `features` returns only the three that have a weight.")


def probe_transitions(transitions: Function, case: Case) -> Answer:
    across, down = transitions(rows_of(case))
    return {case["_direction"]: {"row": across, "column": down}[case["_direction"]]}


def probe_matching(agent: Function, case: Case) -> Answer:
    game, rng = game_of(case), np.random.default_rng(case["_key"])
    state = game.parse(case["state"])
    twins = over_twins(state)
    names = [f"over the twin at {x}" for x in twins] or [
        f"{x} to {x + 99}" for x in range(0, 500, 100)
    ]

    def place() -> str:
        x = game.legal(state, action_of(agent(game, state, rng)))
        near = [name for name, twin in zip(names, twins, strict=False) if abs(x - twin) <= 1]
        return (*near, "elsewhere")[0] if twins else names[x // 100]

    return dict.fromkeys(names, 0.0) | shares(place, case["draws"])


EXERCISES = [
    Exercise(
        id="03.1",
        title="heights",
        function="column_heights",
        minutes=10,
        probe=lambda function, case: function(rows_of(case)),
        parts=[
            Part("no holes", 1, boards(lambda rows: not count_holes(rows))),
            Part("with holes", 1, boards(count_holes)),
        ],
    ),
    Exercise(
        id="03.2",
        title="holes",
        function="count_holes",
        minutes=10,
        probe=lambda function, case: function(rows_of(case)),
        parts=[
            Part("few", 1, boards(lambda rows: count_holes(rows) < 2)),
            Part("many", 1, boards(lambda rows: count_holes(rows) > 3)),
        ],
    ),
    Exercise(
        id="03.3",
        title="the study's six features",
        function="study_features",
        minutes=10,
        probe=probe_features,
        parts=[
            Part("rows and holes", 1, some_features("rows_cleared", "holes")),
            Part("heights", 1, some_features(*features.HEIGHTS[:3])),
            Part("roughness", 1, some_features("roughness")),
        ],
    ),
    Exercise(
        id="03.4",
        title="a greedy agent",
        function="best_placement",
        minutes=15,
        probe=probe_placement,
        parts=[
            Part(
                "every move is safe", 2, both(placements({False}), placements({False}, can_clear))
            ),
            Part(
                "some moves lose", 1, both(placements(MIXED), placements(MIXED, losing_looks_best))
            ),
            Part("all moves lose", 1, placements({True})),
        ],
        details=features_shown,
    ),
    Exercise(
        id="03.5",
        title="transitions",
        function="transitions",
        minutes=15,
        probe=probe_transitions,
        parts=[
            Part("along rows", 1, with_each(boards(bool), _direction=["row"])),
            Part("along columns", 2, with_each(boards(bool), _direction=["column"])),
        ],
    ),
    Exercise(
        id="03.6",
        title="type matching",
        function="type_matching",
        minutes=10,
        probe=probe_matching,
        parts=[
            ByDistribution(
                "twins in sight",
                2,
                with_each(both(with_twins(1, 1), with_twins(2, 4)), draws=[500]),
            ),
            ByDistribution("none in sight", 1, with_each(with_twins(0, 0, 2), draws=[1000])),
        ],
    ),
]
