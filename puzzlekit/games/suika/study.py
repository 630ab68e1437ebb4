"""The players of Poelsma's Suika study (2025) that drop on a pixel: matching, and Monte Carlo."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from puzzlekit.core.errors import unknown, whole
from puzzlekit.game import Agent, Choice
from puzzlekit.games.suika.game import Suika, needs_pixels
from puzzlekit.games.suika.rules import TENTHS, TYPE, WIDTH, Y, evenly_spaced
from puzzlekit.games.suika.state import Pile, check_pile, over_twins

CANDIDATE_RULES = ("random", "steps", "type_matching", "combined")
TOUCHING = 1.0  # pixels: the largest gap that counts as a touch, and rise that counts as none
MERGE_REWARD = 3
# The study does not say what losing is worth.
LOSING_REWARD = -1000
LOSING_SECOND_REWARD = -100  # where the second drop of a simulation loses


def drops_by(rule: str, state: Pile, count: int, rng: Generator) -> list[int]:
    """The x of each drop to try, by one of CANDIDATE_RULES: at least one, and at most `count`."""
    if rule == "steps":
        return [int(x) for x in evenly_spaced(count)]
    twins = [] if rule == "random" else over_twins(state)
    if rule == "type_matching":
        count = min(count, max(1, len(twins)))
    anywhere = rng.choice(WIDTH, count, replace=False).tolist()
    shuffled_twins = rng.permutation(np.array(twins, int)).tolist()
    each_once = list(dict.fromkeys(shuffled_twins + anywhere))
    return each_once[:count]


def type_matching(game: Suika) -> Agent:
    """The agent that drops over a random twin that can be seen; or, if there is none, anywhere."""
    needs_pixels(game, "type_matching")

    def agent(game: Suika, state: Pile, rng: Generator) -> int:
        check_pile(game, state)
        [x] = drops_by("combined", state, 1, np.random.default_rng(rng))
        return x

    return agent


def turn_reward(before: Pile, after: Pile) -> int:
    """The study's reward for a drop.

    It is 3 for each merge, 1 if the pile is no higher, and 1 for each circle of the next type that
    the dropped one touches.
    """
    if after.lost:
        return LOSING_REWARD
    merges = len(before.array) + 1 - len(after.array)
    reward = MERGE_REWARD * merges + successors_touched(after)
    if top_of(after) <= top_of(before) + TOUCHING:
        reward += 1
    return reward


def top_of(pile: Pile) -> float:
    """The y of the highest point of the pile."""
    circles = pile.array
    tops = circles[:, Y] / TENTHS + pile.radii[circles[:, TYPE]]
    return float(tops.max(initial=0))


def successors_touched(pile: Pile) -> int:
    """How many circles of the next type the last dropped circle touches."""
    rows = pile.array.tolist()
    if not rows:
        return 0
    radii = pile.radii
    last_type, last_x, last_y = rows[-1]
    touched = 0
    for kind, x, y in rows:
        if kind == last_type + 1:
            distance = math.dist((x, y), (last_x, last_y)) / TENTHS
            if distance - radii[kind] - radii[last_type] <= TOUCHING:
                touched += 1
    return touched


@dataclass
class MonteCarlo:
    """The agent that simulates each candidate drop once, and takes the highest reward."""

    candidates: str  # one of CANDIDATE_RULES
    turns: int
    simulations: int

    def __call__(self, game: Suika, state: Pile, rng: Generator) -> Choice:
        check_pile(game, state)
        rng = np.random.default_rng(rng)  # it may be given as a whole number
        model = game.model()
        drops = [] if state.lost else drops_by(self.candidates, state, self.simulations, rng)
        shuffled = rng.permutation(drops).tolist()  # so that ties go at random
        values = {x: self._simulate(model, state, x, rng) for x in shuffled}
        from_left_to_right = dict(sorted(values.items()))
        return Choice(Choice.best(values).action, from_left_to_right)

    def _simulate(self, model: Suika, state: Pile, x: int, rng: Generator) -> int:
        after, _ = model.step(state, x, rng)
        reward = turn_reward(state, after)
        if self.turns == 1 or after.lost:
            return reward
        # One drop of the second circle: over a twin if the rule looks for them, and else anywhere.
        rule = "random" if self.candidates == "steps" else self.candidates
        [second_x] = drops_by(rule, after, 1, rng)
        later, _ = model.step(after, second_x, rng)
        return reward + max(LOSING_SECOND_REWARD, turn_reward(after, later))


def monte_carlo(
    game: Suika, candidates: str = "combined", turns: int = 2, simulations: int = 50
) -> Agent:
    """The study's planner, which simulates in the fast engine. The defaults are its best."""
    needs_pixels(game, "monte_carlo")
    if candidates not in CANDIDATE_RULES:
        raise unknown("rule for candidates called", candidates, CANDIDATE_RULES)
    turns = whole("turns", turns, 1, 2)
    simulations = whole("simulations", simulations, 1, WIDTH)
    return MonteCarlo(candidates, turns, simulations)
