"""Positions and values for cases to be made of."""

import zlib
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from puzzlekit.core.keys import Dice
from puzzlekit.course.checking.exercise import Case, Function, action_of, game_of
from puzzlekit.game import AnyGame

Cases: TypeAlias = Callable[[Dice], list[Case]]
Wanted: TypeAlias = Callable[[AnyGame, Any], object]

LONGEST_WALK = 300


def new_key(dice: Dice) -> int:
    return dice.below(2**31)


def walk(game: AnyGame, dice: Dice) -> list[Any]:
    """The states of a random game."""
    states = [game.start(new_key(dice))]
    while len(states) < LONGEST_WALK and (actions := game.actions(states[-1])):
        states.append(game.step(states[-1], actions[dice.below(len(actions))], new_key(dice))[0])
    return states


def playable(game: AnyGame, state: Any) -> bool:
    return len(game.actions(state)) > 0


def finished(game: AnyGame, state: Any) -> bool:
    return not game.actions(state)


def positions(spec: str, wanted: Wanted = playable, count: int = 12, name: str = "state") -> Cases:
    """Cases with one state each, from random play: the emptiest first."""

    def cases(dice: Dice) -> list[Case]:
        game, found = game_of({"_game": spec}), list[str]()
        while len(found) < count:
            if fitting := [state for state in walk(game, dice) if wanted(game, state)]:
                found.append(str(fitting[dice.below(len(fitting))]))
        found.sort(key=lambda diagram: -diagram.count("."))
        return [{"_game": spec, name: diagram, "_key": new_key(dice)} for diagram in found]

    return cases


def moves(spec: str, wanted: Wanted = playable, count: int = 10) -> Cases:
    """Cases of one move each, whose `next_state` is as wanted. At least half earn a reward."""

    def cases(dice: Dice) -> list[Case]:
        game, found = game_of({"_game": spec}), list[Case]()
        while len(found) < count:
            for state in dice.shuffled(walk(game, dice)[:-1]):
                action, after, reward = dice.shuffled(game.afterstates(state))[0]
                following, bonus = game.chance(after, new_key(dice))
                if wanted(game, following) and (reward + bonus or len(found) % 2):
                    drawn = {"state": str(state), "after": str(after), "next_state": str(following)}
                    told = {"action": action, "reward": reward + bonus, "_key": new_key(dice)}
                    found.append({"_game": spec, **drawn, **told})
                    break
        return sorted(found, key=lambda case: -case["state"].count("."))

    return cases


def with_each(cases: Cases, **choices: list[Any]) -> Cases:
    """The same cases, with each setting going through its choices in turn."""
    return lambda dice: [
        case | {name: options[number % len(options)] for name, options in choices.items()}
        for number, case in enumerate(cases(dice))
    ]


def only(cases: Cases, *names: str) -> Cases:
    """The same cases, showing no more than these."""
    return lambda dice: [
        {name: value for name, value in case.items() if name in names or name[0] == "_"}
        for case in cases(dice)
    ]


def both(first: Cases, second: Cases) -> Cases:
    return lambda dice: first(dice) + second(dice)


def made_up(case: Case, *about: object, below: int = 100) -> int:
    """An arbitrary value that depends only on the case and on what it is the value of."""
    return Dice(zlib.crc32(repr((case["_key"], *map(str, about))).encode())).below(below)


def chosen(agent: Function, case: Case) -> tuple[AnyGame, Any, Any]:
    """The case's game and state, and the legal action that an agent takes there."""
    game = game_of(case)
    state = game.parse(case["state"])
    action = action_of(agent(game, state, np.random.default_rng(case["_key"])))
    return game, state, game.legal(state, action)
