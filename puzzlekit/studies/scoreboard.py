"""The scoreboard: a learner's games and agents, among the studies' results and the kit's."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from puzzlekit.arena import statistics
from puzzlekit.arena.replay import Replay
from puzzlekit.arena.results import Results
from puzzlekit.core.errors import PuzzlekitError, whole
from puzzlekit.core.settings import spec_of
from puzzlekit.course import catalogue
from puzzlekit.course.progress import records
from puzzlekit.course.progress.records import Entry
from puzzlekit.draw.markup import Html, paragraph, stack
from puzzlekit.game import Agent, AnyGame, as_game, make
from puzzlekit.studies import figures, rankings, tallies
from puzzlekit.studies.rankings import Line, Tally

FEWEST_FOR_AN_INTERVAL = 5  # games. With fewer, it is far too wide to be of use.
NOTHING_YET = "You are not on the scoreboard yet. Finish a game on a board, or record an agent."
NOBODY_ELSE = (
    "We have no figures for this game with these options, so only you are here. To compare "
    "yourself with an agent, give its results from `pk.evaluate` to `pk.record`."
)
ABOUT_WINS = "A win counts 1, and a loss counts 0. Compare only lines that have the same rival."


class Contest(NamedTuple):
    """What a table ranks. Only results of the same contest may be compared."""

    spec: str  # the game, with its options
    measure: str


def play_yourself(
    game: AnyGame | str, seed: int | None = None, *, against: Agent | str | None = None
) -> Any:
    """A board to play in the notebook. Each game that you finish goes on your scoreboard."""
    from puzzlekit.widgets import playable_view
    from puzzlekit.widgets.hand_game import HandGame

    game = as_game(game)
    spec = spec_of(game.name, game.options)
    if seed is not None:
        seed = whole("seed", seed)

    def keep_score(replay: Replay, advised: bool = False) -> str:
        return _keep_score(Contest(spec, game.headline), replay, advised)

    saved_games = records.home().absolute() / "games"
    return playable_view(HandGame(game, seed, against, keep_score, saved_games))


def own_games(game: AnyGame | str) -> list[float]:
    """The results of the games that you have finished by hand with no advice, oldest first."""
    game = as_game(game)
    spec = spec_of(game.name, game.options)
    entries, _ = records.entries()
    scores = []
    for entry in entries:
        if entry.by_hand and not entry.advised and entry.game == spec:
            scores += entry.scores
    return scores


def record(name: str, results: Results, exercise: str | None = None) -> None:
    """Put an agent on your scoreboard; with `exercise`, only once that is solved.

    The results of a stopped run get a line of their own, which a whole run later replaces.
    """
    if not isinstance(results, Results):
        raise PuzzlekitError(f"record takes a name and what pk.evaluate returns, not {results!r}.")
    if exercise is not None and not _is_solved(exercise):
        return
    spec = spec_of(results.run.game, results.run.options)
    measure = _headline(spec)
    entry = Entry(
        game=spec,
        name=_against(str(name), results.run.against),
        by_hand=False,
        scores=results.column(measure).tolist(),
        cut_off=results.cut_off,
        measure=measure,
    )
    partial_entry = replace(entry, name=f"{entry.name} (partial)")
    if results.interrupted:
        records.save_entry(partial_entry)
    else:
        records.save_entry(entry)
        records.remove_entry(partial_entry)


def scoreboard() -> Html:
    """Your games and agents, ranked among the study's results and the kit's own agents."""
    entries, problems = records.entries()
    yours: dict[Contest, list[Entry]] = defaultdict(list)
    for entry in reversed(entries):  # so that the game played last comes first
        yours[_contest_of(entry)].insert(0, entry)
    others = defaultdict(list)
    for kind, whose in (("published", "the study"), ("measured", "the kit")):
        for contest, line in _stored_lines(kind, whose):
            others[contest].append(line)

    parts = [_ranking(contest, yours[contest], others[contest]) for contest in yours]
    unplayed = [_ranking(each, [], others[each]) for each in sorted(others) if each not in yours]
    if not yours:
        parts = [paragraph(NOTHING_YET), *unplayed]
    elif unplayed:
        parts.append(rankings.folded("The games that you have not played", unplayed))
    parts += [paragraph(problem) for problem in problems]
    return stack(*parts)


def _keep_score(contest: Contest, replay: Replay, advised: bool) -> str:
    """Save a game that was played by hand, and return what to tell the player."""
    _, *rivals = replay.agents
    player = "your games with advice" if advised else "your own games"
    name = _against(player, rivals[0] if rivals else None)
    entry = Entry(
        game=contest.spec,
        name=name,
        by_hand=True,
        scores=[replay.result[contest.measure]],
        measure=contest.measure,
        points=None if contest.measure == "score" else replay.score,
        advised=advised,
    )
    entries, _ = records.entries()
    earlier = [
        each
        for each in entries
        if each.by_hand and each.name == name and _contest_of(each) == contest
    ]
    words = tallies.last_words(contest.measure, _scores_of([*earlier, entry]))
    try:
        records.save_entry(entry)
    except PuzzlekitError as error:
        return f"{words} Your score was not saved. {error}"
    if advised:
        return f"{words} It is on your scoreboard, as a game with advice."
    return f"{words} It is on your scoreboard."


def _is_solved(exercise: str) -> bool:
    return records.attempt(catalogue.exercise(exercise).id).status == "right"


def _contest_of(entry: Entry) -> Contest:
    return Contest(entry.game, entry.measure or _headline(entry.game))


def _scores_of(entries: list[Entry]) -> list[float]:
    return [score for entry in entries for score in entry.scores]


def _ranking(contest: Contest, entries: list[Entry], others: list[Line]) -> Html:
    """The table of one contest. Each of your players has one line, for all of its entries."""
    players = defaultdict(list)
    for entry in entries:
        players[entry.name, entry.by_hand].append(entry)
    lines = []
    played = []
    for (name, by_hand), group in players.items():
        lines.append(_your_line(name, contest.measure, group))
        if by_hand:
            played.append(Tally(name, tallies.tiles(contest.measure, group)))
    notes = []
    if contest.measure == statistics.WIN:
        notes.append(ABOUT_WINS)
    if not others and all(entry.by_hand for entry in entries):
        notes.append(NOBODY_ELSE)
    return rankings.ranking(contest.spec, contest.measure, lines + others, played, notes)


def _your_line(name: str, measure: str, entries: list[Entry]) -> Line:
    scores = _scores_of(entries)
    mean = statistics.mean_of(measure, scores)
    interval = mean.interval() if len(scores) >= FEWEST_FOR_AN_INTERVAL else "too few games"
    games = _games(len(scores), cut_off=sum(entry.cut_off for entry in entries))
    return Line(name, rankings.YOU, mean.value, interval, games)


def _stored_lines(kind: str, whose: str) -> Iterator[tuple[Contest, Line]]:
    """The contest and the line of each row that the files of figures put on the scoreboard."""
    for game in figures.games_with_figures(kind):
        stored = figures.stored(kind, game)
        for name in stored["scoreboard"]:
            row = stored["rows"][name]
            contest = Contest(row.get("game", game), row.get("measure", "score"))
            yield contest, _stored_line(name, whose, row)


def _stored_line(name: str, whose: str, row: dict[str, Any]) -> Line:
    """A study may give only a median, and no interval or number of games."""
    player = row.get("player", name)
    if "mean" in row:
        average = row["mean"]
    else:
        average = row["median"]
        player += " (its median)"
    interval = ""
    if "low" in row:
        interval = statistics.Estimate(average, row["low"], row["high"]).interval()
    games = _games(row["games"], row.get("cut off", 0)) if "games" in row else ""
    return Line(player, whose, average, interval, games)


def _headline(spec: str) -> str:
    """What a game is ranked by. A learner's own game is ranked by its score."""
    try:
        return make(spec).headline
    except PuzzlekitError:
        return "score"


def _against(player: str, rival: str | None) -> str:
    return f"{player}, against {rival}" if rival else player


def _games(count: int, cut_off: int) -> str:
    return f"{count:,} ({cut_off:,} cut off)" if cut_off else f"{count:,}"
