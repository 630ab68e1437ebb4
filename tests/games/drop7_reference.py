"""Drop7 again, as plainly as possible and with nothing from the package.

A board is seven lists of signs, each from the floor up: "1" to "7", "#" for a grey, "+" for a
cracked one, and "?" for one that has just opened.
"""

import itertools
import math
from dataclasses import dataclass, field

from hypothesis import strategies as st

RULES = ("study", "stanford", "blitz", "classic")
NUMBERS = "1234567"
DROPPED = {"study": NUMBERS + "#", "stanford": NUMBERS, "blitz": NUMBERS, "classic": NUMBERS + "#"}
LEVEL_BONUS = {"blitz": 17_000, "classic": 7000}
CLEAR_BONUS = {"blitz": 70_000, "classic": 70_000}
HIT = {"#": "+", "+": "?"}


def drops_in(rules, level):
    return {"study": 10, "classic": max(5, 31 - level)}.get(rules, 5)


def points_in(rules, wave):
    return 7**wave if rules == "study" else math.floor(7 * wave**2.5)


def cells_of(columns):
    return {(x, y): sign for x, column in enumerate(columns) for y, sign in enumerate(column)}


def beside(x, y):
    return [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]


def runs(columns, x, y):
    """The lengths of the two runs that a disc sits in: (across, down)."""
    left = right = x
    while left > 0 and len(columns[left - 1]) > y:
        left -= 1
    while right < 6 and len(columns[right + 1]) > y:
        right += 1
    return right - left + 1, len(columns[x])


def breakable(columns):
    numbered = {cell: int(sign) for cell, sign in cells_of(columns).items() if sign in NUMBERS}
    return {cell for cell, number in numbered.items() if number in runs(columns, *cell)}


def after_wave(columns):
    cells = cells_of(columns)
    broken = breakable(columns)
    for cell in broken:
        for other in beside(*cell):
            if cells.get(other) in HIT:
                cells[other] = HIT[cells[other]]
    return [
        [cells[x, y] for y in range(len(column)) if (x, y) not in broken]
        for x, column in enumerate(columns)
    ]


def rows_of(columns):
    cells = cells_of(columns)
    return [" ".join(cells.get((x, y), ".") for x in range(7)) for y in reversed(range(7))]


@dataclass
class Board:
    rules: str
    columns: list
    rise: int
    level: int = 1
    lost: bool = False
    wave: int = 0
    points: int = 0
    events: list = field(default_factory=list)  # (what happens, the columns just before it)

    @classmethod
    def opening(cls, rules):
        row = ["#"] if rules in ("blitz", "classic") else []
        return cls(rules, [list(row) for _ in range(7)], drops_in(rules, 1))

    def diagram(self, disc="?"):
        heading = f"next {disc} rise {self.rise} level {self.level}"
        if self.wave:
            heading += f" wave {self.wave}"
        if self.lost:
            heading += " game over"
        return "\n".join([heading, *rows_of(self.columns)])

    def legal(self):
        return () if self.lost else tuple(x for x in range(7) if len(self.columns[x]) < 7)

    def waiting(self):
        return [cell for cell, sign in cells_of(self.columns).items() if sign == "?"]

    def dropped(self, disc, column):
        """A new board, which stops if a grey opens."""
        columns = [list(discs) for discs in self.columns]
        columns[column].append(disc)
        return Board(self.rules, columns, self.rise - 1, self.level).run()

    def settled(self, numbers):
        """Go on to the end. Opened greys take their numbers from left to right, and upwards."""
        while self.waiting():
            self.note("a grey opens")
            for x, y in self.waiting():
                self.columns[x][y] = str(next(numbers))
            self.run()
        return self

    def note(self, event):
        self.events.append((event, rows_of(self.columns)))

    def run(self):
        while not self.waiting():
            broken = breakable(self.columns)
            if broken:
                self.wave += 1
                earned = len(broken) * points_in(self.rules, self.wave)
                if len(broken) == len(cells_of(self.columns)):
                    earned += CLEAR_BONUS.get(self.rules, 0)
                self.note(f"wave {self.wave}: +{earned:,}")
                self.columns = after_wave(self.columns)
                self.points += earned
                continue
            self.wave = 0
            if self.rise or len(self.legal()) < 7:
                self.lost = not self.rise or not self.legal()
                break
            self.note("the floor rises")
            self.columns = [["#", *column] for column in self.columns]
            self.level += 1
            self.rise = drops_in(self.rules, self.level)
            self.points += LEVEL_BONUS.get(self.rules, 0)
        return self


def columns_from(signs, least=0, most=7):
    column = st.lists(st.sampled_from(signs), min_size=least, max_size=most)
    return st.lists(column, min_size=7, max_size=7)


def calmed(columns):
    while breakable(columns):
        columns = [["+" if sign == "?" else sign for sign in c] for c in after_wave(columns)]
    return columns


@st.composite
def boards(draw):
    """Boards at rest, on which the game goes on."""
    kinds = columns_from(NUMBERS + "#+") | columns_from("1234##++", 4) | columns_from("1237+", 0, 3)
    columns = draw(kinds.map(calmed).filter(lambda columns: len(cells_of(columns)) < 49))
    rules = draw(st.sampled_from(RULES))
    level = draw(st.integers(1, 40))
    return Board(rules, columns, draw(st.just(1) | st.integers(1, drops_in(rules, level))), level)


def features(columns, rise):
    """Plain counts, by name."""
    cells = cells_of(columns)
    heights = [len(column) for column in columns]
    signs = list(cells.values())
    greys = {cell for cell in cells if cells[cell] in "#+"}
    ones = {cell for cell in cells if cells[cell] == "1"}
    numbered = {c: (int(s), *runs(columns, *c)) for c, s in cells.items() if s in NUMBERS}
    names = "ones", "twos", "threes", "fours", "fives", "sixes", "sevens", "greys", "cracked"
    return {
        **{n: signs.count(s) for n, s in zip((*names, "opened"), NUMBERS + "#+?", strict=True)},
        **{f"row {row}": sum(y + 1 == row for _, y in cells) for row in (5, 6, 7)},
        "stuck": sum(n < across and n < down for n, across, down in numbered.values()),
        "buried greys": sum((x, y + 1) in greys for x, y in greys),
        "adjacent ones": sum(other in ones for cell in ones for other in beside(*cell)) // 2,
        "until rise": rise,
        "one short across": sum(across == n - 1 for n, across, _ in numbered.values()),
        "one short down": sum(down == n - 1 for n, _, down in numbered.values()),
        "too long across": sum(across > n for n, across, _ in numbered.values()),
        "greys touched": sum(any(other in numbered for other in beside(*c)) for c in greys),
        "roughness": sum(abs(one - other) for one, other in itertools.pairwise(heights)),
        # Even with nothing left on top of it, its column would be too high.
        "stuck low": sum(n < across and n < y + 1 for (_, y), (n, across, _) in numbered.items()),
    }
