"""Why random Drop7 lasts longer under our `stanford` rules than it did for Klein and Friedmann.

python benchmarks/drop7_baseline.py

Their program (ekreate/cs221-final-project) differs from our rules in three ways. This plays a plain
Drop7 with each difference, and with all three:

    full column    the player picks among all seven columns. A full one ends the game, and that
                   drop is not counted.
    early reveal   a grey shows its number as soon as it opens, in the middle of a wave. If the
                   program has yet to look at that cell, the disc can break in the same wave.
    stale runs     the first wave after a rise uses the runs across from before the rise. So each
                   disc is compared with the run of the cell above it.
"""

import random
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from puzzlekit.arena import statistics
from puzzlekit.games.drop7.rules import CRACKED, GREY, SIZE

Columns: TypeAlias = list[list[int]]  # the codes in each column, from the floor up
Cell: TypeAlias = tuple[int, int]  # (column, row)
Run: TypeAlias = Callable[[Columns, int, int], int]  # measures one of a disc's runs

GAMES = 20_000
SEED = 2026
DROPS_A_LEVEL = 5


class Differences(NamedTuple):
    full_column: bool = False
    early_reveal: bool = False
    stale_runs: bool = False


def has_disc(columns: Columns, column: int, row: int) -> bool:
    return 0 <= column < SIZE and 0 <= row < len(columns[column])


def run_down(columns: Columns, column: int, row: int) -> int:
    return len(columns[column])


def run_across(columns: Columns, column: int, row: int) -> int:
    left = right = column
    while has_disc(columns, left - 1, row):
        left -= 1
    while has_disc(columns, right + 1, row):
        right += 1
    return right - left + 1


def run_above(columns: Columns, column: int, row: int) -> int:
    if not has_disc(columns, column, row + 1):
        return 0
    return run_across(columns, column, row + 1)


def hit_neighbours(columns: Columns, cell: Cell, rng: random.Random) -> None:
    """Crack each grey beside a cell, and give a number to each that was cracked already."""
    x, y = cell
    for column, row in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)):
        if not has_disc(columns, column, row):
            continue
        if columns[column][row] == GREY:
            columns[column][row] = CRACKED
        elif columns[column][row] == CRACKED:
            columns[column][row] = rng.randint(1, SIZE)


def wave(columns: Columns, across: Run, early_reveal: bool, rng: random.Random) -> bool:
    """Break the discs that match a run, and let the others fall. Returns whether any broke."""
    cells = [(column, row) for column in range(SIZE) for row in range(len(columns[column]))]
    broken = []
    for run in (run_down, across):
        for column, row in cells:
            code = columns[column][row]
            if code < GREY and code == run(columns, column, row) and (column, row) not in broken:
                broken.append((column, row))
                if early_reveal:
                    hit_neighbours(columns, (column, row), rng)
    if not early_reveal:
        for cell in broken:
            hit_neighbours(columns, cell, rng)
    for column, row in sorted(broken, reverse=True):
        del columns[column][row]
    return bool(broken)


def chain(columns: Columns, first_across: Run, early_reveal: bool, rng: random.Random) -> None:
    """Go on until nothing breaks. The first wave measures the runs across by `first_across`."""
    across = first_across
    while wave(columns, across, early_reveal, rng):
        across = run_across


def random_game(differences: Differences, rng: random.Random) -> int:
    """Play one game at random, and return the number of discs that were dropped."""
    columns: Columns = [[] for _ in range(SIZE)]
    drops = 0
    while True:
        with_room = [discs for discs in columns if len(discs) < SIZE]
        if not with_room:
            return drops
        chosen = rng.choice(columns if differences.full_column else with_room)
        if len(chosen) == SIZE:
            return drops
        chosen.append(rng.randint(1, SIZE))
        drops += 1
        chain(columns, run_across, differences.early_reveal, rng)
        if drops % DROPS_A_LEVEL == 0:
            if any(len(discs) == SIZE for discs in columns):
                return drops
            for discs in columns:
                discs.insert(0, GREY)
            across = run_above if differences.stale_runs else run_across
            chain(columns, across, differences.early_reveal, rng)


TRIALS = {
    "our rules": Differences(),
    "full column": Differences(full_column=True),
    "early reveal": Differences(early_reveal=True),
    "stale runs": Differences(stale_runs=True),
    "all three": Differences(full_column=True, early_reveal=True, stale_runs=True),
}

if __name__ == "__main__":
    for name, differences in TRIALS.items():
        rng = random.Random(SEED)
        lengths = [random_game(differences, rng) for _ in range(GAMES)]
        print(f"{name}: {statistics.mean_of('moves', lengths)} drops", flush=True)
