"""The rules of Drop7 in words, and their numbers. kernels/rules.py carries them out.

The board has seven columns of seven cells. The player drops the disc in hand into a column.

1. A *run* is an unbroken line of discs, across or down. A numbered disc *breaks* when its number
   is the length of either of its two runs. All that qualify break at once, which is a *wave*.
2. A disc that breaks hits each *grey* beside it. One hit cracks a grey, and a second opens it.
3. The discs fall into the gaps. Each opened grey then *reveals* a number from 1 to 7. That is
   drawn at random only now, so no position knows what a grey hides.
4. Waves follow each other in a *chain*, until nothing breaks. A later wave earns more points.
5. When a level's drops are used up, a row of greys *rises* from the floor and the next level
   starts. A rise can set off a chain of its own.

The game is lost when a rise would push a disc out at the top, or when the board is full.
"""

import math
from typing import NamedTuple

SIZE = 7  # the number of columns and of rows, and the highest number on a disc

# What a cell holds is its *code*. The code of a numbered disc is its number, from 1 to 7.
EMPTY = 0
GREY = 8
CRACKED = 9
OPENED = 10  # its number is yet to be drawn
CODES = 11  # how many there are
NO_DISC = 0  # what is in hand in an afterstate

LAST_WAVE = SIZE * SIZE  # every wave breaks a disc, so no chain is longer
HIGHEST_POWER = 18  # later waves earn 7^18 a disc, so that a score fits in 64 bits


class Rules(NamedTuple):
    """The numbers in which one version of Drop7 differs from another."""

    first_level_drops: int  # each later level has one drop fewer,
    fewest_drops: int  # down to this many
    disc_kinds: int = 7  # the codes from 1 to this are dealt, so 8 includes greys
    starts_with_greys: bool = False  # a row of them
    exponential_points: bool = False
    level_bonus: int = 0
    clear_bonus: int = 0  # for emptying the board


RULES = {
    "study": Rules(first_level_drops=10, fewest_drops=10, disc_kinds=8, exponential_points=True),
    "stanford": Rules(first_level_drops=5, fewest_drops=5),
    "blitz": Rules(
        first_level_drops=5,
        fewest_drops=5,
        starts_with_greys=True,
        level_bonus=17_000,
        clear_bonus=70_000,
    ),
    "classic": Rules(
        first_level_drops=30,
        fewest_drops=5,
        disc_kinds=8,
        starts_with_greys=True,
        level_bonus=7000,
        clear_bonus=70_000,
    ),
}
RULE_NAMES = tuple(RULES)
# A `rule_set` is an index into this. A kernel takes a number far more quickly than a NamedTuple.
RULE_SETS = tuple(RULES.values())


def points_per_disc(rules: Rules, wave: int) -> int:
    """What each disc earns that breaks in this wave of a chain. The first is wave 1."""
    if rules.exponential_points:
        return int(7 ** min(wave, HIGHEST_POWER))
    return math.isqrt(49 * wave**5)  # 7 × wave^2.5, rounded down exactly
