"""Agents that know nothing. Whatever claims to be clever must beat these."""

from typing import Any

import numpy as np

from puzzlekit.arena.batches import CompiledAgent
from puzzlekit.core.keys import below, key_of
from puzzlekit.game import Agent, AnyGame


def at_random(game: AnyGame, state: Any, rng: np.random.Generator) -> Any:
    """Any legal action, each as likely as the others."""
    actions = game.actions(state)
    # A small int key has too few bits for `below`; a Generator passes through as it is.
    return actions[below(key_of(np.random.default_rng(rng)), len(actions))]


class CompiledRandom(CompiledAgent):
    """The random agent of a game that adds a compiled loop, which must make the same picks."""

    games_per_batch = 2000

    def __call__(self, game: AnyGame, state: Any, rng: np.random.Generator) -> Any:
        return at_random(game, state, rng)


def random(game: AnyGame) -> Agent:
    """The agent that plays at random."""
    return lambda game, state, rng: at_random(game, state, rng)


def first(game: AnyGame) -> Agent:
    """The agent that takes the first legal action, as a greedy one does when all values tie."""
    return lambda game, state, rng: game.actions(state)[0]
