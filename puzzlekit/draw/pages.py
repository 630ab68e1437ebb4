"""Outputs that need no Jupyter kernel: a still picture, and a script that brings it to life.

One plain text/html output survives reopening and export to HTML. Where scripts may not run,
as in a notebook that is not trusted, the still picture stays.
"""

import functools
import json
import re
from collections.abc import Sequence
from importlib import resources
from typing import Any

from puzzlekit.draw.markup import Html, paragraph

STILL_NOTE = "This is a still picture. Run the cell, or trust the notebook, to bring it to life."
STILL_NOTE_OF_A_PAGE = (
    "This is a still picture. Allow JavaScript to bring it to life. "
    "In JupyterLab, press Trust HTML."
)

# Older outputs on the same page look for "application/json", and could not read this data.
DATA_TYPE = "application/x-puzzlekit+json"


@functools.cache
def asset(*names: str) -> str:
    """The text of files in web/, joined."""
    folder = resources.files("puzzlekit.draw") / "web"
    return "".join((folder / name).read_text(encoding="utf-8") for name in names)


def page(
    name: str,
    data: dict[str, Any],
    still: Html,
    text: str,
    scripts: Sequence[str],
    styles: Sequence[str],
    in_notebook: bool = True,
) -> Html:
    """An output that shows `still` until the `mount` of its scripts replaces it, using `data`."""
    payload = json.dumps(data, separators=(",", ":"), allow_nan=False)
    payload = payload.replace("<", "\\u003c")  # or a "</script>" in anyone's text would end it
    css = json.dumps(_compact_style(asset(*styles)))
    script = f"{_compact_script(asset(*scripts))}\nupgrade('pk-{name}', {css}, mount);"
    note = paragraph(STILL_NOTE_OF_A_PAGE).markup
    if in_notebook:  # a book that shows the notebook hides this class
        note = f'<div class="pk-needs-python">{paragraph(STILL_NOTE).markup}</div>'
    return Html(
        f'<div class="pk-{name}">{still.markup}{note}'
        f'<script type="{DATA_TYPE}">{payload}</script>'
        f"<script>(() => {{\n{script}\n}})();</script></div>",
        text,
    )


def _compact_script(script: str) -> str:
    """The script without indentation or lines of comment, since every output has its own copy."""
    lines = (line.strip() for line in script.splitlines())
    return "\n".join(line for line in lines if line and not line.startswith("//"))


def _compact_style(css: str) -> str:
    without_comments = re.sub(r"/\*.*?\*/", "", css, flags=re.DOTALL)
    return re.sub(r"\s*\n\s*", "", without_comments)
