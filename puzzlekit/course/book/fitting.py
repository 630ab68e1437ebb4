"""A Sphinx extension: wide pictures and long printed lines stay legible in a narrow column."""

import re

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

SCROLLING = "pst-scrollable-table-container"  # the theme lets the Tab key reach such a box
PICTURE = re.compile(r'<img\b[^<>]*\swidth="(?P<width>\d+)"[^<>]*>')
DIAGRAM = "<p><img alt="  # as building/diagrams.py writes one
SMALLEST_SCALE = 0.8  # below this, a picture's labels are hard to read
PHONE_COLUMN = 358  # pixels
LAPTOP_COLUMN = 720
COLUMNS = re.compile(r"\S  +\S")


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("doctree-read", _let_pictures_scroll)
    app.connect("doctree-read", _let_sentences_wrap)
    return {"parallel_read_safe": True}


def _let_pictures_scroll(app: Sphinx, tree: nodes.document) -> None:
    for node in list(tree.findall(nodes.raw)):
        markup = node.astext()
        if "<script" in markup:  # a replay or a tree lays itself out
            continue
        classes = "book-figure book-diagram" if markup.startswith(DIAGRAM) else "book-figure"
        node[:] = [nodes.Text(_with_boxes(markup, classes))]


def _with_boxes(markup: str, classes: str) -> str:
    """The HTML with a box around each picture that would be too small on a phone."""

    def boxed(picture: re.Match[str]) -> str:
        least = min(round(int(picture["width"]) * SMALLEST_SCALE), LAPTOP_COLUMN)
        if least <= PHONE_COLUMN:
            return picture[0]
        style = f"--least-width:{least}px"
        return f'<span class="{classes} {SCROLLING}" style="{style}">{picture[0]}</span>'

    return PICTURE.sub(boxed, markup)


def _let_sentences_wrap(app: Sphinx, tree: nodes.document) -> None:
    """Printed text that stands in columns must scroll instead."""
    for node in tree.findall(nodes.literal_block):
        if "output" in node["classes"] and not COLUMNS.search(node.astext()):
            node["classes"].append("book-sentences")
