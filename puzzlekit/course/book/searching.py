"""A Sphinx extension: an anchor where each term is taught, and passages for the search page."""

import json
import re
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from puzzlekit.core.files import write_text
from puzzlekit.course.book import glossary
from puzzlekit.course.book.markdown_text import FOLD_END, FOLD_START
from puzzlekit.course.numbering import NUMBER
from puzzlekit.draw import formulas

BRACKETS = re.compile(r" \((?P<inside>[^)]*)\)")  # as in "upper confidence bound (UCB)"
STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")

# How a section shows that it has an exercise or a question. The surest sign is first.
SIGNS_OF_AN_ITEM = [
    ("title", r"^Exercise {lesson}\.(\w+)", "{lesson}.{item}"),
    ("text", r"""pk\.(?:check|quiz)\(["']{lesson}\.(\w+)""", "{lesson}.{item}"),
    ("text", r"\bQuestion (\d+)\.", "{lesson}.q{item}"),
]

Passage = dict[str, Any]


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_config_value("puzzlekit_terms", {}, "env")
    app.connect("doctree-read", _mark_terms, priority=100)  # before Sphinx reads the index entries
    app.connect("doctree-read", _keep_outputs_out_of_the_index)
    app.connect("doctree-read", _keep_solutions_out_of_the_index, priority=50)
    app.connect("html-page-context", _add_scripts)
    app.connect("build-finished", _write_passages)
    return {"parallel_read_safe": True}


def _mark_terms(app: Sphinx, tree: nodes.document) -> None:
    """Give each term an anchor where it first stands in bold, and make that a hit of the search."""
    page = app.env.docname
    in_bold = [node for node in tree.findall(nodes.strong) if not _is_folded(node)]
    for term in app.config.puzzlekit_terms.get(page, []):
        forms = {_plain(term)} if page == glossary.PAGE else _forms_of(term)
        found = (node for node in in_bold if _plain(node.astext()) in forms)
        place = next(found, None) or tree.next_node(nodes.title)
        anchor = glossary.anchor(term)
        place["ids"].append(anchor)
        entries = [("single", name, anchor, "main", None) for name in _names_of(term)]
        tree += addnodes.index(entries=entries)


def _plain(words: str) -> str:
    return words.translate(STRAIGHT_QUOTES).casefold()


def _is_folded(node: nodes.Element) -> bool:
    return "no-search" in node["classes"] or (node.parent is not None and _is_folded(node.parent))


def _names_of(term: str) -> set[str]:
    """The term with and without its brackets, and any abbreviation in them."""
    abbreviations = {inside for inside in BRACKETS.findall(term) if inside.isupper()}
    return {term, BRACKETS.sub("", term), *abbreviations}


def _forms_of(term: str) -> set[str]:
    return {f"{_plain(name)}{ending}" for name in _names_of(term) for ending in ("", "s")}


def _keep_outputs_out_of_the_index(app: Sphinx, tree: nodes.document) -> None:
    for node in tree.findall(nodes.Element):
        if "cell_output" in node["classes"]:
            node["classes"].append("no-search")


def _keep_solutions_out_of_the_index(app: Sphinx, tree: nodes.document) -> None:
    """A hit would show what is folded away. A fold is the nodes between two pieces of HTML."""
    for opening in tree.findall(nodes.raw):
        if opening.astext().startswith(FOLD_START):
            for node in opening.parent[opening.parent.index(opening) :]:
                if node.astext().strip() == FOLD_END:
                    break
                if not isinstance(node, nodes.raw):  # docutils would wrap that, for its class
                    node["classes"].append("no-search")


def _add_scripts(app: Sphinx, page: str, *_: Any) -> None:
    if page == "search":
        app.add_js_file("passages.js", loading_method="defer")
        app.add_js_file("search.js", loading_method="defer")


def _write_passages(app: Sphinx, error: Exception | None) -> None:
    """A page that is opened from a file may not fetch the others, but it may load a script."""
    if error:
        return
    passages = {}
    for page in sorted(app.env.found_docs):
        sections = app.env.get_doctree(page).findall(nodes.section)
        passages[page] = [_passage(section) for section in sections]
    script = f"const PASSAGES = {json.dumps(passages)};\n"
    script += f"const NUMBERED = {json.dumps(_numbered(passages))};\n"
    write_text(Path(app.outdir, "_static", "passages.js"), script)


def _numbered(passages: dict[str, list[Passage]]) -> dict[str, tuple[str, int]]:
    """The page and the index of the passage for each number, such as 14, 14.3 or 19.a."""
    places = {}
    for page, of_page in passages.items():
        lesson = page.partition("_")[0]
        if not re.fullmatch(NUMBER, lesson):
            continue
        places[lesson] = (page, 0)
        for part, pattern, form in SIGNS_OF_AN_ITEM:
            for index, passage in enumerate(of_page):
                for item in re.findall(pattern.format(lesson=lesson), passage[part]):
                    places.setdefault(form.format(lesson=lesson, item=item), (page, index))
    return places


def _passage(section: nodes.section) -> Passage:
    """A section's own text and terms, without those of the sections inside it."""
    title, *rest = [node for node in section.children if not isinstance(node, nodes.section)]
    in_bold = [each for node in rest for each in node.findall(nodes.strong)]
    return {
        "anchor": section["ids"][0],
        "title": _line(title),
        "text": _line(*rest),
        "terms": {anchor: _line(node.parent) for node in in_bold for anchor in node["ids"]},
    }


def _line(*parts: nodes.Node) -> str:
    return " ".join(" ".join(map(_text, parts)).split())


def _text(node: nodes.Node) -> str:
    if not isinstance(node, nodes.Element):
        return str(node)
    if "no-search" in node["classes"] or isinstance(node, nodes.raw | nodes.system_message):
        return ""
    if isinstance(node, nodes.math | nodes.math_block):
        formula = formulas.converted(node.astext().strip())
        return f"{formula.text if formula else ''}{node.get('punctuation', '')}"
    space = "" if isinstance(node, nodes.TextElement) else " "
    return space.join(map(_text, node.children))
