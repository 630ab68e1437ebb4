"""The searches and heuristics of the Sushi Go study by Cuervo, Deuskar and Thanga Jawahar.

Its one-step look-ahead and its basic MCTS are those of the TAG framework, whose settings
docs/games.md lists. In each search, `position` and `picks` are buffers.
"""

import math

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.core.keys import DICE, below, derive
from puzzlekit.games.sushigo.kernels import rules, scoring, views
from puzzlekit.games.sushigo.kernels.layout import (
    MOVER,
    OVER,
    PLAYERS,
    Floats,
    Picks,
    Position,
    copy,
    hand_of,
    table_of,
)
from puzzlekit.games.sushigo.kernels.tree import (
    NO_NODE,
    ROOT,
    Tree,
    add_child,
    add_root,
    backpropagate,
    child_for,
)
from puzzlekit.games.sushigo.rules import SASHIMI, SASHIMI_SET_SIZE, TEMPURA, TEMPURA_SET_SIZE

# Kernels know a heuristic by its index in HEURISTICS.
HEURISTICS = ("score", "basic", "zoomed", "potential", "sets")
BY_SCORE, BASIC, ZOOMED, POTENTIAL, SETS = range(len(HEURISTICS))
FULL_SCORE = 50  # the score that has the value 1
UNFINISHED_POINTS = 2  # for each card of a set that may yet be finished

EXPLORATION = math.sqrt(2)  # the c of UCB
MAX_DEPTH = 5  # of the tree, in picks
ROLLOUT_PICKS = 10


@kernel
def heuristic(position: Position, seat: int, kind: int) -> float:
    """The value of a position for a seat, by one of HEURISTICS. A finished game is 1 or −1."""
    if position[OVER]:
        return 1.0 if scoring.win_share(position, seat) > 0 else -1.0
    score = scoring.score_of(position, seat)
    if kind == BY_SCORE:
        return score / FULL_SCORE
    if kind == BASIC:
        _, highest = scoring.score_range(position)
        return _fraction_between(score, 0, highest)
    if kind == ZOOMED:
        lowest, highest = scoring.score_range(position)
        return _fraction_between(score, lowest, highest)

    potential = _unfinished_set_points(position, seat)
    if kind == POTENTIAL:  # SETS leaves out the prizes that would be given if the game ended here
        potential += scoring.maki_points(position, seat) + scoring.pudding_points(position, seat)
    return (score + potential) / FULL_SCORE


@inline_kernel
def _fraction_between(score: int, low: int, high: int) -> float:
    return (score - low) / (high - low) if high > low else 0.0


@kernel
def _unfinished_set_points(position: Position, seat: int) -> int:
    """The credit for a seat's unfinished sets that some hand could add to."""
    total = 0
    for card, set_size in ((TEMPURA, TEMPURA_SET_SIZE), (SASHIMI, SASHIMI_SET_SIZE)):
        in_hands = 0
        for other in range(position[PLAYERS]):
            in_hands += position[hand_of(position, other) + card]
        if in_hands > 0:
            unfinished = position[table_of(seat) + card] % set_size
            total += UNFINISHED_POINTS * unfinished
    return total


@inline_kernel
def _step(position: Position, pick: int, key: int) -> None:
    """Make a whole move."""
    rules.choose(position, pick)
    rules.settle(position, key)


@inline_kernel
def _random_step(position: Position, key: int, picks: Picks) -> None:
    """Make a whole move, with a random pick."""
    _step(position, rules.random_pick(position, position[MOVER], key, picks), key)


@kernel
def look_ahead(
    view: Position, key: int, our_picks: Picks, values: Floats, position: Position, picks: Picks
) -> int:
    """List the mover's picks, and its score after each once the others end the turn at random.

    It fills `our_picks` and `values`, and returns the number of picks.
    """
    me = view[MOVER]
    count = rules.list_picks(view, me, our_picks)
    for index in range(count):
        step_key = derive(key, DICE, index)
        copy(view, position)
        views.sample(position, step_key, picks)
        _step(position, our_picks[index], step_key)
        while position[MOVER] != 0:  # seat 0 starts the next turn
            step_key = derive(step_key, DICE, 0)
            _random_step(position, step_key, picks)
        values[index] = scoring.score_of(position, me)
    return count


@kernel
def basic_mcts(
    root: Position, key: int, budget: int, kind: int, tree: Tree, position: Position, picks: Picks
) -> None:
    """Grow `tree` by paranoid MCTS from one whole position, with the heuristic `kind`.

    The budget is in picks. TAG keeps a position in each node, and so pays nothing to walk down its
    tree. To match it, only a leaf's own pick and those of its rollout are counted.
    """
    me = root[MOVER]
    add_root(tree)
    spent = 0
    while spent < budget:
        copy(root, position)
        iteration_key = derive(key, DICE, spent)
        leaf = _select_and_expand(tree, position, iteration_key, key, picks)
        spent += 1 + _simulate(position, iteration_key, picks)
        backpropagate(tree, leaf, heuristic(position, me, kind))


@inline_kernel
def _select_and_expand(
    tree: Tree, position: Position, key: int, deal_key: int, picks: Picks
) -> int:
    """Walk down the tree, making its picks in `position`, and return the leaf that is reached.

    Every walk has the same `deal_key`, so that a node always stands for the same position.
    """
    me = position[MOVER]
    node = ROOT
    for depth in range(MAX_DEPTH):
        if position[OVER]:
            break
        count = rules.list_picks(position, position[MOVER], picks)
        sign = 1 if position[MOVER] == me else -1  # paranoid: the others want the worst for us
        node = _select_child(tree, node, picks, count, sign, derive(key, DICE, depth))
        _step(position, int(tree.pick[node]), deal_key)
        is_new = tree.visits[node] == 0
        if is_new:
            break
    return node


@inline_kernel
def _select_child(tree: Tree, node: int, picks: Picks, count: int, sign: int, key: int) -> int:
    """A new child for a random untried pick; or, if all are tried, the best child by UCB."""
    log_visits = math.log(tree.visits[node] + 1)
    best_child = NO_NODE
    best_bound = -math.inf
    index = below(key, count)
    for _ in range(count):
        child = child_for(tree, node, picks[index])
        if child == NO_NODE:
            return add_child(tree, node, picks[index])
        mean = sign * tree.total[child] / tree.visits[child]
        bound = mean + EXPLORATION * math.sqrt(log_visits / tree.visits[child])
        if bound > best_bound:
            best_child = child
            best_bound = bound
        index += 1
        if index == count:
            index = 0
    return best_child


@inline_kernel
def _simulate(position: Position, key: int, picks: Picks) -> int:
    """Play on at random, and return the number of picks that were made."""
    made = 0
    while made < ROLLOUT_PICKS and not position[OVER]:
        _random_step(position, derive(key, DICE, MAX_DEPTH + made), picks)
        made += 1
    return made
