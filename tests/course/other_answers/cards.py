"""Lessons 14 to 17."""

import itertools
import math
from collections import Counter, deque

import numpy as np
from scipy.stats import hypergeom

from other_answers.registry import answers
from puzzlekit.agents.mcts import Node


@answers("14.1")
def look_ahead(game, state, rng):
    def finished(action):
        now = game.step(state, action, rng)[0]
        for _ in range(game.players - 1 - game.player(state)):
            now = game.step(now, game.actions(now)[-1], rng)[0]
        return float(game.scores(now)[game.player(state)])

    return {action: finished(action) for action in reversed(game.actions(state))}


@answers("14.2")
def ucb(means, pulls, k):
    return np.argmax(np.add(means, k * np.sqrt(np.log(sum(pulls)) / np.add(pulls, 1e-12))))


@answers("14.3")
def descend(game, root, choose, rng):
    while game.actions(root.state):
        if root.untried:
            action = rng.choice(root.untried)
            root.untried.remove(action)
            return Node(game, game.step(root.state, action, 5)[0], parent=root, action=action)
        root = choose(root)
    return root


@answers("14.4")
def back_up(leaf, value, me):
    leaf.visits += 1
    if leaf.parent:
        leaf.total -= value * (-1) ** (leaf.mover == me)
        back_up(leaf.parent, value, me)


@answers("15.1")
def pass_hands(known, picks):
    hands = deque()
    for hand, pick in zip(known, picks, strict=True):
        left = Counter(hand) + Counter(["chopsticks"] * pick.count("+")) - Counter(pick.split("+"))
        hands.append(hand and tuple(left.elements()))
    hands.rotate()
    return hands


@answers("15.2")
def sample_hands(hands, unseen, rng):
    for hand in hands:
        while "?" in hand:
            counts = np.array(list(unseen.values()))
            card = rng.choice(list(unseen), p=counts / counts.sum())
            unseen[card] -= 1
            hand[hand.index("?")] = card
    return hands


@answers("15.3")
def basic_and_zoomed(scores, me):
    above = np.subtract(scores, min(scores))
    return np.array([scores[me] / max(*scores, 1), above[me] / max(*above, 1)])


@answers("15.4")
def potential(table, hands):
    about = list(itertools.chain(*hands))
    sashimi = [0, 2, 4][table.count("sashimi") % 3] if "sashimi" in about else 0
    return sashimi + (2.0 if table.count("tempura") & 1 and "tempura" in about else 0)


@answers("16.1")
def chance_of_one(copies, pool, drawn):
    return hypergeom.sf(0, pool, copies, drawn)


@answers("16.2")
def count_distribution(chances):
    row = np.zeros(len(chances) + 1)
    for offers in itertools.product((0, 1), repeat=len(chances)):
        row[sum(offers)] += math.prod(
            p if o else 1 - p for p, o in zip(chances, offers, strict=True)
        )
    return row


@answers("16.3")
def outlook(points, held, distribution, cost):
    nets = (points(held + i) - i * cost for i in itertools.count())
    return sum(
        p * best for p, best in zip(distribution, itertools.accumulate(nets, max), strict=False)
    )


@answers("16.4")
def prune(values, margin, most):
    top = max(values.values())
    return tuple(pick for pick, value in Counter(values).most_common(most) if top - value <= margin)


def children(game, state):
    return (game.step(state, action, np.random.default_rng())[0] for action in game.actions(state))


@answers("17.1")
def minimax(game, state, me, value):
    results = sorted(minimax(game, child, me, value) for child in children(game, state))
    return results[-(game.player(state) == me)] if results else value(game, state, me)


@answers("17.2")
def fail_soft(game, state, me, value, alpha=-1e9, beta=1e9):
    if not game.actions(state):
        return value(game, state, me)
    ours, found = game.player(state) == me, []
    for child in children(game, state):
        found.append(fail_soft(game, child, me, value, alpha, beta))
        alpha, beta = (max(alpha, *found), beta) if ours else (alpha, min(beta, *found))
        if alpha > beta:
            break
    return max(found) if ours else min(found)


@answers("17.3")
def bounds(table):
    return [max(map(min, table)), -max(map(min, -np.transpose(table)))]


@answers("17.4")
def max_n(game, state, value):
    best = None
    for child in children(game, state):
        found = max_n(game, child, value)
        if best is None or found[game.player(state)] >= best[game.player(state)]:
            best = found
    return best or tuple(value(game, state, seat) for seat in range(game.players))


@answers("17.5")
def paranoid(game, state, search, value):
    pairs = zip(game.actions(state), children(game, state), strict=True)
    return {pick: search(game, child, game.player(state), value) for pick, child in pairs}
