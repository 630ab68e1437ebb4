"""The exercises of 03_heuristics."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from puzzlekit.agents.expectimax import Search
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
from puzzlekit.course.lessons import stand_ins
from puzzlekit.course.lessons.cases import Cases, both, made_up, playable, positions, with_each
from puzzlekit.course.lessons.doubles import shares
from puzzlekit.course.lessons.suika_cases import with_twins
from puzzlekit.draw.markup import Html, paragraph
from puzzlekit.game import AnyGame, Choice
from puzzlekit.games.suika.state import over_twins
from puzzlekit.games.tetris import features

SMALL, USUAL = "tetris:width=5,height=6", "tetris:height=10"
MIXED = {False, True}


def measured(rows: Sequence[str], cleared: int = 0) -> dict[str, float]:
    """Every feature of a board, by the compiled kernel."""
    out = np.zeros(features.COUNT)
    features.measure(_columns(rows), len(rows), 0.0, cleared, 0, features.EVERY_GROUP, out)
    return dict(zip(features.ALL, out.tolist(), strict=True))


def _columns(rows: Sequence[str]) -> Any:
    full = np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), -1) == ord("#")
    return (1 << np.arange(len(rows)))[::-1] @ full


def kits_heights(rows: Sequence[str]) -> list[int]:
    return [column.bit_length() for column in _columns(rows).tolist()]


def kits_holes(rows: Sequence[str]) -> int:
    return int(measured(rows)["holes"])


def kits_features(rows: Sequence[str], cleared: int, *_: Function) -> dict[str, float]:
    every = measured(rows, cleared)
    return {name: every[name] for name in features.FEATURES["study"]}


def kits_transitions(rows: Sequence[str]) -> tuple[int, int]:
    every = measured(rows)
    return int(every["row_transitions"]), int(every["column_transitions"])


def kits_placement(
    game: AnyGame, state: Any, features_of: Function, weights: Mapping[str, float]
) -> Any:
    def worth(after: Any) -> float:
        seen = {} if after.lost else features_of(after.rows, after.lines - state.lines)
        terms = np.multiply([weights[name] for name in seen], list(seen.values()))
        return -np.inf if after.lost else sum(terms.tolist())

    nodes = Search(game, lambda after: 0, 0, 0, 1, np.random.default_rng(0)).moves(state, 1)
    return Choice.best({node.action: worth(node.position) for node in nodes}).action


def boards(wanted: Function) -> Cases:
    def fits(game: AnyGame, state: Any) -> bool:
        return playable(game, state) and "#" in state.rows[-1] and wanted(state.rows)

    return both(positions(SMALL, fits, 8), positions(USUAL, fits, 3))


def rows_of(case: Case) -> tuple[str, ...]:
    return tuple(game_of(case).parse(case["state"]).rows)


def some_features(*names: str) -> Cases:
    return with_each(boards(kits_holes), cleared=[0, 1, 2], _names=[list(names)])


def probe_features(study_features: Function, case: Case) -> Answer:
    found = study_features(rows_of(case), case["cleared"], kits_heights, kits_holes)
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
    every = measured(rows, cleared)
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
        "03.1",
        "heights",
        "column_heights",
        10,
        lambda function, case: function(rows_of(case)),
        [
            Part("no holes", 1, boards(lambda rows: not kits_holes(rows))),
            Part("with holes", 1, boards(kits_holes)),
        ],
        kits_heights,
    ),
    Exercise(
        "03.2",
        "holes",
        "count_holes",
        10,
        lambda function, case: function(rows_of(case)),
        [
            Part("few", 1, boards(lambda rows: kits_holes(rows) < 2)),
            Part("many", 1, boards(lambda rows: kits_holes(rows) > 3)),
        ],
        kits_holes,
    ),
    Exercise(
        "03.3",
        "the study's six features",
        "study_features",
        10,
        probe_features,
        [
            Part("rows and holes", 1, some_features("rows_cleared", "holes")),
            Part("heights", 1, some_features(*features.HEIGHTS[:3])),
            Part("roughness", 1, some_features("roughness")),
        ],
        kits_features,
    ),
    Exercise(
        "03.4",
        "a greedy agent",
        "best_placement",
        15,
        probe_placement,
        [
            Part(
                "every move is safe", 2, both(placements({False}), placements({False}, can_clear))
            ),
            Part(
                "some moves lose", 1, both(placements(MIXED), placements(MIXED, losing_looks_best))
            ),
            Part("all moves lose", 1, placements({True})),
        ],
        kits_placement,
        features_shown,
    ),
    Exercise(
        "03.5",
        "transitions",
        "transitions",
        15,
        probe_transitions,
        [
            Part("along rows", 1, with_each(boards(bool), _direction=["row"])),
            Part("along columns", 2, with_each(boards(bool), _direction=["column"])),
        ],
        kits_transitions,
    ),
    Exercise(
        "03.6",
        "type matching",
        "type_matching",
        10,
        probe_matching,
        [
            ByDistribution(
                "twins in sight",
                2,
                with_each(both(with_twins(1, 1), with_twins(2, 4)), draws=[500]),
            ),
            ByDistribution("none in sight", 1, with_each(with_twins(0, 0, 2), draws=[1000])),
        ],
        stand_ins.built_in("type_matching"),
    ),
]
