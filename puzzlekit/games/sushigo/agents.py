"""The built-in agents of Sushi Go, but for the study's, which are in study.py.

Each works on its own copy of the mover's view, so none can see a hidden card.
"""

import math
from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from puzzlekit.agents import baselines
from puzzlekit.arena.batches import CompiledAgent
from puzzlekit.core.errors import flag, number, unknown, whole
from puzzlekit.core.files import Arrays
from puzzlekit.core.keys import key_of
from puzzlekit.game import Agent, Choice
from puzzlekit.games.sushigo.game import SushiGo
from puzzlekit.games.sushigo.kernels import endgames, playouts, views
from puzzlekit.games.sushigo.kernels.dps import Parameters, rate_picks, value_buffer
from puzzlekit.games.sushigo.kernels.ismcts import Buffers, Settings, search
from puzzlekit.games.sushigo.kernels.layout import (
    CARDS_LEFT,
    MOVER,
    Floats,
    Picks,
    Position,
    pick_buffer,
)
from puzzlekit.games.sushigo.kernels.tree import ROOT, children, empty_tree
from puzzlekit.games.sushigo.rules import FEWEST_PLAYERS, HAND_SIZES, PICKS
from puzzlekit.games.sushigo.state import Deal

MAX_BUDGET = 2_000_000  # a kernel cannot be interrupted, so one move must not take long
MAX_ENDGAME_BUDGET = 10 * MAX_BUDGET
MOST_CARDS = max(HAND_SIZES)
DECIMALS = 4  # of the values in a Choice
TIE_BREAK_DIVISOR = 100  # makes a node's mean value far smaller than one visit


class RandomPlay(baselines.CompiledRandom):
    """The random agent. Against itself, it plays whole games in a kernel."""

    def games_against(self, rival: Agent | None) -> int:
        return self.games_per_batch if isinstance(rival, RandomPlay) else 1

    def play_against(
        self, game: SushiGo, rival: Agent, seeds: NDArray[np.int64], first: int, max_moves: int
    ) -> Arrays | None:
        is_variant = type(game) is not SushiGo  # whose rules the kernel does not know
        if is_variant or not isinstance(rival, RandomPlay):
            return None
        results = playouts.play_randomly(game.players, game.rounds, seeds, first, max_moves)
        return results._asdict()


class Rater(CompiledAgent):
    """An agent that takes the pick to which `rate` gives the highest value. Ties go at random."""

    @abstractmethod
    def rate(self, view: Position, key: int) -> dict[int, float]:
        """The value of each of the mover's picks, by its index in PICKS. It may change `view`."""

    def __call__(self, game: SushiGo, state: Deal, rng: np.random.Generator) -> Choice:
        rng = np.random.default_rng(rng)  # it may be given as a whole number
        actions = game.actions(state)
        if len(actions) < 2:
            forced = Choice.best(dict.fromkeys(actions, 0.0))  # refuses a game that is over
            return Choice(forced.action, {})

        view = game.view(state, game.player(state))
        values = self.rate(view.unpack(), key_of(rng))
        best_value = values[Choice.best(values).action]
        best_picks = [pick for pick, value in values.items() if value == best_value]
        chosen = best_picks[key_of(rng) % len(best_picks)]
        by_name = {PICKS[pick]: round(values[pick], DECIMALS) for pick in sorted(values)}
        return Choice(PICKS[chosen], by_name)


def values_by_pick(picks: Picks, values: Floats, count: int) -> dict[int, float]:
    """The first `count` picks that a kernel has listed, each with its value."""
    return dict(zip(picks[:count].tolist(), values[:count].tolist(), strict=True))


def _forget_passed_hands(view: Position) -> None:
    views.hide(view, int(view[MOVER]), remembered=0)


@dataclass
class DPS(Rater):
    """Rates a pick by dynamic probabilistic scoring. kernels/dps.py explains it."""

    parameters: Parameters
    memory: bool  # whether it remembers the hands that it has passed on

    def rate(self, view: Position, key: int) -> dict[int, float]:
        if not self.memory:
            _forget_passed_hands(view)
        picks = pick_buffer()
        values = value_buffer()
        count = rate_picks(view, int(view[MOVER]), self.parameters, picks, values)
        return values_by_pick(picks, values, count)


