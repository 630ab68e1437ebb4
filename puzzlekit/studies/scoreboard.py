"""The scoreboard: a learner's games and agents, among the studies' results and the kit's."""

from collections import defaultdict
from typing import Any

from puzzlekit.arena import statistics
from puzzlekit.arena.replay import Replay
from puzzlekit.arena.results import Results
from puzzlekit.core.errors import PuzzlekitError, whole
from puzzlekit.core.settings import spec_of
from puzzlekit.course import catalogue
from puzzlekit.course.progress import records
from puzzlekit.course.progress.records import Entry
from puzzlekit.draw.markup import Html, paragraph, stack, table
from puzzlekit.game import Agent, AnyGame, as_game, make
from puzzlekit.studies import figures


def play_yourself(
    game: AnyGame | str, seed: int | None = None, *, against: Agent | str | None = None
) -> Any:
    """A board to play in the notebook. Each game that you finish goes on your scoreboard."""
    from puzzlekit.widgets.board import BoardWidget

    game = as_game(game)
    name = spec_of(game.name, game.options)

    def keep(replay: Replay) -> str:
        player = _against("your own games", *replay.agents[1:2])
        try:
            records.keep_entry(Entry(name, player, True, [replay.result[_headline(name)]]))
        except PuzzlekitError as error:
            return f"Your score was not saved. {error}"
        return "It is on your scoreboard."

    return BoardWidget(game, None if seed is None else whole("seed", seed), keep, against)


def own_games(game: AnyGame | str) -> list[float]:
    """The results of the games that you have finished by hand."""
    game = as_game(game)
    name, entries = spec_of(game.name, game.options), records.entries()[0]
    return [score for e in entries if e.by_hand and e.game == name for score in e.scores]


def record(name: str, results: Results, exercise: str | None = None) -> None:
    """Put an agent on your scoreboard; with `exercise`, only once that is solved."""
    if not isinstance(results, Results):
        raise PuzzlekitError(f"record takes a name and what pk.evaluate returns, not {results!r}.")
    if exercise is None or records.attempt(catalogue.exercise(exercise).id).status == "right":
        game = spec_of(results.run.game, results.run.options)
        scores = results.column(_headline(game)).tolist()
        records.keep_entry(
            Entry(game, _against(str(name), results.run.against), False, scores, results.cut_off)
        )


def scoreboard() -> Html:
    """Your games and agents, ranked among the study's results and the kit's own agents."""
    entries, problems = records.entries()
    yours: dict[tuple[str, str, bool], list[Entry]] = defaultdict(list)
    for entry in entries:
        yours[entry.game, entry.name, entry.by_hand].append(entry)
    rows: dict[str, list[tuple[Any, ...]]] = defaultdict(list)
    for (game, name, _), group in yours.items():
        scores = [score for entry in group for score in entry.scores]
        mean, cut_off = statistics.mean(scores), sum(entry.cut_off for entry in group)
        games = _games(len(scores), cut_off)
        rows[game].append((name, "★ you", mean.value, mean.interval(), games))
    for kind, whose in (("published", "the study"), ("measured", "the kit")):
        for game in figures.games_with_figures(kind):
            stored = figures.stored(kind, game)
            for name in stored["scoreboard"]:
                row = stored["rows"][name]
                rows[row.get("game", game)].append(_stored_row(name, whose, row))
    return stack(*(_board(game, rows[game]) for game in sorted(rows)), *map(paragraph, problems))


def _against(player: str, rival: str | None = None) -> str:
    return f"{player}, against {rival}" if rival else player


def _board(game: str, rows: list[tuple[Any, ...]]) -> Html:
    header = ["player", "whose", f"mean {_headline(game)}", "95% interval", "games"]
    ranked = sorted(rows, key=lambda row: -row[2])
    return stack(paragraph(game, bold=True), table(header, ranked, left=2))


def _headline(spec: str) -> str:
    """What a game is ranked by. A learner's own game is ranked by its score."""
    try:
        return make(spec).headline
    except PuzzlekitError:
        return "score"


def _stored_row(name: str, whose: str, row: dict[str, Any]) -> tuple[Any, ...]:
    interval = (
        statistics.Estimate(row["mean"], row["low"], row["high"]).interval() if "low" in row else ""
    )
    games = _games(row["games"], row.get("cut off", 0)) if "games" in row else ""
    player = row.get("player", name) + " (its median)" * ("mean" not in row)
    return player, whose, row.get("mean", row.get("median")), interval, games


def _games(count: int, cut_off: int) -> str:
    return f"{count:,}" + (f" ({cut_off:,} cut off)" if cut_off else "")
