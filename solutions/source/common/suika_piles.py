"""Piles for Suika's exercises to be checked on.

They are built with whole numbers, and without a physics engine. An engine's last digits may differ
between processors, and a stored answer must fit its case on every one.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np

from puzzlekit.core.keys import Dice
from puzzlekit.course.checking.cases import Cases, new_key
from puzzlekit.course.checking.exercise import Case
from puzzlekit.games.suika import Pile, study
from puzzlekit.games.suika.rules import RULES, TENTHS, WIDTH
from puzzlekit.games.suika.state import over_twins

Row: TypeAlias = tuple[int, int, int]  # type, x and y, in tenths of a pixel

HEIGHT = 250
GAME = f"suika:height={HEIGHT}"
RADII = [round(TENTHS * radius) for radius in RULES["study"].radii]


def landed(rows: list[Row], kind: int, dice: Dice) -> Row:
    """Where it first touches, at a whole x and a tenth, so that no rounding is in doubt."""
    margin = RADII[kind] // TENTHS + 1
    x = TENTHS * (margin + dice.below(WIDTH - 2 * margin)) + 1
    clearances = (((RADII[kind] + RADII[t]) ** 2 - (x - at) ** 2, y) for t, at, y in rows)
    return kind, x, max([RADII[kind], *(y + math.isqrt(c) for c, y in clearances if c > 0)])


def settled(rows: list[Row], kind: int, dice: Dice) -> Row:
    """The lowest of a few places, so that a heap looks as if it had come to rest."""
    return min((landed(rows, kind, dice) for _ in range(4)), key=lambda row: row[2])


def heap(dice: Dice, size: int) -> list[Row]:
    rows: list[Row] = []
    for kind in sorted((1 + dice.below(7) for _ in range(size)), reverse=True):
        rows.append(settled(rows, kind, dice))
    return rows


def pile_of(rows: list[Row], held: int, lost: bool = False) -> Pile:
    return Pile(np.array(rows, np.int16).tobytes(), held, 2, "study", HEIGHT, lost)


def with_twins(least: int, most: int, count: int = 3) -> Cases:
    """Piles with so many twins in sight, well apart, and one that a larger circle hides."""

    def one(dice: Dice) -> Pile:
        held, in_sight = 1 + dice.below(5), least + dice.below(most - least + 1)
        while True:
            _, x, y = hidden = held, TENTHS * (60 + dice.below(WIDTH - 120)) + 1, RADII[held]
            rows = [hidden, (held + 2, x, y + RADII[held] + RADII[held + 2])]
            others = [kind for _ in range(dice.below(7)) if (kind := 1 + dice.below(6)) != held]
            for kind in [*others, *[held] * in_sight]:
                rows.append(settled(rows, kind, dice))
            pile, places = pile_of(rows, held), sorted(at for kind, at, _ in rows if kind == held)
            apart = all(b - a > 2 * RADII[held] for a, b in itertools.pairwise(places))
            if apart and len(over_twins(pile)) == in_sight:
                return pile

    def cases(dice: Dice) -> list[Case]:
        found = sorted((one(dice) for _ in range(count)), key=lambda pile: len(pile.circles))
        return [{"_game": GAME, "state": str(pile), "_key": new_key(dice)} for pile in found]

    return cases


def drop_case(before: Pile, after: Pile) -> Case:
    return {"_game": GAME, "state": str(before), "next_state": str(after)}


def close_heights(dice: Dice) -> list[Case]:
    """An empty box; rises just under and over a pixel; and a higher centre with a lower top."""
    x, held = TENTHS * (60 + dice.below(100)), 1 + dice.below(2)
    large, low = (7, x, RADII[7]), (4, x + 2000, RADII[4])
    aside, perched = (held, x + 3000, RADII[held]), (held, low[1], 2 * RADII[4] + RADII[held])
    pairs = [
        ([], [aside]),
        *(([large], [(7, x, RADII[7] + rise), aside]) for rise in (6, 16)),
        ([large, low], [large, low, perched]),
    ]
    return [drop_case(pile_of(before, held), pile_of(after, 2)) for before, after in pairs]


def close_touches(dice: Dice) -> list[Case]:
    """A drop between two circles: with gaps just under and over a pixel, and of other types."""
    x, held = TENTHS * (200 + dice.below(100)), 2 + dice.below(4)

    def beside(side: int, step: int, gap: int) -> Row:
        ours, theirs = RADII[held], RADII[held + step]
        away = math.isqrt((ours + theirs + gap) ** 2 - (ours - theirs) ** 2)
        return held + step, x + side * away, theirs

    pairs = [[beside(-1, 1, left), beside(1, 1, right)] for left, right in ((0, 0), (6, 16))]
    pairs.append([beside(-1, -1, 0), beside(1, 2, 0)])
    dropped = held, x, RADII[held]
    return [drop_case(pile_of(rows, held), pile_of([*rows, dropped], 2)) for rows in pairs]


def drops(wanted: Callable[[Pile, Pile], object], count: int) -> Cases:
    """A pile before and after a drop. Half of them raise the pile."""

    def tries(dice: Dice) -> Iterator[tuple[Pile, Pile]]:
        """Several drops on one heap, which takes longer to build than they do."""
        rows = heap(dice, 2 + dice.below(7))
        for held in range(1, 6):
            before, left, kind = pile_of(rows, held), list(rows), held
            while dice.below(3) and (twins := [row for row in left if row[0] == kind]):
                left.remove(twins[-1])
                kind += 1
            for _ in range(3):
                yield before, pile_of([*left, landed(left, kind, dice)], 2)

    def one(dice: Dice, rises: bool) -> Case:
        while True:
            for before, after in tries(dice):
                rise = study.top_of(after) - study.top_of(before)
                clear = rise > 3 if rises else rise <= 0
                if clear and wanted(before, after) and _is_clear(after):
                    return drop_case(before, after)

    return lambda dice: sorted(
        (one(dice, n % 2 == 1) for n in range(count)), key=lambda case: len(case["state"])
    )


def losing_drop(dice: Dice) -> list[Case]:
    rows, held = heap(dice, 5), 1 + dice.below(5)
    return [drop_case(pile_of(rows, held), pile_of(rows, held, lost=True))]


def _is_clear(pile: Pile) -> bool:
    """No gap is so near the limit of a touch that rounding could decide."""
    *others, last = pile.circles
    gaps = (math.dist(c[1:3], last[1:3]) - c.radius - last.radius for c in others)
    return all(abs(gap - study.TOUCHING) > 0.01 for gap in gaps)
