"""The tree of Monte Carlo tree search as it grows, one rollout at a time, in the replay player."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from puzzlekit.draw.markup import Html, figure
from puzzlekit.draw.player import Reel, Turn, player
from puzzlekit.draw.scene import Scene, Sprite, label

MOST_ROLLOUTS_SHOWN = 60
TITLE = "Blue: our picks. Red: theirs. Gold: the latest rollout. Numbers: visits."

# Sizes, in pixels.
WIDTH = 600
MARGIN = 16
TOP = 24
BOTTOM = 22
LEVEL_HEIGHT = 54
LETTER_WIDTH = 8

BACKGROUND = "#3d4756"
EDGE = "#8b97a8"
LATEST_PATH = "#ffd54a"
OURS = "#9ccbf2"
THEIRS = "#f3b1a8"
LIGHT = "#f3f5f8"
DARK = "#1d232c"


class Snapshot(NamedTuple):
    """A node and all below it, as they were after one rollout."""

    action: str
    mover: int | None
    visits: int
    on_path: bool  # of that rollout
    children: Sequence["Snapshot"]


def animation(root: Any, iterations: Iterable[tuple[Any, float]]) -> Html:
    """Each iteration grows the tree under `root`, and gives its leaf and its rollout's value."""
    trees = [Snapshot("", None, 0, False, ())]
    captions = ["of the rollout: none yet"]
    for leaf, value in itertools.islice(iterations, MOST_ROLLOUTS_SHOWN):
        trees.append(_snapshot(root, leaf))
        captions.append(f"of the rollout: {figure(value)}")
    rollouts = len(trees) - 1
    height = TOP + LEVEL_HEIGHT * _depth(trees[-1]) + BOTTOM

    def position(number: int) -> tuple[Scene, str]:
        return _scene(trees[number], height), captions[number]

    def turn(number: int) -> Turn:
        scene, caption = position(number + 1)
        first_action = next(child.action for child in trees[number + 1].children if child.on_path)
        visits = {child.action: float(child.visits) for child in trees[number].children}
        return Turn([scene], first_action, visits, caption, "The next rollout")

    chosen = max(trees[-1].children, key=lambda child: child.visits).action
    reel = Reel(TITLE, f"It plays {chosen}.", rollouts, position, turn)
    return player(reel, f"A tree after {rollouts} rollouts, which favours {chosen}", first=0)


def _snapshot(node: Any, leaf: Any) -> Snapshot:
    in_order = sorted(node.children, key=lambda child: str(child.action))
    children = [_snapshot(child, leaf) for child in in_order]
    on_path = node is leaf or any(child.on_path for child in children)
    return Snapshot(str(node.action), node.mover, node.visits, on_path, children)


def _depth(node: Snapshot) -> int:
    return max((1 + _depth(child) for child in node.children), default=0)


def _leaves(node: Snapshot) -> int:
    return sum(map(_leaves, node.children)) or 1


def _widths(nodes: Sequence[Snapshot], width: float, named: bool) -> list[float]:
    """Share out a width: first for each node's name, if it is to be shown, and then by leaves."""
    names = [LETTER_WIDTH * (len(node.action) + 1) if named else 0 for node in nodes]
    squeeze = width / max(width, sum(names))
    spare = max(0, width - sum(names))
    leaves = [_leaves(node) for node in nodes]
    return [
        name * squeeze + spare * own / sum(leaves) for name, own in zip(names, leaves, strict=True)
    ]


def _scene(root: Snapshot, height: int) -> Scene:
    me = root.children[0].mover if root.children else None
    background = Sprite(f'<rect width="{WIDTH}" height="{height}" rx="10" fill="{BACKGROUND}"/>')
    tree = _subtree(root, me, MARGIN, WIDTH - 2 * MARGIN, depth=0)
    visits = ", ".join(f"{child.action} {child.visits}" for child in root.children)
    return Scene(WIDTH, height, (background, *tree), f"Visits: {visits or 'none'}", 0.6)


def _subtree(
    node: Snapshot, me: int | None, left: float, width: float, depth: int
) -> Iterator[Sprite]:
    """The edges and the children first, so that the node's own circle lies on top."""
    x = round(left + width / 2)
    y = TOP + LEVEL_HEIGHT * depth
    widths = _widths(node.children, width, named=depth == 0)
    for child, room in zip(node.children, widths, strict=True):
        across = round(left + room / 2) - x
        stroke = f'stroke="{LATEST_PATH}" stroke-width="3"' if child.on_path else f'stroke="{EDGE}"'
        yield Sprite(f'<path d="M0 0L{across} {LEVEL_HEIGHT}" {stroke}/>', x, y)
        yield from _subtree(child, me, left, room, depth + 1)
        left += room

    colour = OURS if node.mover == me else THEIRS
    if depth == 0:
        colour = LIGHT
    numbered = node.visits > 1 or depth < 2
    yield Sprite(f'<circle r="{11 if numbered else 6}" fill="{colour}"/>', x, y)
    if numbered:
        yield Sprite(label(str(node.visits), 11, DARK, bold=True), x, y + 4)
    if depth == 1:
        halo = f'<g stroke="{BACKGROUND}" stroke-width="4" paint-order="stroke">'
        yield Sprite(f"{halo}{label(node.action, 12, LIGHT, bold=True)}</g>", x, y - 16)
