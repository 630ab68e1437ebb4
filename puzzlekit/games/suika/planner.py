"""Our own Suika player: Monte Carlo over an evolved evaluation, with a second look at the best."""

import dataclasses
import functools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from puzzlekit.agents.cross_entropy import CrossEntropy
from puzzlekit.agents.evolve import Trial
from puzzlekit.agents.weights import Weights, opened, vector
from puzzlekit.arena.trainer import Trainer
from puzzlekit.core.errors import PuzzlekitError, whole
from puzzlekit.core.files import PathLike, shipped
from puzzlekit.core.keys import key_of
from puzzlekit.game import Agent, Choice
from puzzlekit.games.suika import cursor, judging, twin
from puzzlekit.games.suika.game import Suika
from puzzlekit.games.suika.judging import FEATURES, LOST
from puzzlekit.games.suika.outlook import NO_NETWORK, Outlook
from puzzlekit.games.suika.rules import RULES, WIDTH, Circles, Floats
from puzzlekit.games.suika.state import Pile, over_twins
from puzzlekit.games.suika.study import needs_pixels

FOLLOW_UPS = 10  # places tried for the second circle, besides its twins
DOOMED = -1000.0  # a retry that loses, at once or with the next circle
# Where evolution starts, in the order of FEATURES. Games are too slow to start from nothing.
FIRST_GUESS = (
    *(-0.7, -0.5, -0.15, -0.1, -0.05, 0.15),
    *(-0.15, -0.1, -0.2, -0.25, 0.2),
    *(-0.1, 0, -0.2, -0.05, 0.25, 0.15),
    -0.6,
)


@dataclass
class Planner:
    """A first pass simulates many drops, once each. Its winners are partly just lucky,
    so each finalist is tried again, carefully and with new jitter, along with the next circle."""

    _vector: Floats
    simulations: int
    finalists: int
    retries: int
    _outlook: Outlook | None

    @property
    def weights(self) -> Weights:
        return Weights(zip(FEATURES, self._vector.tolist(), strict=True))

    def __call__(self, game: Suika, state: Pile, rng: np.random.Generator) -> Choice:
        rng, model = np.random.default_rng(rng), game.model()
        network = self._outlook.network() if self._outlook else NO_NETWORK
        judge = self._vector, np.empty(len(FEATURES)), network
        values = {} if state.lost else _rated(state, self.simulations, state.next, judge, rng)
        finalists = sorted(values, key=values.__getitem__, reverse=True)[: self.finalists]
        if finalists and values[finalists[0]] > LOST:
            safe = sorted(x for x in finalists if values[x] > LOST)
            values = {x: self._second_look(model, state, x, judge, rng) for x in safe}
        return Choice.best({x: round(value, 2) for x, value in values.items()})

    def _second_look(
        self, model: Suika, state: Pile, x: int, judge: Any, rng: np.random.Generator
    ) -> float:
        total = 0.0
        for _ in range(self.retries):
            after, _ = model.step(state, x, rng)
            now = judging.worth(after._array, after._radii, after._height, after.held, judge)
            # The circle after next is only the model's guess, so it is not looked at.
            later = LOST if after.lost else max(_rated(after, FOLLOW_UPS, 0, judge, rng).values())
            total += (now + later) / 2 if later > LOST else DOOMED
        return total / self.retries


def _rated(
    state: Pile, count: int, following: int, judge: Any, rng: np.random.Generator
) -> dict[int, float]:
    spaced = ((np.arange(count) + rng.random()) * WIDTH / count).astype(int).tolist()
    drops = sorted({*spaced, *over_twins(state)})
    values, luck = np.empty(len(drops)), (np.array(drops, np.int64), key_of(rng))
    pile = tuple(RULES[state._rules]), state._array, (state._height, state.held, following)
    judging.rate_drops(tuple(twin.space()), *pile, *luck, judge, values)
    return dict(zip(drops, values.tolist(), strict=True))


@functools.cache
def _shipped_weights() -> Floats:
    return vector(shipped("data") / "weights" / "suika_best.json", FEATURES)


def tidiness(circles: Circles, radii: Floats, height: int, held: int = 0) -> float:
    """The shipped evaluation. That gathers the large circles at one wall; here either will do."""
    features, weights = np.empty(len(FEATURES)), _shipped_weights()
    judging.measure(circles, radii, height, held, features)
    side = judging.WEIGHT_RIGHT
    features[side] = np.copysign(features[side], weights[side])
    return float(features @ weights)


def weighted(
    game: Suika,
    weights: Mapping[str, float] | PathLike | None = None,
    simulations: int = 12,
    finalists: int = 0,
    retries: int = 2,
    outlook: Outlook | PathLike | None = None,
) -> Agent:
    """Plan by {feature: weight}, or a file of them; by default, the shipped ones."""
    needs_pixels(game, "weighted")
    chosen = _shipped_weights() if weights is None else vector(weights, FEATURES)
    looks = whole("finalists", finalists, 0, 100), whole("retries", retries, 1, 100)
    learned = None if outlook is None else opened(outlook, Outlook, setting="outlook")
    if learned and (learned.rules, learned.height) != (game.rules, game.height):
        raise PuzzlekitError(
            f"This outlook was learned with rules={learned.rules} and height={learned.height}, "
            f"not with rules={game.rules} and height={game.height}."
        )
    return Planner(chosen, whole("simulations", simulations, 1, WIDTH), *looks, learned)


def best(game: Suika) -> Agent:
    """The shipped weights, with a second look; and in the study's box, the shipped outlook.
    With a cursor, it walks to the planner's choice."""
    pixels = dataclasses.replace(game, controls="pixels")
    learned = Outlook.load(shipped("data") / "weights" / "suika_outlook.npz")
    fits = (learned.rules, learned.height) == (game.rules, game.height)
    planner = weighted(pixels, simulations=80, finalists=10, outlook=learned if fits else None)
    return planner if game.controls == "pixels" else cursor.Walker(pixels, planner)


def cross_entropy(
    game: Suika,
    seed: int,
    generations: int = 7,
    population: int = 20,
    elites: int = 7,
    noise: float = 0.3,
    games: int = 2,
    simulations: int = 12,
) -> Trainer:
    """Evolve the weights in the twin, from a cloud around FIRST_GUESS. Fitness is the score."""
    needs_pixels(game, "cross_entropy")
    simulations = whole("simulations", simulations, 1, WIDTH)
    player = functools.partial(weighted, game, simulations=simulations)
    trial = Trial(game.model(), FEATURES, games, agent=player)
    trainer = CrossEntropy([trial], seed, generations, population, elites, noise)
    trainer.start_near(np.array(FIRST_GUESS))
    trainer.settings["simulations"] = simulations
    return trainer
