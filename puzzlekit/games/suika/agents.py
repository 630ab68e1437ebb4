"""Our own Suika player: Monte Carlo search, with an evolved heuristic and a value network.

    simulate many drops, once each, and evaluate the pile that each leaves
    the finalists = the few drops with the highest values
    for each finalist:
        simulate it again several times, each followed by the best drop of the next circle
    play the finalist with the highest mean value

The second stage is there because the winners of the first are partly just lucky. A *proposer*, such as
a Q network, can say which drops are worth simulating. Without one, they are evenly spaced.
"""

import dataclasses
import functools
import zlib
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from puzzlekit.agents.weights import Weights, opened, vector
from puzzlekit.core.errors import PuzzlekitError, whole
from puzzlekit.core.files import PathLike, shipped
from puzzlekit.core.keys import agent_generator, key_of
from puzzlekit.game import Agent, Choice, as_agent
from puzzlekit.games.suika import fast_engine
from puzzlekit.games.suika.cursor import cursor_of
from puzzlekit.games.suika.features import FEATURES, Feature
from puzzlekit.games.suika.game import Suika, needs_pixels
from puzzlekit.games.suika.kernels.features import measure
from puzzlekit.games.suika.kernels.network import EMPTY_NETWORK
from puzzlekit.games.suika.kernels.search import LOST, Evaluator, evaluate, evaluate_drops
from puzzlekit.games.suika.rules import NO_TYPE, RULES, WIDTH, CircleArray, Floats, evenly_spaced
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
        evaluator = _evaluator(self.weight_vector, self.value_network)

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
        return sorted(game.legal(state, x) for x in ranked[:count])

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


def _evaluator(weights: Floats, value_network: ValueNetwork | None) -> Evaluator:
    network = value_network.for_kernels() if value_network else EMPTY_NETWORK
    return Evaluator(weights, np.empty(len(FEATURES)), network)


def _try_drops(
    evaluator: Evaluator, state: Pile, drops: list[int], following: int, rng: Generator
) -> dict[int, float]:
    """{x: value} for these drops, each simulated once."""
    if not drops:
        return {}
    values = _simulated_values(evaluator, state, drops, following, rng)
    return dict(zip(drops, values.tolist(), strict=True))


def _simulated_values(
    evaluator: Evaluator, state: Pile, drops: list[int], following: int, rng: Generator
) -> Floats:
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


@dataclass
class Walker:
    """The agent that steers the cursor to where an agent of the pixel game would drop."""

    pixel_game: Suika
    agent: Agent
    _plan: tuple[Pile, int] | None = None  # the last pile that it saw, and its goal there

    def __call__(self, game: Suika, state: Pile, rng: Generator) -> str:
        cursor = cursor_of(game, state)
        goal = self._goal(dataclasses.replace(state, cursor=None, waited=0))
        if goal == cursor or "left" not in game.actions(state):
            return "drop"
        return "left" if goal < cursor else "right"

    def _goal(self, pile: Pile) -> int:
        if self._plan is not None:
            planned_pile, goal = self._plan
            if planned_pile == pile:
                return goal
        # Its luck comes from the pile, so that it wants the same at every step of the way.
        rng = agent_generator(zlib.crc32(str(pile).encode()))
        goal = int(self.agent(self.pixel_game, pile, rng).action)
        self._plan = pile, goal
        return goal


def weighted(
    game: Suika,
    weights: Mapping[str, float] | PathLike | None = None,
    simulations: int = 12,
    finalists: int = 0,
    retries: int = 2,
    value_network: ValueNetwork | PathLike | None = None,
    proposer: Agent | str | None = None,
) -> Agent:
    """Plan by {feature: weight}, or a file of them; by default, the shipped ones."""
    needs_pixels(game, "weighted")
    return Planner(
        weight_vector=_shipped_weights() if weights is None else vector(weights, FEATURES),
        simulations=whole("simulations", simulations, 1, WIDTH),
        finalists=whole("finalists", finalists, 0, 100),
        retries=whole("retries", retries, 1, 100),
        value_network=None if value_network is None else _opened_for(game, value_network),
        proposer=None if proposer is None else as_agent(game, proposer),
    )


def _opened_for(game: Suika, value_network: ValueNetwork | PathLike) -> ValueNetwork:
    network: ValueNetwork = opened(value_network, ValueNetwork, setting="value_network")
    if not network.fits(game):
        raise PuzzlekitError(
            f"This value network was learned with rules={network.rules} and "
            f"height={network.height}, not with rules={game.rules} and height={game.height}."
        )
    return network


def best(game: Suika) -> Agent:
    """The planner with the shipped weights and, in the study's box, the shipped value network.

    With a cursor, it walks to the planner's choice.
    """
    pixel_game = dataclasses.replace(game, controls="pixels")
    value_network = shipped_value_network(game)
    planner = weighted(pixel_game, simulations=80, finalists=10, value_network=value_network)
    return planner if game.controls == "pixels" else Walker(pixel_game, planner)


def shipped_value_network(game: Suika) -> ValueNetwork | None:
    """The value network that comes with the kit, if this game has the study's rules and box."""
    network = ValueNetwork.load(shipped("data") / "weights" / "suika_outlook.npz")
    return network if network.fits(game) else None


def either_wall_values(
    state: Pile, drops: list[int], value_network: ValueNetwork | None, rng: Generator
) -> Floats:
    """The planner's value of each drop, after one simulation of it.

    The shipped weights gather the large circles at one particular wall. Here it is the wall that is
    heavier already, for a network whose inputs cannot tell left from right.
    """
    weights = _shipped_weights().copy()
    features = np.empty(len(FEATURES))
    measure(state.array, state.radii, state.height, state.held, features)
    side = Feature.WEIGHT_RIGHT
    weights[side] = np.copysign(weights[side], features[side])
    return _simulated_values(_evaluator(weights, value_network), state, drops, state.next, rng)


def shipped_heuristic(
    circles: CircleArray, radii: Floats, height: int, held: int = NO_TYPE
) -> float:
    """The value of a pile by the shipped weights, made the same for its mirror image.

    Those weights gather the large circles at one particular wall. Here either wall will do.
    """
    weights = _shipped_weights()
    features = np.empty(len(FEATURES))
    measure(circles, radii, height, held, features)
    side = Feature.WEIGHT_RIGHT
    features[side] = np.copysign(features[side], weights[side])
    return float(features @ weights)


@functools.cache
def _shipped_weights() -> Floats:
    return vector(shipped("data") / "weights" / "suika_best.json", FEATURES)
