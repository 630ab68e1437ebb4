"""The tree of Monte Carlo tree search as it grows, one iteration at a time, in the player."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from puzzlekit.draw.canvas import BLUE, GREY, INK, ORANGE, PAPER, Colour
from puzzlekit.draw.markup import Html, figure
from puzzlekit.draw.player import Player, Title
from puzzlekit.draw.reel import Reel, Turn
from puzzlekit.draw.scene import Scene, Sprite, label

MOST_ITERATIONS_SHOWN = 60
TITLE = Title("The search tree", "Press Play to watch it grow. The number in a node is its visits.")
FIRST_CAPTION = "The search starts with only the root."

# Sizes, in pixels.
WIDTH = 600
MARGIN = 16
TOP = 28
BOTTOM = 62  # which has the legend
LEVEL_HEIGHT = 52
LETTER_WIDTH = 8
RADIUS = 13
DOT = 3  # a radius
SMALLEST_WITH_NUMBER = 7  # a radius
LEGEND_SPACING = 150

EDGE = 'stroke="#9aa3af" stroke-width="1.2"'
LATEST_PATH = f'stroke="{INK.dark}" stroke-width="3.5"'


class Snapshot(NamedTuple):
    """A node and all below it, as they were after one iteration."""

    action: str
    mover: int | None
    visits: int
    on_path: bool  # of that iteration
    children: Sequence["Snapshot"]


class Placed(NamedTuple):
    """Where a node is drawn."""

    node: Snapshot
    depth: int
    x: int
    room: float  # the width that it and its children have
    parent_x: int

    @property
    def y(self) -> int:
        return TOP + LEVEL_HEIGHT * self.depth

    @property
    def radius(self) -> int:
        """A crowded node shrinks. Only one with a single visit may become a dot."""
        needs_number = self.node.visits > 1 or self.depth < 2
        smallest = SMALLEST_WITH_NUMBER + 1 if needs_number else DOT
        return max(smallest, min(RADIUS, int(self.room / 2) - 1))


def animation(root: Any, iterations: Iterable[tuple[Any, float]]) -> Html:
    """Each iteration grows the tree under `root`, and gives its leaf and its rollout's value."""
    trees = [Snapshot("", None, 0, False, ())]
    captions = [FIRST_CAPTION]
    for leaf, value in itertools.islice(iterations, MOST_ITERATIONS_SHOWN):
        trees.append(_snapshot(root, leaf))
        captions.append(_caption(trees[-1], value))
    length = len(trees) - 1
    height = TOP + LEVEL_HEIGHT * _depth(trees[-1]) + BOTTOM

    def position(number: int) -> tuple[Scene, str]:
        return _scene(trees[number], height), captions[number]

    def turn(number: int) -> Turn:
        before, caption = position(number)
        after, _ = position(number + 1)
        return Turn(before, lambda: [after], action="", values={}, score=caption, mover="")

    reel = Reel(length, position, turn, ending="")
    player = Player(TITLE, [reel], step="iteration", is_slide_show=True)
    text = f"A tree after {length} iterations, which favours {_most_visited(trees[-1])}"
    return player.output(player.window(first=0), text)


def _caption(root: Snapshot, value: float) -> str:
    result = figure(value).replace("-", "−")
    favourite = _most_visited(root)
    return f"This rollout's result for us is {result}. The most visited move is {favourite}."


def _most_visited(root: Snapshot) -> str:
    return max(root.children, key=lambda child: child.visits).action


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


def _layout(node: Snapshot, left: float, room: float, depth: int, above: int) -> Iterator[Placed]:
    """The places of a node and of all below it. `above` is the x of its parent."""
    x = round(left + room / 2)
    yield Placed(node, depth, x, room, above)
    widths = _widths(node.children, room, named=depth == 0)
    for child, width in zip(node.children, widths, strict=True):
        yield from _layout(child, left, width, depth + 1, x)
        left += width


def _scene(root: Snapshot, height: int) -> Scene:
    me = root.children[0].mover if root.children else None
    top, *others = _layout(root, MARGIN, WIDTH - 2 * MARGIN, depth=0, above=0)
    has_dots = any(place.radius < SMALLEST_WITH_NUMBER for place in others)
    sprites = [Sprite(f'<rect width="{WIDTH}" height="{height}" rx="10" fill="{PAPER}"/>')]
    sprites += _legend(height - 20, has_dots)
    sprites += map(_edge, others)  # before any node, so that no line crosses a number
    sprites += [_action(place) for place in others if place.depth == 1]
    sprites.append(_node(top, GREY))
    for place in sorted(others, key=lambda place: place.radius):
        sprites.append(_node(place, BLUE if place.node.mover == me else ORANGE))
    visits = ", ".join(f"{child.action} {child.visits}" for child in root.children)
    return Scene(WIDTH, height, tuple(sprites), f"Visits: {visits or 'none'}", 0.6)


def _edge(place: Placed) -> Sprite:
    """The line from a node up to its parent."""
    style = LATEST_PATH if place.node.on_path else EDGE
    path = f"M0 0L{place.parent_x - place.x} {-LEVEL_HEIGHT}"
    return Sprite(f'<path d="{path}" {style}/>', place.x, place.y)


def _action(place: Placed) -> Sprite:
    halo = f'<g stroke="{PAPER}" stroke-width="5" stroke-linejoin="round" paint-order="stroke">'
    words = label(place.node.action, 13, BLUE.dark, bold=True)
    return Sprite(f"{halo}{words}</g>", place.x, place.y - RADIUS - 6)


def _node(place: Placed, colour: Colour) -> Sprite:
    svg = _circle(place.radius, colour)
    if place.radius >= SMALLEST_WITH_NUMBER:
        number = label(str(place.node.visits), min(13, place.radius + 3), INK.dark)
        svg += _moved(number, 0, 4)
    return Sprite(svg, place.x, place.y)


def _legend(y: int, has_dots: bool) -> Iterator[Sprite]:
    signs = {
        "after our move": _circle(7, BLUE),
        "after their move": _circle(7, ORANGE),
        "this iteration": f'<path d="M-9 0H9" {LATEST_PATH}/>',
    }
    if has_dots:
        signs["one visit"] = _circle(DOT, GREY)
    for index, (words, sign) in enumerate(signs.items()):
        svg = sign + _moved(label(words, 13, INK.dark, "start"), 14, 4.5)
        yield Sprite(svg, MARGIN + 10 + LEGEND_SPACING * index, y)


def _circle(radius: int, colour: Colour) -> str:
    return f'<circle r="{radius}" fill="{colour.pale}" stroke="{colour.dark}" stroke-width="1.5"/>'


def _moved(svg: str, x: float, y: float) -> str:
    return f'<g transform="translate({x:g} {y:g})">{svg}</g>'
