"""A tournament's results: one page that works offline, and a sheet."""

from pathlib import Path

from puzzlekit.arena import ranking, statistics
from puzzlekit.core.files import write_text
from puzzlekit.core.settings import spec_of
from puzzlekit.draw import documents
from puzzlekit.draw.markup import Html, figure, paragraph, table
from puzzlekit.grading.platforms import sheets
from puzzlekit.grading.sandbox import isolation
from puzzlekit.grading.tournaments.entries import GRACE_SECONDS
from puzzlekit.grading.tournaments.tournament import Standing, Tournament

MOST_REPLAYS = 30
FILES = ("leaderboard.html", "results.csv")


def standings_table(tournament: Tournament, standings: list[Standing]) -> Html:
    by_name = {standing.entry.name: standing for standing in standings}
    ranks, rows = ranking.ranks({name: s.results for name, s in by_name.items()}), []
    for name, rank in ranks.items():
        standing, mean = by_name[name], statistics.mean(by_name[name].results)
        shared = "=" * (list(ranks.values()).count(rank) > 1)
        speed = figure(1000 * standing.seconds / max(1, standing.moves))
        counts = standing.forfeits.total(), standing.cut_off
        rows.append((f"{rank}{shared}", name, mean.value, mean.interval(), speed, *counts))
    header = ["rank", "entry", f"mean {tournament.game.headline}", "95% interval", "ms a move"]
    return table([*header, "forfeits", "cut off"], rows, left=2)


def write(folder: Path, tournament: Tournament, standings: list[Standing]) -> None:
    game, ranks = tournament.game, ranking.ranks({s.entry.name: s.results for s in standings})
    order = list(ranks)
    standings = sorted(standings, key=lambda standing: order.index(standing.entry.name))
    forfeits = [
        (s.entry.name, why, count) for s in standings for why, count in s.forfeits.most_common(3)
    ]
    method = (
        f"{len(standings)} entries played {tournament.games:,} games each, on the same seeds. "
        f"A game allows {1000 * tournament.move_seconds:g} ms a move on average, and "
        f"{GRACE_SECONDS:g} seconds more. A forfeit counts as 0. Entries share a rank (=) when "
        "the games cannot tell them from the first of that rank."
    )
    page = documents.document(
        f"Tournament: {spec_of(game.name, game.options)}",
        paragraph(method),
        standings_table(tournament, standings),
        *(
            [documents.heading("Forfeits"), table(["entry", "why", "games"], forfeits, left=2)]
            if forfeits
            else []
        ),
        documents.heading("Replays"),
        *(
            documents.folded(s.entry.name, s.replay.window())
            for s in standings[:MOST_REPLAYS]
            if s.replay
        ),
        paragraph(isolation.ISOLATED if isolation.available() else isolation.NOT_ISOLATED),
    )
    write_text(folder / FILES[0], page)
    rows = (
        [s.entry.name, ranks[s.entry.name], *statistics.mean(s.results), s.forfeits.total()]
        for s in standings
    )
    sheets.write(folder / FILES[1], [["student", "rank", "mean", "low", "high", "forfeits"], *rows])
