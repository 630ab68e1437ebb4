"""A search tree to explore, one level at a time."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from puzzlekit.draw.markup import Html, figure, paragraph, show, stack
from puzzlekit.draw.pages import page
from puzzlekit.draw.scene import Atlas, Scene


class Branch(NamedTuple):
    scene: Scene
    label: str  # how it is reached: a move, or a probability
    value: float
    heading: str  # how its value comes from its children
    best: bool
    children: Sequence["Branch"]


def explorer(root: Branch, title: str) -> Html:
    atlas = Atlas()

    def packed(branch: Branch) -> list[Any]:
        told = [branch.label, figure(branch.value), branch.heading, int(branch.best)]
        return [atlas.add(branch.scene), *told, [packed(child) for child in branch.children]]

    captions = {f"{'★ ' * b.best}{b.label}: {figure(b.value)}": b.scene for b in root.children}
    still = stack(paragraph(title), show({root.label: root.scene, **captions}, scale=0.45))
    data = {"title": title, "root": packed(root), "atlas": atlas.data()}
    return page("tree", data, still, "\n".join([title, *captions]))
