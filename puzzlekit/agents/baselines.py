"""Agents that know nothing. Whatever claims to be clever must beat these."""

from typing import Any

import numpy as np

from puzzlekit.arena.evaluation import CompiledAgent
from puzzlekit.core.keys import below, key_of
from puzzlekit.game import Agent, AnyGame


def at_random(game: AnyGame, state: Any, rng: np.random.Generator) -> Any:
    actions = game.actions(state)
    # A small int key has too few bits for `below`; a Generator passes through as it is.
    return actions[below(key_of(np.random.default_rng(rng)), len(actions))]


class CompiledRandom(CompiledAgent):
    """A game adds its whole-game loop, which must make the same picks."""

    games_per_batch = 2000

    def __call__(self, game: AnyGame, state: Any, rng: np.random.Generator) -> Any:
        return at_random(game, state, rng)


def random(game: AnyGame) -> Agent:
    """Each legal action is as likely as any other."""
    return lambda game, state, rng: at_random(game, state, rng)


def first(game: AnyGame) -> Agent:
    """Always the first legal action: what a learner does while all its values are equal."""
    return lambda game, state, rng: game.actions(state)[0]
