"""The files that let an unfinished game outlive its kernel.

    CALL-GAME.json     a game in play, written after each turn
    GAME.finished      an empty file, which says that the game has been counted

CALL is a hash of the game, seed and rival that a cell asked for, so the same cell finds its game
again. GAME is random, so that boards which start apart never write over each other.
"""

import contextlib
import hashlib
import stat
import uuid
from pathlib import Path
from typing import Any, NamedTuple

from puzzlekit.core.errors import FileError
from puzzlekit.core.files import Format, expect

FORMAT = Format("game in play", 1)


class SavedMove(NamedTuple):
    seat: int
    action: str  # as it prints, since a learner's own actions need not fit in JSON
    reward: float
    diagram: str | None  # the position that it led to; None if the move must be played again


class SavedGame(NamedTuple):
    seed: int
    advised: bool
    generators: list[Any]  # the state of each seat's generator
    moves: list[SavedMove]


class SaveFile:
    """The file of one game. It need not exist yet."""

    def __init__(self, path: Path) -> None:
        self.path = path
        _, _, game_id = path.stem.partition("-")
        self._finished = path.with_name(f"{game_id}.finished")
        self._known_stamp: tuple[int, ...] | None = None

    @property
    def is_finished(self) -> bool:
        """Whether some board has played this game to its end."""
        return _stamp(self._finished) is not None

    @property
    def has_changed(self) -> bool:
        """Whether another board has written the file since we last used it."""
        return _stamp(self.path) not in (None, self._known_stamp)

    def read(self) -> SavedGame:
        self._known_stamp = _stamp(self.path)
        fields = FORMAT.read(self.path)
        with FORMAT.reading(self.path):
            return SavedGame(
                seed=expect("its seed", fields["seed"], int),
                advised=expect("advised", fields["advised"], bool),
                generators=expect("its generators", fields["generators"], list),
                moves=[_checked_move(move) for move in expect("moves", fields["moves"], list)],
            )

    def write(self, saved: SavedGame) -> None:
        if self.is_finished:
            return
        if _is_read_only(self.path):
            raise FileError(f"{self.path} is read-only.")
        FORMAT.write(self.path, saved._asdict())
        self._known_stamp = _stamp(self.path)

    def remove(self) -> None:
        """Remove the file, unless another board has gone on with its game."""
        if not self.has_changed and not _is_read_only(self.path):
            with contextlib.suppress(OSError):
                self.path.unlink()

    def finish(self) -> bool:
        """Mark the game as finished. Returns False if another board has done so already."""
        is_first = True
        if self._known_stamp is not None:  # or no other board can know of this game
            try:
                self._finished.touch(exist_ok=False)
            except OSError as error:
                is_first = not isinstance(error, FileExistsError)
        self.remove()
        return is_first


class SavedGames:
    """The saved games of one call, such as "2048, from seed 1"."""

    def __init__(self, folder: Path, call: str) -> None:
        self._folder = folder
        self._prefix = hashlib.sha256(call.encode()).hexdigest()[:12]

    def unfinished(self) -> list[SaveFile]:
        """The games that can go on, with the latest first."""
        try:
            paths = list(self._folder.glob(f"{self._prefix}-*.json"))
        except OSError:
            return []
        paths.sort(key=lambda path: _stamp(path) or (), reverse=True)
        files = [SaveFile(path) for path in paths]
        return [file for file in files if not file.is_finished]

    def new(self) -> SaveFile:
        return SaveFile(self._folder / f"{self._prefix}-{uuid.uuid4().hex[:12]}.json")


def _stamp(path: Path) -> tuple[int, ...] | None:
    """Numbers that change whenever a file is written, with its time first; None if it is absent."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def _is_read_only(path: Path) -> bool:
    """Outside Windows, such a file could still be replaced, though its owner does not want that."""
    try:
        return not path.stat().st_mode & stat.S_IWUSR
    except OSError:
        return False


def _checked_move(stored: Any) -> SavedMove:
    seat, action, reward, diagram = expect("a move", stored, list)
    return SavedMove(
        expect("a seat", seat, int),
        expect("an action", action, str),
        expect("a reward", reward, int, float),
        expect("a position", diagram, str, type(None)),
    )
