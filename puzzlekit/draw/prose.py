"""Markdown with LaTeX in it, as HTML that needs no script and no network."""

import functools
import re
from collections.abc import Iterator, Sequence
from html import escape
from typing import TYPE_CHECKING, Any

from puzzlekit.draw import formulas
from puzzlekit.draw.direction import is_right_to_left
from puzzlekit.draw.markup import Html, table

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

# A larger text is shown as it was typed, because some take quadratic time to parse.
MAX_LENGTH = 50_000  # characters
MAX_LINES = 2000
MAX_TABLE_CELLS = 20_000

FORMULAS = ("math_inline", "math_inline_double", "math_block", "amsmath")  # types of token
PUNCTUATION = tuple(".,;:?")
TIMES = r"(?<=[A-Za-z0-9α-ω)\]])\*\*?(?=[A-Za-z0-9α-ω(])"  # as in 2*x*y or 2**10
DOLLARS = r"\$(?=\d[^$]*\s\$[^\s.,;])"  # the first sign in "$5 or $10"
PICTURE = r"!\["
LITERAL = re.compile(f"{TIMES}|{DOLLARS}|{PICTURE}")
CODE_OR_FORMULA = re.compile(
    rf"```.*?```|`[^`\n]*`|\\\$|{DOLLARS}"
    r"|(?P<bare>^\\begin\{(?:align|equation)\*?\}.{,2000}?\\end\{(?:align|equation)\*?\})"
    r"|\$\$(?P<block>[^$]+)\$\$|(?<!\d)\$(?P<inline>([^$\n]|\n(?!\n))+)\$(?!\d)",
    re.DOTALL | re.MULTILINE,
)


def rendered(markdown: str) -> Html:
    """Anyone's Markdown, whole and safe to show. Formulas in $...$ or $$...$$ become MathML.

    Raw HTML, pictures, links that are not to the web, and bad LaTeX are shown as text.
    """
    markdown = markdown.encode(errors="replace").decode()  # half a character cannot be saved
    if _is_too_large(markdown):
        return _as_typed(markdown)
    parser = _parser()
    tokens = parser.parse(markdown)
    if _has_lost_text(tokens, markdown):
        return _as_typed(markdown)
    _set_directions(tokens)
    text = _plain_text(tokens)  # first, since rendering changes the tokens
    markup = parser.renderer.render(tokens, parser.options, {})
    return Html(f'<div dir="ltr">{markup.strip()}</div>', text)


def with_plain_formulas(markdown: str) -> str:
    """A text as it was typed, but with "γ^2" in place of "$\\gamma^2$"."""

    def plain(match: re.Match[str]) -> str:
        tex = match["bare"] or match["block"] or match["inline"]
        if not tex:
            return match[0]
        if "\\" not in tex:
            return tex.strip()
        formula = formulas.converted(tex)
        return formula.text if formula and formula.text else match[0]

    return markdown if len(markdown) > MAX_LENGTH else CODE_OR_FORMULA.sub(plain, markdown)


def _is_too_large(markdown: str) -> bool:
    lines = markdown.splitlines()
    columns = max((line.count("|") for line in lines), default=0)
    cells = columns * len(lines)
    return len(markdown) > MAX_LENGTH or len(lines) > MAX_LINES or cells > MAX_TABLE_CELLS


def _has_lost_text(tokens: Sequence["Token"], markdown: str) -> bool:
    """Markdown drops the cells that a table has no heading for, and what is nested too deeply."""
    kept = "".join(token.content + token.info for token in tokens)
    return sum(map(str.isalnum, kept)) < sum(map(str.isalnum, markdown))


def _as_typed(text: str) -> Html:
    direction = "rtl" if is_right_to_left(text[:MAX_LENGTH]) else "ltr"
    return Html(f'<div dir="{direction}" style="white-space:pre-wrap">{escape(text)}</div>', text)


# HTML


