"""The exercises of 06_q_learning."""

import itertools
from typing import Any

import numpy as np

from puzzlekit.agents.table import Table
from puzzlekit.core.keys import Dice
from puzzlekit.course.checking.cases import Cases, both, new_key, playable, positions, with_each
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
from puzzlekit.course.checking.fakes import Scripted, shares
from puzzlekit.game import AnyGame

GAME = "drop7"
Generator = np.random.Generator


def has_full_column(game: AnyGame, state: Any) -> bool:
    return 1 < len(game.actions(state)) < 7


def guesses(ties: int, wanted: Function = playable) -> Cases:
    """`ties` legal columns share the highest value. A full column has a higher one still."""

    def cases(dice: Dice) -> list[Case]:
        found = positions(GAME, lambda g, s: wanted(g, s) and len(g.actions(s)) > ties, 2)(dice)
        for case, top in zip(found, (0, -5), strict=True):
            game = game_of(case)
            legal = dice.shuffled(game.actions(game.parse(case["state"])))
            values = {c: top - (n >= ties) * (1 + dice.below(9)) for n, c in enumerate(legal)}
            case |= {"Q for each column": [values.get(c, 50) for c in range(7)], "draws": 1500}
        return found

    return cases


def probe_pick(pick: Function, case: Case) -> Answer:
    game, rng = game_of(case), np.random.default_rng(case["_key"])
    state = game.parse(case["state"])
    Q = Table({(state, c): value for c, value in enumerate(case["Q for each column"])})
    return shares(lambda: pick(game, Q, state, rng), case["draws"])


def truthful(game: AnyGame, updates: list[tuple[Any, ...]]) -> dict[str, bool]:
    """Whether the updates were told of their moves as they really went."""
    states = rewards = bool(updates)
    for key, (state, action, reward, next_state) in enumerate(updates):
        real = game.step(state, action, key) if action in game.actions(state) else (None, None)
        states, rewards = states and real[0] == next_state, rewards and real[1] == reward
    return {"each update gets its move's two states": states, "and its reward": rewards}


def probe_practice(practise: Function, case: Case) -> Answer:
    game, calls = Scripted(case), []
    state, Q = game.parse(case["state"]), Table()

    def update(Q: Any, state: Any, action: Any, reward: float, next_state: Any) -> None:
        calls.append((state, action_of(action), reward, next_state))

    practise(game, Q, state, update, case["trials"], np.random.default_rng(case["_key"]))
    here = [call for call in calls if call[0] == state]
    if case["_asks"] == "where":
        told = {"updates": len(calls), "from this state": len(here)}
        columns = [call[1] for call in here]
        twice = any(one == other for one, other in itertools.pairwise(columns))
        many = {"columns": sorted(set(columns)), "the same one can come twice running": twice}
        return told | (many if case["trials"] > 99 else {})
    return truthful(game, calls)


def openings(dice: Dice) -> list[Case]:
    return [{"_game": GAME, "_key": new_key(dice), "trials": 2 + dice.below(9)} for _ in range(3)]


def probe_loop(learn_game: Function, case: Case) -> Answer:
    game, log, updates, practised = Scripted(case), [], [], set()

    def pick(game: AnyGame, Q: Any, state: Any, rng: Generator) -> Any:
        log.append("pick")
        return min(game.actions(state), key=lambda column: len(state.columns[column]))

    def practise(game: AnyGame, Q: Any, state: Any, update: Any, trials: int, rng: Any) -> None:
        log.append("practise")
        practised.add(trials)

    def update(Q: Any, state: Any, action: Any, reward: float, next_state: Any) -> None:
        log.append("update")
        updates.append((state, action_of(action), reward, next_state))

    rng = np.random.default_rng(case["_key"])
    states, score = learn_game(game, Table(), pick, practise, update, case["trials"], rng)
    if case["_asks"] == "result":
        return {"states": len(states), "the last is lost": states[-1].lost, "score": score}
    told = {"the first calls": log[:4], "trials": sorted(practised), "updates": len(updates)}
    return told | truthful(game, updates)


