"""What a board and the scoreboard say of the games that a learner has played by hand."""

from collections.abc import Sequence

from puzzlekit.arena.statistics import WIN
from puzzlekit.course.progress.records import Entry
from puzzlekit.draw.markup import figure
from puzzlekit.studies.rankings import Tile


def last_words(measure: str, results: Sequence[float]) -> str:
    """What a board says of the game that has just ended, which is the last of the results."""
    *earlier, latest = results
    if measure == WIN:
        sentence = f"This game counts as {_outcome(latest)}."
        if earlier:
            sentence += f" You have won {figure(sum(results))} of {len(results)} games."
        return sentence
    sentence = f"{measure.capitalize()}: {figure(latest)}."
    if not earlier:
        return sentence
    if latest > max(earlier):
        return f"{sentence} That is your best of {len(results)} games."
    return f"{sentence} Your best is {figure(max(earlier))}."


def tiles(measure: str, games: Sequence[Entry]) -> list[Tile]:
    """The latest of the games, which is the last; the best one; and how many there were."""
    results = [score for game in games for score in game.scores]
    latest = _tile("Latest game", measure, games[-1])
    played = Tile("Games", figure(len(results)))
    if measure == WIN:
        return [latest, Tile("Wins", figure(sum(results))), played]
    best = max(games, key=lambda game: (game.scores[-1], game.points or 0))
    return [latest, _tile("Best game", measure, best), played]


def _tile(name: str, measure: str, game: Entry) -> Tile:
    """One game, in the words that its board used."""
    result = game.scores[-1]
    value = f"{measure} {figure(result)}"
    if measure == WIN:
        value = _outcome(result)
    remark = "" if game.points is None else f"Score {figure(game.points)}"
    return Tile(name, value.capitalize(), remark)


def _outcome(win: float) -> str:
    """Players who share first place share one win."""
    if win == 0:
        return "a loss"
    if win == 1:
        return "a win"
    return f"{figure(win)} of a win"
