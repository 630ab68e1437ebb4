"""Monte Carlo tree search with UCB, also called UCT (Sutton and Barto 2018, section 8.11).

    tree = a single node, for the present state
    repeat many times:
        selection:         from the root, keep going to the child with the highest UCB,
                           until a node has an action that is not yet tried
        expansion:         try that action, and add its node to the tree
        simulation:        play on at random from there (a *rollout*), and judge where it ends
        backpropagation:   add that value, and one visit, to each node on the way back to the root
    play the root's most visited action

    UCB(child) = its mean value + c √(ln(visits of its parent) / its own visits)

This search is for games of several players. It takes all the others to be playing against us: what
is good for us counts as equally bad for each of them. A rollout stops after a few moves, and is
judged by who leads. Chance is tried once for each node, which keeps that outcome from then on.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from puzzlekit.agents.drawing import mcts_tree
from puzzlekit.core.errors import PuzzlekitError, whole
from puzzlekit.draw.markup import Html
from puzzlekit.game import AnyGame, Choice

EXPLORATION = math.sqrt(2)  # the c of UCB


class Node:
    """A state in the tree. A new node adds itself to its parent's `children`."""

    def __init__(
        self, game: AnyGame, state: Any, parent: "Node | None" = None, action: Any = None
    ) -> None:
        self.state = state
        self.parent = parent
        self.action = action  # that led here from the parent
        self.mover = game.player(parent.state) if parent else None  # the player who took it
        self.untried = list(game.actions(state))  # the actions that have no child yet
        self.children: list[Node] = []
        self.visits = 0
        self.total = 0.0  # the sum of the values of those visits, as the mover sees them
        if parent:
            parent.children.append(self)

    def __repr__(self) -> str:
        name = "the root" if self.parent is None else self.action
        return f"<Node: {name}, {self.visits} visits, total {self.total:.3g}>"


def ucb(child: Node, parent: Node) -> float:
    """The upper confidence bound: high for a child that has done well, or is little tried."""
    mean = child.total / child.visits
    return mean + EXPLORATION * math.sqrt(math.log(parent.visits) / child.visits)


def select_and_expand(game: AnyGame, root: Node, rng: Generator) -> Node:
    """Walk down the tree and add a leaf. If the walk reaches the end of the game, add nothing."""
    node = root
    while node.children and not node.untried:
        bounds = [ucb(child, node) for child in node.children]
        node = node.children[bounds.index(max(bounds))]
    if not node.untried:
        return node
    action = node.untried.pop(rng.integers(len(node.untried)))
    next_state, _ = game.step(node.state, action, rng)
    return Node(game, next_state, node, action)


def simulate(game: AnyGame, state: Any, moves: int, rng: Generator) -> Any:
    """The state after this many random moves, or at the end of the game if that comes first."""
    for _ in range(moves):
        actions = game.actions(state)
        if not actions:
            break
        state, _ = game.step(state, actions[int(rng.random() * len(actions))], rng)
    return state


def win_or_loss(game: AnyGame, state: Any, me: int) -> float:
    """1 if the player `me` is alone in the lead, 0 if it shares the lead, and otherwise −1."""
    winners = game.winners(state)
    if me not in winners:
        return -1
    return 1 if len(winners) == 1 else 0


def backpropagate(leaf: Node, value: float, me: int) -> None:
    """Count one rollout, from the leaf up to the root. Its value is as `me` sees it."""
    node: Node | None = leaf
    while node is not None:
        node.visits += 1
        node.total += value if node.mover == me else -value
        node = node.parent


@dataclass
class Search:
    """The agent. Any of its first three fields can be replaced by a function of your own."""

    descend: Callable[[AnyGame, Node, Generator], Node] = select_and_expand
    back_up: Callable[[Node, float, int], None] = backpropagate
    value: Callable[[AnyGame, Any, int], float] = win_or_loss
    rollouts: int = 100
    moves: int = 10  # in each rollout

    __name__ = "mcts"

    def __call__(self, game: AnyGame, state: Any, rng: Generator) -> Choice:
        rng = np.random.default_rng(rng)  # in case it was given as a seed
        root = self._root(game, state, rng)
        for _ in range(self.rollouts):
            self._iterate(game, root, rng)
        return Choice.best({child.action: child.visits for child in root.children})

    def _iterate(self, game: AnyGame, root: Node, rng: Generator) -> tuple[Node, float]:
        """The four phases, once. Returns the leaf, and the value of its rollout."""
        me = game.player(root.state)
        leaf = self.descend(game, root, rng)
        end = simulate(game, leaf.state, self.moves, rng)
        value = self.value(game, end, me)
        self.back_up(leaf, value, me)
        return leaf, value

    def _root(self, game: AnyGame, state: Any, rng: Generator) -> Node:
        if game.players == 1:
            raise PuzzlekitError(f"This search is for several players, and {game.name} has one.")
        whole("rollouts", self.rollouts, 1)
        return Node(game, game.sample(state, rng))  # one guess at any hidden cards

    def watch(self, game: AnyGame, state: Any, seed: int = 0) -> Html:
        """Show the tree growing, one rollout at a time."""
        rng = np.random.default_rng(seed)
        root = self._root(game, state, rng)
        iterations = (self._iterate(game, root, rng) for _ in range(self.rollouts))
        return mcts_tree.animation(root, iterations)
