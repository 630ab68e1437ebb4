"""The exercises of 05_values."""

from typing import Any

import numpy as np

from puzzlekit.agents.table import Table
from puzzlekit.course.checking.cases import (
    Cases,
    finished,
    made_up,
    moves,
    new_key,
    only,
    playable,
    with_each,
)
from puzzlekit.course.checking.exercise import (
    Answer,
    ByDistribution,
    Case,
    Exercise,
    Function,
    Part,
    game_of,
)
from puzzlekit.course.checking.fakes import shares
from puzzlekit.draw.markup import Html, show

from ..common import q_updates

MINI = "2048-mini"


def reward_lists(*lengths: int) -> Cases:
    return lambda dice: [{"rewards": [4 << dice.below(4) for _ in range(n)]} for n in lengths]


def backups(*gammas: float) -> Cases:
    return with_each(only(moves(MINI), "state", "action"), gamma=list(gammas))


def outcomes_of(case: Case) -> Any:
    game = game_of(case)
    return game.outcomes(game.afterstate(game.parse(case["state"]), case["action"])[0])


def probe_backup(backup: Function, case: Case) -> Answer:
    game = game_of(case)
    V = Table({state: made_up(case, state) for _, state, _ in outcomes_of(case)})
    return backup(game, V, game.parse(case["state"]), case["action"], case["gamma"])


def outcomes_shown(case: Case) -> Html:
    numbered = enumerate(outcomes_of(case), 1)
    return show({f"{n}. p = {p:.3f}, V = {made_up(case, s)}": s for n, (p, s, _) in numbered}, 0.5)


def choices(*epsilons: float) -> Cases:
    return lambda dice: [
        {
            "values": dict(zip(actions, dice.shuffled(range(lowest, lowest + 20)), strict=False)),
            "epsilon": epsilon,
            "draws": 3000,
            "_key": new_key(dice),
        }
        for epsilon in epsilons
        for lowest in (1, -30)
        for actions in (("up", "left"), ("left", "right", "down"), ("up", "left", "right", "down"))
    ]


def probe_choice(choose: Function, case: Case) -> Answer:
    rng = np.random.default_rng(case["_key"])
    return shares(lambda: choose(dict(case["values"]), case["epsilon"], rng), case["draws"])


def updates(next_state_is: Any) -> Cases:
    shown = only(moves(MINI, next_state_is), "state", "action", "reward", "next_state")
    return with_each(shown, alpha=[0.5, 0.1], gamma=[0.5, 0.9, 1])


EXERCISES = [
    Exercise(
        id="05.1",
        title="a discounted return",
        function="discounted_return",
        minutes=5,
        probe=lambda function, case: function(list(case["rewards"]), case["gamma"]),
        parts=[
            Part("no discount", 1, with_each(reward_lists(1, 3, 6, 0), gamma=[1])),
            Part("a discount", 1, with_each(reward_lists(2, 3, 4, 8, 5), gamma=[0.5, 0.9, 0])),
        ],
    ),
    Exercise(
        id="05.2",
        title="a Bellman backup",
        function="backup",
        minutes=15,
        probe=probe_backup,
        parts=[Part("no discount", 2, backups(1)), Part("a discount", 2, backups(0.5, 0.9))],
        details=outcomes_shown,
    ),
    Exercise(
        id="05.3",
        title="explore or exploit",
        function="epsilon_greedy",
        minutes=10,
        probe=probe_choice,
        parts=[
            ByDistribution("never exploring", 1, choices(0)),
            ByDistribution("sometimes exploring", 2, choices(0.4, 1)),
        ],
    ),
    Exercise(
        id="05.4",
        title="the Q update",
        function="q_update",
        minutes=15,
        probe=lambda f, case: q_updates.probe_with(f, case, Table, case["alpha"], case["gamma"]),
        parts=[
            Part("the game goes on", 3, updates(playable)),
            Part("it is over", 1, updates(finished)),
        ],
        details=q_updates.details,
    ),
]
