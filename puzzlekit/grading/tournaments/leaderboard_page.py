"""The leaderboard as a page: who won, the table, every forfeit, and a replay of each entry."""

from collections.abc import Iterator

from puzzlekit.arena import statistics
from puzzlekit.core.settings import spec_of
from puzzlekit.draw import documents
from puzzlekit.draw.direction import isolated
from puzzlekit.draw.markup import Html, figure, inline, stack
from puzzlekit.draw.page_parts import KeyFigure, key_figures, remark, stacking_table, with_bar
from puzzlekit.grading.reports.style import style_of
from puzzlekit.grading.sandbox import isolation
from puzzlekit.grading.tournaments import forfeits
from puzzlekit.grading.tournaments.places import Place, header, result_title
from puzzlekit.grading.tournaments.rules import GRACE_SECONDS
from puzzlekit.grading.tournaments.standing import ShownGame
from puzzlekit.grading.tournaments.tournament import Tournament
from puzzlekit.grading.wording import counted

MAX_REPLAYS = 30
ABOUT_RANKS = (
    "Entries share a rank (=) when the games cannot tell them from the first of that rank. "
    "Each bar is the 95% interval, and its dot is the result."
)
ABOUT_REPLAYS = (
    "Each replay is the first game that its entry finished without a forfeit. It was not chosen "
    "for its result, so it may be better or worse than the entry's usual game."
)


def page(tournament: Tournament, places: list[Place]) -> str:
    """The text of the page."""
    game = tournament.game
    parts = [
        _summary(tournament, places),
        documents.heading("Ranking"),
        remark(ABOUT_RANKS),
        _standings(places, game.headline),
        *_notes(places),
        *_forfeits(places),
        *_replays(tournament, places),
        documents.heading("How it was played"),
        remark(_method(tournament)),
        remark(isolation.summary()),
    ]
    title = f"Tournament: {spec_of(game.name, game.options)}"
    return documents.document(title, *parts, kind="Leaderboard", style=style_of("leaderboard"))


def _summary(tournament: Tournament, places: list[Place]) -> Html:
    best = places[0]
    leaders = sum(place.rank == 1 for place in places)
    result = f"{result_title(tournament.game.headline)} is {best.result} (95%: {best.interval})."
    if leaders > 1:
        first = KeyFigure("First place", f"{leaders:,} entries share it", f"The highest {result}")
    else:
        first = KeyFigure("First place", best.name, f"Its {result}")
    forfeited = sum(place.standing.forfeits.total() for place in places)
    return key_figures(
        first,
        KeyFigure("Entries", f"{len(places):,}", f"Each had {counted(tournament.games, 'game')}."),
        KeyFigure("Forfeits", f"{forfeited:,}", "A forfeit counts as 0."),
    )


def _standings(places: list[Place], measure: str) -> Html:
    lowest, highest = _scale(places, measure)
    rows = []
    for place in places:
        value, low, high = ((number - lowest) / (highest - lowest) for number in place.mean)
        cells = place.cells()
        cells["result"] = Html(f"<b>{place.result}</b>", place.result)
        cells["interval"] = with_bar(place.interval, low, high, dot=value)
        rows.append(list(cells.values()))
    return stacking_table(header(measure), rows, words=2, kind="standings")


def _scale(places: list[Place], measure: str) -> tuple[float, float]:
    """The two ends of the scale that all the bars share."""
    if measure == statistics.WIN:
        return 0, 1
    lowest = min(0, *(place.mean.low for place in places))
    highest = max(1, *(place.mean.high for place in places))
    return lowest, highest


def _notes(places: list[Place]) -> Iterator[Html]:
    for place in places:
        for note in place.standing.notes():
            yield Html(f'<p class="remark">{isolated(place.name)}: {note}</p>', note)


def _forfeits(places: list[Place]) -> Iterator[Html]:
    rows = []
    for place in places:
        lost = place.standing.forfeits
        if lost:
            items = "".join(
                f"<li><b>{counted(games, 'game')}:</b> {inline(cause).markup}</li>"
                for cause, games in forfeits.by_cause(lost)
            )
            rows.append((place.name, Html(f'<ul class="causes">{items}</ul>', ""), lost.total()))
    if rows:
        yield documents.heading("Forfeits")
        yield stacking_table(["entry", "why", "in all"], rows, words=2)


def _replays(tournament: Tournament, places: list[Place]) -> Iterator[Html]:
    yield documents.heading("Replays")
    yield remark(ABOUT_REPLAYS)
    for place in places[:MAX_REPLAYS]:
        name = f"<b>{isolated(place.name)}</b>"
        shown = place.standing.shown
        if shown is None:
            yield Html(f'<p class="remark">{name} finished no game, so it has no replay.</p>', "")
            continue
        which = f"game {shown.number + 1:,} of {tournament.games:,}"
        title = Html(f"{name}: {which}", f"{place.name}: {which}")
        yield documents.folded(title, stack(_about(tournament, shown), shown.replay.window()))
    if len(places) > MAX_REPLAYS:
        yield remark(f"Only the first {MAX_REPLAYS} of the {len(places):,} entries have a replay.")


def _about(tournament: Tournament, shown: ShownGame) -> Html:
    """Which game a replay is: its seed, who sat where, and how it ended for the entry."""
    result = shown.replay.result
    sentences = [f"The seed is {tournament.seeds[shown.number]}."]
    if tournament.game.players > 1:
        seat = result["seat"]
        rivals = [
            f"{isolated(name)} in seat {other}"
            for other, name in enumerate(shown.replay.agents)
            if other != seat
        ]
        sentences.append(f"This entry is in seat {seat}, against {'; '.join(rivals)}.")
    sentences.append(_ending(result[tournament.game.headline], tournament.game.headline))
    if result["cut_off"]:
        sentences.append(f"The game was cut off after {counted(result['moves'], 'move')}.")
    return Html(f'<p class="remark">{" ".join(sentences)}</p>', "")


def _ending(result: float, measure: str) -> str:
    if measure != statistics.WIN:
        return f"Its result ({isolated(measure)}) is {figure(result)}."
    if result == 1:
        return "It won."
    return "It lost." if result == 0 else "It tied for first place."


def _method(tournament: Tournament) -> str:
    method = (
        f"Every entry had the same seeds. A game allows {tournament.move_ms:g} ms a move on "
        f"average, and {counted(GRACE_SECONDS, 'second')} more. A game is cut off after "
        f"{counted(tournament.max_moves, 'move')}."
    )
    if tournament.game.players > 1:
        method += (
            " The entries played each other, and changed seats after each game. After a forfeit, "
            "random moves finished the game for that seat. A shared win counts as a fraction."
        )
    return method
