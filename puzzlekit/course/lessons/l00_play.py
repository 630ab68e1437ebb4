"""The exercises of 00_play."""

from typing import Any

import numpy as np

from puzzlekit.core.keys import Dice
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
from puzzlekit.course.lessons import stand_ins
from puzzlekit.course.lessons.cases import Cases, both, chosen, new_key, playable, positions
from puzzlekit.course.lessons.doubles import Scripted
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
        "00.1",
        "play a whole game",
        "play_game",
        10,
        probe_play_game,
        [Part("a 2×2 game", 1, whole_games("2048-mini")), Part("2048", 2, whole_games("2048"))],
        stand_ins.play_game,
    ),
    Exercise(
        "00.2",
        "a rule of thumb",
        "corner_agent",
        5,
        probe_action,
        [
            Part("down is legal", 1, positions("2048", lambda g, s: "down" in g.actions(s))),
            Part("down is not", 1, both(positions("2048", down_is_blocked, 40), only_up)),
        ],
        stand_ins.built_in("first"),
    ),
    Exercise(
        "00.3",
        "look before you move",
        "greedy_agent",
        10,
        probe_reward,
        [
            Part("points to win", 2, positions("2048", lambda g, s: len(rewards(g, s)) > 1)),
            Part("no points to win", 1, positions("2048", lambda g, s: rewards(g, s) == {0})),
        ],
        stand_ins.built_in("greedy"),
        rewards_shown,
    ),
    Exercise(
        "00.4",
        "an agent of your own",
        "my_agent",
        25,
        probe_action,
        [
            ByStrength(
                "playing strength",
                4,
                lambda dice: [{"_game": "2048", "_seed": new_key(dice), "games": STRENGTH_GAMES}],
                STRENGTH_THRESHOLD,
                max_moves=1500,
            )
        ],
        stand_ins.built_in("expectimax:depth=1"),
    ),
]
