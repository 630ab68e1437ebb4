"""A learner's agent, with all that it needs, as an entry for the tournament."""

import ast
import inspect
import io
import linecache
import sys
import tempfile
import types
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from puzzlekit.agents.table import Table
from puzzlekit.agents.weights import Weights
from puzzlekit.core.errors import FileError, PuzzlekitError
from puzzlekit.core.files import PathLike, replacing
from puzzlekit.core.settings import spec_of
from puzzlekit.course.notebooks.answers import MAX_CODE, Work
from puzzlekit.draw.markup import Html, box, paragraph, stack
from puzzlekit.game import Agent, AnyGame, Game, as_game, make

TRIAL_GAMES, MOVE_MS, TOURNAMENT_MOVES = 8, 50, 10_000


def capstone_game() -> AnyGame | None:
    """The game that your instructor has fixed for the capstone, if any."""
    from puzzlekit.grading import release

    spec = release.students_course().capstone
    return make(spec) if spec else None


def pack(game: AnyGame | str, agent: Agent, path: PathLike = "entry.zip") -> Html:
    """Write the agent's code and its arrays as they are now, and try them in a few games."""
    from puzzlekit.grading import release
    from puzzlekit.grading.platforms import intake
    from puzzlekit.grading.tournaments import entries, leaderboard
    from puzzlekit.grading.tournaments.tournament import Tournament

    game, path, parcel = as_game(game), Path(path), _Parcel.of(agent)
    if (fixed := capstone_game()) and fixed != game:
        raise PuzzlekitError(
            f"Your class plays {spec_of(fixed.name, fixed.options)}: see pk.capstone_game()."
        )
    weights = io.BytesIO()
    np.savez_compressed(weights, **parcel.arrays)
    if weights.tell() > entries.MAX_WEIGHTS_BYTES:
        raise PuzzlekitError(
            f"Its arrays take {weights.tell() / 2**20:.1f} MB, "
            f"and the limit is {entries.MAX_WEIGHTS_BYTES >> 20} MB."
        )
    if path.suffix != ".zip" or (path.exists() and not _is_entry(path)):
        raise FileError(f"{path} must end in .zip, and be new or an earlier entry.")
    with replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "entry.json", entries.ENTRY.dumps({"game": spec_of(game.name, game.options)})
        )
        archive.writestr("agent.py", parcel.code())
        archive.writestr(entries.WEIGHTS, weights.getvalue())
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        uploads = [u for found in intake.collect(path, Path(scratch)) for u in found.uploads]
        entry = entries.entry_of(intake.Submission(path.name, "", "by hand", uploads))
        limits = release.students_course().limits
        trial = Tournament(game, TRIAL_GAMES, 0, limits, MOVE_MS / 1000, TOURNAMENT_MOVES)
        [standing] = trial.run([entry], 1)
    problems = [
        paragraph(f"{count} of {TRIAL_GAMES} games were forfeited. {why}")
        for why, count in standing.forfeits.items()
    ]
    verdict = paragraph(f"✓ {path} played its trial games. Hand in that file.", bold=True)
    return stack(
        box("wrong", *problems) if problems else box("right", verdict),
        leaderboard.standings_table(trial, [standing]),
    )


def _is_entry(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return "entry.json" in archive.namelist()


@dataclass
class _Parcel:
    """The notebook's own functions and classes go as source, and its variables by their values."""

    names: dict[str, Any]
    lines: dict[str, str] = field(default_factory=dict)
    arrays: dict[str, Any] = field(default_factory=dict)
    seen: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, agent: Any) -> "_Parcel":
        if not inspect.isfunction(agent) or agent.__closure__ or agent.__name__ == "<lambda>":
            raise PuzzlekitError(
                "Only a plain `def` at the top of a cell can be packed. "
                "Write `def agent(game, state, rng):`, and call yours from there."
            )
        parcel = cls(agent.__globals__)
        parcel._add("agent", agent)
        return parcel

    def code(self) -> str:
        code = (
            "\n\n".join(
                [
                    "from math import inf\nimport numpy as np\nimport puzzlekit as pk",
                    *self.lines.values(),
                ]
            )
            + "\n"
        )
        if len(code) > MAX_CODE:
            raise PuzzlekitError(
                f"Its code has over {MAX_CODE:,} characters. Keep large tables in arrays."
            )
        return code

    def _add(self, name: str, value: Any) -> None:
        if name in self.seen:
            return
        self.seen.add(name)
        module, own_name = getattr(value, "__module__", None), getattr(value, "__name__", "")
        if isinstance(value, types.ModuleType):
            line = f"import {value.__name__} as {name}"
        elif own_name.isidentifier() and module == self.names.get("__name__"):
            line = self._source(name, value)
            line += f"\n\n{name} = {own_name}" * (name != own_name)
        elif getattr(sys.modules.get(str(module)), own_name, self) is value:
            line = f"from {module} import {own_name} as {name}"
        else:
            line = f"{name} = {self._expression(name, value)}"
        self.lines[name] = line  # after all that it needs

    def _source(self, name: str, value: Any) -> str:
        """IPython keeps each cell's text, and a function knows which cell it came from."""
        value = getattr(value, "py_func", value)
        members = vars(value).values() if inspect.isclass(value) else [inspect.unwrap(value)]
        files = {
            m.__code__.co_filename
            for m in members
            if inspect.isfunction(m) and not m.__code__.co_filename.startswith("<string")
        }
        cells = (Work.of("".join(linecache.getlines(file)).encode() or b"pass") for file in files)
        found = next(filter(None, (cell.definition(value.__name__) for cell in cells)), None)
        if found is None or not found.defines:
            raise PuzzlekitError(
                f"The code of `{name}` cannot be found. Define it at the top of a cell."
            )
        for read in sorted(found.reads & self.names.keys()):
            self._add(read, self.names[read])
        return found.text

    def _expression(self, name: str, value: Any) -> str:
        if isinstance(value, np.ndarray) and value.dtype != object:
            self.arrays[name] = value
            return f"np.load('weights.npz')[{name!r}]"
        if isinstance(value, Game):
            return f"pk.make({value.name!r}, **{value.options!r})"
        if type(value) in (Table, Weights):
            return f"{'pk.Table' * (type(value) is Table)}({self._expression(name, dict(value))})"
        with np.printoptions(legacy="1.25"):  # which writes a NumPy number as a plain one
            text = repr(value)
        try:
            ast.literal_eval(text.replace("inf", "1e999"))
        except (ValueError, SyntaxError):
            raise PuzzlekitError(
                f"The agent reads `{name}`, a {type(value).__name__}, which cannot be packed. "
                "Numbers, text, lists and dicts of those, and NumPy arrays can."
            ) from None
        return text
