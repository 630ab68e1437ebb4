"""The players of the Sushi Go study by Cuervo, Deuskar and Thanga Jawahar.

Their searches are in kernels/study.py. docs/games.md says which settings are the study's own.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from puzzlekit.agents.weights import vector
from puzzlekit.core.errors import unknown, whole
from puzzlekit.game import Agent
from puzzlekit.games.sushigo.agents import MAX_BUDGET, Rater, values_by_pick
from puzzlekit.games.sushigo.game import SushiGo
from puzzlekit.games.sushigo.kernels import layout, study, views
from puzzlekit.games.sushigo.kernels.layout import MOVER, Floats, Position, pick_buffer
from puzzlekit.games.sushigo.kernels.tree import ROOT, children, empty_tree
from puzzlekit.games.sushigo.rules import CARDS, KINDS, NIGIRI

# The most points that a set can earn, shared among its cards.
EMPIRICAL_VALUES = {
    "tempura": 5 / 2,
    "sashimi": 10 / 3,
    "dumpling": 15 / 5,
    "maki1": 1,
    "maki2": 2,
    "maki3": 3,
    "egg": 1,
    "salmon": 2,
    "squid": 3,
    "wasabi": 9 / 2,
    "pudding": 2,
    "chopsticks": 0,
}
DIPPED_FACTOR = 3 / 2  # a nigiri shares its tripled points with the wasabi


class LookAhead(Rater):
    """Rates a pick by the score after it, once the others have ended the turn at random."""

    def rate(self, view: Position, key: int) -> dict[int, float]:
        picks = pick_buffer()
        values = np.empty(layout.MOST_PICKS)
        count = study.look_ahead(view, key, picks, values, view.copy(), pick_buffer())
        return values_by_pick(picks, values, count)


@dataclass
class BasicMCTS(Rater):
    """Rates a pick by its visits in MCTS, on one guess at the hidden cards."""

    budget: int
    heuristic: int  # an index in HEURISTICS

    def rate(self, view: Position, key: int) -> dict[int, float]:
        picks = pick_buffer()
        views.sample(view, key, picks)
        search_key = key // 2  # so that the search does not repeat the draws of the guess
        tree = empty_tree(1 + self.budget)  # each node but the root costs at least one pick
        study.basic_mcts(view, search_key, self.budget, self.heuristic, tree, view.copy(), picks)
        return {int(tree.pick[child]): int(tree.visits[child]) for child in children(tree, ROOT)}


@dataclass
class Empirical(Rater):
    """Rates each card by a fixed value. It never uses chopsticks."""

    values: Floats  # for each card

    def rate(self, view: Position, key: int) -> dict[int, float]:
        me = int(view[MOVER])
        hand = layout.hand_of(view, me)
        has_wasabi = view[layout.table_of(me) + layout.SPARE_WASABI] > 0
        values = {}
        for card in range(KINDS):
            if view[hand + card]:
                values[card] = float(self.values[card])
                if has_wasabi and card in NIGIRI:
                    values[card] *= DIPPED_FACTOR
        return values


def osla(game: SushiGo) -> Agent:
    """One-step look-ahead: try each pick, let the others end the turn at random, and count."""
    return LookAhead()


def basic_mcts(game: SushiGo, heuristic: str = "score", budget: int = 4000) -> Agent:
    """The study's opponent; or, with another `heuristic`, one of the study's three proposals."""
    if heuristic not in study.HEURISTICS:
        raise unknown("heuristic called", heuristic, study.HEURISTICS)
    return BasicMCTS(whole("budget", budget, 1, MAX_BUDGET), study.HEURISTICS.index(heuristic))


def empirical(game: SushiGo, values: Mapping[str, float] | None = None) -> Agent:
    """The agent that gives each card a fixed value, and takes the highest."""
    return Empirical(vector(EMPIRICAL_VALUES if values is None else values, CARDS))
