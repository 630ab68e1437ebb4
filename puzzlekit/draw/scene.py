"""A picture of a position, as placed pieces of SVG."""

import base64
from dataclasses import dataclass
from html import escape
from typing import Any, NamedTuple

FONT = "system-ui,Segoe UI,Helvetica,Arial,sans-serif"

# The layout of a text diagram, in pixels.
LETTER_WIDTH = 11
LINE_HEIGHT = 24
SIDE_MARGIN = 12
TOP_MARGIN = 10
FIRST_BASELINE = 28


class Sprite(NamedTuple):
    """A piece of SVG drawn at (x, y). Equal pieces are stored once, however often they are used."""

    svg: str
    x: float = 0
    y: float = 0
    origin: tuple[float, float] | None = None  # where it slides in from, in an animation
    pops: bool = False  # whether it appears only once the sliding is done


@dataclass(frozen=True)
class Scene:
    """Sprites, back to front. A scene paints its own background, so that it suits any theme."""

    width: float
    height: float
    sprites: tuple[Sprite, ...]
    text: str  # the same thing in words, for screen readers
    seconds: float = 0.2  # how long it lasts as a frame of a move
    smooth: bool = False  # whether sprites glide for all of that time, and on into the next frame

    def svg(self) -> str:
        """The scene as the text of an SVG image."""
        body = "".join(
            f'<g transform="translate({sprite.x:g} {sprite.y:g})">{sprite.svg}</g>'
            for sprite in self.sprites
        )
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {self.width:g} {self.height:g}" '
            f'font-family="{FONT}">{body}</svg>'
        )

    def img(self, scale: float = 1) -> str:
        """An <img> tag, which shows even in a notebook that is not trusted."""
        data = base64.b64encode(self.svg().encode()).decode()
        size = f'width="{self.width * scale:.0f}" height="{self.height * scale:.0f}"'
        source = f'src="data:image/svg+xml;base64,{data}"'
        style = 'style="max-width:100%;height:auto"'
        return f'<img {source} {size} {style} alt="{escape(self.text)}">'

    def _repr_html_(self) -> str:
        return self.img()

    def __repr__(self) -> str:
        return self.text


def label(text: str, size: float, colour: str, anchor: str = "middle", bold: bool = False) -> str:
    """SVG for text whose baseline is at its sprite's y."""
    attributes = f'font-size="{size:g}" fill="{colour}" text-anchor="{anchor}"'
    weight = ' font-weight="700"' if bold else ""
    return f"<text {attributes}{weight}>{escape(text)}</text>"


def text_scene(text: str) -> Scene:
    """The picture of a game that has only a text diagram."""
    lines = text.splitlines() or [""]
    width = 2 * SIDE_MARGIN + LETTER_WIDTH * max(map(len, lines))
    height = 2 * TOP_MARGIN + LINE_HEIGHT * len(lines)
    style = 'font-family="ui-monospace,Consolas,monospace" font-size="18" fill="#f3f5f8"'
    sprites = [Sprite(f'<rect width="{width}" height="{height}" rx="8" fill="#3d4756"/>')]
    for row, line in enumerate(lines):
        svg = f'<text {style} xml:space="preserve">{escape(line)}</text>'
        sprites.append(Sprite(svg, SIDE_MARGIN, FIRST_BASELINE + LINE_HEIGHT * row))
    return Scene(width, height, tuple(sprites), text)


def picture(thing: object) -> Scene:
    """How a state looks: its own drawing, or else its text."""
    if isinstance(thing, Scene):
        return thing
    draw = getattr(thing, "draw", None)
    scene = draw() if callable(draw) else None
    return scene if isinstance(scene, Scene) else text_scene(str(thing))


class Atlas:
    """Many scenes in little space, as web/stage.js reads them.

        scene      [width, height, milliseconds, smooth, index of a placement, ...]
        placement  [index of a shape, x, y], then perhaps pops, then perhaps origin x and origin y
        shape      a piece of SVG

    Each shape and each placement is kept once. `size` is roughly the bytes of JSON so far.
    """

    BYTES_A_SCENE = 16
    BYTES_AN_INDEX = 5
    BYTES_A_NUMBER = 4
    BYTES_A_TAG = 8  # for escaping its bracket and its quotes

    def __init__(self) -> None:
        self._shapes: dict[str, int] = {}
        self._placements: dict[tuple[float, ...], int] = {}
        self.size = 0

    def add(self, scene: Scene) -> list[float]:
        """Keep the parts of a scene, and return the list that stands for it."""
        self.size += self.BYTES_A_SCENE + self.BYTES_AN_INDEX * len(scene.sprites)
        milliseconds = round(1000 * scene.seconds)
        return [scene.width, scene.height, milliseconds, int(scene.smooth), *self.place(scene)]

    def place(self, scene: Scene) -> list[int]:
        """Keep the parts of a scene, and return the index of each of its placements."""
        return [self._placement_index(sprite) for sprite in scene.sprites]

    def data(self) -> dict[str, Any]:
        """All that the script needs to draw the scenes that have been added."""
        return {"font": FONT, "shapes": list(self._shapes), "placements": list(self._placements)}

    def _shape_index(self, svg: str) -> int:
        if svg not in self._shapes:
            self._shapes[svg] = len(self._shapes)
            self.size += len(svg) + self.BYTES_A_TAG * svg.count("<")
        return self._shapes[svg]

    def _placement_index(self, sprite: Sprite) -> int:
        placement: tuple[float, ...] = (self._shape_index(sprite.svg), sprite.x, sprite.y)
        if sprite.pops or sprite.origin:
            placement += (int(sprite.pops),)
        if sprite.origin:
            placement += tuple(sprite.origin)
        if placement not in self._placements:
            self._placements[placement] = len(self._placements)
            self.size += self.BYTES_A_NUMBER * len(placement)
        return self._placements[placement]
