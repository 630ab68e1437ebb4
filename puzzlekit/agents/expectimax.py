"""Expectimax: look ahead in a solo game with luck (Russell and Norvig 2021, "Stochastic Games").

The tree has two kinds of node, which take turns. At a state the player chooses, and takes the
maximum. At an afterstate, which is the position just after that move, chance chooses, and the
outcomes are averaged.

    max_value(s, depth):
        if the game is over: return the value of a lost game
        return the maximum, over the actions, of  r + chance_value(after, depth − 1)

    chance_value(after, depth):
        if depth is 0: return evaluate(after)
        return the sum, over the outcomes s', of  p(s') [r' + max_value(s', depth)]

r is the reward of the action, and r' any that chance gives. Depth counts the player's moves. So a
search of depth 1 tries each move, and evaluates its afterstate.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from puzzlekit.core.errors import PuzzlekitError, number, whole
from puzzlekit.game import Agent, AnyGame, Choice

# The evaluation function: an estimate of the reward still to come from an afterstate.
Evaluation: TypeAlias = Callable[[Any], float]

SAMPLES = 5
MAX_DEPTH = 20


@dataclass
class Expectimax:
    """One search. `likelihood` is the probability that chance leads to a node from the root."""

    game: AnyGame
    evaluate: Evaluation
    rng: np.random.Generator
    cutoff: float  # a node that is less likely than this is evaluated, and not searched
    lost: float  # the value of a finished game
    samples: int  # how often chance is tried, in a game that cannot list its outcomes

    def action_values(self, state: Any, depth: int, likelihood: float = 1) -> dict[Any, float]:
        """For each action: its reward, plus the value of its afterstate."""
        values = {}
        for action in self.game.candidates(state):
            after, reward = self.game.afterstate(state, action)
            values[action] = reward + self.chance_value(after, depth - 1, likelihood)
        return values

    def max_value(self, state: Any, depth: int, likelihood: float = 1) -> float:
        """The value of a state: that of its best action."""
        values = self.action_values(state, depth, likelihood)
        return max(values.values(), default=self.lost)

    def chance_value(self, after: Any, depth: int, likelihood: float) -> float:
        """The value of an afterstate: the average over what chance may do."""
        if depth == 0 or likelihood < self.cutoff:
            return self.evaluate(after)
        terms = []
        for probability, state, reward in self.outcomes(after):
            value = reward + self.max_value(state, depth, likelihood * probability)
            terms.append(probability * value)
        return math.fsum(terms)

    def outcomes(self, after: Any) -> Sequence[tuple[float, Any, float]]:
        """Each (probability, state, reward) that may follow; or, failing a list, some samples."""
        listed = self.game.outcomes(after)
        if listed:
            return listed
        sampled = [self.game.chance(after, self.rng) for _ in range(self.samples)]
        return [(1 / self.samples, state, reward) for state, reward in sampled]


def expectimax(
    game: AnyGame,
    depth: int = 2,
    evaluate: Evaluation | None = None,
    cutoff: float = 0,
    lost: float = 0,
    samples: int = SAMPLES,
) -> Agent:
    """The agent that searches `depth` moves ahead. Without `evaluate`, every leaf is worth 0."""
    check_settings(game, depth, cutoff, lost, samples)
    evaluation = as_evaluation(evaluate)

    def agent(game: AnyGame, state: Any, rng: np.random.Generator) -> Choice:
        rng = np.random.default_rng(rng)  # in case it was given as a seed
        search = Expectimax(game.model(), evaluation, rng, cutoff, lost, samples)
        return Choice.best(search.action_values(state, depth))

    return agent


def greedy(game: AnyGame, evaluate: Evaluation | None = None) -> Agent:
    """The agent that takes the highest reward + evaluate(afterstate): a search of depth 1."""
    evaluation = as_evaluation(evaluate)

    def agent(game: AnyGame, state: Any, rng: np.random.Generator) -> Choice:
        state = game.sample(state, rng)  # unlike `expectimax`, this also plays card games
        values = {}
        for action in game.candidates(state):
            after, reward = game.afterstate(state, action)
            values[action] = reward + evaluation(after)
        return Choice.best(values)

    return agent


def check_settings(game: AnyGame, depth: int, cutoff: float, lost: float, samples: int) -> None:
    """Refuse a search that cannot be run."""
    if game.players > 1:
        raise PuzzlekitError(f"Expectimax is for one player, and {game.name} has {game.players}.")
    whole("depth", depth, 1, MAX_DEPTH)
    number("cutoff", cutoff, 0, 1)
    number("lost", lost)
    whole("samples", samples, 1)


def as_evaluation(evaluate: Evaluation | None) -> Evaluation:
    """The evaluation function that was given; or, for None, one that is always 0."""
    if evaluate is None:
        return lambda after: 0
    if not callable(evaluate):
        raise PuzzlekitError(f"evaluate must be a function of a position, not {evaluate!r}.")
    return evaluate
