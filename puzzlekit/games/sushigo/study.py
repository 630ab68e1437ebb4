"""The players of the Sushi Go study by Cuervo, Deuskar and Thanga Jawahar, as kernels.

Its `basic_mcts` and `osla` are those of the TAG framework, whose settings docs/games.md lists.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.core.keys import DICE, below, derive
from puzzlekit.games.sushigo import cards, knowledge, rules, scoring
from puzzlekit.games.sushigo.cards import MOVER, OVER, PLAYERS, Cells, Floats, Picks, copy

HEURISTICS = ("score", "basic", "zoomed", "potential", "sets")
BY_SCORE, BASIC, ZOOMED, POTENTIAL, SETS = range(5)
FULL_SCORE = 50
EXPLORATION, DEPTH, ROLLOUT = math.sqrt(2), 5, 10


class Tree(NamedTuple):
    """Node 0 is the root. A node's children are a list that runs through `sibling`."""

    child: NDArray[np.int32]
    sibling: NDArray[np.int32]
    pick: NDArray[np.int32]
    visits: Floats
    total: Floats
    offered: Floats  # how often its pick was legal when its parent was passed


def tree_for(nodes: int) -> Tree:
    return Tree(*np.empty((3, nodes), np.int32), *np.empty((3, nodes)))


@inline_kernel
def add_node(tree: Tree, node: int, parent: int, pick: int) -> None:
    tree.child[node], tree.pick[node] = 0, pick
    tree.visits[node] = tree.total[node] = tree.offered[node] = 0
    if node:
        tree.sibling[node], tree.child[parent] = tree.child[parent], node


@inline_kernel
def child_for(tree: Tree, parent: int, pick: int) -> int:
    """0 if there is none."""
    node = tree.child[parent]
    while node and tree.pick[node] != pick:
        node = tree.sibling[node]
    return int(node)


@kernel
def _unfinished(cells: Cells, seat: int) -> int:
    """2 for each card of an unfinished set that some hand could add to."""
    total = 0
    for card, size in ((cards.TEMPURA, 2), (cards.SASHIMI, 3)):
        about = 0
        for other in range(cells[PLAYERS]):
            about += cells[cards.hand_of(cells, other) + card]
        total += 2 * (cells[cards.table_of(seat) + card] % size) if about else 0
    return total


@kernel
def heuristic(cells: Cells, seat: int, kind: int) -> float:
    if cells[OVER]:
        return 1.0 if scoring.win_share(cells, seat) else -1.0
    mine = low = high = scoring.score_of(cells, seat)
    if kind == POTENTIAL:  # as if the game ended now
        mine += scoring.maki_points(cells, seat) + scoring.pudding_points(cells, seat)
    if kind != BASIC and kind != ZOOMED:
        return (mine + (0 if kind == BY_SCORE else _unfinished(cells, seat))) / FULL_SCORE
    for other in range(cells[PLAYERS]):
        low, high = (
            min(low, scoring.score_of(cells, other)),
            max(high, scoring.score_of(cells, other)),
        )
    low = 0 if kind == BASIC else low
    return (mine - low) / (high - low) if high > low else 0.0


@inline_kernel
def _play(cells: Cells, pick: int, key: int) -> None:
    rules.choose(cells, pick)
    rules.settle(cells, key)


@kernel
def look_ahead(
    view: Cells, key: int, cells: Cells, picks: Picks, spare: Picks, values: Floats
) -> int:
    """The score after each pick, once the others have ended the turn at random. Counts them."""
    seat = view[MOVER]
    count = rules.list_picks(view, seat, picks)
    for number in range(count):
        luck = derive(key, DICE, number)
        copy(view, cells)
        knowledge.sample(cells, luck, spare)
        _play(cells, picks[number], luck)
        while cells[MOVER]:
            luck = derive(luck, DICE, 0)
            _play(cells, rules.random_pick(cells, cells[MOVER], luck, spare), luck)
        values[number] = scoring.score_of(cells, seat)
    return count


@kernel
def _next_node(
    tree: Tree, node: int, picks: Picks, count: int, sign: int, key: int
) -> tuple[int, int]:
    """(0, a random pick that has no child yet), or else the best child by UCB and its pick."""
    start, best, top = below(key, count), 0, -math.inf
    doubt = math.log(tree.visits[node] + 1)
    for number in range(count):
        pick = picks[start + number - (count if start + number >= count else 0)]
        child = child_for(tree, node, pick)
        if not child:
            return 0, pick
        value = sign * tree.total[child] / tree.visits[child]
        value += EXPLORATION * math.sqrt(doubt / tree.visits[child])
        if value > top:
            best, top = child, value
    return best, int(tree.pick[best])


@kernel
def search(
    root: Cells,
    key: int,
    budget: int,
    kind: int,
    tree: Tree,
    cells: Cells,
    picks: Picks,
    path: Picks,
) -> None:
    """Paranoid MCTS on one whole position. TAG keeps a position in each node, so only the pick
    that makes a node and those of its rollout are counted against the budget."""
    seat, nodes, spent = root[MOVER], 1, 0
    add_node(tree, 0, 0, 0)
    while spent < budget:
        copy(root, cells)
        node, depth, luck, grown = 0, 0, derive(key, DICE, spent), False
        while depth < DEPTH and not cells[OVER] and not grown:
            count, sign = (
                rules.list_picks(cells, cells[MOVER], picks),
                2 * (cells[MOVER] == seat) - 1,
            )
            child, pick = _next_node(tree, node, picks, count, sign, derive(luck, DICE, depth))
            grown = child == 0
            if grown:
                child, nodes = nodes, nodes + 1
                add_node(tree, child, node, pick)
            _play(cells, pick, key)
            node, path[depth], depth = child, child, depth + 1
        spent += 1
        for step in range(ROLLOUT):
            if not cells[OVER]:
                roll, spent = derive(luck, DICE, DEPTH + step), spent + 1
                _play(cells, rules.random_pick(cells, cells[MOVER], roll, picks), roll)
        path[depth], value = 0, heuristic(cells, seat, kind)
        for step in range(depth + 1):
            tree.visits[path[step]] += 1
            tree.total[path[step]] += value
