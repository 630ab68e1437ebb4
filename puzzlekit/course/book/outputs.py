"""A cell's saved outputs, as the book shows them. Nothing in the book has a Jupyter kernel."""

import re
from html import escape

from nbformat import NotebookNode
from nbformat.v4 import new_output

HTML = "text/html"
PNG = "image/png"
TEXT = "text/plain"

WIDGET_TEXTS = ("", "<A board to play>")  # all that is saved of a live board, besides its still
STILL = 'class="pk-still"'
RUN_THE_CELL = re.compile(r"(?<=>)Run the cell to ")
IN_THE_NOTEBOOK = "In the notebook, you can "
REPLAY = '<div class="pk-player">'


def for_reading(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """The outputs that a reader can use, with words that do not ask them to run anything."""
    return [_reworded(output) for output in outputs if not _is_a_widget(output)]


def html_output(markup: str) -> NotebookNode:
    output: NotebookNode = new_output("display_data", {HTML: markup})
    return output


def html_of(output: NotebookNode) -> str:
    """An output's HTML, or "" if it has none."""
    return str(output.get("data", {}).get(HTML, ""))


def as_html(output: NotebookNode) -> str:
    """Any output as HTML, for a place where myst-nb cannot show it."""
    text = output.get("text") or output.get("data", {}).get(TEXT, "")
    plain = f"<pre>{escape(text)}</pre>" if text else ""
    return html_of(_reworded(output)) or plain


def is_a_replay(output: NotebookNode) -> bool:
    return REPLAY in html_of(output) and STILL not in html_of(output)


def _is_a_widget(output: NotebookNode) -> bool:
    data = output.get("data")
    return data is not None and set(data) <= {TEXT} and data.get(TEXT, "") in WIDGET_TEXTS


def _reworded(output: NotebookNode) -> NotebookNode:
    markup = html_of(output)
    if STILL in markup:
        words = IN_THE_NOTEBOOK if REPLAY in markup else f"This is a picture. {IN_THE_NOTEBOOK}"
        return html_output(RUN_THE_CELL.sub(words, markup))
    if not markup and PNG in output.get("data", {}):
        return html_output(_image(output))
    return output


def _image(output: NotebookNode) -> str:
    """myst-nb would drop the alt text that a plot's metadata has."""
    about = output.metadata.get(PNG, {})
    width = escape(str(about.get("width", "")))
    alt = escape(about.get("alt", "A plot"))
    return f'<img src="data:{PNG};base64,{output.data[PNG].strip()}" width="{width}" alt="{alt}">'
