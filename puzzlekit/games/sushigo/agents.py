"""The agents of Sushi Go. Each is handed a view, and works on its own copy."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlekit.agents import baselines
from puzzlekit.agents.weights import vector
from puzzlekit.arena.batches import CompiledAgent
from puzzlekit.core.errors import flag, number, unknown, whole
from puzzlekit.core.files import Arrays
from puzzlekit.core.keys import key_of
from puzzlekit.game import Agent, Choice
from puzzlekit.games.sushigo import cards, endgames, knowledge, odds, playouts, study
from puzzlekit.games.sushigo import ismcts as information_sets
from puzzlekit.games.sushigo.cards import CARDS, MOVER, PICKS, Cells, Floats, Picks
from puzzlekit.games.sushigo.game import SushiGo
from puzzlekit.games.sushigo.odds import Tastes
from puzzlekit.games.sushigo.state import Deal

Generator = np.random.Generator
MAX_BUDGET = 2_000_000  # a kernel cannot be interrupted, so one move must not take long
# A set's best points for each card in it. docs/games.md says which of these are the study's.
EMPIRICAL = dict(zip(CARDS, (2.5, 10 / 3, 3, 1, 2, 3, 1, 2, 3, 4.5, 2, 0), strict=True))
EVERY_USE: dict[str, Any] = {"heuristic": True, "rank": True, "opponents": True, "prune": 3}
DIPPED = 1.5  # a nigiri shares its tripled points with the wasabi


class RandomPlay(baselines.CompiledRandom):
    def games_against(self, rival: Agent | None) -> int:
        return self.games_per_batch if isinstance(rival, RandomPlay) else 1

    def play_against(
        self, game: SushiGo, rival: Agent, seeds: NDArray[np.int64], first: int, max_moves: int
    ) -> Arrays | None:
        if type(game) is not SushiGo or not isinstance(rival, RandomPlay):
            return None
        blank, rows = cards.blank(game.players, game.rounds), np.empty((len(seeds), 6))
        work = blank.copy(), odds.room_for_picks()[0], np.empty((game.players, 4), np.uint64)
        playouts.play_randomly(blank, seeds, first, max_moves, work, rows)
        kinds = {"cut_off": bool, "win": float}
        columns = zip(playouts.COLUMNS, rows.T, strict=True)
        return {"seed": seeds} | {name: c.astype(kinds.get(name, np.int64)) for name, c in columns}


class Rater(CompiledAgent):
    """Takes the pick that `rate` values most. Ties go at random."""

    def __call__(self, game: SushiGo, state: Deal, rng: Generator) -> Choice:
        rng, actions = np.random.default_rng(rng), game.actions(state)
        if len(actions) < 2:
            return Choice.best(dict.fromkeys(actions, 0.0))._replace(values={})
        rated = self.rate(game.view(state, game.player(state))._cells, key_of(rng))
        top = max(rated.values())
        best = [PICKS[pick] for pick, value in rated.items() if value == top]
        values = {PICKS[pick]: round(rated[pick], 4) for pick in sorted(rated)}
        return Choice(best[key_of(rng) % len(best)], values)

    def rate(self, view: Cells, key: int) -> dict[int, float]:
        raise NotImplementedError


def _by_pick(picks: Picks, values: Floats, count: int) -> dict[int, float]:
    return dict(zip(picks[:count].tolist(), values.tolist(), strict=False))


def _visits(tree: study.Tree) -> dict[int, float]:
    """Of each first pick. Its mean, which is far less than 1, breaks ties."""
    visits, node = {}, tree.child[0]
    while node:
        visits[int(tree.pick[node])] = float(
            tree.visits[node] + tree.total[node] / tree.visits[node] / 100
        )
        node = tree.sibling[node]
    return visits


class LookAhead(Rater):
    def rate(self, view: Cells, key: int) -> dict[int, float]:
        picks, values = odds.room_for_picks()
        return _by_pick(
            picks, values, study.look_ahead(view, key, view.copy(), picks, picks.copy(), values)
        )


@dataclass
class BasicMCTS(Rater):
    budget: int
    heuristic: int

    def rate(self, view: Cells, key: int) -> dict[int, float]:
        tree, (picks, _) = study.tree_for(self.budget + 2), odds.room_for_picks()
        knowledge.sample(view, key, picks)
        study.search(
            view, key // 2, self.budget, self.heuristic, tree, view.copy(), picks, picks.copy()
        )
        return {pick: round(visits) for pick, visits in _visits(tree).items()}


@dataclass
class Empirical(Rater):
    values: Floats

    def rate(self, view: Cells, key: int) -> dict[int, float]:
        """It never uses chopsticks."""
        hand, table = cards.hand_of(view, view[MOVER]), cards.table_of(view[MOVER])
        values = self.values.copy()
        values[cards.EGG : cards.WASABI] *= DIPPED if view[table + cards.SPARE_WASABI] else 1
        return {card: float(values[card]) for card in range(cards.KINDS) if view[hand + card]}


@dataclass
class DPS(Rater):
    tastes: Tastes
    memory: bool = True

    def rate(self, view: Cells, key: int) -> dict[int, float]:
        if not self.memory:
            knowledge.hide(view, view[MOVER], 0)
        picks, values = odds.room_for_picks()
        return _by_pick(
            picks, values, odds.rate_picks(view, view[MOVER], self.tastes, picks, values)
        )


@dataclass
class ISMCTS(Rater):
    plan: information_sets.Plan
    memory: bool

    def rate(self, view: Cells, key: int) -> dict[int, float]:
        if not self.memory:
            knowledge.hide(view, view[MOVER], 0)
        tree, (picks, values) = study.tree_for(self.plan.budget // 2 + 2), odds.room_for_picks()
        work = information_sets.Work(tree, view.copy(), picks, values, picks.copy())
        information_sets.search(view, key, self.plan, work)
        return _visits(tree)


@dataclass
class Endgame(Rater):
    method: int
    cards: int
    allowance: int
    before: Rater

    def rate(self, view: Cells, key: int) -> dict[int, float]:
        values = None
        if view[cards.LEFT] <= self.cards and knowledge.all_known(view):
            work = endgames.work_for(view, int(view[MOVER]), self.allowance, True, Tastes())
            values = endgames.pick_values(work, self.method)
        return values or self.before.rate(view, key)


def random(game: SushiGo) -> Agent:
    return RandomPlay()


def osla(game: SushiGo) -> Agent:
    """One-step look-ahead: try each pick, let the others end the turn at random, and count."""
    return LookAhead()


def basic_mcts(game: SushiGo, heuristic: str = "score", budget: int = 4000) -> Agent:
    """The study's opponent; and, with another `heuristic`, its three proposals."""
    if heuristic not in study.HEURISTICS:
        raise unknown("heuristic called", heuristic, study.HEURISTICS)
    return BasicMCTS(whole("budget", budget, 1, MAX_BUDGET), study.HEURISTICS.index(heuristic))


