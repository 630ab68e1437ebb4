"""The picture on each card, as SVG that is WIDTH by HEIGHT, and the colour behind it."""

from puzzlekit.games.sushigo.rules import HIDDEN

WIDTH = 64
HEIGHT = 48

INK = "#33261f"
RICE = "#fffdf6"
NORI = "#27483a"
RED = "#e2483a"
BLUSH = "#f58f86"
LEAF = "#4f9d4a"


def _fill(colour: str, path: str) -> str:
    return f"<path fill='{colour}' d='{path}'/>"


def _line(colour: str, width: float, path: str) -> str:
    """A line with round ends. So "h.1" in its path makes a dot."""
    return f"<path stroke='{colour}' stroke-width='{width}' d='{path}'/>"


def _oval(colour: str, x: float, y: float, x_radius: float, y_radius: float) -> str:
    return f"<ellipse fill='{colour}' cx='{x}' cy='{y}' rx='{x_radius}' ry='{y_radius}'/>"


def _placed(svg: str, x: float, y: float, scale: float = 1) -> str:
    return f"<g transform='translate({x} {y}) scale({scale})'>{svg}</g>"


def _smile(x: float, y: float, colour: str = INK) -> str:
    """Two eyes, two cheeks and a mouth, around a point between the eyes."""
    cheeks = _line(BLUSH, 3, f"M{x - 9} {y + 3}h1m16 0h1")
    eyes = _line(colour, 3, f"M{x - 5} {y}h.1m9.8 0h.1")
    mouth = _line(colour, 1.2, f"M{x - 2} {y + 2}q2 2.6 4 0")
    return cheeks + eyes + mouth


def _outlined(*parts: str) -> str:
    ends = "stroke-linecap='round' stroke-linejoin='round'"
    return f"<g fill='none' stroke='{INK}' stroke-width='1.3' {ends}>{''.join(parts)}</g>"


def _roll(x: float, y: float, scale: float) -> str:
    """One maki roll, around its middle."""
    seaweed = _fill(NORI, "M-14-9v19c0 10 28 10 28 0v-19z")
    rice = _oval(RICE, 0, -9, 14, 7.5)
    filling = _line(RED, 6, "M-3-9h2") + _line(LEAF, 4.5, "M4-9h.1")
    return _placed(seaweed + rice + filling + _smile(0, 6, RICE), x, y, scale)


def _nigiri(*topping: str) -> str:
    rice = _fill(RICE, "M12 22q-5 5-3 12q0 9 9 9h28q9 0 9-9q2-7-3-12z")
    return _outlined(rice, *topping, _smile(32, 33))


