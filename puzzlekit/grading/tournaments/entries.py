"""Find a student's tournament entry among the files that they have handed in."""

import functools
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.core.quoting import verbatim
from puzzlekit.course.notebooks.answers import ParsedNotebook
from puzzlekit.grading.platforms.intake import Submission, Upload
from puzzlekit.grading.sandbox.limits import MEGABYTE
from puzzlekit.grading.tournaments.needed_code import needed_by
from puzzlekit.grading.tournaments.rules import CODE_FILE, MANIFEST_FILE, MAX_WEIGHTS_MB

MAX_PROBLEMS = 2  # how many of a student's unusable files are named


@dataclass(frozen=True)
class Entry:
    """A student's agent, as the code that defines it; or the reason why they have none."""

    name: str
    code: Sequence[str] = ()  # pieces, to run in order
    weights: Path | None = None
    problem: str = ""
    members: Sequence[str] = ()  # if it is a group's

    @functools.cached_property
    def digest(self) -> str:
        """A hash of its name, its code and its weights."""
        weights = self.weights.read_bytes() if self.weights else b""
        text = ascii((self.name, list(self.code)))
        return hashlib.sha256(text.encode() + weights).hexdigest()


def entries_of(submissions: Sequence[Submission]) -> list[Entry]:
    """An entry for each student; but only one for a group, under the names of all its members."""
    groups: dict[tuple[str, str], list[Submission]] = {}
    for submission in submissions:
        key = ("group", submission.group) if submission.group else ("alone", submission.student)
        groups.setdefault(key, []).append(submission)
    entries = []
    for group in groups.values():
        members = [submission.student for submission in group]
        entries.append(replace(entry_of(group[0]), name=" & ".join(members), members=members))
    return entries


def entry_of(submission: Submission) -> Entry:
    """The latest file that defines `agent`. Of equally late ones, a packed entry comes first."""
    name = submission.student
    latest_first = sorted(
        submission.uploads,
        key=lambda upload: (upload.attempt, upload.name.endswith(CODE_FILE)),
        reverse=True,
    )
    problems = []
    for upload in latest_first:
        if upload.name.endswith((".npz", MANIFEST_FILE)):
            continue
        try:
            code = _code_in(upload)
        except (OSError, PuzzlekitError) as error:
            problems.append(f"{verbatim(upload.name)}: {error}")
            continue
        weights = _weights_for(upload, submission)
        if weights is None:
            return Entry(name, code)
        if weights.path is None or weights.path.stat().st_size > MAX_WEIGHTS_MB * MEGABYTE:
            return Entry(name, problem=f"Its weights are over {MAX_WEIGHTS_MB} MB.")
        return Entry(name, code, weights.path)
    return Entry(name, problem=" ".join(problems[:MAX_PROBLEMS]) or "It has no code.")


def _code_in(upload: Upload) -> list[str]:
    """The code to run: the whole of a script; or, of a notebook, `agent` and what it reads."""
    if upload.path is None:
        raise PuzzlekitError(upload.problem)
    notebook = ParsedNotebook.read(upload.path)
    if not notebook.definition("agent"):
        raise PuzzlekitError(notebook.syntax_error("agent") or "It does not define `agent`.")
    if upload.name.endswith(".py") and len(notebook.cells) == 1:
        return [notebook.cells[0].source]
    return [statement.text for statement in needed_by("agent", notebook)]


def _weights_for(code: Upload, submission: Submission) -> Upload | None:
    """The latest weights in the same folder as the code; or else the latest of all."""

    def preference(weights: Upload) -> tuple[bool, int]:
        is_beside_code = Path(weights.name).parent == Path(code.name).parent
        return is_beside_code, weights.attempt

    candidates = [upload for upload in submission.uploads if upload.name.endswith(".npz")]
    return max(candidates, key=preference, default=None)