def empirical(game: SushiGo, values: Mapping[str, float] | None = None) -> Agent:
    """A fixed value for each card."""
    return Empirical(vector(EMPIRICAL if values is None else values, CARDS))


def dps(game: SushiGo, cost: float = Tastes().cost, memory: bool = True) -> Rater:
    """The pick that is worth most by dynamic probabilistic scoring. It searches nothing."""
    return DPS(Tastes(cost=float(number("cost", cost, 0, 15))), flag("memory", memory))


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
    plan = information_sets.Plan(
        budget=whole("budget", budget, 1, MAX_BUDGET),
        turns=whole("turns", turns, 1, 10),
        depth=3,
        exploration=float(number("exploration", exploration, 0, 100)),
        heuristic=flag("heuristic", heuristic),
        rank=flag("rank", rank),
        opponents=flag("opponents", opponents),
        prune=math.inf if prune is None else float(number("prune", prune, 0, 100)),
        noise=2.0,
        tastes=Tastes(),
    )
    return ISMCTS(plan, flag("memory", memory))


def endgame(
    game: SushiGo,
    method: str = "max_n",
    cards: int = 3,
    budget: int = 200_000,
    before: str = "dps",
) -> Agent:
    """Once all hands are known and hold at most so many cards, it searches to the end of the
    round. Until then, or if that takes more than `budget` picks, it plays as `before` does."""
    earlier = {"dps": dps(game), "ismcts": ismcts(game, **EVERY_USE)}
    for name, given, choices in (
        ("method", method, endgames.METHODS),
        ("before", before, list(earlier)),
    ):
        if given not in choices:
            raise unknown(f"choice of {name} called", given, choices)
    limits = whole("cards", cards, 1, 10), whole("budget", budget, 1, 10 * MAX_BUDGET)
    return Endgame(endgames.METHODS.index(method), *limits, earlier[before])


def best(game: SushiGo) -> Agent:
    """`ismcts`, with every use of DPS and a larger budget."""
    return ismcts(game, budget=16_000, **EVERY_USE)
