"""Information-set MCTS with a tree for each seat, as the TAG framework tunes it for Sushi Go.

    for each iteration:
        deal the hidden cards at random
        play to the end of the game. Each seat picks from its own tree, by UCB-Tuned, until it
            has added a node to that tree; from then on it picks at random
        add each seat's result to the nodes that it passed

A seat's tree holds only its own picks. All the trees lie in one `Tree`, under its root:

    ROOT --> the root of seat 0 --> its first pick --> its second pick ...
         --> the root of seat 1 --> ...

UCB-Tuned (Auer, Cesa-Bianchi and Fischer 2002) explores a pick less if its results vary little.
"""

import math
from typing import NamedTuple

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.core.keys import DICE, WORLD, below, derive
from puzzlekit.games.sushigo.kernels import rules, scoring, views
from puzzlekit.games.sushigo.kernels.layout import (
    MOVER,
    OVER,
    PLAYERS,
    Floats,
    Picks,
    Position,
    copy,
)
from puzzlekit.games.sushigo.kernels.tree import NO_NODE, ROOT, Tree, add_child, add_root, child_for

EXPLORATION = 1.0  # the K of TAG's settings
WIN_FACTOR = 1.5  # a result is the final score, times one of these
LOSS_FACTOR = 0.5
LARGEST_VARIANCE = 0.25  # of a number between 0 and 1


class Forest(NamedTuple):
    """The trees, and the arrays that a search works in."""

    tree: Tree
    squares: Floats  # for each node, the sum of the squares of its results. It starts at 0.
    nodes: Picks  # for each seat, how far down its tree it has come
    position: Position
    picks: Picks


class Span(NamedTuple):
    """The lowest and the highest result so far, which UCB-Tuned takes as 0 and 1."""

    low: float
    high: float


@inline_kernel
def root_of(seat: int) -> int:
    """The node at the top of a seat's tree."""
    return ROOT + 1 + seat


@kernel
def search(view: Position, key: int, iterations: int, forest: Forest) -> None:
    """Grow a tree for each seat, from the mover's view."""
    position = forest.position
    add_root(forest.tree)
    for seat in range(view[PLAYERS]):
        add_child(forest.tree, ROOT, seat)
    span = Span(math.inf, -math.inf)
    for iteration in range(iterations):
        iteration_key = derive(key, WORLD, iteration)
        copy(view, position)
        views.sample(position, iteration_key, forest.picks)
        _play_to_the_end(forest, span, derive(key, DICE, iteration))
        for seat in range(position[PLAYERS]):
            result = result_of(position, seat)
            span = Span(min(span.low, result), max(span.high, result))
            _backpropagate(forest, forest.nodes[seat], result)


@kernel
def result_of(position: Position, seat: int) -> float:
    """What a finished game is worth to a seat. A shared first place counts as its plain score."""
    score = float(scoring.score_of(position, seat))
    share = scoring.win_share(position, seat)
    if share == 1:
        return WIN_FACTOR * score
    if share == 0:
        return LOSS_FACTOR * score
    return score


@inline_kernel
def _play_to_the_end(forest: Forest, span: Span, key: int) -> None:
    """Play the game in `forest.position` out, and leave each seat's last node in `forest.nodes`."""
    position = forest.position
    for seat in range(position[PLAYERS]):
        forest.nodes[seat] = root_of(seat)
    made = 0
    while not position[OVER]:
        seat = position[MOVER]
        node = forest.nodes[seat]
        pick_key = derive(key, DICE, made)
        in_tree = node == root_of(seat) or forest.tree.visits[node] > 0  # a new node has no visits
        if in_tree:
            forest.nodes[seat] = _select_child(forest, node, span, pick_key)
            pick = int(forest.tree.pick[forest.nodes[seat]])
        else:
            pick = rules.random_pick(position, seat, pick_key, forest.picks)
        rules.choose(position, pick)
        rules.settle(position, pick_key)
        made += 1


@kernel
def _select_child(forest: Forest, node: int, span: Span, key: int) -> int:
    """A new child for an untried pick; or, if all are tried, the best child by UCB-Tuned."""
    tree = forest.tree
    count = rules.list_picks(forest.position, forest.position[MOVER], forest.picks)
    first = below(key, count)  # so that no pick is always tried first
    untried = NO_NODE
    best_child = NO_NODE
    best_bound = -math.inf
    for number in range(count):
        pick = forest.picks[(first + number) % count]
        child = child_for(tree, node, pick)
        if child != NO_NODE:
            tree.available[child] += 1
            bound = _ucb_tuned(forest, child, span)
            if bound > best_bound:
                best_child = child
                best_bound = bound
        elif untried == NO_NODE:
            untried = add_child(tree, node, pick)
    return best_child if untried == NO_NODE else untried


@inline_kernel
def _ucb_tuned(forest: Forest, child: int, span: Span) -> float:
    """The upper confidence bound of a child, with its results scaled to lie between 0 and 1."""
    tree = forest.tree
    visits = tree.visits[child]
    width = max(span.high - span.low, 1e-6)
    mean = tree.total[child] / visits
    variance = max(0.0, forest.squares[child] / visits - mean**2) / width**2
    uncertainty = math.log(tree.available[child]) / visits
    likely_variance = min(LARGEST_VARIANCE, variance + math.sqrt(2 * uncertainty))
    return float((mean - span.low) / width + EXPLORATION * math.sqrt(uncertainty * likely_variance))


@inline_kernel
def _backpropagate(forest: Forest, leaf: int, result: float) -> None:
    """Count a result in every node from a leaf up to the root of its seat's tree."""
    tree = forest.tree
    node = leaf
    while node != ROOT:
        tree.visits[node] += 1
        tree.total[node] += result
        forest.squares[node] += result**2
        node = tree.parent[node]
