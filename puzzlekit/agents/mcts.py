"""Monte Carlo tree search, for games of several players. Its two halves are passed in.

descend(game, root, rng)      walks down the tree, and returns the leaf that it adds or ends at
back_up(leaf, value, me)      counts the result in that leaf, and in every node above it
"""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from puzzlekit.core.errors import PuzzlekitError, whole
from puzzlekit.draw import growth
from puzzlekit.draw.markup import Html
from puzzlekit.game import AnyGame, Choice

__all__ = ["Node", "Search"]

Generator = np.random.Generator
MOST_SHOWN = 60


class Node:
    """`action` led here from `parent`, and was made by the seat `mover`. A new node adds itself
    to its parent's `children`. `total` is the sum of its results, as the mover sees them."""

    def __init__(
        self, game: AnyGame, state: Any, parent: "Node | None" = None, action: Any = None
    ) -> None:
        self.state, self.parent, self.action = state, parent, action
        self.mover = game.player(parent.state) if parent else None
        self.untried = list(game.actions(state))
        self.children: list[Node] = []
        self.visits, self.total = 0, 0.0
        if parent:
            parent.children.append(self)

    def __repr__(self) -> str:
        return f"<Node: {self.action or 'the root'}, {self.visits} visits, total {self.total:.3g}>"


@dataclass
class Search:
    """An agent. It samples one deal, and judges a leaf by `value(game, state, me)` after some
    random moves. It plays the move that it has visited most."""

    descend: Callable[[AnyGame, Node, Generator], Node]
    back_up: Callable[[Node, float, int], None]
    value: Callable[[AnyGame, Any, int], float]
    rollouts: int = 100
    moves: int = 10  # in a rollout

    __name__ = "mcts"

    def __call__(self, game: AnyGame, state: Any, rng: Generator) -> Choice:
        *_, (root, _, _) = self._steps(game, state, rng)
        return Choice.best({child.action: child.visits for child in root.children})

    def watch(self, game: AnyGame, state: Any, seed: int = 0) -> Html:
        """The tree after each of its first rollouts, in a player."""
        steps = itertools.islice(self._steps(game, state, np.random.default_rng(seed)), MOST_SHOWN)
        return growth.film([(_twig(root, leaf), value) for root, leaf, value in steps])

    def _steps(
        self, game: AnyGame, state: Any, rng: Generator
    ) -> Iterator[tuple[Node, Node, float]]:
        if game.players == 1:
            raise PuzzlekitError(f"This search is for several players, and {game.name} has one.")
        rng, me = np.random.default_rng(rng), game.player(state)
        root = Node(game, game.sample(state, rng))
        for _ in range(whole("rollouts", self.rollouts, 1)):
            leaf = self.descend(game, root, rng)
            end = leaf.state
            for _ in range(self.moves):
                if actions := game.actions(end):
                    end, _ = game.step(end, actions[int(rng.random() * len(actions))], rng)
            self.back_up(leaf, value := self.value(game, end, me), me)
            yield root, leaf, value


def _twig(node: Node, leaf: Node) -> growth.Twig:
    children = [_twig(child, leaf) for child in sorted(node.children, key=lambda c: str(c.action))]
    on_path = node is leaf or any(child.on_path for child in children)
    return growth.Twig(str(node.action), node.mover, node.visits, on_path, children)
