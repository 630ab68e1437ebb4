"""A whole HTML page, which is one file and works offline. Its look is in web/documents.css."""

from html import escape

from puzzlekit.draw import maths_font
from puzzlekit.draw.direction import CONTROLS, isolated
from puzzlekit.draw.markup import Html
from puzzlekit.draw.pages import asset

STYLE_SHEETS = ("documents.css", "page_parts.css")


def heading(text: str, level: int = 2, anchor: str = "") -> Html:
    """The heading of a section. Level 1 is for the page's title. A link can go to `anchor`."""
    id_ = f' id="{escape(anchor)}"' if anchor else ""
    return Html(f"<h{level}{id_}>{escape(text)}</h{level}>", text)


def folded(title: str | Html, content: Html) -> Html:
    """Content that stays hidden until its title is clicked."""
    if isinstance(title, str):
        title = Html(escape(title), title)
    markup = f"<details><summary>{title.markup}</summary>{content.markup}</details>"
    return Html(markup, title.text)


def document(title: str, *parts: Html, kind: str = "", subtitle: str = "", style: str = "") -> str:
    """The text of a page that has a header, and then the parts.

    The header says what `kind` of page it is, such as "Feedback". `style` is more CSS.
    """
    header = '<p class="page-kind"><b>puzzlekit</b>'
    if kind:
        header += f" · {escape(kind)}"
    header += f"</p>{heading(title, level=1).markup}"
    if subtitle:
        header += f'<p class="page-subtitle">{isolated(subtitle)}</p>'
    content = "\n".join(part.markup for part in parts)
    body = f'<header class="page-header">{header}</header>\n<main>\n{content}\n</main>'
    tab_title = " · ".join(filter(None, [kind, title, CONTROLS.sub("", subtitle)]))
    return _page(tab_title, body, style)


def _page(title: str, body: str, style: str) -> str:
    css = asset(*STYLE_SHEETS) + style + maths_font.css_for(body)
    head = (
        '<meta charset="utf-8"><meta name="color-scheme" content="light dark">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>\n{css}</style>"
    )
    return f'<!doctype html><html lang="en">{head}\n{body}\n</html>'
