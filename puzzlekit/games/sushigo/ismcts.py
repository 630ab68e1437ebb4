"""Information-set MCTS (Cowling, Powley and Whitehouse 2012), with four uses of DPS, as kernels.

Each rollout starts from a new deal. The tree holds only the searcher's own picks: the others are
part of the world, so none of them can answer a pick that is still face down.
"""

import math
from typing import NamedTuple

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.core.keys import DICE, WORLD, below, derive
from puzzlekit.games.sushigo import knowledge, odds, rules, study
from puzzlekit.games.sushigo.cards import (
    LEFT,
    MOVER,
    PICK,
    PLAYERS,
    Cells,
    Floats,
    Picks,
    copy,
    table_of,
)
from puzzlekit.games.sushigo.odds import Tastes
from puzzlekit.games.sushigo.study import Tree, add_node, child_for

FINE = 1 << 20


class Plan(NamedTuple):
    budget: int  # simulated picks
    turns: int  # looked ahead, and never past the end of the round
    depth: int  # of the tree, in turns
    exploration: float
    heuristic: bool  # judge where a rollout ends by DPS, and not by the score
    rank: bool  # explore most the picks that DPS likes, and follow it in rollouts
    opponents: bool  # the others pick by DPS, and not at random
    prune: float  # leave out our picks that DPS puts more than this far behind its best
    noise: float  # the most that luck adds to a pick's worth, for the others
    tastes: Tastes


class Work(NamedTuple):
    tree: Tree
    cells: Cells
    picks: Picks
    values: Floats
    path: Picks


@kernel
def liked_pick(
    cells: Cells, seat: int, tastes: Tastes, noise: float, key: int, picks: Picks, values: Floats
) -> int:
    """The best by DPS, after luck. A card meets the same luck in every line of play."""
    if cells[LEFT] == 1:
        return rules.random_pick(cells, seat, key, picks)
    best, top = 0, -math.inf
    for number in range(odds.rate_picks(cells, seat, tastes, picks, values)):
        value = values[number] + noise * below(derive(key, DICE, picks[number]), FINE) / FINE
        if value > top:
            best, top = picks[number], value
    return int(best)


@kernel
def _select(
    cells: Cells, seat: int, node: int, nodes: int, plan: Plan, work: Work
) -> tuple[int, int]:
    """The child to go to, which may be new, and how many nodes there then are."""
    tree, picks, values, favourite = work.tree, work.picks, work.values, -math.inf
    informed = plan.rank or plan.prune < math.inf
    if informed:
        count = odds.rate_picks(cells, seat, plan.tastes, picks, values)
        for number in range(count):
            favourite = max(favourite, values[number])
    else:
        count = rules.list_picks(cells, seat, picks)
    best, top, chosen = 0, -math.inf, 0
    for number in range(count):
        behind = favourite - values[number] if informed else 0.0
        if behind > plan.prune:
            continue
        child, value = child_for(tree, node, picks[number]), FINE - behind
        if child:
            tree.offered[child] += 1
            visits = tree.visits[child]
            doubt = math.sqrt(math.log(tree.offered[child] + 1) / visits)
            doubt /= 1 + behind / 2 if plan.rank else 1
            value = tree.total[child] / visits + plan.exploration * doubt
        if value > top:
            best, top, chosen = child, value, picks[number]
    if best == 0:
        add_node(tree, nodes, node, chosen)
    return (best, nodes) if best else (nodes, nodes + 1)


@inline_kernel
def _unsearched(cells: Cells, seat: int, ours: bool, key: int, plan: Plan, work: Work) -> int:
    if plan.rank if ours else plan.opponents:
        noise = 0.0 if ours else plan.noise
        return liked_pick(cells, seat, plan.tastes, noise, key, work.picks, work.values)
    return rules.random_pick(cells, seat, key, work.picks)


@kernel
def search(view: Cells, key: int, plan: Plan, work: Work) -> None:
    """The nth rollout of each first pick meets the same deal and the same luck, so that less of
    the difference between two picks is luck."""
    tree, cells, path, me, nodes, spent = work.tree, work.cells, work.path, view[MOVER], 1, 0
    add_node(tree, 0, 0, 0)
    while spent < plan.budget:
        node, nodes = _select(view, me, 0, nodes, plan, work)
        luck, depth, path[0] = derive(key, WORLD, int(tree.visits[node])), 1, node
        copy(view, cells)
        knowledge.sample(cells, luck, work.picks)
        for turn in range(min(plan.turns, view[LEFT])):
            if depth == turn < plan.depth and tree.visits[node]:
                node, nodes = _select(cells, me, node, nodes, plan, work)
                path[depth], depth = node, depth + 1
            for seat in range(cells[PLAYERS]):
                if seat == me and turn < depth:
                    cells[table_of(seat) + PICK] = tree.pick[node]
                else:
                    roll = derive(luck, DICE, 8 * (turn + 1) + seat)
                    cells[table_of(seat) + PICK] = _unsearched(
                        cells, seat, seat == me, roll, plan, work
                    )
            rules.reveal(cells)
            spent += cells[PLAYERS]
        if cells[LEFT] == 0:
            rules.close_round(cells)
        if plan.heuristic:
            odds.prospects(cells, plan.tastes, work.values)
        value = work.values[me] if plan.heuristic else study.heuristic(cells, me, study.BY_SCORE)
        for step in range(depth):
            tree.visits[path[step]] += 1
            tree.total[path[step]] += value
