"""The agents `weighted` and `best`: the planner, with the weights and networks that we ship."""

import dataclasses
import functools
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.random import Generator

from puzzlekit.agents.weights import opened, vector
from puzzlekit.core.errors import PuzzlekitError, whole
from puzzlekit.core.files import PathLike, shipped
from puzzlekit.core.keys import agent_generator
from puzzlekit.game import Agent, as_agent
from puzzlekit.games.suika.cursor import cursor_of
from puzzlekit.games.suika.features import FEATURES, Feature
from puzzlekit.games.suika.game import Suika, needs_pixels
from puzzlekit.games.suika.kernels.features import measure
from puzzlekit.games.suika.planner import Planner, new_evaluator, simulated_values
from puzzlekit.games.suika.rules import NO_TYPE, WIDTH, CircleArray, Floats
from puzzlekit.games.suika.state import Pile
from puzzlekit.games.suika.values import ValueNetwork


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
    value_network: ValueNetwork | PathLike | Literal[True] | None = None,
    proposer: Agent | str | None = None,
) -> Agent:
    """Plan by {feature: weight}, or a file of them; by default, the shipped ones.

    `value_network=True` asks for the shipped value network.
    """
    needs_pixels(game, "weighted")
    if value_network is True:
        value_network = _shipped_network_file()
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
    network = ValueNetwork.load(_shipped_network_file())
    return network if network.fits(game) else None


def _shipped_network_file() -> Path:
    return shipped("data") / "weights" / "suika_outlook.npz"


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
    return simulated_values(new_evaluator(weights, value_network), state, drops, state.next, rng)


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
