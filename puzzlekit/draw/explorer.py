"""A search tree to explore, one level at a time. web/tree.js draws it in the browser."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from puzzlekit.draw.markup import Html, figure, paragraph, show, stack
from puzzlekit.draw.pages import page
from puzzlekit.draw.scene import Atlas, Scene

SCRIPTS = ("stage.js", "keys.js", "tree.js")
STYLES = ("views.css", "tree.css")


class Branch(NamedTuple):
    """A node of a search tree, and all below it, ready to draw."""

    scene: Scene
    label: str  # how it is reached: a move, or a probability
    value: float
    heading: str  # how its value comes from its children
    best: bool
    children: Sequence["Branch"]


def explorer(root: Branch, title: str) -> Html:
    """The tree to click through. Its still picture has the root and the first level."""
    atlas = Atlas()
    tree = _for_the_script(root, atlas)
    data = {"title": title, "root": tree, "atlas": atlas.data()}

    first_level = {_caption(child): child.scene for child in root.children}
    still = stack(paragraph(title), show({root.label: root.scene, **first_level}, scale=0.45))
    return page("tree", data, still, "\n".join([title, *first_level]), SCRIPTS, STYLES)


def _for_the_script(branch: Branch, atlas: Atlas) -> list[Any]:
    """A branch as the list that web/tree.js reads. Its scenes go into the atlas."""
    scene = atlas.add(branch.scene)
    children = [_for_the_script(child, atlas) for child in branch.children]
    return [scene, branch.label, figure(branch.value), branch.heading, int(branch.best), children]


def _caption(branch: Branch) -> str:
    caption = f"{branch.label}: {figure(branch.value)}"
    return f"★ {caption}" if branch.best else caption
