"""A position of Suika, and its text diagram."""

import functools
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core import diagrams
from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.draw.scene import Scene
from puzzlekit.game import State
from puzzlekit.games.suika import drawing, rules
from puzzlekit.games.suika.rules import MOST_CIRCLES, RULES, TENTHS, WIDTH, Circles

LONGEST_WAIT = WIDTH  # moves of the cursor, which is enough to cross the box
HIGHEST = 3000


class Circle(NamedTuple):
    type: int
    x: float
    y: float
    radius: float


@dataclass(frozen=True, slots=True, repr=False)
class Pile(State):
    """The circles, all at rest. An afterstate also says where the held circle is let go."""

    _circles: bytes
    held: int
    next: int
    _rules: str
    _height: int
    lost: bool = False
    cursor: int | None = None
    _waited: int = 0
    _aim: int | None = None

    @property
    def circles(self) -> tuple[Circle, ...]:
        """The last is the circle that was dropped last, or the one that it has merged into."""
        return _listed(self._circles, self._rules)

    @property
    def visible(self) -> tuple[Circle, ...]:
        """The circles of which some part can be seen from above, from left to right."""
        circles, rows = self.circles, dict.fromkeys(_seen(self._circles, self._rules).tolist())
        return tuple(circles[row] for row in rows if row >= 0)

    @property
    def top_view(self) -> tuple[int, ...]:
        """For each x: the type that is seen from above, or 0 for the floor."""
        return _top_view(self._circles, self._rules)

    @property
    def _top_view(self) -> NDArray[np.int64]:
        return _types_seen(self._circles, self._rules)

    @property
    def _array(self) -> Circles:
        return _array(self._circles)

    @property
    def _radii(self) -> rules.Floats:
        return RULES[self._rules].radii

    def draw(self, values: Mapping[int, float] | None = None) -> Scene:
        """Its picture; with {x: value}, a bar over each of those drops."""
        return drawing.still(self, self.cursor if self._aim is None else self._aim, values)

    def __str__(self) -> str:
        notes = {"cursor": self.cursor, "waited": self._waited or None, "drop": self._aim}
        body = (f"{kind} {x:g} {y:g}" for kind, x, y, _ in self.circles)
        return diagrams.write(f"{self.held} {self.next}", notes, self.lost, body)

    __repr__ = __str__


def over_twins(state: Pile) -> list[int]:
    """The x of each circle of the held type that can be seen from above."""
    twins = (circle for circle in state.visible if circle.type == state.held)
    return list(dict.fromkeys(min(WIDTH - 1, round(circle.x)) for circle in twins))


def _array(circles: bytes) -> Circles:
    return np.frombuffer(circles, np.int16).reshape(-1, 3)


@functools.lru_cache(64)
def _listed(circles: bytes, rule_set: str) -> tuple[Circle, ...]:
    radii = RULES[rule_set].radii.tolist()
    return tuple(
        [Circle(t, x / TENTHS, y / TENTHS, radii[t]) for t, x, y in _array(circles).tolist()]
    )


def _seen(circles: bytes, rule_set: str) -> NDArray[np.int64]:
    seen = np.empty(WIDTH, np.int64)
    rules.look_down(_array(circles), RULES[rule_set].radii, seen, np.empty(WIDTH))
    return seen


def _types_seen(circles: bytes, rule_set: str) -> NDArray[np.int64]:
    return np.append(_array(circles)[:, 0], 0)[_seen(circles, rule_set)]


@functools.lru_cache(64)
def _top_view(circles: bytes, rule_set: str) -> tuple[int, ...]:
    return tuple(_types_seen(circles, rule_set).tolist())


def read(text: str, rule_set: str, height: int, has_cursor: bool) -> Pile:
    notes = ("cursor", "waited", "drop") if has_cursor else ("drop",)
    diagram = diagrams.Diagram(text, "next 3 1", notes)
    if len(diagram.coming) != 2 or not set(diagram.coming) <= set("12345"):
        raise diagram.error(0, "needs two types from 1 to 5 after 'next': the held and the next")
    if diagram.over and "drop" in diagram.notes:
        raise diagram.error(0, "cannot have a drop once the game is over")
    if len(diagram.lines) > MOST_CIRCLES + diagram.over:
        raise PuzzlekitError(f"A box holds fewer than {MOST_CIRCLES} circles.")
    circles = [_circle(diagram, line, rule_set) for line in range(1, len(diagram.lines))]
    cursor = diagram.number("cursor", WIDTH // 2, 0, WIDTH - 1) if has_cursor else None
    aim = diagram.number("drop", 0, 0, WIDTH - 1) if "drop" in diagram.notes else None
    held, following = map(int, diagram.coming)
    stored, waited = np.array(circles, np.int16), diagram.number("waited", 0, 0, LONGEST_WAIT)
    return Pile(
        stored.tobytes(), held, following, rule_set, height, diagram.over, cursor, waited, aim
    )


def _circle(diagram: diagrams.Diagram, line: int, rule_set: str) -> tuple[int, int, int]:
    radii = RULES[rule_set].radii
    try:
        kind, x, y = map(float, diagram.lines[line].split())
    except ValueError:
        raise diagram.error(line, "must be three numbers: type x y") from None
    if not (math.isfinite(kind) and kind.is_integer() and 1 <= kind < len(radii)):
        raise diagram.error(line, f"needs a type from 1 to {len(radii) - 1}")
    if not (0 <= x <= WIDTH and 0 <= y <= HIGHEST):
        raise diagram.error(line, f"is outside the box: x is 0 to {WIDTH}, and y 0 to {HIGHEST}")
    return int(kind), round(TENTHS * x), round(TENTHS * y)
