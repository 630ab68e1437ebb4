"""A position of Suika, and its text diagram."""

import dataclasses
import functools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from puzzlekit.core import diagrams
from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.draw.scene import Scene
from puzzlekit.game import AnyGame, State, foreign_state
from puzzlekit.games.suika import drawing
from puzzlekit.games.suika.kernels.rules import landing, look_down
from puzzlekit.games.suika.rules import (
    COLUMNS,
    CURSOR_START,
    DROPPED_TYPES,
    FIRST_OVERLAP,
    HIGHEST_Y,
    JITTER,
    LONGEST_WAIT,
    MOST_CIRCLES,
    NO_CIRCLE,
    NO_TYPE,
    RULES,
    TENTHS,
    TYPE,
    WIDTH,
    Circle,
    CircleArray,
    Floats,
    Ints,
)


@dataclass(frozen=True, slots=True, repr=False)
class Pile(State):
    """The circles in the box, all at rest, and the types of the two that are dropped next.

    A pile knows its own rules and height, and any game of Suika plays it by those.
    """

    packed: bytes  # the bytes of its circle array, since an array cannot be hashed
    held: int
    next: int
    rules: str
    height: int  # of the rim
    lost: bool = False
    cursor: int | None = None  # only with controls="cursor"
    waited: int = 0  # moves of the cursor since the last drop
    drop_x: int | None = None  # only in an afterstate: where the held circle is let go

    @property
    def circles(self) -> tuple[Circle, ...]:
        """All the circles. The last is the one that was dropped last, or what that merged into."""
        return _circles(self.packed, self.rules)

    @property
    def visible(self) -> tuple[Circle, ...]:
        """The circles of which some part can be seen from above, from left to right."""
        circles = self.circles
        each_once = dict.fromkeys(_indices_from_above(self.packed, self.rules).tolist())
        return tuple(circles[index] for index in each_once if index != NO_CIRCLE)

    @property
    def top_view(self) -> tuple[int, ...]:
        """For each x: the type that is seen from above, or 0 for the floor."""
        return _top_view(self.packed, self.rules)

    @property
    def array(self) -> CircleArray:
        """The circles as kernels take them: a read-only circle array, which rules.py describes."""
        return _unpacked(self.packed)

    @property
    def radii(self) -> Floats:
        """The radius of each type."""
        return RULES[self.rules].radii

    def draw(self, values: Mapping[int, float] | None = None) -> Scene:
        """The picture of the pile. With {x: value}, it has a bar over each of those drops."""
        if values:
            return drawing.with_values(self.box(), values)
        return self.draw_aimed(self.cursor if self.drop_x is None else self.drop_x)

    def draw_aimed(self, x: int | None) -> Scene:
        """The picture of the pile, with the held circle over x and a line to where it will land."""
        if self.lost:
            return drawing.game_over(self.box(), resting_above_rim(self))
        if x is None:
            return drawing.waiting(self.box())
        landed, _ = landing(self.array, self.radii, self.held, float(x))
        warning = _warning(self, x)
        if warning:
            return drawing.aiming_too_high(self.box(), landed, warning)
        return drawing.aiming(self.box(), landed)

    def box(self) -> drawing.Box:
        """The plain data that the pile's pictures are drawn from."""
        held_radius = float(self.radii[self.held])
        largest_type = len(self.radii) - 1
        return drawing.Box(
            self.circles, self.held, held_radius, self.next, self.height, str(self), largest_type
        )

    def __str__(self) -> str:
        notes = {"cursor": self.cursor, "waited": self.waited or None, "drop": self.drop_x}
        body = (f"{kind} {x:g} {y:g}" for kind, x, y, _ in self.circles)
        return diagrams.write(f"{self.held} {self.next}", notes, self.lost, body)

    __repr__ = __str__


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LostPile(Pile):
    """For display only: a pile with the drop that lost the game. It equals the plain pile."""

    losing_drop: Circle

    @classmethod
    def of(cls, pile: Pile, losing_drop: Circle) -> "LostPile":
        return cls(*_plain_fields(pile), losing_drop=losing_drop)

    def draw_aimed(self, x: int | None) -> Scene:
        return drawing.game_over(self.box(), [self.losing_drop])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pile) and _plain_fields(self) == _plain_fields(other)

    __hash__ = Pile.__hash__


def _plain_fields(pile: Pile) -> list[Any]:
    return [getattr(pile, field.name) for field in dataclasses.fields(Pile)]


def resting_above_rim(pile: Pile) -> list[Circle]:
    """The circles that lose the game by where they lie. Only the arcade's rules have any."""
    if not RULES[pile.rules].resting_above_rim_loses:
        return []
    return [circle for circle in pile.circles if circle.y > pile.height]


