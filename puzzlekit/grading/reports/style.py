"""The CSS that the grader's pages add to that of every page."""

import functools
from importlib import resources


@functools.cache
def style_of(*names: str) -> str:
    """The text of the style sheets in web/ that have these names."""
    folder = resources.files("puzzlekit.grading.reports") / "web"
    return "".join((folder / f"{name}.css").read_text(encoding="utf-8") for name in names)
