"""Which agent answers when a person asks what to play."""

import contextlib
from typing import Any, NamedTuple

import numpy as np

from puzzlekit.agents.mcts import Search
from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.game import Agent, AnyGame

ROLLOUTS = 300  # in all, for one piece of advice
HORIZON = 20  # moves in each rollout


class Advice(NamedTuple):
    agent: str  # its name
    action: Any


def adviser(game: AnyGame) -> Agent:
    """The game's best agent, or else a search that needs only the rules."""
    with contextlib.suppress(PuzzlekitError):  # it has none, or none for these options
        return game.agent("best")
    if game.players > 1:
        return Search(rollouts=ROLLOUTS, moves=HORIZON)
    return monte_carlo


def monte_carlo(game: AnyGame, state: Any, rng: np.random.Generator) -> Any:
    """Monte Carlo search, which shares a fixed number of rollouts among the actions."""
    guess = game.sample(state, rng)
    rollouts = max(1, ROLLOUTS // len(game.candidates(guess)))
    agent = game.agent("monte_carlo", rollouts=rollouts, horizon=HORIZON)
    return agent(game, guess, rng)
