"""Small notebook outputs that read the same as HTML and as plain text.

Colours are inherited or translucent, so every output suits the light and the dark theme.
"""

import numbers
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Literal, TypeAlias

from puzzlekit.draw.direction import isolated
from puzzlekit.draw.scene import picture

Tone: TypeAlias = Literal["right", "wrong", "neutral"]

# The red, green and blue of each tone.
TONES: dict[Tone, str] = {"right": "0,158,115", "wrong": "213,94,0", "neutral": "128,128,128"}
# As in Markdown, code stands between two runs of backticks that are equally long.
CODE = re.compile(r"(?<!`)(?P<fence>`+)(?!`)(?P<code>.+?)(?<!`)(?P=fence)(?!`)", re.DOTALL)
LONGEST_FIGURE = 24  # letters. A cell such as "1,042 to 1,167" is kept on one line.


@dataclass(frozen=True)
class Html:
    """An output in two forms: `markup` for a notebook, and `text` for a terminal."""

    markup: str
    text: str

    def _repr_html_(self) -> str:
        # Without these classes, Jupyter would typeset whatever stands between two dollar signs.
        classes = "tex2jax_ignore mathjax_ignore"
        return f'<div class="{classes}" style="overflow-wrap:break-word">{self.markup}</div>'

    def __repr__(self) -> str:
        return self.text


class Shown:
    """Something that shows in a notebook, and prints, as its `summary()`."""

    def summary(self) -> Html:
        """What to show."""
        raise NotImplementedError

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()

    def __repr__(self) -> str:
        return self.summary().text


def figure(value: object) -> str:
    """A number as people like to read it: 12,345 or 1.23. Anything else is left as it is."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        return str(value)
    amount = float(value)
    if amount == 0:
        return "0"  # and never "-0"
    if abs(amount) >= 100 or amount.is_integer():
        return f"{amount:,.0f}"
    return f"{amount:.3g}"


def inline(text: str) -> Html:
    """Text in which `backticks` mark code, with no space around it."""
    return Html(CODE.sub(_code_element, escape(text)), text)


def _code_element(match: re.Match[str]) -> str:
    is_padded = len(match["fence"]) > 1
    return f"<code>{match['code'].strip(' ') if is_padded else match['code']}</code>"


def paragraph(text: str, bold: bool = False) -> Html:
    """A paragraph of text, in which `backticks` mark code."""
    weight = ";font-weight:600" if bold else ""
    return Html(f'<div style="margin:4px 0{weight}">{inline(text).markup}</div>', text)


def code(text: str) -> Html:
    """A block of code, or a text diagram, with its spaces and lines kept."""
    style = "margin:4px 0;white-space:pre-wrap;word-break:normal;font-size:13px;background:none"
    return Html(f'<pre style="{style}">{escape(text)}</pre>', text)


def stack(*parts: Html) -> Html:
    """Several outputs, one below another."""
    markup = "".join(part.markup for part in parts)
    text = "\n".join(part.text for part in parts)
    return Html(markup, text)


def box(tone: Tone, *parts: Html) -> Html:
    """Several outputs in a tinted box: green for right, red for wrong, or grey."""
    inner = stack(*parts)
    rgb = TONES[tone]
    style = f"border-left:4px solid rgb({rgb});background:rgba({rgb},0.1);padding:6px 12px"
    return Html(f'<div style="{style};max-width:760px">{inner.markup}</div>', inner.text)


def table(header: Sequence[str], rows: Iterable[Sequence[object]], left: int = 1) -> Html:
    """A table whose first `left` columns are words, and the rest figures.

    If every name in the header is empty, the header is left out. A cell may be `Html`. A table
    that is wider than the screen scrolls in its own box.
    """
    names = [cell(name) for name in header]
    body = [[cell(value) for value in row] for row in rows]
    lines = [names, *body] if any(header) else body
    widths = [max(len(each.text) for each in column) for column in zip(names, *body, strict=True)]
    text = "\n".join(_text_row(line, widths, left) for line in lines)

    head = f"<thead>{_header_row(names, left)}</thead>" if any(header) else ""
    html_rows = "".join(_body_row(line, left) for line in body)
    markup = f'<table style="margin:4px 0">{head}<tbody>{html_rows}</tbody></table>'
    return scrolling(Html(markup, text))


def scrolling(content: Html, name: str = "Table") -> Html:
    """A box in which wide content scrolls sideways. The Tab key reaches it."""
    attributes = f'tabindex="0" role="group" aria-label="{escape(name)}"'
    style = "overflow-x:auto;font-size:13px"
    return Html(f'<div {attributes} style="{style}">{content.markup}</div>', content.text)


def cell(value: object) -> Html:
    """A value as a table shows it. Text stays as it is, and any backticks too."""
    if isinstance(value, Html):
        return value
    text = figure(value)
    return Html(isolated(text), text)


def _text_row(cells: Sequence[Html], widths: Sequence[int], left: int) -> str:
    padded = []
    for column, (cell, width) in enumerate(zip(cells, widths, strict=True)):
        padded.append(cell.text.ljust(width) if column < left else cell.text.rjust(width))
    return "  ".join(padded).rstrip()


def _header_row(names: Sequence[Html], left: int) -> str:
    markup = ""
    for column, name in enumerate(names):
        side = "left" if column < left else "right"
        if name.text:
            markup += f'<th scope="col" style="text-align:{side}">{name.markup}</th>'
        else:
            markup += "<td></td>"
    return f"<tr>{markup}</tr>"


def _body_row(cells: Sequence[Html], left: int) -> str:
    """A row. Its first cell is its header, which a screen reader says with each of the others."""
    markup = ""
    for column, cell in enumerate(cells):
        style = "text-align:left" if column < left else _style_of_a_figure(cell.text)
        if not cell.markup:
            markup += "<td></td>"
        elif column == 0 and left > 0:
            markup += f'<th scope="row" style="{style};font-weight:400">{cell.markup}</th>'
        else:
            markup += f'<td style="{style}">{cell.markup}</td>'
    return f"<tr>{markup}</tr>"


def _style_of_a_figure(text: str) -> str:
    if " " in text and len(text) <= LONGEST_FIGURE:
        return "text-align:right;white-space:nowrap"
    return "text-align:right"


def show(positions: Mapping[str, object], scale: float = 0.6) -> Html:
    """Positions side by side, each under its caption."""
    scenes = {str(caption): picture(position) for caption, position in positions.items()}
    cards = "".join(_card(caption, scene.img(scale)) for caption, scene in scenes.items())
    text = "\n\n".join(f"{caption}\n{scene.text}" for caption, scene in scenes.items())
    return Html(f"<div>{cards}</div>", text)


def _card(caption: str, image: str) -> str:
    style = "display:inline-block;vertical-align:top;margin:4px 16px 4px 0;max-width:100%"
    heading = f'<div style="margin-bottom:3px">{escape(caption)}</div>'
    return f'<div style="{style}">{heading}{image}</div>'
