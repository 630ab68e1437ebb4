"""Outputs that need no Jupyter kernel: a still picture, and a script that brings it to life.

One plain text/html output survives reopening and export to HTML. Where scripts may not run,
as in a notebook that is not trusted, the still picture stays.
"""

import functools
import json
from importlib import resources
from typing import Any

from puzzlekit.draw.markup import Html, paragraph

STILL_NOTE = "This is a still picture. Run the cell, or trust the notebook, to bring it to life."


@functools.cache
def asset(*names: str) -> str:
    """The text of files in web/, joined."""
    folder = resources.files("puzzlekit.draw") / "web"
    return "".join((folder / name).read_text(encoding="utf-8") for name in names)


def page(name: str, data: dict[str, Any], still: Html, text: str) -> Html:
    """An output that shows `still` until the script web/NAME.js replaces it, using `data`."""
    payload = json.dumps(data, separators=(",", ":"), allow_nan=False)
    payload = payload.replace("<", "\\u003c")  # or a "</script>" in anyone's text would end it
    css = json.dumps(asset("views.css"))
    functions = asset("stage.js", f"{name}.js")
    script = f"{functions}upgrade('pk-{name}', {css}, mount);"
    return Html(
        f'<div class="pk-{name}">{still.markup}{paragraph(STILL_NOTE).markup}'
        f'<script type="application/json">{payload}</script>'
        f"<script>(() => {{\n{script}\n}})();</script></div>",
        text,
    )
