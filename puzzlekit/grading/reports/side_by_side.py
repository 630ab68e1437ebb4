"""Two pieces of work beside each other, with what they share marked. Their text stays text."""

import re
from html import escape

from puzzlekit.draw.direction import CONTROLS, is_right_to_left, isolated
from puzzlekit.draw.markup import Html
from puzzlekit.grading.copies.features import Span
from puzzlekit.grading.copies.search import Evidence, Side
from puzzlekit.grading.wording import counted, form_for

MAX_SHOWN = 2500  # characters of one piece
LEAD_IN = 300  # characters that are shown before the first mark, in a piece that is cut
PUNCTUATION = re.compile(r"[^\w\n]*")


def side_by_side(left: str, right: str, evidence: list[Evidence]) -> Html:
    """A table with a column under each of the two names, and a row for each place."""
    names = f'<th scope="col">{isolated(left)}</th><th scope="col">{isolated(right)}</th>'
    rows = []
    lines = []
    for each in evidence:
        caption = f"<b>{escape(each.place)}</b>: {escape(each.words)}"
        rows.append(f'<tr><th class="place" colspan="2">{caption}</th></tr>')
        rows.append(f"<tr>{_cell(each.left, left)}{_cell(each.right, right)}</tr>")
        lines.append(f"{each.place}: {each.words}")
    inner = f"<thead><tr>{names}</tr></thead><tbody>{''.join(rows)}</tbody>"
    return Html(f'<table class="pair">{inner}</table>', "\n".join(lines))


def _cell(side: Side, author: str) -> str:
    text = side.piece.text
    spans = _merged(side.marked, text)
    start = 0
    if len(text) > MAX_SHOWN and spans:
        start = max(spans[0][0] - LEAD_IN, 0)
    end = min(start + MAX_SHOWN, len(text))

    markup = _left_out(start)
    done = start
    for first, last in spans:
        if first < end:
            last = min(last, end)
            markup += f"{_text(text[done:first])}<mark>{_text(text[first:last])}</mark>"
            done = last
    markup += _text(text[done:end]) + _left_out(len(text) - end)
    label = f'data-author="{escape(CONTROLS.sub("", author))}"'
    if side.piece.is_code:
        return f'<td {label} class="code" dir="ltr">{markup}</td>'
    return f'<td {label} dir="{"rtl" if is_right_to_left(text) else "ltr"}">{markup}</td>'


def _merged(spans: list[Span], text: str) -> list[Span]:
    """The spans in order. Those that overlap, or have no word between them, are made into one."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and PUNCTUATION.fullmatch(text[merged[-1][1] : start]):
            merged[-1] = (merged[-1][0], max(merged[-1][1], end))
        elif start < end:
            merged.append((start, end))
    return merged


def _text(text: str) -> str:
    return escape(CONTROLS.sub("", text).encode("utf-8", "replace").decode(), quote=False)


def _left_out(characters: int) -> str:
    if not characters:
        return ""
    are = form_for(characters, "is", "are")
    return f"<div><i>[{counted(characters, 'character')} {are} not shown]</i></div>"
