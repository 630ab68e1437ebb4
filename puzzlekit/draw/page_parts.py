"""The parts of a page from `documents`: key figures, bars, and tables that fit a phone.

Their look is in web/page_parts.css. Without it, as in a notebook, they still read in order.
"""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import NamedTuple

from puzzlekit.draw import markup
from puzzlekit.draw.direction import isolated
from puzzlekit.draw.markup import Html, inline


class KeyFigure(NamedTuple):
    label: str
    value: str
    note: str = ""
    share: float | None = None  # from 0 to 1, for a bar under the value


def key_figures(*figures: KeyFigure) -> Html:
    """Cards for the top of a page. The first is the largest."""
    cards = ""
    lines = []
    for label, value, note, share in figures:
        card = f"{escape(label)} <strong>{isolated(value)}</strong>"
        if share is not None:
            card += bar(0, share)
        if note:
            card += f"<div>{inline(note).markup}</div>"
        cards += f'<div class="key-figure">{card}</div>\n'
        lines.append(f"{label}: {value}. {note}".strip())
    return Html(f'<div class="key-figures">{cards}</div>', "\n".join(lines))


def bar(low: float, high: float, dot: float | None = None) -> str:
    """The HTML of a bar on a scale from 0 to 1. It only repeats figures that are beside it."""
    low = max(low, 0)
    high = min(high, 1)
    inner = f'<span style="left:{low:.1%};width:{max(high - low, 0):.1%}"></span>'
    if dot is not None:
        inner += f'<span class="bar-dot" style="left:{dot:.1%}"></span>'
    return f'<span class="bar" aria-hidden="true">{inner}</span>'


def with_bar(text: str, low: float, high: float, dot: float | None = None) -> Html:
    """A cell that has a bar under its text."""
    return Html(f"<span>{escape(text)}</span>{bar(low, high, dot)}", text)


def remark(text: str) -> Html:
    """A paragraph in quiet type, which explains what is near it. `Backticks` mark code."""
    return Html(f'<p class="remark">{inline(text).markup}</p>', text)


def contents(titles: Mapping[str, str]) -> Html:
    """Links to the sections of a page, from their titles by anchor."""
    links = [f'<a href="#{escape(anchor)}">{escape(title)}</a>' for anchor, title in titles.items()]
    return Html(f'<nav class="contents" aria-label="On this page">{" ".join(links)}</nav>', "")


def stacking_table(
    header: Sequence[str], rows: Iterable[Sequence[object]], words: int = 1, kind: str = ""
) -> Html:
    """A table whose first `words` columns are words. On a phone, each row becomes a block.

    `kind` is a CSS class. The roles keep it a table for a screen reader when it is in blocks.
    """
    body = [[markup.cell(value) for value in row] for row in rows]
    classes = ["words" if column < words else "number" for column in range(len(header))]
    names = "".join(
        f'<th role="columnheader" scope="col" class="{class_}">{escape(name)}</th>'
        for name, class_ in zip(header, classes, strict=True)
    )
    lines = "\n".join(_row(cells, header, classes) for cells in body)
    table = (
        f'<table role="table" class="stacking {kind}">'
        f'<thead role="rowgroup"><tr role="row">{names}</tr></thead>'
        f'<tbody role="rowgroup">{lines}</tbody></table>'
    )
    return Html(table, markup.table(header, body, words).text)


def _row(cells: Sequence[Html], header: Sequence[str], classes: Sequence[str]) -> str:
    first, *others = cells
    row = f'<th role="rowheader" scope="row" class="{classes[0]}">{first.markup}</th>'
    for cell, name, class_ in zip(others, header[1:], classes[1:], strict=True):
        row += f'<td role="cell" class="{class_}" data-label="{escape(name)}">{cell.markup}</td>'
    return f'<tr role="row">{row}</tr>'
