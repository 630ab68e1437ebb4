"""The exercises of 08_td_afterstates."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from puzzlekit.core.keys import Dice
from puzzlekit.course.checking.cases import (
    Cases,
    Wanted,
    finished,
    made_up,
    moves,
    new_key,
    only,
    playable,
    positions,
    with_each,
)
from puzzlekit.course.checking.exercise import Answer, Case, Exercise, Function, Part, game_of
from puzzlekit.course.checking.fakes import NudgeOnly, Scripted, changes
from puzzlekit.course.checking.stand_ins import worked_answer
from puzzlekit.draw.markup import Html, paragraph, show, stack
from puzzlekit.game import AnyGame
from puzzlekit.games.twenty48 import Board

from ..common import q_updates


def can_merge(game: AnyGame, state: Any) -> bool:
    return any(reward for _, _, reward in game.afterstates(state))


def updates(next_state_is: Wanted, count: int, *shown: str) -> Cases:
    return with_each(only(moves("2048", next_state_is, count), *shown), alpha=[0.5, 0.1, 0.25])


def q_cases(next_state_is: Wanted, count: int) -> Cases:
    return updates(next_state_is, count, "state", "action", "reward", "next_state")


def td_cases(next_state_is: Wanted, count: int) -> Cases:
    return updates(next_state_is, count, "after", "next_state")


def td_value(case: Case, board: object) -> float:
    return made_up(case, board, below=40) + int(case.get("_shift", 0))


def probe_td(update: Function, case: Case) -> Answer:
    game = game_of(case)
    after, next_state = game.parse(case["after"]), game.parse(case["next_state"])
    boards = [after, next_state, *(later for _, later, _ in game.afterstates(next_state))]
    before: dict[Any, float] = {board: td_value(case, board) for board in boards}
    V = NudgeOnly(before)
    update(game, V, after, next_state, case["alpha"])
    return changes(before, V, after, "V[after]")


def td_values_shown(case: Case) -> Html:
    game = game_of(case)
    options = {
        f"{action}: reward {reward}, V = {td_value(case, later)}": later
        for action, later, reward in game.afterstates(game.parse(case["next_state"]))
    }
    told = "From next_state, the moves lead to:" if options else "next_state has no legal move."
    start = f"V[after] starts at {td_value(case, case['after'])}."
    return stack(paragraph(f"{start} {told}"), show(options, 0.5))


def tuple_cases(*choices: list[int]) -> Cases:
    def crowded(game: AnyGame, state: Board) -> bool:
        return state.tiles.count(0) < 7

    return with_each(positions("2048", crowded, 9, "board"), cells=list(choices))


def cells_shown(case: Case) -> Html:
    board = game_of(case).parse(case["board"])
    return paragraph(f"Those cells hold the tiles {[board.tiles[c] for c in case['cells']]}.")


def networks(*choices: list[list[int]]) -> Cases:
    weights = "the entry at each index of table t is (t + 1) * index"
    return with_each(positions("2048", playable, 6, "board"), tuples=[*choices], weights=[weights])


def probe_network(network_value: Function, case: Case) -> Answer:
    tuples = [tuple(cells) for cells in case["tuples"]]
    weights = [(t + 1.0) * np.arange(16 ** len(cells)) for t, cells in enumerate(tuples)]
    board = game_of(case).parse(case["board"])
    return network_value(board, tuples, weights, worked_answer("08.3"))


def training_games(asked: str) -> Cases:
    def cases(dice: Dice) -> list[Case]:
        return [
            {"_game": spec, "_key": key, "_asked": asked, "alpha": 0.25}
            | {"opening": str(game_of({"_game": spec}).start(key))}
            for spec in ["2048-mini"] * 4 + ["2048"] * (asked == "score")
            for key in [new_key(dice)]
        ]

    return cases


def probe_training(train_game: Function, case: Case) -> Answer:
    class MadeUp(NudgeOnly):
        def __missing__(self, board: Hashable) -> float:
            return made_up(case, board, below=10**9) / 10**8  # fine enough to rule out ties

    game, V, calls = Scripted(case), MadeUp(), []

    def update(game: AnyGame, V: Any, after: Any, next_state: Any, alpha: float) -> None:
        follows = any(next_state == state for _, state, _ in game.outcomes(after) or ())
        calls.append((follows and alpha == case["alpha"], finished(game, next_state)))

    score = train_game(game, V, update, case["alpha"], np.random.default_rng(case["_key"]))
    if case["_asked"] == "score":
        return score
    moves_made = sum(game._keys_given.values())
    return {
        "one update a move": 0 < len(calls) == moves_made,
        "with the right arguments": bool(calls) and all(fits for fits, _ in calls),
        "the last move too": any(last for _, last in calls),
    }


EXERCISES = [
    Exercise(
        id="08.1",
        title="the study's Q update",
        function="q_update",
        minutes=10,
        probe=lambda update, case: q_updates.probe_with(update, case, NudgeOnly, case["alpha"]),
        parts=[
            Part("the game goes on", 2, q_cases(playable, 16)),
            Part("it is over", 1, q_cases(finished, 4)),
        ],
        details=q_updates.details,
    ),
    Exercise(
        id="08.2",
        title="the afterstate update",
        function="td_update",
        minutes=15,
        probe=probe_td,
        parts=[
            Part(
                "the game goes on", 3, with_each(td_cases(can_merge, 12), _shift=[0] * 11 + [-999])
            ),
            Part("it is over", 1, td_cases(finished, 4)),
        ],
        details=td_values_shown,
    ),
    Exercise(
        id="08.3",
        title="a tuple's index",
        function="tuple_index",
        minutes=10,
        probe=lambda function, case: function(
            game_of(case).parse(case["board"]), tuple(case["cells"])
        ),
        parts=[
            Part("two cells", 1, tuple_cases([0, 1], [5, 9], [14, 15])),
            Part("more cells", 1, tuple_cases([0, 1, 4, 5], [4, 5, 6, 7], [0, 1, 2, 4, 5, 6])),
        ],
        details=cells_shown,
    ),
    Exercise(
        id="08.4",
        title="the network's value",
        function="network_value",
        minutes=10,
        probe=probe_network,
        parts=[
            Part("one tuple", 2, networks([[0]], [[0, 1]])),
            Part("several tuples", 1, networks([[0], [5]], [[0, 1, 2], [4, 5], [1, 2, 5, 6]])),
        ],
    ),
    Exercise(
        id="08.5",
        title="the training loop",
        function="train_game",
        minutes=15,
        probe=probe_training,
        parts=[
            Part("it plays by V, and returns the score", 2, training_games("score")),
            Part("it learns from every move", 2, training_games("updates")),
        ],
    ),
]
