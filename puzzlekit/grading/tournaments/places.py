"""The entries in order of rank, with the figures that every table of them shows."""

from collections import Counter
from typing import NamedTuple

from puzzlekit.arena import ranking, rounding, statistics
from puzzlekit.arena.statistics import Estimate
from puzzlekit.draw.markup import figure
from puzzlekit.grading.tournaments.standing import Standing


class Place(NamedTuple):
    """One entry's line in the results."""

    standing: Standing
    rank: int
    is_shared: bool  # whether another entry has the same rank
    mean: Estimate
    result: str  # the mean, rounded as those of the other entries are
    interval: str

    @property
    def name(self) -> str:
        return self.standing.entry.name

    def cells(self) -> dict[str, object]:
        """The line's values, in the order of `header`."""
        standing = self.standing
        return {
            "rank": f"{self.rank}=" if self.is_shared else str(self.rank),
            "entry": self.name,
            "result": self.result,
            "interval": self.interval,
            "speed": figure(1000 * standing.seconds / max(1, standing.moves)),
            "forfeits": standing.forfeits.total(),
            "cut off": standing.cut_off,
        }


def header(measure: str) -> list[str]:
    """The titles of the columns, in a game that is ranked by this measure."""
    result = result_title(measure)
    return ["rank", "entry", result, "95% interval", "ms a move", "forfeits", "cut off"]


def result_title(measure: str) -> str:
    """What the mean of a measure is called."""
    return "share of wins" if measure == statistics.WIN else f"mean {measure}"


def places_of(standings: list[Standing], measure: str) -> list[Place]:
    """A place for each standing, the best first."""
    by_name = {standing.entry.name: standing for standing in standings}
    results = {name: standing.results for name, standing in by_name.items()}
    means = {name: statistics.mean_of(measure, games) for name, games in results.items()}
    decimals = rounding.decimals_for(mean.value for mean in means.values())
    ranks = ranking.ranks(results, measure)
    holders = Counter(ranks.values())
    places = []
    for name, rank in ranks.items():
        result, interval = rounding.cells(means[name], decimals)
        places.append(Place(by_name[name], rank, holders[rank] > 1, means[name], result, interval))
    return places
