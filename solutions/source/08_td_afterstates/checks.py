"""The exercises of 08_td_afterstates."""

from collections.abc import Hashable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from puzzlekit.agents.table import Table
from puzzlekit.core.keys import Dice
from puzzlekit.course.checking.cases import (
    Condition,
    is_finished,
    is_playable,
    keeping_only,
    new_key,
    random_moves,
    random_positions,
    with_alternating,
    with_entries,
)
from puzzlekit.course.checking.exercise import Answer, Case, Exercise, Function, Part, game_of
from puzzlekit.course.checking.fakes import FixedLuckGame
from puzzlekit.course.checking.probing import arbitrary_value, rng_of, state_of
from puzzlekit.course.checking.stand_ins import worked_answer
from puzzlekit.draw.markup import Html, paragraph, show, stack
from puzzlekit.game import AnyGame, make

from ..common.value_updates import report_update, run_q_update, show_q_values

if TYPE_CHECKING:  # importing 2048 compiles its table of slides, which loading must not wait for
    from puzzlekit.games.twenty48 import Board

GAME = "2048"
ALPHAS = [0.5, 0.1, 0.25]

worked_tuple_index = worked_answer("08.3")

# 08.1: the study's Q update


class NudgeOnlyTable(Table):
    """A table that, like a network, is only read with [key] and changed with `nudge`."""

    def __setitem__(self, key: Hashable, value: float) -> None:
        raise TypeError("Change a value with .nudge(key, amount), which works on a network too.")

    def get(self, *_: Any) -> Any:
        raise TypeError("Read a value with [key], which works on a network too.")

    def nudge(self, key: Hashable, amount: float) -> None:
        super().__setitem__(key, self[key] + amount)


def q_updates(dice: Dice, next_state_is: Condition, count: int) -> list[Case]:
    """Moves for Q to learn from, with various learning rates."""
    moves = random_moves(dice, GAME, next_state_is, count)
    cases = keeping_only(moves, "state", "action", "reward", "next_state")
    return with_alternating(cases, alpha=ALPHAS)


def probe_q_update(q_update: Function, case: Case) -> Answer:
    """What the update changes in a table of arbitrary values."""
    return run_q_update(q_update, case, NudgeOnlyTable, settings=[case["alpha"]])


# 08.2: the afterstate update


def td_updates(dice: Dice, next_state_is: Condition, count: int) -> list[Case]:
    """Afterstates and the states that followed them, with various learning rates."""
    cases = keeping_only(random_moves(dice, GAME, next_state_is, count), "after", "next_state")
    return with_alternating(cases, alpha=ALPHAS)


def can_merge(game: AnyGame, state: Any) -> bool:
    """Whether some move earns a reward."""
    return any(reward > 0 for _, _, reward in game.afterstates(state))


def td_updates_in_mid_game(dice: Dice) -> list[Case]:
    """Updates whose next state offers a reward. In the last, every value is far below 0."""
    cases = with_entries(td_updates(dice, next_state_is=can_merge, count=12), _shift=0)
    cases[-1]["_shift"] = -999
    return cases


def value_before(case: Case, board: object) -> float:
    """The arbitrary value that V starts with for a board."""
    shift: int = case.get("_shift", 0)
    return arbitrary_value(case, board, below=40) + shift


def probe_td_update(td_update: Function, case: Case) -> Answer:
    """What the update changes in a table of arbitrary values."""
    game = game_of(case)
    after = state_of(case, "after")
    next_state = state_of(case, "next_state")
    next_afters = [board for _, board, _ in game.afterstates(next_state)]
    before = {board: value_before(case, board) for board in [after, next_state, *next_afters]}
    V = NudgeOnlyTable(before)
    td_update(game, V, after, next_state, case["alpha"])
    return report_update(before, V, key=after, label="V[after]")


def show_td_values(case: Case) -> Html:
    """The value that is updated, and the reward and the value of each move that can come next."""
    pictures = {
        f"{action}: reward {reward}, V = {value_before(case, board)}": board
        for action, board, reward in game_of(case).afterstates(state_of(case, "next_state"))
    }
    start = f"V[after] starts at {value_before(case, case['after'])}."
    moves = "From next_state, the moves lead to:" if pictures else "next_state has no legal move."
    return stack(paragraph(f"{start} {moves}"), show(pictures, scale=0.5))


# 08.3: a tuple's index

SHORT_TUPLES = [[0, 1], [5, 9], [14, 15]]
LONG_TUPLES = [[0, 1, 4, 5], [4, 5, 6, 7], [0, 1, 2, 4, 5, 6]]


def boards_and_cells(dice: Dice, tuples: list[list[int]]) -> list[Case]:
    """Crowded boards, with each of the tuples in turn."""

    def is_crowded(game: AnyGame, state: "Board") -> bool:
        return state.tiles.count(0) < 7

    cases = random_positions(dice, GAME, where=is_crowded, count=9, name="board")
    return with_alternating(cases, cells=tuples)


def probe_tuple_index(tuple_index: Function, case: Case) -> Answer:
    """The index of the case's cells on its board."""
    return tuple_index(state_of(case, "board"), tuple(case["cells"]))


def show_cells(case: Case) -> Html:
    """The tiles in the case's cells."""
    board = state_of(case, "board")
    tiles = [board.tiles[cell] for cell in case["cells"]]
    return paragraph(f"Those cells hold the tiles {tiles}.")


# 08.4: the network's value

