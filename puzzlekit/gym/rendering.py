"""What an environment's `render` returns: a state's text diagram, or its picture as pixels."""

import io
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core.errors import unknown
from puzzlekit.draw.scene import picture
from puzzlekit.game import AnyGame

RENDER_MODES = ["ansi", "rgb_array"]


def check_render_mode(mode: str | None) -> str | None:
    """Refuse a render mode that does not exist."""
    if mode is not None and mode not in RENDER_MODES:
        raise unknown("render mode", mode, RENDER_MODES)
    return mode


def render(game: AnyGame, state: Any, mode: str | None) -> str | NDArray[np.uint8] | None:
    """A state as text for "ansi", or as pixels for "rgb_array". With no mode, it is None."""
    if mode == "ansi":
        return str(state)
    if mode == "rgb_array":
        return _pixels(game, state)
    return None


def _pixels(game: AnyGame, state: Any) -> NDArray[np.uint8]:
    """A state's picture. Every frame has the size of the opening's, as a video needs."""
    import resvg_py
    from PIL import Image

    svg = picture(state).svg().replace("sans-serif", "DejaVu Sans")
    png = resvg_py.svg_to_bytes(
        svg_string=svg, background="#ffffff", skip_system_fonts=True, font_files=_font_files()
    )
    image = Image.open(io.BytesIO(bytes(png))).convert("RGB")
    opening = picture(game.start(0))
    return np.array(image.resize((round(opening.width), round(opening.height))))


def _font_files() -> list[str]:
    """The fonts that come with matplotlib, so that a frame looks the same on every machine."""
    import matplotlib

    folder = f"{matplotlib.get_data_path()}/fonts/ttf"
    return [f"{folder}/DejaVuSans.ttf", f"{folder}/DejaVuSans-Bold.ttf"]
