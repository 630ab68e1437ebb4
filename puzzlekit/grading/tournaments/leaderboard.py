"""A tournament's results: one page that works offline, and a sheet."""

from pathlib import Path

from puzzlekit.core.errors import FileError
from puzzlekit.core.files import writable, write_text
from puzzlekit.draw.markup import Html, table
from puzzlekit.grading.platforms import sheets
from puzzlekit.grading.tournaments import leaderboard_page
from puzzlekit.grading.tournaments.places import header, places_of
from puzzlekit.grading.tournaments.standing import Standing
from puzzlekit.grading.tournaments.tournament import Tournament

PAGE = "leaderboard.html"
SHEET = "results.csv"


def check_folder(folder: Path) -> None:
    """Refuse a folder that the results could not be written to, before any game is played."""
    if not writable(folder):
        raise FileError(f"Cannot write to the folder {folder}. Choose another --out.")
    for path in (folder / PAGE, folder / SHEET):
        try:
            if path.exists():
                path.open("ab").close()
        except OSError as error:
            raise FileError(
                f"Cannot write {path}: {error.strerror}. Is it open in another program?"
            ) from error


def notes(standings: list[Standing]) -> list[str]:
    """A line for each entry that was put out, or that had much time off the clock."""
    return [f"{each.entry.name}: {note}" for each in standings for note in each.notes()]


def standings_table(tournament: Tournament, standings: list[Standing]) -> Html:
    """The entries by rank. A rank that several share has "=" after it."""
    measure = tournament.game.headline
    rows = [list(place.cells().values()) for place in places_of(standings, measure)]
    return table(header(measure), rows, left=2)


def write(folder: Path, tournament: Tournament, standings: list[Standing]) -> None:
    """Write the page and the sheet."""
    places = places_of(standings, tournament.game.headline)
    write_text(folder / PAGE, leaderboard_page.page(tournament, places))
    rows = []
    for place in places:
        forfeits = place.standing.forfeits.total()
        for student in place.standing.entry.members or [place.name]:
            rows.append((student, place.rank, *place.mean, forfeits))
    sheets.write(folder / SHEET, ["student", "rank", "mean", "low", "high", "forfeits"], rows)
