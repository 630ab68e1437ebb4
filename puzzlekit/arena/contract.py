"""Whether a game keeps the contract that agents, replays and evaluations count on."""

import math
import pickle
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

import cloudpickle
import numpy as np

from puzzlekit.arena.episode import opening, result_row
from puzzlekit.core.errors import IllegalAction, PuzzlekitError, whole
from puzzlekit.core.keys import Dice
from puzzlekit.draw.markup import Html, box, paragraph
from puzzlekit.draw.scene import picture
from puzzlekit.game import AnyGame, as_game

Rule: TypeAlias = tuple[str, object]  # what must hold, and whether it does


def check_game(game: AnyGame | str, games: int = 5, moves: int = 40) -> Html:
    """Play at random, and raise an error that names the first rule that the game breaks."""
    game = as_game(game)
    moves_made = 0
    for seed in range(whole("games", games, 1, 10_000)):
        dice = Dice(seed)
        state = opening(game, seed)
        _require([("The same key must give the same opening", opening(game, seed) == state)], state)
        for _ in range(whole("moves", moves, 1, 100_000)):
            _require(_rules_of_a_state(game, state), state)
            actions = game.actions(state)
            if not actions:
                break
            action = actions[dice.below(len(actions))]
            key = dice.below(2**53)
            rules = _rules_of_a_move(game, state, action, key)
            _require(rules, state, f", with the action {action!r}")
            state, _ = game.step(state, action, key)
            moves_made += 1
    told = f"✓ {game.name} kept the contract in {moves_made:,} random moves."
    return box("right", paragraph(told))


def _require(rules: Iterable[Rule], state: Any, more: str = "") -> None:
    try:
        broken = next((rule for rule, holds in rules if not holds), None)
    except Exception as error:
        raise PuzzlekitError(
            f"The game raised {type(error).__name__}: {error}\nIt was here{more}:\n{state}"
        ) from error
    if broken:
        raise PuzzlekitError(f"{broken}. It does not here{more}:\n{state}")


def _rules_of_a_state(game: AnyGame, state: Any) -> Iterator[Rule]:
    hashable = getattr(state, "__hash__", None)
    yield "A state must be hashable, like a tuple or a frozen dataclass", hashable
    copy = pickle.loads(cloudpickle.dumps(state))
    yield "A state must equal its own copy", copy == state and hash(copy) == hash(state)
    yield "parse(str(state)) must give the state back", game.parse(str(state)) == state
    yield "A state must draw itself with a width", picture(state).width > 0
    actions = list(game.actions(state))
    yield "Each legal action must be listed once", len(set(actions)) == len(actions)
    columns = result_row(game, state, seed=0, seat=0, rewards=0, moves=0)
    yield "The headline must be a column of the results", game.headline in columns
    if not actions:
        return
    seat = game.player(state)
    view = game.view(state, seat)
    yield "The mover's view must offer the same actions", list(game.actions(view)) == actions
    yield "A sample must agree with its view", game.view(game.sample(view, 1), seat) == view
    candidates = set(game.candidates(view))
    yield "Candidates must be legal", candidates and candidates <= set(actions)
    yield "An illegal action must raise IllegalAction", _refuses_illegal_action(game, state)


def _rules_of_a_move(game: AnyGame, state: Any, action: Any, key: int) -> Iterator[Rule]:
    before = str(state)
    step = game.step(state, action, key)
    after, reward = game.afterstate(state, action)
    yield "A move must leave its state unchanged", str(state) == before
    yield "An afterstate must need no luck", game.afterstate(state, action) == (after, reward)
    repeats = all(game.step(state, action, key) == step for _ in range(3))
    yield "The same key must give the same luck", repeats
    next_state, bonus = game.chance(after, key)
    yield "A step must be an afterstate and then chance", step == (next_state, reward + bonus)
    yield "A reward must be a finite number", math.isfinite(reward + bonus)
    with_generator = game.step(state, action, np.random.default_rng(key))
    yield "A step must accept a NumPy generator", with_generator
    last_frame = game.frames(state, action, key)[-1]
    yield "A move's frames must end in its result", last_frame.text == picture(next_state).text
    outcomes = game.outcomes(after)
    if outcomes is None:
        return
    total = sum(probability for probability, _, _ in outcomes)
    yield "The chances of the outcomes must add up to 1", math.isclose(total, 1)
    listed = [(outcome, extra) for _, outcome, extra in outcomes]
    yield "Chance must give one of the outcomes", (next_state, bonus) in listed


def _refuses_illegal_action(game: AnyGame, state: Any) -> bool:
    try:
        game.step(state, "no such action", 0)
    except IllegalAction:
        return True
    return False