@dataclass
class ISMCTS(Rater):
    """Rates a pick by its visits in information-set MCTS. Its mean value breaks ties."""

    settings: Settings
    memory: bool  # whether it remembers the hands that it has passed on

    def rate(self, view: Position, key: int) -> dict[int, float]:
        if not self.memory:
            _forget_passed_hands(view)
        # A rollout spends at least a pick for each player, and adds at most one node to the tree.
        most_rollouts = self.settings.budget // FEWEST_PLAYERS + 1
        tree = empty_tree(1 + most_rollouts)
        search(view, key, self.settings, tree, Buffers(view.copy(), pick_buffer(), value_buffer()))
        values = {}
        for child in children(tree, ROOT):
            visits = tree.visits[child]
            mean = tree.total[child] / visits
            values[int(tree.pick[child])] = float(visits + mean / TIE_BREAK_DIVISOR)
        return values


@dataclass
class Endgame(Rater):
    """Rates a pick by a search to the end of the round where it can, and else as `before` does."""

    method: str
    cards: int  # the most that a hand may hold
    budget: int
    before: Rater

    def rate(self, view: Position, key: int) -> dict[int, float]:
        if view[CARDS_LEFT] <= self.cards and views.unknown_cards(view) == 0:
            endgame_search = endgames.new_search(view, int(view[MOVER]), self.budget)
            values = endgames.pick_values(endgame_search, self.method)
            if values is not None:
                return values
        return self.before.rate(view, key)


def random(game: SushiGo) -> Agent:
    """The agent that takes any legal pick, each as likely as the others."""
    return RandomPlay()


def dps(game: SushiGo, cost: float = Parameters().cost, memory: bool = True) -> Rater:
    """The agent that picks by dynamic probabilistic scoring (DPS), with no search."""
    parameters = Parameters(cost=number("cost", cost, 0, 15))
    return DPS(parameters, flag("memory", memory))


def ismcts(
    game: SushiGo,
    budget: int = 4000,
    turns: int = 10,
    memory: bool = True,
    heuristic: bool = False,
    rank: bool = False,
    opponents: bool = False,
    prune: float | None = None,
    exploration: float = 0.3,
) -> Rater:
    """Information-set MCTS. `heuristic`, `rank`, `opponents` and `prune` are the uses of DPS."""
    settings = Settings(
        budget=whole("budget", budget, 1, MAX_BUDGET),
        turns=whole("turns", turns, 1, MOST_CARDS),
        exploration=number("exploration", exploration, 0, 100),
        heuristic=flag("heuristic", heuristic),
        rank=flag("rank", rank),
        opponents=flag("opponents", opponents),
        prune=math.inf if prune is None else number("prune", prune, 0, 100),
        parameters=Parameters(),
    )
    return ISMCTS(settings, flag("memory", memory))


def _ismcts_with_dps(game: SushiGo, budget: int = 4000) -> Rater:
    return ismcts(game, budget, heuristic=True, rank=True, opponents=True, prune=3)


def endgame(
    game: SushiGo,
    method: str = "max_n",
    cards: int = 3,
    budget: int = 200_000,
    before: str = "dps",
) -> Agent:
    """The agent that searches to the end of the round, once it knows all the hands.

    It waits until they hold at most so many `cards`. Until then, or if the search would try more
    than `budget` picks, it plays as `before` does.
    """
    if method not in endgames.METHODS:
        raise unknown("choice of method called", method, endgames.METHODS)
    if before == "dps":
        fallback = dps(game)
    elif before == "ismcts":
        fallback = _ismcts_with_dps(game)
    else:
        raise unknown("choice of before called", before, ["dps", "ismcts"])
    return Endgame(
        method=method,
        cards=whole("cards", cards, 1, MOST_CARDS),
        budget=whole("budget", budget, 1, MAX_ENDGAME_BUDGET),
        before=fallback,
    )


def best(game: SushiGo) -> Agent:
    """The strongest agent here: `ismcts`, with every use of DPS and a larger budget."""
    return _ismcts_with_dps(game, budget=16_000)
