"""Small changes to Markdown, which make a lesson's cells into one page."""

import itertools
import re
import string
from collections.abc import Callable
from html import escape

from markdown_it import MarkdownIt

DEEPEST = 6  # HTML has no smaller heading
CLOSING = "Summary"  # this section and those after it are about the whole lesson
FOLD_START = '<details class="book-solution">'
FOLD_END = "</details>"
PARSER = MarkdownIt("commonmark").enable("table").disable("inline")


def literal(text: str) -> str:
    """The Markdown that shows this text on one line, just as it is."""
    one_line = " ".join(text.split())
    return re.sub(f"[{re.escape(string.punctuation)}]", r"\\\g<0>", one_line)


def code_block(code: str) -> str:
    """Python, as a block of Markdown."""
    return _fenced("python", code)


def html_block(markup: str) -> str:
    """HTML that Markdown leaves alone, even if it has blank lines."""
    return _fenced("{raw} html", markup)


def folded(title: str, *parts: str) -> str:
    """Markdown that stays hidden until its title is clicked."""
    opening = f"{FOLD_START}<summary>{escape(title)}</summary>"
    return "\n\n".join([opening, *parts, FOLD_END])


def without_headings(markdown: str) -> str:
    """The text with its headings in bold. A section cannot start inside a fold."""
    return _with_headings(markdown, lambda level, words: f"**{words}**\n")


class Outline:
    """Puts the headings of a lesson's cells under its title, with no level left out.

    A notebook has a first-level heading for each sitting, but a page has only one.
    """

    def __init__(self) -> None:
        self._open_levels: list[int] = []

    def nested(self, markdown: str) -> str:
        """The text of the next cell, with each heading at its depth on the page."""
        return _with_headings(markdown, self._heading)

    def _heading(self, level: int, words: str) -> str:
        if words == CLOSING and level == 2:
            self._open_levels = []
        self._open_levels = [each for each in self._open_levels if each < level] + [level]
        depth = min(len(self._open_levels) + 1, DEEPEST)
        return f"{'#' * depth} {words}"


def _fenced(language: str, text: str) -> str:
    """The text between fences that nothing in it can close."""
    longest = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * max(3, longest + 1)
    return f"{fence}{language}\n{text}\n{fence}"


def _with_headings(markdown: str, rewrite: Callable[[int, str], str]) -> str:
    lines = markdown.split("\n")
    tokens = PARSER.parse(markdown)
    for token, following in itertools.pairwise(tokens):
        if token.type == "heading_open" and token.level == 0 and token.map:
            first, end = token.map
            words = " ".join(following.content.splitlines())
            lines[first:end] = [""] * (end - first)
            lines[first] = rewrite(int(token.tag.removeprefix("h")), words)
    return "\n".join(lines)
