"""The replay player as a live ipywidget, for linking to other widgets."""

from typing import Any

import anywidget
import traitlets

from puzzlekit.draw.markup import Html
from puzzlekit.draw.pages import asset
from puzzlekit.draw.player import SCRIPTS, STYLES
from puzzlekit.draw.stills import display_with_still


class PlayerWidget(anywidget.AnyWidget):
    """A replay player that Python can control.

    `move` is the number of moves made in the position on show. Read it, set it or observe it.
    """

    _esm = asset(*SCRIPTS, "reveal.js", "connection.js", "player_widget.js")
    _css = asset(*STYLES, "connection.css")

    data = traitlets.Dict().tag(sync=True)
    move = traitlets.Int().tag(sync=True)

    def __init__(self, still: Html | None = None, **traits: Any) -> None:
        """`still` is the player that needs no kernel, which a reopened notebook shows."""
        super().__init__(**traits)
        self._still = still or Html("", "")

    def _ipython_display_(self) -> None:
        display_with_still(self, self._still, "Run the cell to link this replay to Python.")
