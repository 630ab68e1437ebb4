"""A learner's agent, with all that it needs, as an entry for the tournament.

The grader is imported only inside the functions here, to keep `import puzzlekit` quick.
"""

import io
import tempfile
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from puzzlekit.core.errors import FileError, PuzzlekitError
from puzzlekit.core.files import PathLike, replacing
from puzzlekit.core.settings import spec_of
from puzzlekit.draw.markup import Html, box, paragraph, stack
from puzzlekit.game import Agent, AnyGame, as_game, make
from puzzlekit.grading.tournaments import rules
from puzzlekit.grading.tournaments.script import AgentScript

TRIAL_GAMES = 8


def capstone_game() -> AnyGame | None:
    """The game that your instructor has fixed for the capstone, if any."""
    from puzzlekit.grading.release import students_course

    spec = students_course().capstone
    return make(spec) if spec else None


def pack(game: AnyGame | str, agent: Agent, path: PathLike = "entry.zip") -> Html:
    """Write the agent's code and its arrays as they are now, and try them in a few games."""
    game = as_game(game)
    path = Path(path)
    script = AgentScript(agent)
    capstone = capstone_game()
    if capstone and capstone != game:
        raise PuzzlekitError(
            f"Your class plays {spec_of(capstone.name, capstone.options)}: see pk.capstone_game()."
        )
    weights = _weights_file(script.arrays)
    if path.suffix != ".zip" or (path.exists() and not _is_entry(path)):
        raise FileError(f"{path} must end in .zip, and be new or an earlier entry.")

    manifest = rules.MANIFEST.dumps({"game": spec_of(game.name, game.options)})
    with replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(rules.MANIFEST_FILE, manifest)
        archive.writestr(rules.CODE_FILE, script.code())
        archive.writestr(rules.WEIGHTS_FILE, weights)
    return _try_out(game, path)


def _weights_file(arrays: dict[str, Any]) -> bytes:
    file = io.BytesIO()
    np.savez_compressed(file, **arrays)
    megabytes = file.tell() / 2**20
    if megabytes > rules.MAX_WEIGHTS_MB:
        raise PuzzlekitError(
            f"Its arrays take {megabytes:.1f} MB, and the limit is {rules.MAX_WEIGHTS_MB} MB."
        )
    return file.getvalue()


def _is_entry(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return rules.MANIFEST_FILE in archive.namelist()


def _try_out(game: AnyGame, path: Path) -> Html:
    """Play a packed entry as the tournament will, and say how that went."""
    from puzzlekit.grading.platforms import intake
    from puzzlekit.grading.release import students_course
    from puzzlekit.grading.tournaments.entries import entry_of
    from puzzlekit.grading.tournaments.leaderboard import standings_table
    from puzzlekit.grading.tournaments.tournament import Tournament

    course = students_course()
    trial = Tournament(game, TRIAL_GAMES, course.seed, course.limits)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        [submission] = intake.collect(path, Path(scratch))
        [standing] = trial.run([entry_of(submission)], jobs=1)

    if standing.forfeits:
        problems = [
            paragraph(f"{count} of {TRIAL_GAMES} games were forfeited. {reason}")
            for reason, count in standing.forfeits.items()
        ]
        verdict = box("wrong", *problems)
    else:
        success = f"✓ {path} played its trial games. Hand in that file."
        verdict = box("right", paragraph(success, bold=True))
    return stack(verdict, standings_table(trial, [standing]))