@functools.cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.amsmath import amsmath_plugin
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.use(amsmath_plugin)
    parser.use(
        dollarmath_plugin,
        allow_labels=False,
        allow_digits=False,  # so that "5$ or 10$" is no formula
        allow_blank_lines=False,
        double_inline=True,
    )
    for kind in FORMULAS:
        parser.add_render_rule(kind, _formula_markup)
    parser.disable(["image", "reference"])
    parser.validateLink = _is_web_address  # type: ignore[method-assign]
    parser.inline.ruler.before("math_inline", "literal", _take_literal)
    return parser


def _is_web_address(url: str) -> bool:
    return url.startswith(("https://", "http://"))


def _take_literal(state: "StateInline", silent: bool) -> bool:
    """Keep a sign that Markdown would take for the start of emphasis, a formula or a picture."""
    match = LITERAL.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    if not silent:
        state.pending += match[0]
    state.pos = match.end()
    return True


def _formula_markup(renderer: object, tokens: Sequence["Token"], index: int, *_: Any) -> str:
    """A formula takes the punctuation after it, or a line could start with a full stop."""
    markup = _formula(tokens[index]).markup
    following = tokens[index + 1] if index + 1 < len(tokens) else None
    if tokens[index].type != "math_inline" or not markup.startswith("<math"):
        return markup
    if following and following.type == "text" and following.content.startswith(PUNCTUATION):
        sign, following.content = following.content[0], following.content[1:]
        return f'<span style="white-space:nowrap">{markup}{sign}</span>'
    return markup


def _formula(token: "Token") -> Html:
    formula = formulas.converted(token.content.strip(), is_block=token.type != "math_inline")
    if formula:
        return Html(formula.mathml, formula.text)
    typed = f"{token.markup}{token.content}{token.markup}"
    markup = f'<code dir="ltr">{escape(typed)}</code>'
    return Html(f"<p>{markup}</p>" if token.block else markup, typed)


def _set_directions(tokens: Sequence["Token"]) -> None:
    """Give each paragraph, list and table the direction of its own words."""
    if not any(is_right_to_left(_words(token)) for token in tokens):
        return
    open_blocks: list[tuple[Token, list[str]]] = []
    for token in tokens:
        if token.nesting == 1:
            open_blocks.append((token, []))
        elif token.nesting == -1:
            block, words = open_blocks.pop()
            block.attrSet("dir", "rtl" if is_right_to_left(" ".join(words)) else "ltr")
        elif token.type == "inline":
            for _, words in open_blocks:
                words.append(_words(token))
        for each in [token, *(token.children or [])]:
            if each.type in ("code_inline", "code_block", "fence"):
                each.attrSet("dir", "ltr")


def _words(token: "Token") -> str:
    """The text of a paragraph without its code and formulas."""
    return " ".join(child.content for child in token.children or [] if child.type == "text")


# Plain text


def _plain_text(tokens: Sequence["Token"]) -> str:
    text = ""
    bullet = ""
    remaining = iter(tokens)
    for token in remaining:
        if token.type == "list_item_open":
            indent = " " * (token.level - 1)
            bullet = f"{indent}{token.info}. " if token.info else f"{indent}- "
        elif token.type == "inline":
            text += f"{bullet}{_plain_line(token)}\n"
            bullet = ""
        elif token.type == "table_open":
            text += f"{_plain_table(remaining)}\n\n"
        elif token.type in FORMULAS:
            text += f"{_formula(token).text}\n"
        else:
            text += token.content
        if token.level == 0 and token.nesting != 1 and not text.endswith("\n\n"):
            text += "\n"
    return text.strip("\n")


def _plain_line(token: "Token") -> str:
    text = ""
    address = ""
    for child in token.children or []:
        if child.type in FORMULAS:
            text += _formula(child).text
        elif child.type == "softbreak":
            text += " "
        elif child.type == "hardbreak":
            text += "\n"
        elif child.type == "link_open":
            address = str(child.attrGet("href"))
        elif child.type == "link_close" and not text.endswith(address):
            text += f" ({address})"
        else:
            text += child.content
    return text


def _plain_table(tokens: Iterator["Token"]) -> str:
    """The table that these tokens start with. They are used up as far as its end."""
    rows: list[list[str]] = []
    for token in tokens:
        if token.type == "table_close":
            break
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline":
            rows[-1].append(_plain_line(token))
    header, *body = rows
    return table(header, body, left=len(header)).text