# Two networks of each kind. A network is given as its list of tuples.
ONE_TUPLE = [[[0]], [[0, 1]]]
SEVERAL_TUPLES = [[[0], [5]], [[0, 1, 2], [4, 5], [1, 2, 5, 6]]]


def boards_and_networks(dice: Dice, networks: list[list[list[int]]]) -> list[Case]:
    """Boards, with each of the networks in turn."""
    boards = random_positions(dice, GAME, count=6, name="board")
    cases = with_alternating(boards, tuples=networks)
    return with_entries(cases, weights="the entry at each index of table t is (t + 1) * index")


def probe_network_value(network_value: Function, case: Case) -> Answer:
    """The board's value, with the weights that the case describes and the worked 08.3."""
    tuples = [tuple(cells) for cells in case["tuples"]]
    weights = [(t + 1.0) * np.arange(16 ** len(cells)) for t, cells in enumerate(tuples)]
    return network_value(state_of(case, "board"), tuples, weights, worked_tuple_index)


# 08.5: the training loop


def training_games(dice: Dice, asks: str) -> list[Case]:
    """Four small games from their openings; and a full one too, where the score is compared."""
    specs = ["2048-mini"] * 4
    if asks == "score":
        specs.append(GAME)
    cases = []
    for spec in specs:
        key = new_key(dice)
        opening = str(make(spec).start(key))
        cases.append(
            {"_game": spec, "_key": key, "_asked": asks, "alpha": 0.25, "opening": opening}
        )
    return cases


def probe_train_game(train_game: Function, case: Case) -> Answer:
    """The score of a game that is played by arbitrary values, or how `update` is called in it."""
    game = FixedLuckGame(case)
    right_arguments = []  # these two have an entry for each call of `update`
    game_was_over = []

    class ArbitraryValues(NudgeOnlyTable):
        def __missing__(self, board: Hashable) -> float:
            return arbitrary_value(case, board, below=10**9) / 10**8  # fine enough to rule out ties

    def update(game: AnyGame, V: Any, after: Any, next_state: Any, alpha: float) -> None:
        can_follow = any(next_state == state for _, state, _ in game.outcomes(after) or ())
        right_arguments.append(can_follow and alpha == case["alpha"])
        game_was_over.append(is_finished(game, next_state))

    score = train_game(game, ArbitraryValues(), update, case["alpha"], rng_of(case))
    if case["_asked"] == "score":
        return score
    updates = len(right_arguments)
    return {
        "one update a move": updates > 0 and updates == game.moves_made,
        "with the right arguments": updates > 0 and all(right_arguments),
        "the last move too": any(game_was_over),
    }


EXERCISES = [
    Exercise(
        id="08.1",
        title="the study's Q update",
        function="q_update",
        minutes=10,
        probe=probe_q_update,
        parts=[
            Part(
                "the game goes on",
                points=2,
                cases=partial(q_updates, next_state_is=is_playable, count=16),
            ),
            Part(
                "it is over", points=1, cases=partial(q_updates, next_state_is=is_finished, count=4)
            ),
        ],
        details=show_q_values,
        kit_versions=["05.4", "puzzlekit.agents.q_learning:q_update"],
    ),
    Exercise(
        id="08.2",
        title="the afterstate update",
        function="td_update",
        minutes=15,
        probe=probe_td_update,
        parts=[
            Part("the game goes on", points=3, cases=td_updates_in_mid_game),
            Part(
                "it is over",
                points=1,
                cases=partial(td_updates, next_state_is=is_finished, count=4),
            ),
        ],
        details=show_td_values,
        kit_versions=["puzzlekit.agents.td:td_update"],
    ),
    Exercise(
        id="08.3",
        title="a tuple's index",
        function="tuple_index",
        minutes=10,
        probe=probe_tuple_index,
        parts=[
            Part(
                "two cells",
                points=1,
                cases=partial(boards_and_cells, tuples=SHORT_TUPLES),
            ),
            Part(
                "more cells",
                points=1,
                cases=partial(boards_and_cells, tuples=LONG_TUPLES),
            ),
        ],
        details=show_cells,
        diagrams=["board"],
    ),
    Exercise(
        id="08.4",
        title="the network's value",
        function="network_value",
        minutes=10,
        probe=probe_network_value,
        parts=[
            Part(
                "one tuple",
                points=2,
                cases=partial(boards_and_networks, networks=ONE_TUPLE),
            ),
            Part(
                "several tuples",
                points=1,
                cases=partial(boards_and_networks, networks=SEVERAL_TUPLES),
            ),
        ],
        diagrams=["board"],
        kit_versions=[
            "puzzlekit.games.twenty48.values:Network.__getitem__",
            "puzzlekit.games.twenty48.kernels.ntuples:afterstate_value",
            "puzzlekit.games.twenty48.kernels.values:read_from_python",
        ],
    ),
    Exercise(
        id="08.5",
        title="the training loop",
        function="train_game",
        minutes=15,
        probe=probe_train_game,
        parts=[
            Part(
                "it plays by V, and returns the score",
                points=2,
                cases=partial(training_games, asks="score"),
            ),
            Part(
                "it learns from every move", points=2, cases=partial(training_games, asks="updates")
            ),
        ],
        diagrams=["opening"],
        kit_versions=[
            "puzzlekit.agents.td:episodes",
            "puzzlekit.games.twenty48.training:GreedyTrainer.step",
        ],
    ),
]
