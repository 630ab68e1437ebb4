"""The exercises of 13_monte_carlo."""

from collections import Counter
from typing import Any

import numpy as np

from puzzlekit.core.keys import Dice, key_of
from puzzlekit.course.checking.cases import (
    Cases,
    both,
    finished,
    made_up,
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
from puzzlekit.game import AnyGame
from puzzlekit.games.suika import Pile, study
from puzzlekit.games.suika.state import over_twins

from ..common.suika_piles import (
    close_heights,
    close_touches,
    drops,
    losing_drop,
    with_twins,
)

Generator = np.random.Generator
MINI, ROLLOUTS = "2048-mini", 1200
SAME_LUCK = "Every try gets the same luck. Pass `rng` on to `step`."


def games_under_way(dice: Dice) -> list[Case]:
    young = positions(MINI, lambda game, state: sum(state.tiles) <= 6, 2)
    late = positions(MINI, lambda game, state: sum(state.tiles) >= 24 and playable(game, state), 2)
    return with_each(both(young, late), rollouts=[ROLLOUTS], _range=[100])(dice)


def probe_rollout(rollout: Function, case: Case) -> Answer:
    game, rng = game_of(case), np.random.default_rng(case["_key"])
    state = game.parse(case["state"])
    if "rollouts" not in case:
        return rollout(game, state, rng)
    if "_range" in case:
        return np.mean([rollout(game, state, rng) for _ in range(case["rollouts"])])
    watched = Watched(game)
    for _ in range(case["rollouts"]):
        watched.first = True
        rollout(watched, state, rng)
    if len(watched.keys) == 1:
        raise RuntimeError(SAME_LUCK)
    rarest = min(watched.firsts[after] for _, after, _ in game.afterstates(state))
    fair = rarest > case["rollouts"] / 12
    return {"every legal move is often the first": fair}


class Watched:
    """A game that counts the first afterstate of each rollout."""

    def __init__(self, game: AnyGame) -> None:
        self._game, self.first, self.firsts = game, True, Counter[Any]()
        self.keys: set[int] = set()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._game, name)

    def chance(self, after: Any, rng: Any) -> Any:
        self.firsts[after] += self.first
        self.first = False
        self.keys.add(key := key_of(rng))
        return self._game.chance(after, key)

    def step(self, state: Any, action: Any, rng: Any) -> Any:
        after, reward = self._game.afterstate(state, action)
        return self.chance(after, rng)[0], reward


def probe_values(move_values: Function, case: Case) -> Answer:
    """Its `rollout` gives 100, 400, 0 in turn for the states that each move can lead to."""
    game, calls, seen = game_of(case), Counter[Any](), set()
    state = game.parse(case["state"])
    move_to = {
        s: a for a, after, _ in game.afterstates(state) for _, s, _ in game.outcomes(after) or ()
    }

    def rollout(game: AnyGame, start: Any, rng: Generator) -> float:
        if start not in move_to:
            raise RuntimeError("A rollout starts from the state that `game.step` returns.")
        calls[move_to[start]] += 1
        seen.add(start)
        return 100.0 * (calls[move_to[start]] % 3) ** 2 + made_up(case, move_to[start])

    values = move_values(
        game, state, case["rollouts"], rollout, np.random.default_rng(case["_key"])
    )
    if case["rollouts"] > 20:
        return {"each rollout gets its own new tile": len(seen) > len(values)}
    return {action: values[action] for action in sorted(values)}


def distinct_moves(game: AnyGame, state: Any) -> bool:
    """Some move earns points, and no state can follow two different moves."""
    options = game.afterstates(state)
    following = [s for _, after, _ in options for _, s, _ in game.outcomes(after) or ()]
    rewarding = any(reward for *_, reward in options)
    return rewarding and len(set(following)) == len(following) > 3 * len(options)


def probe_reward(turn_reward: Function, case: Case) -> Answer:
    game = game_of(case)
    return turn_reward(game.parse(case["state"]), game.parse(case["next_state"]))


def merged(before: Pile, after: Pile) -> bool:
    return len(after.circles) <= len(before.circles)


def chained(before: Pile, after: Pile) -> bool:
    return len(after.circles) < len(before.circles)


def touches(count: int, merges: bool) -> Cases:
    def wanted(before: Pile, after: Pile) -> bool:
        touched = min(1, study.successors_touched(after))
        return touched == count and merged(before, after) == merges

    return drops(wanted, 4)