TEMPURA = _outlined(
    _fill(RED, "M44 18q0-11 7-15q4 5 2 10q5-2 9 2q-4 9-15 9z"),
    _fill(
        "#f7bd4a",
        "M6 30q0-7 6-8q2-6 9-6q4-5 10-3q6-3 11 1q7 1 7 8q2 6-4 9q-2 6-9 6q-3 6-10 4"
        "q-5 5-11 2q-7 1-8-5q-4-4-1-8z",
    ),
    _line("#d58a1f", 1.8, "M12 36h.1M17 39h.1M38 19h.1M43 23h.1M32 18h.1"),
    _smile(25, 27),
)
SASHIMI = _outlined(
    _fill(LEAF, "M2 39q10-10 30-8t30 6q-10 9-30 9t-30-7z"),
    _fill("#d9435a", "M38 10q1-3 4-2l13 4q3 1 2 4l-6 21q-1 3-4 3h-16z"),
    _fill("#ec6376", "M27 8q1-3 4-3l14 3q3 1 2 4l-5 26q-1 3-4 3h-17z"),
    _fill("#ff9aa2", "M12 9q0-3 4-3l17 1q4 0 3 4l-2 27q0 4-4 4h-18q-4 0-4-4z"),
    _line("#ffe3e0", 1.5, "M15 15l7-5M20 18l12-7"),
    _smile(22, 28),
)
DUMPLING = _outlined(
    _fill(
        "#fff0d2",
        "M5 34q0-8 6-12q1-7 8-8q3-6 9-5q4-3 8 0q6-1 9 5q7 1 8 8q6 4 6 12q-4 9-27 9t-27-9z",
    ),
    _line("#c4934c", 1.4, "M12 23l4 3M19 15l4 6M28 10l1 8M36 10l-1 8M45 15l-4 6M52 23l-4 3"),
    _smile(32, 30),
)
EGG = _nigiri(
    _fill("#ffd02e", "M5 15q0-4 4-5q23-4 46 0q4 1 4 5v8q0 4-4 3q-23-3-46 0q-4 1-4-3z"),
    _line("#fff3b0", 1.6, "M10 15l11-1M43 14l11 1"),
    _fill(NORI, "M27 7.5h10v17.5h-10z"),
)
SALMON = _nigiri(
    _fill("#ff8548", "M3 25q3-17 29-17t29 17q0 5-6 3q-23-7-46 0q-6 2-6-3z"),
    _line("#ffe2c9", 1.7, "M13 23l6-9M23 21l6-10M34 21l6-9M45 23l4-7"),
)
SQUID = _nigiri(
    _fill("#c3a6f0", "M17 12l-7-7l-8 15l10 10l5-5z"),
    _fill(
        "#e6d9ff",
        "M9 20q6-12 23-12q14 0 20 5q6 1 9-2q1 6-6 7q3 3 7 2q-1 5-8 3q1 4 4 6q-7 2-10-4"
        "q-16-2-32 1q-7 0-7-6z",
    ),
    _line("#9470d1", 2.4, "M20 18h.1M27 14h.1M32 19h.1M39 14h.1M44 19h.1"),
)
WASABI = _outlined(
    _oval(RICE, 32, 40, 26, 6),
    _fill(
        "#8fcf55",
        "M18 41q-7-2-5-9q1-5 6-7q-1-8 7-11q6-3 6-10q10 4 9 13q5 2 4 8q6 2 6 8q1 7-6 8q-13 3-27 0z",
    ),
    _line("#4f8f2f", 1.3, "M20 25q6 0 10-3M31 17q5 2 9 0"),
    _smile(32, 31),
)
PUDDING = _outlined(
    _oval(RICE, 32, 41, 27, 5),
    _fill("#ffdc73", "M19 16l-6 23q19 7 38 0l-6-23z"),
    _fill("#96501f", "M19 15q13-6 26 0l2 8q-4 3-7-1q-4 5-8 0q-4 5-8 0q-3 4-7 1z"),
    _oval(RED, 32, 9, 4, 4),
    _line(INK, 1.2, "M32 5q1-3 5-3"),
    _smile(32, 31),
)
CHOPSTICKS = _outlined(
    _fill("#8ec5f2", "M11 27q14 4 28 0q6 0 6 8t-6 9h-28q-6-1-6-9t6-8z"),
    _fill(RED, "M3 23l52-20l2 5l-53 17z"),
    _fill(RED, "M6 29l54-15l1 5l-55 12z"),
    _line("#ffd02e", 2, "M48 7l1 2M53 17l.5 2"),
    _smile(26, 35),
)
FISH = _outlined(
    _fill("#9db7dd", "M9 24q15-18 33-3l12-8q-3 11 0 22l-12-8q-18 15-33-3z"),
    _line("#3f5a8a", 1.6, "M24 18q4 6 0 12M31 20q3 4 0 8"),
    _line(INK, 3, "M18 23h.1"),
)

MAKI_CARD = "#ffc4b8"
NIGIRI_CARD = "#ffe9a8"

# Each card's colour and picture.
LOOKS = {
    "tempura": ("#e0cff5", TEMPURA),
    "sashimi": ("#dcefae", SASHIMI),
    "dumpling": ("#bfdff8", DUMPLING),
    "maki1": (MAKI_CARD, _outlined(_roll(32, 24, 1.1))),
    "maki2": (MAKI_CARD, _outlined(_roll(17, 24, 0.95), _roll(47, 24, 0.95))),
    "maki3": (MAKI_CARD, _outlined(_roll(32, 15, 0.74), _roll(13, 32, 0.74), _roll(51, 32, 0.74))),
    "egg": (NIGIRI_CARD, EGG),
    "salmon": (NIGIRI_CARD, SALMON),
    "squid": (NIGIRI_CARD, SQUID),
    "wasabi": (NIGIRI_CARD, WASABI),
    "pudding": ("#fdd7e8", PUDDING),
    "chopsticks": ("#bfece4", CHOPSTICKS),
    HIDDEN: ("#3f5a8a", FISH),
}
