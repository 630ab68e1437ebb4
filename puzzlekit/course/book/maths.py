"""A Sphinx extension: formulas as MathML, with a font that is part of the book."""

from html import escape
from pathlib import Path

import matplotlib
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.typing import ExtensionMetadata
from sphinx.writers.html5 import HTML5Translator

from puzzlekit.core.files import write_text
from puzzlekit.course.book.fitting import SCROLLING
from puzzlekit.draw import formulas, maths_font
from puzzlekit.draw.prose import PUNCTUATION

LONG = 24  # characters. A longer formula may be wider than a phone.
LICENCE_TITLE = "SIL OPEN FONT LICENSE Version 1.1"


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_html_math_renderer("mathml", (_write_inline, None), (_write_block, None))
    app.connect("doctree-read", _join_punctuation)
    app.connect("build-finished", _write_font)
    return {"parallel_read_safe": True}


def _join_punctuation(app: Sphinx, tree: nodes.document) -> None:
    """A formula takes the punctuation after it, or a line could start with a full stop."""
    for formula in list(tree.findall(nodes.math)):
        following = formula.next_node(descend=False, siblings=True)
        if isinstance(following, nodes.Text) and following.startswith(PUNCTUATION):
            formula["punctuation"] = following[0]
            formula.parent.replace(following, nodes.Text(following[1:]))


def _write_inline(writer: HTML5Translator, node: nodes.math) -> None:
    markup, text = _converted(node, is_block=False)
    classes = f"book-formula book-long {SCROLLING}" if len(text) > LONG else "book-formula"
    writer.body.append(f'<span class="{classes}">{markup}{node.get("punctuation", "")}</span>')
    raise nodes.SkipNode


def _write_block(writer: HTML5Translator, node: nodes.math_block) -> None:
    markup, _ = _converted(node, is_block=True)
    writer.body.append(f'<div class="book-equation {SCROLLING}">{markup}</div>')
    raise nodes.SkipNode


def _converted(node: nodes.Element, is_block: bool) -> formulas.Formula:
    tex = node.astext().strip()
    if formula := formulas.converted(tex, is_block):
        return formula
    message = f"This formula is shown as it was typed: {' '.join(tex.split())}"
    logging.getLogger(__name__).warning(message, location=node)
    return formulas.Formula(f"<code>{escape(tex)}</code>", tex)


def _write_font(app: Sphinx, error: Exception | None) -> None:
    if error:
        return
    site = Path(app.outdir)
    pages = "".join(path.read_text(encoding="utf-8") for path in site.rglob("*.html"))
    write_text(site / "_static/maths.css", maths_font.css_for(pages))
    write_text(site / "_static/maths-licence.txt", f"{maths_font.notice()}\n\n{_licence()}")


def _licence() -> str:
    """The font names its licence. Matplotlib has the whole text, for an earlier STIX font."""
    path = Path(matplotlib.get_data_path(), "fonts", "ttf", "LICENSE_STIX")
    text = path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""
    _, title, terms = text.partition(LICENCE_TITLE)
    return title + terms
