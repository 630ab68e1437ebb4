"""Whether a game keeps the contract that agents, replays and evaluations count on."""

import math
import pickle
from collections.abc import Iterator
from typing import Any

import numpy as np

from puzzlekit.arena.runner import opening, result_row
from puzzlekit.core.errors import IllegalAction, PuzzlekitError, whole
from puzzlekit.core.keys import Dice
from puzzlekit.draw.markup import Html, box, paragraph
from puzzlekit.draw.scene import picture
from puzzlekit.game import AnyGame, as_game


def check_game(game: AnyGame | str, games: int = 5, moves: int = 40) -> Html:
    """Play at random, and raise an error that names the first rule that the game breaks."""
    game, count = as_game(game), 0
    for seed in range(whole("games", games, 1, 10_000)):
        dice, state = Dice(seed), opening(game, seed)
        _require(
            iter([("The same key must give the same opening", opening(game, seed) == state)]), state
        )
        for _ in range(whole("moves", moves, 1, 100_000)):
            _require(_of_a_state(game, state), state)
            if not (actions := game.actions(state)):
                break
            action, key = actions[dice.below(len(actions))], dice.below(2**53)
            _require(_of_a_move(game, state, action, key), state, f", with the action {action!r}")
            state, count = game.step(state, action, key)[0], count + 1
    return box("right", paragraph(f"✓ {game.name} kept the contract in {count:,} random moves."))


def _require(rules: Iterator[tuple[str, object]], state: Any, more: str = "") -> None:
    try:
        broken = next((rule for rule, holds in rules if not holds), None)
    except Exception as error:
        raise PuzzlekitError(
            f"The game raised {type(error).__name__}: {error}\nIt was here{more}:\n{state}"
        ) from error
    if broken:
        raise PuzzlekitError(f"{broken}. It does not here{more}:\n{state}")


def _of_a_state(game: AnyGame, state: Any) -> Iterator[tuple[str, object]]:
    from joblib.externals.loky.backend.reduction import dumps

    yield (
        "A state must be hashable, like a tuple or a frozen dataclass",
        getattr(state, "__hash__", None),
    )
    copy = pickle.loads(dumps(state))
    yield "A state must equal its own copy", copy == state and hash(copy) == hash(state)
    yield "parse(str(state)) must give the state back", game.parse(str(state)) == state
    yield "A state must draw itself with a width", picture(state).width > 0
    actions = list(game.actions(state))
    yield "Each legal action must be listed once", len(set(actions)) == len(actions)
    yield (
        "The headline must be a column of the results",
        game.headline in result_row(game, state, 0, 0, 0, 0),
    )
    if actions:
        view = game.view(state, seat := game.player(state))
        yield "The mover's view must offer the same actions", list(game.actions(view)) == actions
        yield "A sample must agree with its view", game.view(game.sample(view, 1), seat) == view
        yield "Candidates must be legal", set() < set(game.candidates(view)) <= set(actions)
        yield "An illegal action must raise IllegalAction", _refuses(game, state)


def _of_a_move(game: AnyGame, state: Any, action: Any, key: int) -> Iterator[tuple[str, object]]:
    before = str(state)
    result, (after, reward) = game.step(state, action, key), game.afterstate(state, action)
    yield "A move must leave its state unchanged", str(state) == before
    yield "An afterstate must need no luck", game.afterstate(state, action) == (after, reward)
    yield (
        "The same key must give the same luck",
        all(game.step(state, action, key) == result for _ in range(3)),
    )
    following, bonus = game.chance(after, key)
    yield "A step must be an afterstate and then chance", result == (following, reward + bonus)
    yield "A reward must be a finite number", math.isfinite(result[1])
    yield (
        "A step must accept a NumPy generator",
        game.step(state, action, np.random.default_rng(key)),
    )
    yield (
        "A move's frames must end in its result",
        game.frames(state, action, key)[-1].text == picture(following).text,
    )
    if (outcomes := game.outcomes(after)) is not None:
        yield (
            "The chances of the outcomes must add up to 1",
            math.isclose(sum(p for p, _, _ in outcomes), 1),
        )
        yield (
            "Chance must give one of the outcomes",
            (following, bonus) in [(s, r) for _, s, r in outcomes],
        )


def _refuses(game: AnyGame, state: Any) -> bool:
    try:
        game.step(state, "no such action", 0)
    except IllegalAction:
        return True
    return False
