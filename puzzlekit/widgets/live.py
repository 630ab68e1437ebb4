"""What the live widgets share."""

from importlib import resources
from typing import Any

import anywidget
import traitlets

from puzzlekit.arena.episode import Episode
from puzzlekit.core.keys import MOVE, derive
from puzzlekit.draw.markup import Html
from puzzlekit.draw.pages import asset
from puzzlekit.draw.scene import Scene, picture
from puzzlekit.draw.stills import display_with_still
from puzzlekit.game import Choice


def script(*names: str) -> str:
    """The JavaScript of a widget: the functions that all views share, and then its own files."""
    return asset("stage.js", "keys.js", "reveal.js", "connection.js") + _own_files(*names)


def style(*names: str) -> str:
    """The CSS of a widget: the rules that all views share, and then its own files."""
    return asset("views.css", "connection.css") + _own_files(*names)


def _own_files(*names: str) -> str:
    folder = resources.files(__package__)
    return "".join((folder / name).read_text(encoding="utf-8") for name in names)


def action_of(choice: Any) -> Any:
    """The action in what an agent has returned, which may be a `Choice`."""
    return choice.action if isinstance(choice, Choice) else choice


def next_move_key(episode: Episode) -> int:
    """The key of the luck of an episode's next move, which an animation of that move needs."""
    return derive(episode.seed, MOVE, episode.moves)


class LiveWidget(anywidget.AnyWidget):
    """A widget whose game is in Python. The browser shows `view`, and sends back messages."""

    _css = style()
    _still_note = "Run the cell to play this board."

    view = traitlets.Dict().tag(sync=True)

    @property
    def state(self) -> Any:
        """The position that is on show."""
        raise NotImplementedError

    def _picture(self) -> Scene:
        return picture(self.state)

    def _ipython_display_(self) -> None:
        scene = self._picture()
        display_with_still(self, Html(scene.img(), scene.text), self._still_note)
