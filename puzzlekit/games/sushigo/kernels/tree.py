"""The tree of a Monte Carlo tree search, in arrays. agents/mcts.py has the same in plain Python.

A node is an index into the arrays. Its children form a linked list, with the newest first:

    node --first_child--> child --next_sibling--> child --next_sibling--> NO_NODE
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core.compiled import inline_kernel
from puzzlekit.games.sushigo.kernels.layout import NO_PICK, Floats

ROOT = 0
NO_NODE = -1


class Tree(NamedTuple):
    """Every array but `size` has an entry for each node."""

    size: NDArray[np.int32]  # its one entry is the number of nodes in use
    parent: NDArray[np.int32]
    first_child: NDArray[np.int32]
    next_sibling: NDArray[np.int32]
    pick: NDArray[np.int32]  # that led here from the parent
    visits: Floats
    total: Floats  # the sum of the values of those visits
    available: Floats  # how often the pick was on offer when the search passed the parent


def empty_tree(capacity: int) -> Tree:
    """Room for a tree of so many nodes. A search starts it with `add_root`."""
    return Tree(
        size=np.empty(1, np.int32),
        parent=np.empty(capacity, np.int32),
        first_child=np.empty(capacity, np.int32),
        next_sibling=np.empty(capacity, np.int32),
        pick=np.empty(capacity, np.int32),
        visits=np.empty(capacity),
        total=np.empty(capacity),
        available=np.empty(capacity),
    )


def children(tree: Tree, parent: int) -> Iterator[int]:
    """The children of a node, with the newest first."""
    child = int(tree.first_child[parent])
    while child != NO_NODE:
        yield child
        child = int(tree.next_sibling[child])


@inline_kernel
def add_root(tree: Tree) -> None:
    """Make the tree a single node, with no visits."""
    tree.size[0] = 0
    _add_node(tree, NO_NODE, NO_PICK)


@inline_kernel
def add_child(tree: Tree, parent: int, pick: int) -> int:
    """Add the node that a pick leads to from `parent`, and return it."""
    child = _add_node(tree, parent, pick)
    tree.next_sibling[child] = tree.first_child[parent]
    tree.first_child[parent] = child
    return child


@inline_kernel
def _add_node(tree: Tree, parent: int, pick: int) -> int:
    node = int(tree.size[0])
    tree.size[0] += 1
    tree.parent[node] = parent
    tree.first_child[node] = NO_NODE
    tree.pick[node] = pick
    tree.visits[node] = 0
    tree.total[node] = 0
    tree.available[node] = 0
    return node


@inline_kernel
def child_for(tree: Tree, parent: int, pick: int) -> int:
    """The node that a pick leads to from `parent`, or NO_NODE if it is not yet tried."""
    child = tree.first_child[parent]
    while child != NO_NODE and tree.pick[child] != pick:
        child = tree.next_sibling[child]
    return int(child)


@inline_kernel
def backpropagate(tree: Tree, leaf: int, value: float) -> None:
    """Count one rollout, with its value, in every node from the leaf up to the root."""
    node = leaf
    while node != NO_NODE:
        tree.visits[node] += 1
        tree.total[node] += value
        node = tree.parent[node]
