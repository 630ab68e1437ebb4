"""The exercises of 17_endgames."""

import math
from typing import Any

import numpy as np

from puzzlekit.core.keys import Dice
from puzzlekit.course.checking.exercise import Answer, Case, Exercise, Function, Part, game_of
from puzzlekit.course.lessons.cases import Cases, both, made_up, positions, with_each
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


def kits_max_n(game: AnyGame, state: Any, value: Function) -> Any:
    rows = np.array([kits_max_n(game, child, value) for child in following(game, state)])
    if len(rows):
        return rows[rows[:, game.player(state)].argmax()].tolist()
    return [value(game, state, player) for player in range(game.players)]


def probe_paranoid(paranoid: Function, case: Case) -> Answer:
    game = game_of(case)
    return paranoid(game, game.parse(case["state"]), kits_alpha_beta, Judge(case))


def kits_paranoid(game: AnyGame, state: Any, search: Function, value: Function) -> dict[str, float]:
    found = (search(game, child, game.player(state), value) for child in following(game, state))
    return dict(zip(game.actions(state), found, strict=True))


SHORT = with_each(endings(TWO, 2, count=4), me=[0])
LONGER = with_each(both(endings(TWO, 3), endings(TWO, 3, seat=1)), me=[1, 0])

EXERCISES = [
    Exercise(
        "17.1",
        "minimax",
        "minimax",
        10,
        probe_search,
        [Part("two cards each", 1, SHORT), Part("three cards, from either seat", 2, LONGER)],
        kits_search,
    ),
    Exercise(
        "17.2",
        "alpha-beta",
        "alpha_beta",
        25,
        probe_search,
        [
            Part("the same values", 2, both(SHORT, LONGER)),
            Part("fewer endings", 2, with_each(endings(TWO, 4, count=2), me=[0], _pruned=[True])),
        ],
        kits_alpha_beta,
    ),
    Exercise(
        "17.3",
        "who shows first",
        "bounds",
        5,
        lambda bounds, case: bounds([list(row) for row in case["table"]]),
        [Part("the order matters", 1, tables(False)), Part("it does not", 1, tables(True))],
        kits_bounds,
    ),
    Exercise(
        "17.4",
        "max-n",
        "max_n",
        15,
        probe_max_n,
        [
            Part("two players", 1, endings(TWO, 2)),
            Part("three players", 2, endings(THREE, 2, count=4)),
        ],
        kits_max_n,
    ),
    Exercise(
        "17.5",
        "the paranoid search",
        "paranoid",
        10,
        probe_paranoid,
        [
            Part("from seat 0", 1, endings(THREE, 2)),
            Part("from another", 1, endings(THREE, 2, seat=1)),
        ],
        kits_paranoid,
    ),
]