def _warning(pile: Pile, x: int) -> str:
    """A few words if a drop at x would land above the rim, where the jitter may decide that."""
    radius = pile.radii[pile.held]
    middle = max(radius + JITTER, min(WIDTH - radius - JITTER, x))
    loses = []
    for jitter in (-JITTER, 0, JITTER):
        landed, _ = landing(pile.array, pile.radii, pile.held, float(middle + jitter))
        loses.append(landed.y - FIRST_OVERLAP > pile.height)
    if all(loses):
        return "this drop loses"
    return "this may lose" if any(loses) else ""


def check_pile(game: AnyGame, state: object) -> None:
    """Refuse anything that is not a position of Suika."""
    if not isinstance(state, Pile):
        raise foreign_state(game, state)


def over_twins(state: Pile) -> list[int]:
    """The x of each twin of the held circle that can be seen from above."""
    twins = (circle for circle in state.visible if circle.type == state.held)
    xs = (min(WIDTH - 1, round(twin.x)) for twin in twins)
    return list(dict.fromkeys(xs))


# The functions below take a pile's circles and rules, and not the pile. So what they have cached
# still serves when only the cursor has moved.


def _unpacked(packed: bytes) -> CircleArray:
    return np.frombuffer(packed, np.int16).reshape(-1, COLUMNS)


@functools.lru_cache(64)
def _circles(packed: bytes, rules: str) -> tuple[Circle, ...]:
    radii = RULES[rules].radii.tolist()
    rows = _unpacked(packed).tolist()
    return tuple([Circle(kind, x / TENTHS, y / TENTHS, radii[kind]) for kind, x, y in rows])


def _indices_from_above(packed: bytes, rules: str) -> Ints:
    indices = np.empty(WIDTH, np.int64)
    heights = np.empty(WIDTH)
    look_down(_unpacked(packed), RULES[rules].radii, indices, heights)
    return indices


def types_from_above(packed: bytes, rules: str) -> Ints:
    """`Pile.top_view` as an array."""
    types = np.append(_unpacked(packed)[:, TYPE], NO_TYPE)  # NO_CIRCLE, or -1, picks this last one
    return types[_indices_from_above(packed, rules)]


@functools.lru_cache(64)
def _top_view(packed: bytes, rules: str) -> tuple[int, ...]:
    return tuple(types_from_above(packed, rules).tolist())


def read(text: str, rules: str, height: int, has_cursor: bool) -> Pile:
    """The pile of a text diagram, such as "next 3 1 / 2 100 15.4"."""
    notes = ("cursor", "waited", "drop") if has_cursor else ("drop",)
    diagram = diagrams.Diagram(text, "next 3 1", notes)
    held, following = _read_coming(diagram)
    if diagram.over and "drop" in diagram.notes:
        raise diagram.error(0, "cannot have a drop once the game is over")

    lines = range(1, len(diagram.lines))
    most = MOST_CIRCLES if diagram.over else MOST_CIRCLES - 1
    if len(lines) > most:
        raise PuzzlekitError(f"A box holds fewer than {MOST_CIRCLES} circles.")
    rows = [_read_circle(diagram, line, rules) for line in lines]
    packed = np.array(rows, np.int16).tobytes()

    cursor = diagram.number("cursor", CURSOR_START, 0, WIDTH - 1) if has_cursor else None
    drop_x = diagram.number("drop", 0, 0, WIDTH - 1) if "drop" in diagram.notes else None
    waited = diagram.number("waited", 0, 0, LONGEST_WAIT)
    return Pile(packed, held, following, rules, height, diagram.over, cursor, waited, drop_x)


def _read_coming(diagram: diagrams.Diagram) -> list[int]:
    """The types of the held circle and the next."""
    dropped_types = {str(kind) for kind in range(1, DROPPED_TYPES + 1)}
    if len(diagram.coming) != 2 or not set(diagram.coming) <= dropped_types:
        raise diagram.error(0, "needs two types from 1 to 5 after 'next': the held and the next")
    return [int(word) for word in diagram.coming]


def _read_circle(diagram: diagrams.Diagram, line: int, rules: str) -> tuple[int, int, int]:
    """One line of a diagram, as a row of a circle array."""
    largest = len(RULES[rules].radii) - 1
    try:
        kind, x, y = map(float, diagram.lines[line].split())
    except ValueError:
        raise diagram.error(line, "must be three numbers: type x y") from None
    if not (kind.is_integer() and 1 <= kind <= largest):
        raise diagram.error(line, f"needs a type from 1 to {largest}")
    if not (0 <= x <= WIDTH and 0 <= y <= HIGHEST_Y):
        raise diagram.error(line, f"is outside the box: x is 0 to {WIDTH}, and y 0 to {HIGHEST_Y}")
    return int(kind), round(TENTHS * x), round(TENTHS * y)
