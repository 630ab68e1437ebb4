"""A second right answer to each exercise, written differently from the worked one."""

import numpy as np

from puzzlekit.agents.mcts import Node


def look_ahead(game, state, rng):
    def finished(action):
        now = game.step(state, action, rng)[0]
        for _ in range(game.players - 1 - game.player(state)):
            now = game.step(now, game.actions(now)[-1], rng)[0]
        return float(game.scores(now)[game.player(state)])

    return {action: finished(action) for action in reversed(game.actions(state))}


def ucb(means, pulls, k):
    return np.argmax(np.add(means, k * np.sqrt(np.log(sum(pulls)) / np.add(pulls, 1e-12))))


def descend(game, root, choose, rng):
    while game.actions(root.state):
        if root.untried:
            action = rng.choice(root.untried)
            root.untried.remove(action)
            return Node(game, game.step(root.state, action, 5)[0], parent=root, action=action)
        root = choose(root)
    return root


def back_up(leaf, value, me):
    leaf.visits += 1
    if leaf.parent:
        leaf.total -= value * (-1) ** (leaf.mover == me)
        back_up(leaf.parent, value, me)
