"""Piles for Suika's exercises to be checked on.

They are built with whole numbers, and without a physics engine. An engine's last digits may differ
between processors, and a stored answer must fit its case on every one.

A *twin* is a circle of the same type as the held one.
"""

import itertools
import math
from typing import NamedTuple, TypeAlias

from puzzlekit.core.keys import Dice
from puzzlekit.course.checking.cases import new_key
from puzzlekit.course.checking.exercise import Case
from puzzlekit.game import make
from puzzlekit.games.suika import Pile

WIDTH = 500  # of the box, in pixels
HEIGHT = 250
GAME = f"suika:height={HEIGHT}"
TENTHS = 10  # in a pixel
SMALLEST_RADIUS = 7.7  # pixels, under the default rules; type n has n times that


class ExactCircle(NamedTuple):
    """A circle whose centre is given in whole tenths of a pixel."""

    type: int
    x: int
    y: int


Heap: TypeAlias = list[ExactCircle]  # the circles of a pile, in the order in which they fell


def radius_of(circle_type: int) -> int:
    """The radius of a type, in tenths of a pixel."""
    return round(TENTHS * SMALLEST_RADIUS) * circle_type


def pile_of(circles: Heap, held: int, lost: bool = False) -> Pile:
    """The state with these circles. The type after the held one is always 2."""
    heading = f"next {held} 2 game over" if lost else f"next {held} 2"
    lines = [f"{circle.type} {circle.x / TENTHS} {circle.y / TENTHS}" for circle in circles]
    pile: Pile = make(GAME).parse("\n".join([heading, *lines]))
    return pile


def on_the_floor(circle_type: int, x: int) -> ExactCircle:
    """A circle that lies on the floor."""
    return ExactCircle(circle_type, x, radius_of(circle_type))


def on_top_of(under: ExactCircle, circle_type: int) -> ExactCircle:
    """A circle that is balanced on the very top of another."""
    y = under.y + radius_of(under.type) + radius_of(circle_type)
    return ExactCircle(circle_type, under.x, y)


def random_x(dice: Dice, margin: int) -> int:
    """An x at least `margin` pixels from the walls. It ends in .1, so it has one way to round."""
    pixels = margin + dice.below(WIDTH - 2 * margin)
    return TENTHS * pixels + 1


def dropped_anywhere(dice: Dice, circles: Heap, circle_type: int) -> ExactCircle:
    """A new circle at a random x, where it first touches the floor or one of the others."""
    radius = radius_of(circle_type)
    x = random_x(dice, margin=radius // TENTHS + 1)
    y = radius
    for other in circles:
        reach = radius + radius_of(other.type)
        aside = abs(x - other.x)
        if aside < reach:
            y = max(y, other.y + math.isqrt(reach**2 - aside**2))
    return ExactCircle(circle_type, x, y)


def dropped_low(dice: Dice, circles: Heap, circle_type: int) -> ExactCircle:
    """The lowest of a few random drops, so that a heap looks as if it had come to rest."""
    drops = [dropped_anywhere(dice, circles, circle_type) for _ in range(4)]
    return min(drops, key=lambda circle: circle.y)


def random_heap(dice: Dice, size: int) -> Heap:
    """So many circles of types 1 to 7, of which the largest fell first."""
    types = [1 + dice.below(7) for _ in range(size)]
    circles: Heap = []
    for circle_type in sorted(types, reverse=True):
        circles.append(dropped_low(dice, circles, circle_type))
    return circles


def visible_twin_xs(pile: Pile) -> list[int]:
    """The x, in whole pixels, of each twin that can be seen from above."""
    return [round(circle.x) for circle in pile.visible if circle.type == pile.held]


def piles_with_twins(dice: Dice, least: int, most: int, count: int = 3) -> list[Case]:
    """Cases of piles with from `least` to `most` twins in sight, the smallest pile first."""
    piles = [_pile_with_twins(dice, least, most) for _ in range(count)]
    piles.sort(key=lambda pile: len(pile.circles))
    return [{"_game": GAME, "state": str(pile), "_key": new_key(dice)} for pile in piles]


def _pile_with_twins(dice: Dice, least: int, most: int) -> Pile:
    """A pile with some twins in sight, well apart, and one more that a larger circle hides."""
    held = 1 + dice.below(5)
    in_sight = least + dice.below(most - least + 1)
    while True:
        hidden_twin = on_the_floor(held, random_x(dice, margin=60))
        circles = [hidden_twin, on_top_of(hidden_twin, held + 2)]
        types = [1 + dice.below(6) for _ in range(dice.below(7))]
        other_types = [circle_type for circle_type in types if circle_type != held]
        for circle_type in other_types + [held] * in_sight:
            circles.append(dropped_low(dice, circles, circle_type))

        xs = sorted(circle.x for circle in circles if circle.type == held)
        if all(right - left > 2 * radius_of(held) for left, right in itertools.pairwise(xs)):
            pile = pile_of(circles, held)
            if len(visible_twin_xs(pile)) == in_sight:
                return pile
