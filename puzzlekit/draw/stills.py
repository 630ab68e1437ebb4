"""How a live widget is displayed, so that a reopened notebook shows a picture and no error.

A widget lives only as long as its kernel. So it makes two outputs: the widget, and then a still.
Whichever of the two is of no use is hidden: web/connection.css hides the still, and the still
hides what Jupyter writes in the place of a widget that is gone.
"""

from html import escape
from typing import Any

from puzzlekit.draw.live import announce
from puzzlekit.draw.markup import Html

# JupyterLab and Notebook write "Loading widget..." or "model not found" as bare text. A widget
# that is there, or that fails to load, has elements inside it, and so it stays in sight.
# A notebook that is not trusted drops this style, but then it does not look for the widget.
HIDE_MISSING_WIDGET = (
    ".jp-OutputArea-child:has(+ * .pk-still):not(:has(.jp-OutputArea-output > :not(pre)))"
    "{display:none}"
)
NOTE_STYLE = (
    "display:table;margin:0 0 8px;padding:5px 12px;border-left:4px solid rgb(59,143,212);"
    "border-radius:4px;background:rgba(59,143,212,0.15);font-weight:600"
)
# The book has no cells to run, so it hides this class.
CELLS_ABOVE = (
    '<span class="pk-needs-python" style="font-weight:400"> '
    "If you have not run the cells above it yet, run them first.</span>"
)


def display_with_still(widget: Any, picture: Html, note: str) -> None:
    """Display a widget, and the picture and note that take its place when it is gone."""
    from IPython.display import display

    widget.add_class("pk-with-still")  # a widget inside another has no still to hide
    data, metadata = widget._repr_mimebundle_()
    display(data | {"text/plain": ""}, metadata=metadata, raw=True)
    markup = (
        f'<div class="pk-still"><style>{HIDE_MISSING_WIDGET}</style>'
        f'<div class="pk-still-note" style="{NOTE_STYLE}">{escape(note)}{CELLS_ABOVE}</div>'
        f"{picture.markup}</div>"
    )
    announce(Html(markup, picture.text))
