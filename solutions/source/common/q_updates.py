"""What the Q-learning exercises share: a table of made-up values around one move."""

from typing import Any

from puzzlekit.agents.table import Table
from puzzlekit.course.checking.cases import made_up
from puzzlekit.course.checking.exercise import Answer, Case, Function, game_of
from puzzlekit.course.checking.fakes import changes
from puzzlekit.draw.markup import Html, table


def values_around(case: Case) -> dict[Any, float]:
    """Illegal moves get the highest values, which shows up an answer that looks at them."""
    game = game_of(case)
    return {
        (state, action): made_up(case, state, action) + 100 * (action not in game.actions(state))
        for state in (game.parse(case["state"]), game.parse(case["next_state"]))
        for action in game.keys
    }


def probe_with(update: Function, case: Case, kind: type[Table], *rates: float) -> Answer:
    game, before = game_of(case), values_around(case)
    state, Q = game.parse(case["state"]), kind(before)
    update(game, Q, state, case["action"], case["reward"], game.parse(case["next_state"]), *rates)
    return changes(before, Q, (state, case["action"]), "Q[state, action]")


def details(case: Case) -> Html:
    game, values = game_of(case), values_around(case)
    rows = []
    for name in ("state", "next_state"):
        state = game.parse(case[name])
        told = (
            f"{values[state, a]}{'' if a in game.actions(state) else ' (illegal)'}"
            for a in game.keys
        )
        rows.append((name, *told))
    return table(["Q before the update", *game.keys], rows)
