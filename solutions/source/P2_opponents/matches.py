"""P2.4 and P2.6: two ladders of matches, one for an evaluation and one for a whole agent."""

import math
import numbers
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from puzzlekit.core.keys import Dice
from puzzlekit.course.checking.budgets import counting_positions
from puzzlekit.course.checking.cases import new_key
from puzzlekit.course.checking.exercise import Answer, Case, Exercise, Function, action_of
from puzzlekit.course.checking.ladders import Move, Rung
from puzzlekit.course.checking.probing import rng_of, state_of
from puzzlekit.games.four import Four, Position

from .opponents import Opponent
from .searching import Evaluate, Search, four_of, middle_first, position_where

OPENING_DISCS = 4
FAIR_FOR = 5  # plies, within which neither player can force a win after an opening
EVALUATION_DEPTH = 2
BUDGET = 300  # positions for each move
ROUNDING = 1e-4  # by which one seat's value may differ from the negative of the other's

NO_SEARCH = "An evaluation must not make positions. Read the board with `game.read_lines(state)`."
NOT_A_NUMBER = "An evaluation must return a number, and not None or NaN. Is a `return` missing?"
IGNORES_ME = (
    "It looks as if it ignores `me`, or uses `game.player(state)` in place of `me`. "
    "The seat `me` need not be the one to move."
)
NOT_OPPOSITE = "Whatever is good for one seat must be just as bad for the other."
MUST_BE_OPPOSITE = (
    "One seat's value must be the negative of the other's, but here your evaluation gives {:g} for "
    "seat 0 and {:g} for seat 1. {} Work out the value for seat 0, and negate it if `me` is 1."
)
ONLY_THE_COLUMN = (
    "The agent returned a tuple or a list, but it must return only the column. `deepen` gives "
    "three things, so write `column, value, depth = deepen(...)`, and then `return column`."
)
OVER_BUDGET = (
    f"The agent makes more than {BUDGET} positions for one move. All its searches, and any "
    "positions that its evaluation or its order makes, share that budget."
)


class Match(NamedTuple):
    """One rung, but for its threshold."""

    name: str
    points: int
    opponent: str
    games: int


EVALUATION_LADDER = (
    Match("beat simple", 2, "simple", 40),
    Match("keep near depth 4", 3, "alpha_beta:depth=4", 140),
    Match("do better than count_lines", 5, "alpha_beta:depth=4", 140),
    Match("beat depth 4", 5, "alpha_beta:depth=4", 140),
)
AGENT_LADDER = (
    Match("random", 2, "random", 10),
    Match("simple", 3, "simple", 12),
    Match("depth 2", 5, "alpha_beta:depth=2", 20),
    Match("depth 4", 5, "alpha_beta:depth=4", 24),
    Match("depth 6", 5, "alpha_beta:depth=6", 44),
)


def play_match(move: Move, case: Case) -> list[float]:
    """Play each random opening from both seats. A win scores 1, a draw a half, and a loss 0."""
    game = four_of(case)
    opponent = Opponent(game)
    dice = Dice(case["_seed"])
    scores = []
    for _ in range(case["games"] // 2):
        opening = position_where(
            dice, game, OPENING_DISCS, lambda state: not opponent.is_decided(state, FAIR_FOR)
        )
        luck = new_key(dice)  # so the next opening does not depend on how these games go
        for seat in (0, 1):
            its_dice = Dice(luck + seat)
            state = opening
            while state.legal_columns:
                if state.player == seat:
                    column = move(state)
                else:
                    column = opponent.move(case["opponent"], state, its_dice)
                state, _ = game.afterstate(state, column)
            scores.append((game.scores(state)[seat] + 1) / 2)
    return scores


def match_cases(dice: Dice, spec: str, opponent: str, games: int) -> list[Case]:
    """The one case of a rung."""
    return [{"_game": spec, "_seed": new_key(dice), "opponent": opponent, "games": games}]


def shallow_move(game: Four, state: Position, evaluate: Evaluate, dice: Dice) -> int:
    """The column that the fixed search chooses with this evaluation.

    It breaks ties at random, or else its order would be worth points to an empty evaluation.
    """

    def order(game: Four, position: Position) -> list[int]:
        if position is state:
            return dice.shuffled(position.legal_columns)
        return middle_first(game, position)

    column, _ = Search(game, state.player, evaluate, order).best(state, EVALUATION_DEPTH)
    return column


def check_both_seats(game: Four, state: Position, evaluate: Evaluate) -> None:
    """Refuse an evaluation whose value for one seat is not the negative of that for the other."""
    for_x = evaluate(game, state, 0)
    for_o = evaluate(game, state, 1)
    if not math.isclose(for_x, -for_o, rel_tol=ROUNDING, abs_tol=ROUNDING):
        mistake = IGNORES_ME if for_x == for_o else NOT_OPPOSITE
        raise ValueError(MUST_BE_OPPOSITE.format(for_x, for_o, mistake))


def probe_evaluation(evaluate_position: Function, case: Case) -> Answer:
    game = four_of(case)
    root = state_of(case)

    def checked(game: Four, state: Position, me: int) -> float:
        made_before = count.positions
        value = evaluate_position(game, state, me)
        if count.positions > made_before:
            raise ValueError(NO_SEARCH)
        if not isinstance(value, numbers.Real) or math.isnan(value):
            raise ValueError(NOT_A_NUMBER)
        return float(value)

    def evaluate(game: Four, state: Position, me: int) -> float:
        """Keeps the values' order, and puts them all below a win."""
        return math.atan(checked(game, state, me))

    with counting_positions(game) as count:
        check_both_seats(game, root, checked)
        return shallow_move(game, root, evaluate, Dice(case["_key"]))


def probe_champion(champion: Function, case: Case) -> Answer:
    game = four_of(case)
    with counting_positions(game, BUDGET, too_many=OVER_BUDGET):
        column = action_of(champion(game, state_of(case), rng_of(case)))
    if isinstance(column, tuple):
        raise ValueError(ONLY_THE_COLUMN)
    return column


def rungs(spec: str, ladder: Sequence[Match], needs: dict[str, float]) -> list[Rung]:
    """A ladder's parts. `needs` has the threshold of each, by its name."""
    return [
        Rung(
            match.name,
            match.points,
            partial(match_cases, spec=spec, opponent=match.opponent, games=match.games),
            threshold=needs[match.name],
            play=play_match,
            is_share=True,
        )
        for match in ladder
    ]


def evaluation(spec: str, needs: dict[str, float]) -> Exercise:
    """The exercise in which the check's shallow search plays with the learner's evaluation."""
    parts = rungs(spec, EVALUATION_LADDER, needs)
    return Exercise("P2.4", "an evaluation", "evaluate_position", 110, probe_evaluation, parts)


def ladder(spec: str, needs: dict[str, float]) -> Exercise:
    """The exercise in which the learner's whole agent plays."""
    parts = rungs(spec, AGENT_LADDER, needs)
    return Exercise("P2.6", "the ladder", "champion", 90, probe_champion, parts)
