"""Information-set MCTS (Cowling, Powley and Whitehouse 2012), with four uses of DPS.

    tree = a single node, for our view
    until the budget is spent:
        choose our first pick by UCB
        determinization:   deal the hidden cards at random
        selection:         for each later turn, choose our pick by UCB, until a new node is added
        simulation:        play the remaining turns by the rollout policy
        backpropagation:   add the value of the last position to each node on the way to the root

The tree holds only our own picks, one for each turn. The other seats are part of the world, so none
of them can answer a pick that is still face down. DPS is dynamic probabilistic scoring: see dps.py.
"""

import math
from typing import NamedTuple

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.core.keys import DICE, WORLD, below, derive
from puzzlekit.games.sushigo.kernels import dps, rules, study, views
from puzzlekit.games.sushigo.kernels.layout import (
    CARDS_LEFT,
    MOVER,
    PICK,
    PLAYERS,
    Floats,
    Picks,
    Position,
    copy,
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

MAX_DEPTH = 3  # of the tree, in turns
UNTRIED_BOUND = 2**20  # stands for an infinite UCB, but leaves room to order the untried picks
HALF_BONUS_GAP = 2  # with `rank`, a pick that is so many points behind gets half of UCB's bonus
OPPONENT_NOISE = 2.0  # the most that chance adds to the value of a pick, in an opponent's eyes
NOISE_LEVELS = 2**20
KEYS_PER_TURN = 8  # more than there are seats, so that no two picks share a key


class Settings(NamedTuple):
    """How to search. `heuristic`, `rank`, `opponents` and `prune` are the four uses of DPS."""

    budget: int  # in simulated picks
    turns: int  # how far to look ahead, but never past the end of the round
    exploration: float  # the c of UCB
    heuristic: bool  # value the end of a rollout by DPS, and not by the score
    rank: bool  # explore most the picks that DPS likes, and follow it in rollouts
    opponents: bool  # the other seats pick by DPS, and not at random
    prune: float  # leave out our picks that DPS puts more than this many points behind its best
    parameters: dps.Parameters


class Buffers(NamedTuple):
    """The arrays that a search works in."""

    position: Position
    picks: Picks
    values: Floats


@kernel
def search(view: Position, key: int, settings: Settings, tree: Tree, buffers: Buffers) -> None:
    """Grow `tree` for the seat that is to pick in `view`."""
    me = view[MOVER]
    turns = min(settings.turns, view[CARDS_LEFT])
    add_root(tree)
    spent = 0
    while spent < settings.budget:
        first = _select_child(view, me, tree, ROOT, settings, buffers)
        # The nth rollout of every first pick has the same key (common random numbers), so that
        # less of the difference between two picks is chance.
        rollout_key = derive(key, WORLD, int(tree.visits[first]))
        copy(view, buffers.position)
        views.sample(buffers.position, rollout_key, buffers.picks)
        leaf = _play_turns(me, turns, tree, first, rollout_key, settings, buffers)
        backpropagate(tree, leaf, _evaluate(me, settings, buffers))
        spent += turns * view[PLAYERS]


@kernel
def _select_child(
    position: Position, me: int, tree: Tree, node: int, settings: Settings, buffers: Buffers
) -> int:
    """The child for our pick with the highest UCB. It is added if that pick is untried."""
    picks = buffers.picks
    values = buffers.values
    uses_dps = settings.rank or settings.prune < math.inf
    best_value = -math.inf
    if uses_dps:
        count = dps.rate_picks(position, me, settings.parameters, picks, values)
        for index in range(count):
            best_value = max(best_value, values[index])
    else:
        count = rules.list_picks(position, me, picks)

    best_index = 0
    best_child = NO_NODE
    best_bound = -math.inf
    for index in range(count):
        gap = best_value - values[index] if uses_dps else 0.0
        if gap > settings.prune:
            continue
        child = child_for(tree, node, picks[index])
        if child == NO_NODE:
            bound = UNTRIED_BOUND - gap
        else:
            tree.available[child] += 1
            bound = _ucb(tree, child, gap, settings)
        if bound > best_bound:
            best_index = index
            best_child = child
            best_bound = bound
    if best_child == NO_NODE:
        return add_child(tree, node, picks[best_index])
    return best_child


@inline_kernel
def _ucb(tree: Tree, child: int, gap: float, settings: Settings) -> float:
    """The upper confidence bound of a child whose pick DPS puts `gap` points behind its best.

    A pick is legal only in some deals. So the times that it was available stand in for the
    parent's visits.
    """
    visits = tree.visits[child]
    bonus = math.sqrt(math.log(tree.available[child] + 1) / visits)
    if settings.rank:
        bonus /= 1 + gap / HALF_BONUS_GAP
    return float(tree.total[child] / visits + settings.exploration * bonus)


@inline_kernel
def _play_turns(
    me: int, turns: int, tree: Tree, first: int, key: int, settings: Settings, buffers: Buffers
) -> int:
    """Play down the tree from the node `first`, and then beyond it. Returns the last node."""
    position = buffers.position
    node = first
    for turn in range(turns):
        in_tree = turn == 0
        if 0 < turn < MAX_DEPTH and tree.visits[node] > 0:  # a new node has no visits
            node = _select_child(position, me, tree, node, settings, buffers)
            in_tree = True
        for seat in range(position[PLAYERS]):
            if seat == me and in_tree:
                pick = int(tree.pick[node])
            else:
                pick_key = derive(key, DICE, KEYS_PER_TURN * (turn + 1) + seat)
                pick = _rollout_pick(seat, me, pick_key, settings, buffers)
            position[table_of(seat) + PICK] = pick
        rules.reveal(position)
    if position[CARDS_LEFT] == 0:
        rules.close_round(position)
    return node


@inline_kernel
def _rollout_pick(seat: int, me: int, key: int, settings: Settings, buffers: Buffers) -> int:
    """The rollout policy: a seat's pick where the tree does not give one."""
    position, picks, values = buffers
    follows_dps = settings.rank if seat == me else settings.opponents
    if not follows_dps or position[CARDS_LEFT] == 1:
        return rules.random_pick(position, seat, key, picks)
    noise = 0.0 if seat == me else OPPONENT_NOISE
    return _noisy_dps_pick(position, seat, settings.parameters, noise, key, picks, values)


@kernel
def _noisy_dps_pick(
    position: Position,
    seat: int,
    parameters: dps.Parameters,
    noise: float,
    key: int,
    picks: Picks,
    values: Floats,
) -> int:
    """The best pick by DPS, once up to `noise` has been added to each value at random."""
    best_pick = 0
    best_value = -math.inf
    for index in range(dps.rate_picks(position, seat, parameters, picks, values)):
        pick = picks[index]
        level = below(derive(key, DICE, pick), NOISE_LEVELS)  # the same in every line of play
        value = values[index] + noise * level / NOISE_LEVELS
        if value > best_value:
            best_pick = pick
            best_value = value
    return int(best_pick)


@inline_kernel
def _evaluate(me: int, settings: Settings, buffers: Buffers) -> float:
    """Our value for the position in which a rollout has ended."""
    if not settings.heuristic:
        return study.heuristic(buffers.position, me, study.BY_SCORE)
    dps.win_chances(buffers.position, settings.parameters, buffers.values)
    return float(buffers.values[me])
