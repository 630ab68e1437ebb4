"""The exercises of 00_play."""

from typing import Any

import numpy as np

from puzzlekit.core.keys import Dice
from puzzlekit.course.checking.cases import Cases, both, chosen, new_key, playable, positions
from puzzlekit.course.checking.exercise import (
    Answer,
    ByStrength,
    Case,
    Exercise,
    Function,
    Part,
    action_of,
    game_of,
)
from puzzlekit.course.checking.fakes import Scripted
from puzzlekit.draw.markup import Html, table
from puzzlekit.game import AnyGame

# The solution's mean, less four standard errors of a mean of this many games.
STRENGTH_GAMES, STRENGTH_THRESHOLD = 40, 5300
AGENTS = {"always the first legal action": 0, "always the last legal action": -1}


def whole_games(spec: str) -> Cases:
    def cases(dice: Dice) -> list[Case]:
        game, keys = game_of({"_game": spec}), [new_key(dice) for _ in range(4)]
        return [
            {"_game": spec, "_key": key, "opening": str(game.start(key)), "agent": agent}
            for key, agent in zip(keys, [*AGENTS] * 2, strict=True)
        ]

    return cases


def probe_play_game(play_game: Function, case: Case) -> Answer:
    def agent(game: AnyGame, state: Any, rng: Any) -> Any:
        return game.actions(state)[AGENTS[case["agent"]]]

    return play_game(Scripted(case), agent, np.random.default_rng(case["_key"]))


def probe_action(agent: Function, case: Case) -> Answer:
    game = game_of(case)
    return action_of(agent(game, game.parse(case["state"]), np.random.default_rng(case["_key"])))


def probe_reward(agent: Function, case: Case) -> Answer:
    game, state, action = chosen(agent, case)
    return {"the reward of the chosen move": game.afterstate(state, action)[1]}


def rewards(game: AnyGame, state: Any) -> set[float]:
    return {reward for _, _, reward in game.afterstates(state)}


def rewards_shown(case: Case) -> Html:
    game = game_of(case)
    actions, _, earned = zip(*game.afterstates(game.parse(case["state"])), strict=True)
    return table(["legal move", *actions], [("reward", *earned)])


def down_is_blocked(game: AnyGame, state: Any) -> bool:
    return playable(game, state) and "down" not in game.actions(state)


def only_up(dice: Dice) -> list[Case]:
    row = " ".join(map(str, dice.shuffled([2, 4, 8, 16, 32])[:4]))
    return [{"_game": "2048", "state": ". . . .\n" * 3 + row, "_key": new_key(dice)}]


EXERCISES = [
    Exercise(
        id="00.1",
        title="play a whole game",
        function="play_game",
        minutes=10,
        probe=probe_play_game,
        parts=[
            Part("a 2×2 game", 1, whole_games("2048-mini")),
            Part("2048", 2, whole_games("2048")),
        ],
    ),
    Exercise(
        id="00.2",
        title="a rule of thumb",
        function="corner_agent",
        minutes=5,
        probe=probe_action,
        parts=[
            Part("down is legal", 1, positions("2048", lambda g, s: "down" in g.actions(s))),
            Part("down is not", 1, both(positions("2048", down_is_blocked, 40), only_up)),
        ],
    ),
    Exercise(
        id="00.3",
        title="look before you move",
        function="greedy_agent",
        minutes=10,
        probe=probe_reward,
        parts=[
            Part("points to win", 2, positions("2048", lambda g, s: len(rewards(g, s)) > 1)),
            Part("no points to win", 1, positions("2048", lambda g, s: rewards(g, s) == {0})),
        ],
        details=rewards_shown,
    ),
    Exercise(
        id="00.4",
        title="an agent of your own",
        function="my_agent",
        minutes=25,
        probe=probe_action,
        parts=[
            ByStrength(
                "playing strength",
                4,
                lambda dice: [{"_game": "2048", "_seed": new_key(dice), "games": STRENGTH_GAMES}],
                STRENGTH_THRESHOLD,
                max_moves=1500,
            )
        ],
    ),
]
