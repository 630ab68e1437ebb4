"""The exercises of 07_features."""

import functools
import struct
from collections.abc import Sequence
from typing import Any

import numpy as np

from puzzlekit.core.keys import Dice
from puzzlekit.course.checking.cases import Cases, both, moves, only, playable, positions, with_each
from puzzlekit.course.checking.exercise import Answer, Case, Exercise, Function, Part, game_of
from puzzlekit.games.drop7 import FEATURES, stores
from puzzlekit.games.drop7.grid import ACROSS

GAME = "drop7"
Columns = Sequence[Sequence[int]]


@functools.lru_cache(2**14)
def planes(column: bytes) -> int:
    """A column's codes as four bitboards, each 64 bits above the last."""
    return sum((code >> n & 1) << (64 * n + y) for y, code in enumerate(column) for n in range(4))


@functools.lru_cache(1)  # a lesson asks for the tally and the stuck discs of each board in turn
def _counted(columns: tuple[bytes, ...]) -> list[int]:
    packed = sum(planes(column) << ACROSS * x for x, column in enumerate(columns))
    out = np.empty(len(FEATURES))
    stores.measure((struct.unpack("<4q", packed.to_bytes(32, "little")), 0, 1, 0, False), out)
    return (out / stores.SCALE + 0.5).astype(int).tolist()  # type: ignore[no-any-return]


def counted(columns: Columns) -> list[int]:
    """Every feature as a plain count, by the compiled kernel."""
    return _counted(tuple(map(bytes, columns)))


def kits_stuck(columns: Columns) -> int:
    return counted(columns)[FEATURES.index("stuck")]


def columns_of(case: Case) -> Any:
    if "columns" in case:
        return tuple(map(tuple, case["columns"]))
    return game_of(case).parse(case.get("state") or case["after"]).columns


def probe_tally(tally: Function, case: Case) -> Answer:
    counts = list(tally(columns_of(case)))
    return {"codes 1 to 10": counts[:10]} if case["_codes"] else {"rows 5 to 7": counts[10:]}


def just_opened(dice: Dice) -> list[Case]:
    return [
        case for case in only(moves(GAME, playable, 60), "after")(dice) if "wave" in case["after"]
    ]


def with_stuck(least: int, most: int) -> Cases:
    return positions(GAME, lambda game, state: least <= kits_stuck(state.columns) <= most, 14)


def in_mid_chain(dice: Dice) -> list[Case]:
    """A settled board has no number that equals one of its runs. An afterstate may."""
    return [
        {"columns": [[1 + dice.below(most) for _ in range(dice.below(most + 1))] for _ in range(7)]}
        for most in [3] * 4 + [4] * 12
    ]


def steps(size: int) -> Cases:
    return lambda dice: [
        {
            "weights": [dice.below(9) - 4 for _ in range(size)],
            "x": [dice.shuffled([-1, 2, 3, 0.5])[0] for _ in range(size)],
            "target": 60 + dice.below(20),
            "alpha": alpha,
        }
        for alpha in (0.1, 0.5, 0.01)
    ]


def probe_update(update: Function, case: Case) -> Answer:
    weights, x = np.array(case["weights"], float), np.array(case["x"], float)
    return update(weights, x, case["target"], case["alpha"])


def payments(lost: bool, *greeds: float) -> Cases:
    return lambda dice: [
        {"points": points, "lost": lost}
        | {"alive": 1 + dice.below(3), "greed": greed, "penalty": 5 + dice.below(20)}
        for greed in greeds
        for points in (6, 48, 0, 7 * dice.below(500))
    ]


BOARDS = both(positions(GAME, count=8), just_opened)
TALL = positions(GAME, lambda game, state: max(map(len, state.columns)) > 4)

EXERCISES = [
    Exercise(
        id="07.1",
        title="counting discs",
        function="tally",
        minutes=10,
        probe=probe_tally,
        parts=[
            Part("each kind", 2, with_each(BOARDS, _codes=[True])),
            Part("the top rows", 1, with_each(TALL, _codes=[False])),
        ],
    ),
    Exercise(
        id="07.2",
        title="stuck discs",
        function="stuck_discs",
        minutes=20,
        probe=lambda function, case: function(columns_of(case)),
        parts=[
            Part("one or none", 1, with_stuck(0, 1)),
            Part("several", 1, with_stuck(2, 49)),
            Part("in the middle of a chain", 1, in_mid_chain),
        ],
    ),
    Exercise(
        id="07.3",
        title="a gradient step",
        function="linear_update",
        minutes=10,
        probe=probe_update,
        parts=[Part("one feature", 1, steps(1)), Part("several", 3, both(steps(2), steps(5)))],
    ),
    Exercise(
        id="07.4",
        title="a reward",
        function="shaped_reward",
        minutes=5,
        probe=lambda function, case: function(*case.values()),
        parts=[
            Part("playing on", 2, payments(False, 1, 0, 0.5)),
            Part("losing", 1, payments(True, 1)),
        ],
    ),
]
