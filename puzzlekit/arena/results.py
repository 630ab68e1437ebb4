"""The results of many games: a row for each, and a summary with intervals."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from puzzlekit.arena import partial, replacements, statistics
from puzzlekit.arena.statistics import Estimate, PartialEstimate
from puzzlekit.core.errors import unknown
from puzzlekit.core.files import Arrays, Format, PathLike, expect
from puzzlekit.core.settings import spec_of
from puzzlekit.draw import plots
from puzzlekit.draw.markup import Html, Shown, figure, paragraph, stack, table

if TYPE_CHECKING:
    import pandas as pd

FORMAT = Format("results", 1)
NUMBER = (int, float)
ROW_TYPES = {"seed": (int,), "score": NUMBER, "moves": (int,), "cut_off": (bool,)}
RUN_TYPES: dict[str, tuple[type, ...]] = {
    "game": (str,),
    "options": (dict,),
    "agent": (str,),
    "against": (str, type(None)),
    "seed": (int,),
    "games_asked": (int,),
    "max_moves": (int,),
    "milestones": (list,),
    "seconds": NUMBER,
    "cpu_seconds": NUMBER,
}
MILESTONES_SHOWN = 4


@dataclass(frozen=True)
class Run:
    """What was asked for, and what it cost."""

    game: str
    options: dict[str, Any]
    agent: str
    against: str | None
    seed: int
    games_asked: int
    max_moves: int
    milestones: list[str]
    seconds: float
    cpu_seconds: float


def is_share(column: str, values: NDArray[Any]) -> bool:
    """Whether a column's mean is a share: that of wins, or of a measure that is only 0 or 1."""
    if column in ("score", "moves"):
        return False
    return column == statistics.WIN or set(values.tolist()) <= {0, 1}


def check_row(row: Any) -> None:
    """Refuse a stored game's result that has been damaged."""
    for name in [*ROW_TYPES, *expect("a result", row, dict)]:
        expect(name, row[name], *ROW_TYPES.get(name, (*NUMBER, bool)))
    if row["seed"] < 0:
        raise ValueError(f"seed cannot be {row['seed']}")


@dataclass(frozen=True, repr=False, eq=False)
class Results(Shown):
    """`.scores` is an array, `.table` a pandas table with a row for each game."""

    run: Run
    _columns: Arrays

    def __len__(self) -> int:
        return len(self.scores)

    @property
    def scores(self) -> NDArray[Any]:
        return self._columns["score"]

    @property
    def table(self) -> "pd.DataFrame":
        import pandas as pd

        games = pd.DataFrame(self._columns)
        return partial.table(games) if self.interrupted else games

    @property
    def mean(self) -> Estimate:
        """The mean score: `.value`, and the ends of its 95% interval, `.low` and `.high`."""
        return self._marked(statistics.mean(self.scores))

    @property
    def interrupted(self) -> bool:
        """Whether the run was stopped, so that these are only some of its games."""
        return len(self) < self.run.games_asked

    @property
    def ms_per_move(self) -> float:
        """Mean CPU time, for the agents and the game together."""
        return 1000 * self.run.cpu_seconds / max(1, int(self._columns["moves"].sum()))

    def mean_of(self, column: str) -> Estimate:
        """The mean of any column, such as `mean_of("moves")`. A share gets Wilson's interval."""
        values = self.column(column)
        if is_share(column, values):
            return self._marked(statistics.share(values))
        return self._marked(statistics.mean(values))

    def rate(self, column: str, at_least: float) -> Estimate:
        """The share of games that reached a level, such as `rate("max_tile", 2048)`."""
        reached = int((self.column(column) >= at_least).sum())
        return self._marked(statistics.rate(reached, len(self)))

    def plot(self, column: str = "score") -> plots.Plot:
        marks = {"mean": self.mean_of(column).value}
        plot = plots.histogram({self.run.agent: self.column(column)}, column, marks)
        return partial.plot(plot) if self.interrupted else plot

    def summary(self) -> Html:
        run = self.run
        rival = f" against {run.against}" if run.against else ""
        title = f"{run.agent}{rival} on {spec_of(run.game, run.options)}"
        if self.interrupted:
            title = f"Partial result of {title}"
        quartiles = " / ".join(map(figure, np.quantile(self.scores, [0.25, 0.5, 0.75])))
        rows = [
            ("mean score", self.mean.value, self.mean.interval()),
            ("standard deviation", self.scores.std(ddof=1) if len(self) > 1 else "unknown", ""),
            ("quartiles", quartiles, ""),
            ("lowest / highest", f"{figure(self.scores.min())} / {figure(self.scores.max())}", ""),
        ]
        for column in self._columns:
            rows += self._summary_rows(column)
        return stack(
            paragraph(f"{title}: {len(self):,} games, seed {run.seed}", bold=True),
            table(["", "", "95% interval"], rows),
            *map(paragraph, self.caveats()),
        )

    def save(self, path: PathLike) -> None:
        FORMAT.write(path, self.stored_fields())

    @classmethod
    def load(cls, path: PathLike) -> "Results":
        stored = FORMAT.read(path)
        with FORMAT.reading(path):
            run = Run(**{name: expect(name, stored[name], *RUN_TYPES[name]) for name in RUN_TYPES})
            rows = expect("games", stored["games"], list)
            if not rows:
                raise ValueError("it has no games")
            for row in rows:
                check_row(row)
            names = dict.fromkeys([*ROW_TYPES, *rows[0]])
            results = cls(run, {name: np.array([row[name] for row in rows]) for name in names})
            results.summary()  # whatever is wrong shows now, as a damaged file
        return results

    def column(self, name: str) -> NDArray[Any]:
        """One column of the table, as an array."""
        if not isinstance(name, str) or name not in self._columns:
            raise unknown("column", name, self._columns)
        return self._columns[name]

    @property
    def cut_off(self) -> int:
        """How many games were cut off at the limit on moves."""
        return int(self._columns["cut_off"].sum())

    def stored_fields(self) -> dict[str, Any]:
        """What the file of these results holds."""
        rows = zip(*(column.tolist() for column in self._columns.values()), strict=True)
        games = [dict(zip(self._columns, row, strict=True)) for row in rows]
        return asdict(self.run) | {"games": games}

    def caveats(self) -> list[str]:
        """What a reader of the figures has to be told."""
        notes = []
        if self.cut_off:
            limit = self.run.max_moves
            notes.append(f"{self.cut_off:,} of these games were cut off at {limit:,} moves.")
        if self.interrupted:
            notes.append(partial.note(f"{len(self):,} of {self.run.games_asked:,} games"))
        return notes + replacements.sentences(self._columns)

    def _marked(self, estimate: Estimate) -> Estimate:
        return PartialEstimate(*estimate) if self.interrupted else estimate

    def _summary_rows(self, column: str) -> list[tuple[str, Any, str]]:
        if column in ("seed", "score", "cut_off", "seat", *replacements.COLUMNS):
            return []
        if column not in self.run.milestones:
            mean = self.mean_of(column)
            return [(f"mean {column}", mean.value, mean.interval())]
        levels = np.unique(self._columns[column])[-MILESTONES_SHOWN:]
        rates = {level: self.rate(column, level) for level in levels}
        return [
            (f"{column} {level} or more", f"{value:.1%}", f"{low:.1%} to {high:.1%}")
            for level, (value, low, high) in rates.items()
        ]
