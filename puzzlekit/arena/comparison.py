"""Several agents on the same seeds, and whether their differences are more than luck."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from puzzlekit.arena import partial, rounding, statistics, stopping
from puzzlekit.arena.evaluation import check_measure, evaluate
from puzzlekit.arena.results import Results, is_share
from puzzlekit.arena.statistics import Estimate, PartialEstimate
from puzzlekit.core.errors import PuzzlekitError, unknown
from puzzlekit.draw import plots
from puzzlekit.draw.live import announce
from puzzlekit.draw.markup import Html, Shown, paragraph, stack, table
from puzzlekit.game import Agent, AnyGame, as_agent, as_game

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Shown):
    """`.results[name]` holds each agent's games. The last agent is the baseline."""

    results: dict[str, Results]
    measure: str  # the column that is compared
    _not_played: tuple[str, ...] = ()

    @property
    def interrupted(self) -> bool:
        """Whether the comparison was stopped before every agent had played every game."""
        return bool(self._not_played) or any(each.interrupted for each in self.results.values())

    def difference(self, name: str, other: str) -> Estimate:
        """How much more `name` scores than `other`, game by game on their shared seeds."""
        for agent in (name, other):
            if agent not in self.results:
                raise unknown("agent in this comparison called", agent, self.results)
        ours, theirs = self._paired(name, other)
        if is_share(self.measure, ours) and is_share(self.measure, theirs):
            gap = statistics.share_difference(ours, theirs)
        else:
            gap = statistics.mean(ours - theirs)
        if self.results[name].interrupted or self.results[other].interrupted:
            return PartialEstimate(*gap)
        return gap

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each agent: its mean, and its difference from the baseline, with intervals."""
        import pandas as pd

        *_, baseline = self.results
        rows = [(*self._mean(name), *self.difference(name, baseline)) for name in self.results]
        columns = ["mean", "low", "high", "difference", "difference_low", "difference_high"]
        agents = pd.DataFrame(rows, list(self.results), columns)
        return partial.table(agents) if self.interrupted else agents

    def plot(self) -> plots.Plot:
        return partial.plot(self._plot()) if self.interrupted else self._plot()

    def _plot(self) -> plots.Plot:
        if self.measure == statistics.WIN:  # boxes of 0s and 1s would show nothing
            return plots.intervals({"": {n: self._mean(n) for n in self.results}}, "share of wins")
        games = {name: results.column(self.measure) for name, results in self.results.items()}
        return plots.boxes(games, list(map(self._mean, self.results)), self.measure)

    def summary(self) -> Html:
        *_, baseline = self.results
        means = {name: self._mean(name) for name in self.results}
        gaps = {name: self.difference(name, baseline) for name in means if name != baseline}
        mean_decimals = rounding.decimals_for(mean.value for mean in means.values())
        gap_decimals = rounding.decimals_for(number for gap in gaps.values() for number in gap)
        gap_decimals = min(gap_decimals, mean_decimals + 1)
        rows = []
        notes = []
        for name, results in self.results.items():
            beside = ("", "", "")
            if name in gaps:
                verdict = self._verdict(gaps[name], name, baseline)
                beside = (*rounding.cells(gaps[name], gap_decimals), verdict)
            rows.append((name, len(results), *rounding.cells(means[name], mean_decimals), *beside))
            notes += [f"{name}: {note}" for note in results.caveats()]
        notes += [f"{name}: Interrupted before any game." for name in self._not_played]
        if self._not_played:
            notes.append("So this comparison is partial.")
        header = ["agent", "games", f"mean {self.measure}", "95% interval"]
        header += [f"minus {baseline}", "95% interval", "verdict"]
        return stack(table(header, rows), *map(paragraph, notes))

    def _mean(self, name: str) -> Estimate:
        return self.results[name].mean_of(self.measure)

    def _paired(self, name: str, other: str) -> tuple[NDArray[Any], NDArray[Any]]:
        """The results of two agents in the games that both have played."""
        ours = self.results[name].column(self.measure).astype(float)
        theirs = self.results[other].column(self.measure).astype(float)
        shared = min(len(ours), len(theirs))  # an interrupted run has fewer games
        return ours[:shared], theirs[:shared]

    def _verdict(self, gap: Estimate, name: str, baseline: str) -> str:
        if gap.low > 0:
            return "better"
        if gap.high < 0:
            return "worse"
        ours, theirs = self._paired(name, baseline)
        is_tied = len(ours) > 1 and np.array_equal(ours, theirs)
        return "tied in every game" if is_tied else "cannot tell"

    def _ipython_display_(self) -> None:
        announce(self.summary())
        announce(self.plot())


@stopping.stoppable()
def compare(
    game: AnyGame | str,
    agents: Mapping[str, Agent | str],
    games: int = 100,
    seed: int = 0,
    *,
    measure: str | None = None,
    against: Agent | str | None = None,
    max_moves: int | None = None,
    jobs: int | None = None,
) -> Comparison:
    """Evaluate each agent on the same seeds, and set each beside the last.

    `measure` names the column to compare. By default it is the game's `headline`.
    """
    game = as_game(game)
    measure = check_measure(game, game.headline if measure is None else measure)
    if not isinstance(agents, Mapping) or not agents:
        raise PuzzlekitError('Name the agents to compare: {"mine": agent, "baseline": "random"}.')
    ready = {str(name): as_agent(game, agent) for name, agent in agents.items()}
    results: dict[str, Results] = {}
    try:
        for name, agent in ready.items():
            results[name] = evaluate(
                game, agent, games, seed, against=against, max_moves=max_moves, jobs=jobs
            )
            if results[name].interrupted:
                break
    except KeyboardInterrupt:
        if not results:
            raise
    comparison = Comparison(results, measure, tuple(name for name in ready if name not in results))
    if comparison.interrupted:
        played = sum(len(each) for each in results.values())
        stopping.end_cell(f"{played:,} of {games * len(ready):,} games")
    return comparison
