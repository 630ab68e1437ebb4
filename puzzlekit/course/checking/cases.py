"""Helpers for case makers: positions and moves from random play, in any game.

A case maker takes all its luck from the dice that it is given, so that one seed always gives the
same cases. `functools.partial` fixes any further arguments:

    Part("it is over", points=1, cases=partial(random_positions, spec=GAME, where=is_finished))
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, TypeVar

from puzzlekit.core.keys import Dice
from puzzlekit.course.checking.exercise import Case, is_hidden
from puzzlekit.game import AnyGame, make

T = TypeVar("T")
Condition: TypeAlias = Callable[[AnyGame, Any], bool]  # on a state of a game

MAX_STATES = 300  # of one random game


def new_key(dice: Dice) -> int:
    """A seed, such as a case has for its "_key"."""
    return dice.below(2**31)


def one_of(dice: Dice, options: Sequence[T]) -> T:
    """One of the options, at random."""
    return options[dice.below(len(options))]


def is_playable(game: AnyGame, state: Any) -> bool:
    """Whether the game goes on."""
    return len(game.actions(state)) > 0


def is_finished(game: AnyGame, state: Any) -> bool:
    """Whether the game is over."""
    return not game.actions(state)


def random_positions(
    dice: Dice, spec: str, where: Condition = is_playable, count: int = 12, name: str = "state"
) -> list[Case]:
    """Cases of one state each, under `name`, that meet the condition `where`; the emptiest first.

    `spec` names the game, as for `pk.make`.
    """
    game = make(spec)
    diagrams: list[str] = []
    while len(diagrams) < count:
        states = [state for state in _random_game(dice, game) if where(game, state)]
        if states:
            diagrams.append(str(one_of(dice, states)))
    diagrams.sort(key=_empty_cells, reverse=True)
    return [{"_game": spec, name: diagram, "_key": new_key(dice)} for diagram in diagrams]


def random_moves(
    dice: Dice, spec: str, next_state_is: Condition = is_playable, count: int = 10
) -> list[Case]:
    """Cases of one move each, the emptiest first. At least half of the moves earn a reward.

    Each has a "state", an "action", the afterstate "after", a "reward" and a "next_state".
    """
    game = make(spec)
    cases: list[Case] = []
    while len(cases) < count:
        needs_reward = len(cases) % 2 == 0
        for state in dice.shuffled(_random_game(dice, game)[:-1]):
            action, after, move_reward = dice.shuffled(game.afterstates(state))[0]
            next_state, chance_reward = game.chance(after, new_key(dice))
            reward = move_reward + chance_reward
            if next_state_is(game, next_state) and (reward != 0 or not needs_reward):
                case = {
                    "_game": spec,
                    "state": str(state),
                    "after": str(after),
                    "next_state": str(next_state),
                    "action": action,
                    "reward": reward,
                    "_key": new_key(dice),
                }
                cases.append(case)
                break
    return sorted(cases, key=lambda case: _empty_cells(case["state"]), reverse=True)


def with_entries(cases: list[Case], **entries: Any) -> list[Case]:
    """The cases, with the same further entries in each."""
    return [case | entries for case in cases]


def with_alternating(cases: list[Case], **options: Sequence[Any]) -> list[Case]:
    """The cases, with further entries that go through their options in turn.

    With `gamma=[0.5, 0.9]`, the first case gets 0.5, the second 0.9, the third 0.5, and so on.
    """
    return [
        case | {name: values[number % len(values)] for name, values in options.items()}
        for number, case in enumerate(cases)
    ]


def keeping_only(cases: list[Case], *names: str) -> list[Case]:
    """The cases, with no entries but these and the hidden ones."""
    return [
        {name: value for name, value in case.items() if name in names or is_hidden(name)}
        for case in cases
    ]


def _random_game(dice: Dice, game: AnyGame) -> list[Any]:
    """The states of a game of random moves, all of whose luck comes from the dice."""
    state = game.start(new_key(dice))
    states = [state]
    while len(states) < MAX_STATES and (actions := game.actions(state)):
        state, _ = game.step(state, one_of(dice, actions), new_key(dice))
        states.append(state)
    return states


def _empty_cells(diagram: str) -> int:
    """The number of dots in a diagram, which is how a grid shows its empty cells."""
    return diagram.count(".")
