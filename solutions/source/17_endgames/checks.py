"""The exercises of 17_endgames."""

import math
from typing import Any

import numpy as np

from puzzlekit.core.keys import Dice
from puzzlekit.course.checking.cases import Cases, both, made_up, positions, with_each
from puzzlekit.course.checking.exercise import Answer, Case, Exercise, Function, Part, game_of
from puzzlekit.game import AnyGame

TWO, THREE = "sushigo:players=2,rounds=1", "sushigo:players=3,rounds=1"


def endings(spec: str, cards: int, seat: int = 0, count: int = 3) -> Cases:
    """Hands of different cards, and no chopsticks. `value` is arbitrary, and never ties."""

    def wanted(game: AnyGame, state: Any) -> bool:
        if len(state.hands[0]) != cards or game.player(state) != seat:
            return False
        plain = not any("chopsticks" in row for row in (*state.tables, *state.hands))
        return plain and all(len(set(hand)) == cards for hand in state.hands)

    return with_each(positions(spec, wanted, count), value=["a made-up number for each ending"])


class Judge:
    """Stands in for `value`, and counts its calls."""

    def __init__(self, case: Case) -> None:
        self.case, self.calls = case, 0

    def __call__(self, game: AnyGame, state: Any, seat: int) -> float:
        if game.actions(state):
            raise RuntimeError("`value` is only for positions where the game is over.")
        self.calls += 1
        return made_up(self.case, state.tables, seat, below=10**5) / 1000


def following(game: AnyGame, state: Any) -> list[Any]:
    return [game.chance(after, 0)[0] for _, after, _ in game.afterstates(state)]


def kits_search(game: AnyGame, state: Any, me: int, value: Function, *window: float) -> float:
    """Negamax. With no window, nothing is pruned."""

    def search(at: Any, sign: int, floor: float, ceiling: float) -> float:
        mover = 1 if game.player(at) == me else -1
        if mover != sign:
            return -search(at, mover, -ceiling, -floor)
        best = -math.inf
        for child in following(game, at):
            if not window or best < ceiling:
                best = max(best, search(child, sign, max(floor, best), ceiling))
        return best if best > -math.inf else sign * float(value(game, at, me))

    return search(state, 1, *(window or (-math.inf, math.inf)))


def kits_alpha_beta(game: AnyGame, state: Any, me: int, value: Function, *window: float) -> float:
    return kits_search(game, state, me, value, *(window or (-math.inf, math.inf)))


def probe_search(search: Function, case: Case) -> Answer:
    game, judge, ours = game_of(case), Judge(case), Judge(case)
    found = search(game, game.parse(case["state"]), case["me"], judge)
    if "_pruned" not in case or found is None:
        return found
    right = kits_alpha_beta(game, game.parse(case["state"]), case["me"], ours)
    # Halfway to minimax, as a search that goes on after a tie is right too, and sees more.
    allowed = (ours.calls + math.factorial(4) ** 2) / 2
    return {"the value is right": found == right, "endings are pruned": judge.calls < allowed}


def tables(equal: bool) -> Cases:
    def one(dice: Dice, rows: int, columns: int) -> Case:
        while True:
            table = np.reshape(dice.shuffled(range(-9, 12))[: rows * columns], (rows, columns))
            low, high = kits_bounds(table)
            if (low == high) == equal and (columns == 2 or high != table.max(1).min()):
                return {"table": table.tolist()}

    return lambda dice: [one(dice, 2, 2), one(dice, 2, 3), one(dice, 4, 3)]


def kits_bounds(table: Any) -> tuple[float, float]:
    return np.min(table, 1).max(), np.max(table, 0).min()


def probe_max_n(max_n: Function, case: Case) -> Answer:
    game = game_of(case)
    return max_n(game, game.parse(case["state"]), Judge(case))


def probe_paranoid(paranoid: Function, case: Case) -> Answer:
    game = game_of(case)
    return paranoid(game, game.parse(case["state"]), kits_alpha_beta, Judge(case))


SHORT = with_each(endings(TWO, 2, count=4), me=[0])
LONGER = with_each(both(endings(TWO, 3), endings(TWO, 3, seat=1)), me=[1, 0])

EXERCISES = [
    Exercise(
        id="17.1",
        title="minimax",
        function="minimax",
        minutes=10,
        probe=probe_search,
        parts=[Part("two cards each", 1, SHORT), Part("three cards, from either seat", 2, LONGER)],
    ),
    Exercise(
        id="17.2",
        title="alpha-beta",
        function="alpha_beta",
        minutes=25,
        probe=probe_search,
        parts=[
            Part("the same values", 2, both(SHORT, LONGER)),
            Part("fewer endings", 2, with_each(endings(TWO, 4, count=2), me=[0], _pruned=[True])),
        ],
    ),
    Exercise(
        id="17.3",
        title="who shows first",
        function="bounds",
        minutes=5,
        probe=lambda bounds, case: bounds([list(row) for row in case["table"]]),
        parts=[Part("the order matters", 1, tables(False)), Part("it does not", 1, tables(True))],
    ),
    Exercise(
        id="17.4",
        title="max-n",
        function="max_n",
        minutes=15,
        probe=probe_max_n,
        parts=[
            Part("two players", 1, endings(TWO, 2)),
            Part("three players", 2, endings(THREE, 2, count=4)),
        ],
    ),
    Exercise(
        id="17.5",
        title="the paranoid search",
        function="paranoid",
        minutes=10,
        probe=probe_paranoid,
        parts=[
            Part("from seat 0", 1, endings(THREE, 2)),
            Part("from another", 1, endings(THREE, 2, seat=1)),
        ],
    ),
]
