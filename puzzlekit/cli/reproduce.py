"""The command that shows the studies' tables beside ours."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any, TypeAlias

import typer

from puzzlekit.arena.clusters import cluster
from puzzlekit.cli.agents import INTERRUPTED, Scheduler
from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.draw.live import Progress
from puzzlekit.studies import claims, figures

Rows: TypeAlias = dict[str, dict[str, Any]]

# The limits on one row of a quick reproduction. Seconds are of one core, by our own timings.
QUICK_SECONDS = 4
QUICK_TRAINING_SECONDS = 12
FEWEST_GAMES = 12

SURVEY_MOVES = 96  # in a game of Sushi Go, since a survey's row does not give them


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
    if full and stored:
        raise PuzzlekitError("Give --full or --stored, not both.")
    games = [study] if study else list(claims.studies())
    for game in games:
        title = claims.study(game)["title"]
        stored_rows = figures.stored("measured", game)["rows"]
        new_rows = {}
        if not stored:
            with cluster(scheduler):
                new_rows = _measure(game, stored_rows, full, out)
        print(f"\n{title}\n")
        _print_claims(game, stored_rows, new_rows)


def _measure(game: str, stored_rows: Rows, full: bool, out: Path) -> Rows:
    """Measure the rows that a study's claims need. A full run saves each in `out`, and resumes."""
    from puzzlekit.studies import measuring  # it loads pandas, which other commands do not need

    new_rows = measuring.saved_rows(out, game) if full else {}
    runs = measuring.runs()[game]
    due = {}
    for claim in claims.claims(game, stored_rows):
        run = _sized_run(runs[claim.row], stored_rows[claim.row], full)
        if run is not None and claim.row not in new_rows:
            due[claim.row] = run

    with Progress(game, len(due), "rows") as progress:
        for name, run in due.items():
            try:
                new_rows[name] = measuring.measure(run.get("game", game), run)
            except KeyboardInterrupt:
                advice = " Run the same command again to resume." if full else ""
                print(f"Interrupted.{advice}")
                raise typer.Exit(INTERRUPTED) from None
            if full:
                measuring.save_row(out, game, name, new_rows[name])
            progress.advance()
    return new_rows


def _sized_run(
    run: dict[str, Any], stored_row: dict[str, Any], full: bool
) -> dict[str, Any] | None:
    """The run, with as many games as there is time for; or None, if the stored row must do."""
    needs_torch = "dqn" in run.get("train", "")
    if needs_torch and not find_spec("torch"):
        return None
    if full:
        return run
    seconds_a_game = stored_row.get("moves", SURVEY_MOVES) * stored_row["ms a move"] / 1000
    games = min(run["games"], int(QUICK_SECONDS / seconds_a_game))
    if games < FEWEST_GAMES or stored_row.get("training seconds", 0) > QUICK_TRAINING_SECONDS:
        return None
    return run | {"games": games}


def _print_claims(game: str, stored_rows: Rows, new_rows: Rows) -> None:
    for claim in claims.claims(game, stored_rows | new_rows):
        origin = "run here" if claim.row in new_rows else "stored"
        source = f"{claim.row}, {claim.games:,} games, {origin}"
        print(claim.name)
        print(f"    published {claim.published}; ours {claim.ours} [{source}]")
        print(f"    {claim.verdict}", flush=True)
