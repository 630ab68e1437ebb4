"""The tree of an expectimax search, to explore in a notebook."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from puzzlekit.agents.expectimax import (
    SAMPLES,
    Evaluation,
    Expectimax,
    as_evaluation,
    check_settings,
)
from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.core.keys import Rng
from puzzlekit.draw.explorer import Branch, explorer
from puzzlekit.draw.markup import Html, figure
from puzzlekit.draw.scene import picture
from puzzlekit.game import AnyGame

MAX_LEAVES = 3000


@dataclass
class _Node:
    position: Any
    value: float = 0
    children: list["_Node"] = field(default_factory=list)
    action_values: dict[Any, float] = field(default_factory=dict)  # of a max node's children
    outcomes: Sequence[tuple[float, Any, float]] = ()  # of a chance node's children


@dataclass
class _RecordingSearch(Expectimax):
    """The search itself, which also keeps every node that it visits."""

    path: list[_Node]  # from above the root, down to the node being searched
    leaves: int = 0

    def max_value(self, state: Any, depth: int, likelihood: float = 1) -> float:
        return self._visit(super().max_value, state, depth, likelihood)

    def chance_value(self, after: Any, depth: int, likelihood: float) -> float:
        value = self._visit(super().chance_value, after, depth, likelihood)
        if not self.path[-1].children[-1].children:
            self._count_leaf()
        return value

    def action_values(self, state: Any, depth: int, likelihood: float = 1) -> dict[Any, float]:
        values = super().action_values(state, depth, likelihood)
        self.path[-1].action_values = values
        return values

    def outcomes(self, after: Any) -> Sequence[tuple[float, Any, float]]:
        outcomes = super().outcomes(after)
        self.path[-1].outcomes = outcomes
        return outcomes

    def _visit(
        self, search: Callable[..., float], position: Any, depth: int, likelihood: float
    ) -> float:
        node = _Node(position)
        self.path[-1].children.append(node)
        self.path.append(node)
        node.value = search(position, depth, likelihood)
        self.path.pop()
        return node.value

    def _count_leaf(self) -> None:
        self.leaves += 1
        if self.leaves > MAX_LEAVES:
            raise PuzzlekitError(
                f"This tree has more than {MAX_LEAVES:,} leaves, which is too many to draw. "
                "Try less depth, a cut-off or a fuller board."
            )


def search_tree(
    game: AnyGame,
    state: Any,
    evaluate: Evaluation,
    depth: int = 2,
    *,
    cutoff: float = 0,
    lost: float = 0,
    rng: Rng = 0,
) -> Html:
    """The expectimax tree under `state`, to explore in a notebook."""
    if not game.actions(state):
        raise PuzzlekitError(f"The game is over, so there is nothing to search:\n\n{state}")
    check_settings(game, depth, cutoff, lost, SAMPLES)
    above_root = _Node(None)
    generator = np.random.default_rng(rng)
    search = _RecordingSearch(
        game, as_evaluation(evaluate), generator, cutoff, lost, SAMPLES, [above_root]
    )
    search.max_value(state, depth)
    [root] = above_root.children
    title = f"Expectimax to depth {depth}, with {search.leaves:,} leaves."
    return explorer(_max_branch(root, "now", root.value), title)


def _max_branch(node: _Node, label: str, value: float) -> Branch:
    """A state. `value` includes any reward for reaching it."""
    values = node.action_values
    best = max(values, key=values.__getitem__, default=None)
    branches = [
        _chance_branch(child, str(action), values[action], is_best=action == best)
        for action, child in zip(values, node.children, strict=False)
    ]
    if branches:
        heading = f"MAX: the player takes the best (★) of these {len(branches)} moves: "
        heading += figure(value)
    else:
        heading = f"The game is over here, which counts as {figure(value)}."
    return Branch(picture(node.position), label, value, heading, False, branches)


def _chance_branch(node: _Node, label: str, value: float, is_best: bool) -> Branch:
    """An afterstate. `value` includes the reward of the move that reached it."""
    branches = [
        _max_branch(child, f"{100 * probability:.3g}%", reward + child.value)
        for (probability, _, reward), child in zip(node.outcomes, node.children, strict=True)
    ]
    if branches:
        points = round(value - node.value, 6)
        heading = f"CHANCE: these {len(branches)} outcomes average {figure(node.value)}; "
        heading += f"with the move's {figure(points)} points: {figure(value)}"
    else:
        heading = "LEAF: the search stops. The move's points plus this board's evaluation: "
        heading += figure(value)
    return Branch(picture(node.position), label, value, heading, is_best, branches)
