"""A search tree that grows, one rollout at a time, in the replay player."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from puzzlekit.draw.markup import Html, figure
from puzzlekit.draw.player import Reel, Turn, player
from puzzlekit.draw.scene import Scene, Sprite, label

WIDTH, MARGIN, LEVEL, TOP, LETTER = 600, 16, 54, 24, 8
PAPER, LINE, LIT = "#3d4756", "#8b97a8", "#ffd54a"
OURS, THEIRS, INK = "#9ccbf2", "#f3b1a8", "#1d232c"


class Twig(NamedTuple):
    action: str
    mover: int | None
    visits: int
    on_path: bool  # of the latest rollout
    children: Sequence["Twig"]


def film(steps: Sequence[tuple[Twig, float]]) -> Html:
    """Each step is the tree after a rollout, and that rollout's result."""
    height = TOP + LEVEL * _depth(steps[-1][0]) + 22
    roots = [Twig("", None, 0, False, ()), *(root for root, _ in steps)]
    scores = [
        "of the rollout: none yet",
        *(f"of the rollout: {figure(value)}" for _, value in steps),
    ]

    def turn(number: int) -> Turn:
        first = next(child.action for child in roots[number + 1].children if child.on_path)
        visits = {child.action: float(child.visits) for child in roots[number].children}
        frames = [_scene(roots[number + 1], height)]
        return Turn(frames, first, visits, scores[number + 1], "The next rollout")

    chosen = max(roots[-1].children, key=lambda child: child.visits).action
    title = "Blue: our picks. Red: theirs. Gold: the latest rollout. Numbers: visits."
    reel = Reel(
        title,
        f"It plays {chosen}.",
        len(steps),
        lambda n: (_scene(roots[n], height), scores[n]),
        turn,
    )
    return player(reel, f"A tree after {len(steps)} rollouts, which favours {chosen}", first=0)


def _depth(twig: Twig) -> int:
    return max((1 + _depth(child) for child in twig.children), default=0)


def _leaves(twig: Twig) -> int:
    return sum(map(_leaves, twig.children)) or 1


def _widths(twigs: Sequence[Twig], width: float, named: bool) -> list[float]:
    """First each gets room for its name, as far as there is any. The rest goes by leaves."""
    names = [LETTER * (len(twig.action) + 1) * named for twig in twigs]
    squeeze, spare = width / max(width, sum(names)), max(0, width - sum(names))
    leaves = list(map(_leaves, twigs))
    return [n * squeeze + spare * own / sum(leaves) for n, own in zip(names, leaves, strict=True)]


def _scene(root: Twig, height: int) -> Scene:
    me = root.children[0].mover if root.children else None

    def drawn(twig: Twig, left: float, width: float, depth: int) -> Iterator[Sprite]:
        x, y = round(left + width / 2), TOP + LEVEL * depth
        widths = _widths(twig.children, width, named=depth == 0)
        for child, room in zip(twig.children, widths, strict=True):
            across = round(left + room / 2) - x
            look = f'stroke="{LIT}" stroke-width="3"' if child.on_path else f'stroke="{LINE}"'
            yield Sprite(f'<path d="M0 0L{across} {LEVEL}" {look}/>', x, y)
            yield from drawn(child, left, room, depth + 1)
            left += room
        colour = "#f3f5f8" if not depth else OURS if twig.mover == me else THEIRS
        yield Sprite(
            f'<circle r="{11 if twig.visits > 1 or depth < 2 else 6}" fill="{colour}"/>', x, y
        )
        if twig.visits > 1 or depth < 2:
            yield Sprite(label(str(twig.visits), 11, INK, bold=True), x, y + 4)
        if depth == 1:
            halo = f'<g stroke="{PAPER}" stroke-width="4" paint-order="stroke">'
            yield Sprite(f"{halo}{label(twig.action, 12, '#f3f5f8', bold=True)}</g>", x, y - 16)

    back = Sprite(f'<rect width="{WIDTH}" height="{height}" rx="10" fill="{PAPER}"/>')
    told = ", ".join(f"{child.action} {child.visits}" for child in root.children)
    tree = drawn(root, MARGIN, WIDTH - 2 * MARGIN, 0)
    return Scene(WIDTH, height, (back, *tree), f"Visits: {told or 'none'}", 0.6)
