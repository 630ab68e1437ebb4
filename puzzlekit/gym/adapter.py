"""What both kinds of environment share: numbers for actions, arrays for states, and pictures."""

import io
import pkgutil
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from puzzlekit.core.errors import PuzzlekitError, unknown
from puzzlekit.draw.scene import picture
from puzzlekit.game import AnyGame, Encoding

RENDER_MODES = ["ansi", "rgb_array"]


class Adapter:
    def __init__(self, game: AnyGame, render_mode: str | None = None) -> None:
        if not game.encoding:
            raise PuzzlekitError(f"{game.name} has no encoding as arrays.")
        if render_mode not in (None, *RENDER_MODES):
            raise unknown("render mode", render_mode, RENDER_MODES)
        encoding: Encoding = pkgutil.resolve_name(game.encoding)(game)
        self.game, self.render_mode, self._observe = game, render_mode, encoding.observe
        self.actions = list(encoding.actions)
        self._numbers = {action: number for number, action in enumerate(self.actions)}

    def box(self) -> spaces.Box:
        return spaces.Box(0, 1, self.observation(self.game.start(0)).shape, np.float32)

    def observation(self, state: Any) -> NDArray[np.float32]:
        return np.array(self._observe(state), np.float32)

    def mask(self, state: Any) -> NDArray[np.int8]:
        mask = np.zeros(len(self.actions), np.int8)
        mask[[self._numbers[action] for action in self.game.actions(state)]] = 1
        return mask

    def action(self, state: Any, number: Any) -> Any:
        """None if it is not legal here."""
        index = np.asarray(number)
        if index.size != 1 or index.dtype.kind not in "iu" or not 0 <= index < len(self.actions):
            raise PuzzlekitError(
                f"An action is a number from 0 to {len(self.actions) - 1}, not {number!r}."
            )
        action = self.actions[index.item()]
        return action if action in self.game.actions(state) else None

    def render(self, state: Any) -> Any:
        if self.render_mode != "rgb_array":
            return str(state) if self.render_mode else None
        import resvg_py
        from PIL import Image

        scene, size = picture(state), picture(self.game.start(0))
        sides = round(size.width), round(size.height)
        svg = scene.svg().replace("sans-serif", "DejaVu Sans")
        png = resvg_py.svg_to_bytes(
            svg_string=svg, background="#ffffff", skip_system_fonts=True, font_files=_fonts()
        )
        return np.array(Image.open(io.BytesIO(bytes(png))).convert("RGB").resize(sides))


def _fonts() -> list[str]:
    """matplotlib's own, so that a frame looks the same on every machine."""
    import matplotlib

    return [
        f"{matplotlib.get_data_path()}/fonts/ttf/DejaVuSans{kind}.ttf" for kind in ("", "-Bold")
    ]
