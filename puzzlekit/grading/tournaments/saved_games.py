"""The games that a table has played, kept on disk so that a tournament can be resumed."""

import dataclasses
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Any, Self

from puzzlekit.core.files import Format, expect
from puzzlekit.grading.wording import counted

FORMAT = Format("tournament games", 1)
SAVE_INTERVAL = 2.0  # seconds; a killed run loses the games that ended in this time


@dataclass(frozen=True)
class Outcome:
    """How one entry did in one game."""

    result: float = 0.0
    forfeit: str = ""  # why, if it did
    was_stopped: bool = False  # it hung or crashed
    cut_off: bool = False
    moves: int = 0
    seconds: float = 0.0
    compile_seconds: float = 0.0  # of the kit, and so not among `seconds`


@dataclass(frozen=True)
class PlayedGame:
    outcomes: list[Outcome]  # for each entry whose result counts
    actions: list[Any]  # kept only if the game is to be shown as a replay


class SavedGames:
    """A table's games, in order. Leaving its `with` block saves them, even after a Ctrl-C.

    With no path, nothing is kept.
    """

    def __init__(self, path: Path | None, entries: int) -> None:
        self.path = path
        self.games = _read(path, entries) if path and path.exists() else []
        self._saved_count = len(self.games)
        self._saved_at = monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._save()

    def add(self, game: PlayedGame) -> None:
        self.games.append(game)
        if monotonic() - self._saved_at > SAVE_INTERVAL:
            self._save()

    def _save(self) -> None:
        if self.path and len(self.games) > self._saved_count:
            games = [
                {"outcomes": list(map(vars, game.outcomes)), "actions": game.actions}
                for game in self.games
            ]
            FORMAT.write(self.path, {"games": games})
        self._saved_count = len(self.games)
        self._saved_at = monotonic()


def _read(path: Path, entries: int) -> list[PlayedGame]:
    stored = FORMAT.read(path)
    games = []
    with FORMAT.reading(path):
        for game in expect("its games", stored["games"], list):
            outcomes = [_outcome(fields) for fields in game["outcomes"]]
            if len(outcomes) != entries:
                raise ValueError(f"a game has {counted(len(outcomes), 'result')}, not {entries}")
            games.append(PlayedGame(outcomes, expect("its actions", game["actions"], list)))
    return games


def _outcome(stored: dict[str, Any]) -> Outcome:
    values = {}
    for field in dataclasses.fields(Outcome):
        values[field.name] = expect(field.name, stored[field.name], type(field.default))
    return Outcome(**values)
