"""Our own Suika player: Monte Carlo search, with an evolved heuristic and a value network.

    simulate many drops, once each, and evaluate the pile that each leaves
    the finalists = the few drops with the highest values
    for each finalist:
        simulate it again several times, each followed by the best drop of the next circle
    play the finalist with the highest mean value

The second stage is there because the winners of the first are partly just lucky. A *proposer*, such
as a Q network, can say which drops are worth simulating. Without one, they are evenly spaced.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from puzzlekit.agents.weights import Weights
from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.core.keys import key_of
from puzzlekit.game import Agent, Choice
from puzzlekit.games.suika import fast_engine
from puzzlekit.games.suika.features import FEATURES
from puzzlekit.games.suika.game import Suika
from puzzlekit.games.suika.kernels.network import EMPTY_NETWORK
from puzzlekit.games.suika.kernels.search import LOST, Evaluator, evaluate, evaluate_drops
from puzzlekit.games.suika.rules import NO_TYPE, RULES, Floats, evenly_spaced
from puzzlekit.games.suika.state import Pile, check_pile, over_twins
from puzzlekit.games.suika.values import ValueNetwork

SECOND_DROPS = 10  # tried for the next circle, besides those over its twins
PROPOSED_SECOND_DROPS = 4  # in their place, if there is a proposer
LOSING_RETRY = -1000.0  # the value of a retry that loses, at once or with the next circle


@dataclass
class Planner:
    """The agent that simulates drops, and takes the one that leaves the best pile."""

    weight_vector: Floats  # in the order of FEATURES
    simulations: int
    finalists: int
    retries: int  # of each finalist
    value_network: ValueNetwork | None
    proposer: Agent | None = None

    @property
    def weights(self) -> Weights:
        """The heuristic's weight for each feature."""
        return Weights(zip(FEATURES, self.weight_vector.tolist(), strict=True))

    def __call__(self, game: Suika, state: Pile, rng: Generator) -> Choice:
        check_pile(game, state)
        rng = np.random.default_rng(rng)  # it may be given as a whole number
        evaluator = new_evaluator(self.weight_vector, self.value_network)

        drops = self._candidates(game, state, self.simulations, rng)
        values = _try_drops(evaluator, state, drops, state.next, rng)
        ranked = sorted(values, key=values.__getitem__, reverse=True)
        finalists = sorted(x for x in ranked[: self.finalists] if values[x] > LOST)
        if finalists:
            model = game.model()
            values = {x: self._retry(evaluator, model, state, x, rng) for x in finalists}
        return Choice.best({x: round(value, 2) for x, value in values.items()})

    def _candidates(self, game: Suika, state: Pile, count: int, rng: Generator) -> list[int]:
        """The proposer's best drops; or else evenly spaced ones, and those over twins."""
        if state.lost:
            return []
        if self.proposer is None:
            spaced = evenly_spaced(count, offset=rng.random()).tolist()
            return sorted(set(spaced + over_twins(state)))
        proposal = self.proposer(game, state, rng)
        if not isinstance(proposal, Choice) or not isinstance(proposal.values, Mapping):
            raise PuzzlekitError("A proposer must return a pk.Choice, with a dict of values by x.")
        ranked = sorted(proposal.values, key=proposal.values.__getitem__, reverse=True)
        return sorted(int(game.legal(state, x)) for x in ranked[:count])

    def _retry(
        self, evaluator: Evaluator, model: Suika, state: Pile, x: int, rng: Generator
    ) -> float:
        """The mean value of a drop over several more simulations, which look two drops ahead."""
        total = 0.0
        for _ in range(self.retries):
            after, _ = model.step(state, x, rng)
            # The circle after next is only the model's guess, so it counts as unknown.
            count = PROPOSED_SECOND_DROPS if self.proposer else SECOND_DROPS
            drops = self._candidates(model, after, count, rng)
            next_values = _try_drops(evaluator, after, drops, NO_TYPE, rng)
            second_value = max(next_values.values(), default=LOST)
            if second_value > LOST:
                first_value = evaluate(
                    evaluator, after.array, after.radii, after.height, after.held
                )
                total += (first_value + second_value) / 2
            else:
                total += LOSING_RETRY
        return total / self.retries


def new_evaluator(weights: Floats, value_network: ValueNetwork | None) -> Evaluator:
    """What the kernels need to value a pile."""
    network = value_network.for_kernels() if value_network else EMPTY_NETWORK
    return Evaluator(weights, np.empty(len(FEATURES)), network)


def _try_drops(
    evaluator: Evaluator, state: Pile, drops: list[int], following: int, rng: Generator
) -> dict[int, float]:
    """{x: value} for these drops, each simulated once."""
    if not drops:
        return {}
    values = simulated_values(evaluator, state, drops, following, rng)
    return dict(zip(drops, values.tolist(), strict=True))


def simulated_values(
    evaluator: Evaluator, state: Pile, drops: list[int], following: int, rng: Generator
) -> Floats:
    """The value of each drop, simulated once. `following` is the type that is held after it."""
    values = np.empty(len(drops))
    evaluate_drops(
        evaluator,
        fast_engine.per_thread.space,
        RULES[state.rules],
        state.array,
        state.height,
        state.held,
        following,
        np.array(drops, np.int64),
        key_of(rng),
        values,
    )
    return values
