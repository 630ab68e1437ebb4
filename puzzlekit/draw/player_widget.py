"""The replay player as a live ipywidget, for linking to other widgets."""

import anywidget
import traitlets

from puzzlekit.draw.pages import asset


class PlayerWidget(anywidget.AnyWidget):
    """A replay player that Python can control.

    `move` is the number of moves made in the position on show. Read it, set it or observe it.
    """

    _esm = asset("stage.js", "player.js", "player_widget.js")
    _css = asset("views.css")

    data = traitlets.Dict().tag(sync=True)
    move = traitlets.Int().tag(sync=True)