def diaries(*sizes: int) -> Cases:
    def game(dice: Dice, number: int) -> list[str]:
        return [*("abc"[dice.below(3)] + "xyz"[dice.below(2)] * n for n in range(2 + number % 3))]

    return lambda dice: [{"games": [game(dice, n) for n in range(size)]} for size in sizes]


def repeats_itself(dice: Dice) -> list[Case]:
    a, b, c = dice.shuffled("abcdefgh")[:3]
    return [{"games": [[a, b, a], [c, c, b]]}, {"games": [[b], [c, b, c], [a, a]]}]


def beside_discs(game: AnyGame, state: Any) -> bool:
    return len(game.actions(state)) == 7 and sum(map(len, state.columns)) > 8


def probe_summary(summary: Function, case: Case) -> Answer:
    disc, down, across = summary(game_of(case).parse(case["state"]), case["column"])
    return {"across": across} if case["_asks"] == "across" else {"disc": disc, "down": down}


def summaries(asks: str) -> Cases:
    return with_each(positions(GAME, beside_discs, 28), column=list(range(7)), _asks=[asks])


def views(*wanted: int) -> Cases:
    """Short views, in which each circle is a few pixels wide."""

    def case(dice: Dice, circles: int) -> Case:
        view = [kind for _ in range(circles) for kind in [dice.below(4)] * (1 + dice.below(3))]
        return {"view": view, "x": dice.below(len(view)), "held": 1 + dice.below(3)}

    return lambda dice: [case(dice, 2 + n // 10) | {"_wanted": list(wanted)} for n in range(50)]


def probe_cursor(cursor_features: Function, case: Case) -> Answer:
    found = list(cursor_features(tuple(case["view"]), case["x"], case["held"]))
    return {SIGHT[number]: bool(found[number]) for number in case["_wanted"]}


SIGHT = ("under", "next left", "next right", "any left", "any right")
PRACTICE = both(positions(GAME, count=2), positions(GAME, has_full_column, 2))

EXERCISES = [
    Exercise(
        id="06.1",
        title="a fair pick",
        function="pick",
        minutes=10,
        probe=probe_pick,
        parts=[
            ByDistribution("one is best", 1, both(guesses(1), guesses(1, has_full_column))),
            ByDistribution("several tie", 2, both(guesses(2), guesses(3))),
        ],
    ),
    Exercise(
        id="06.2",
        title="trial drops",
        function="practise",
        minutes=10,
        probe=probe_practice,
        parts=[
            Part("where", 2, with_each(PRACTICE, trials=[3, 0, 150, 150], _asks=["where"])),
            Part("what it learns from", 1, with_each(PRACTICE, trials=[20], _asks=["what"])),
        ],
    ),
    Exercise(
        id="06.3",
        title="the training loop",
        function="learn_game",
        minutes=15,
        probe=probe_loop,
        parts=[
            Part("the game", 2, with_each(openings, _asks=["result"])),
            Part("the learning", 2, with_each(openings, _asks=["calls"])),
        ],
    ),
    Exercise(
        id="06.4",
        title="how often does a state return?",
        function="revisits",
        minutes=15,
        probe=lambda function, case: function([list(game) for game in case["games"]]),
        parts=[
            Part("games of different lengths", 2, diaries(2, 3, 5, 9)),
            Part("a state that returns on another move", 1, repeats_itself),
        ],
    ),
    Exercise(
        id="06.5",
        title="a summary of a move",
        function="summary",
        minutes=15,
        probe=probe_summary,
        parts=[
            Part("the disc, and down", 1, summaries("down")),
            Part("across", 2, summaries("across")),
        ],
    ),
    Exercise(
        id="06.6",
        title="the five cursor features",
        function="cursor_features",
        minutes=15,
        probe=probe_cursor,
        parts=[
            Part("under", 1, views(0)),
            Part("next door", 1, views(1, 2)),
            Part("anywhere", 1, views(3, 4)),
        ],
    ),
]