def probe_candidates(candidates: Function, case: Case) -> Answer:
    state, rng = game_of(case).parse(case["state"]), np.random.default_rng(case["_key"])
    lists = [list(candidates(state, case["rule"], case["count"], rng)) for _ in range(30)]
    if not all(x == int(x) and 0 <= x < 500 for found in lists for x in found):
        raise ValueError("A drop is a whole number from 0 to 499.")
    if case["rule"] == "steps":
        return sorted(lists[0])
    twins = over_twins(state)

    def has(x: int, found: list[int]) -> bool:
        return any(abs(x - other) <= 1 for other in found)

    others = [sorted(x for x in found if not has(x, twins)) for found in lists]
    return {
        "how many": sorted({len(found) for found in lists}),
        "twins always tried": min(sum(has(x, found) for x in twins) for found in lists),
        "halves of the box with other places": len({x // 250 for found in others for x in found}),
        "those change from call to call": len(set(map(tuple, others))) > 1,
        "several of them in one list": any(len(set(found)) > 1 for found in others),
    }


def by_rule(rule: str) -> Cases:
    """Some twins in sight; none; and more than there is room for."""
    roomy = with_each(both(with_twins(1, 4), with_twins(0, 0)), count=[5, 10, 7])
    return with_each(both(roomy, with_each(with_twins(3, 4, 2), count=[2, 1])), rule=[rule])


class Ledger:
    """Stands in for the model. Its states are the drops made so far, and each is worth a tenth."""

    def __init__(self, loses_at: int) -> None:
        self.loses_at, self.keys = loses_at, list[int]()

    def step(self, state: "Drops", action: int, rng: Generator) -> tuple["Drops", int]:
        if state.lost:
            raise RuntimeError("The game is over, so there is no second drop.")
        self.keys.append(key_of(rng))
        following = Drops([*state, int(action)])
        following.lost = len(following) == self.loses_at
        return following, 7

    def actions(self, state: "Drops") -> range:
        return range(0 if state.lost else 500)


class Drops(list[int]):
    lost = False


def plans(turns: int, loses_at: int) -> Cases:
    return lambda dice: [
        {"x": 20 + 20 * dice.below(20), "turns": turns, "the drop that loses": loses_at or "none"}
        for _ in range(3)
    ]


def probe_simulate(simulate: Function, case: Case) -> Answer:
    def turn_reward(before: Drops, after: Drops) -> float:
        if list(after[:-1]) != list(before):
            raise RuntimeError("Give `turn_reward` the states just before and just after one drop.")
        return after[-1] / 10

    model = Ledger(case["the drop that loses"])
    given = case["x"], case["turns"], turn_reward, lambda state, rng: 50 + sum(state) // 2
    results = [simulate(model, Drops(), *given, np.random.default_rng(seed)) for seed in (0, 1)]
    if len(set(model.keys)) < len(model.keys):
        raise RuntimeError(SAME_LUCK)
    return results[0]


MOVES = positions("2048", distinct_moves, 4)

EXERCISES = [
    Exercise(
        id="13.1",
        title="a rollout",
        function="rollout",
        minutes=5,
        probe=probe_rollout,
        parts=[
            Roughly("the mean of many", 1, games_under_way, 0.04),
            Part(
                "random moves",
                1,
                with_each(positions(MINI, lambda g, s: len(g.actions(s)) > 1, 2), rollouts=[200]),
            ),
            Part("the game is over", 1, positions("2048", finished, 2)),
        ],
    ),
    Exercise(
        id="13.2",
        title="the worth of each move",
        function="move_values",
        minutes=10,
        probe=probe_values,
        parts=[
            Part("the means", 2, with_each(MOVES, rollouts=[1, 3, 6])),
            Part("new luck each time", 1, with_each(MOVES, rollouts=[30])),
        ],
    ),
    Exercise(
        id="13.3",
        title="the study's evaluation",
        function="turn_reward",
        minutes=15,
        probe=probe_reward,
        parts=[
            Part("the height", 1, both(touches(0, merges=False), close_heights)),
            Part("merges", 1, both(touches(0, merges=True), drops(chained, 2))),
            Part("touches", 1, both(close_touches, both(touches(1, False), touches(1, True)))),
            Part("losing", 1, losing_drop),
        ],
    ),
    Exercise(
        id="13.4",
        title="four candidate rules",
        function="candidates",
        minutes=15,
        probe=probe_candidates,
        parts=[Part(rule.replace("_", " "), 1, by_rule(rule)) for rule in study.CANDIDATE_RULES],
    ),
    Exercise(
        id="13.5",
        title="a two-turn look",
        function="simulate",
        minutes=10,
        probe=probe_simulate,
        parts=[
            Part("one turn", 1, plans(1, 0)),
            Part("two turns", 1, both(plans(2, 0), plans(2, 2))),
            Part("the first drop loses", 1, plans(2, 1)),
        ],
    ),
]
