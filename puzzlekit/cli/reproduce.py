"""The studies' tables beside ours."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any

import typer

from puzzlekit.arena.clusters import cluster
from puzzlekit.cli.agents import INTERRUPTED, Scheduler
from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.draw.live import Progress
from puzzlekit.studies import claims, figures

QUICK_SECONDS, FEWEST_GAMES = 4, 12  # of one core, for a row, by the time that it took us


def reproduce(
    study: Annotated[
        str | None, typer.Argument(help="The game of one study. [default: all five]")
    ] = None,
    full: Annotated[
        bool, typer.Option("--full", help="Run every row at its full size: hours. It resumes.")
    ] = False,
    stored: Annotated[
        bool, typer.Option("--stored", help="Run nothing, and show our stored figures.")
    ] = False,
    out: Annotated[
        Path, typer.Option(metavar="FOLDER", help="Where --full keeps its rows.")
    ] = Path("reproduction"),
    scheduler: Scheduler = None,
) -> None:
    """Rerun the studies' tables, and show ours beside them.

    This takes a few minutes: it plays fewer games, and shows the slowest rows as they are stored.
    """
    from puzzlekit.studies import measuring

    if full and stored:
        raise PuzzlekitError("Give --full or --stored, not both.")
    for game in [study] if study else claims.studies():
        title, rows = claims.study(game)["title"], figures.stored("measured", game)["rows"]
        plans, new = measuring.runs()[game], measuring.kept(out, game) if full else {}
        names = [] if stored else dict.fromkeys(claim.row for claim in claims.claims(game, rows))
        due = {n: run for n in names if n not in new and (run := _sized(plans[n], rows[n], full))}
        with cluster(scheduler), Progress(game, len(due), "rows") as progress:
            for name, run in due.items():
                try:
                    new[name] = measuring.measure(run.get("game", game), run)
                except KeyboardInterrupt:
                    print("Interrupted." + " Run the same command again to resume." * full)
                    raise typer.Exit(INTERRUPTED) from None
                if full:
                    measuring.keep(out, game, name, new[name])
                progress.advance()
        print(f"\n{title}\n")
        for claim in claims.claims(game, rows | new):
            origin = "run here" if claim.row in new else "stored"
            source = f"{claim.row}, {claim.games:,} games, {origin}"
            print(f"{claim.name}\n    published {claim.published}; ours {claim.ours} [{source}]")
            print(f"    {claim.verdict}", flush=True)


def _sized(run: dict[str, Any], stored: dict[str, Any], full: bool) -> dict[str, Any] | None:
    """None if the stored row must do."""
    if "dqn" in run.get("train", "") and not find_spec("torch"):
        return None
    seconds_a_game = stored.get("moves", 96) * stored["ms a move"] / 1000
    games = min(run["games"], int(QUICK_SECONDS / seconds_a_game))
    affordable = games >= FEWEST_GAMES and stored.get("training seconds", 0) <= 3 * QUICK_SECONDS
    return run if full else run | {"games": games} if affordable else None
