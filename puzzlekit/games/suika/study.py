"""The players of Poelsma's Suika study (2025) that drop on a pixel: matching, and Monte Carlo."""

import math
from dataclasses import dataclass

import numpy as np

from puzzlekit.core.errors import PuzzlekitError, unknown, whole
from puzzlekit.game import Agent, Choice
from puzzlekit.games.suika.game import Suika
from puzzlekit.games.suika.rules import TENTHS, WIDTH
from puzzlekit.games.suika.state import Pile, over_twins

CANDIDATE_RULES = ("random", "steps", "type_matching", "combined")
TOUCHING = 1.0  # pixels: the largest gap that counts as a touch, and rise that counts as none
LOSING = -1000


def needs_pixels(game: Suika, agent: str) -> None:
    if game.controls != "pixels":
        raise PuzzlekitError(f"{agent} drops on a pixel. With a cursor, try regression or q.")


def drops_by(rule: str, state: Pile, count: int, rng: np.random.Generator) -> list[int]:
    """At most `count` places to try, and at least one."""
    if rule == "steps":
        return list(map(int, (np.arange(count) + 0.5) * WIDTH / count))
    twins = [] if rule == "random" else over_twins(state)
    if rule == "type_matching":
        count = min(count, max(1, len(twins)))
    anywhere = rng.choice(WIDTH, count, replace=False).tolist()
    return list(dict.fromkeys([*rng.permutation(np.array(twins, int)).tolist(), *anywhere]))[:count]


def type_matching(game: Suika) -> Agent:
    """Over a random twin that can be seen; or, if there is none, anywhere."""
    needs_pixels(game, "type_matching")
    return lambda game, state, rng: drops_by("combined", state, 1, np.random.default_rng(rng))[0]


def turn_reward(before: Pile, after: Pile) -> int:
    """3 for each circle fewer, 1 if the pile is no higher, and 1 for each circle of the next type
    that the dropped one touches. The study does not say what losing is worth."""
    if after.lost:
        return LOSING
    old, new = before._array, after._array
    higher = top_of(after) > top_of(before) + TOUCHING
    return 3 * (len(old) + 1 - len(new)) + (not higher) + successors_touched(after)


def top_of(pile: Pile) -> float:
    circles = pile._array
    return float((circles[:, 2] / TENTHS + pile._radii[circles[:, 0]]).max(initial=0))


def successors_touched(pile: Pile) -> int:
    rows, radii = pile._array.tolist(), pile._radii
    kind, *centre = rows[-1] if rows else (0,)
    gaps = (math.dist(at, centre) / TENTHS - radii[t] for t, *at in rows if t == kind + 1)
    return sum(bool(gap - radii[kind] <= TOUCHING) for gap in gaps)


@dataclass
class MonteCarlo:
    candidates: str
    turns: int
    simulations: int

    def __call__(self, game: Suika, state: Pile, rng: np.random.Generator) -> Choice:
        model, rng = game.model(), np.random.default_rng(rng)
        drops = drops_by(self.candidates, state, self.simulations, rng) if not state.lost else []
        values = {x: self._simulate(model, state, x, rng) for x in rng.permutation(drops).tolist()}
        return Choice(Choice.best(values).action, dict(sorted(values.items())))

    def _simulate(self, model: Suika, state: Pile, x: int, rng: np.random.Generator) -> int:
        after, _ = model.step(state, x, rng)
        if self.turns == 1 or after.lost:
            return turn_reward(state, after)
        # One place for the second circle: over a twin if the rule looks for them, else anywhere.
        rule = "random" if self.candidates == "steps" else self.candidates
        later, _ = model.step(after, drops_by(rule, after, 1, rng)[0], rng)
        return turn_reward(state, after) + max(LOSING // 10, turn_reward(after, later))


def monte_carlo(
    game: Suika, candidates: str = "combined", turns: int = 2, simulations: int = 50
) -> Agent:
    """Simulate each candidate drop once, in the twin, and take the best. Ties go at random."""
    needs_pixels(game, "monte_carlo")
    if candidates not in CANDIDATE_RULES:
        raise unknown("rule for candidates called", candidates, CANDIDATE_RULES)
    counts = whole("turns", turns, 1, 2), whole("simulations", simulations, 1, WIDTH)
    return MonteCarlo(candidates, *counts)
