"""Which of a student's files to mark."""

import re
from collections.abc import Container
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.core.quoting import verbatim
from puzzlekit.course import catalogue
from puzzlekit.course.notebooks.answers import ParsedNotebook
from puzzlekit.grading.platforms.intake import Submission, Upload

MAX_PROBLEMS = 3  # how many of a student's unusable files are named


@dataclass
class Choice:
    """The upload to mark, and its notebook; or else the last upload, and what the problem is."""

    upload: Upload
    notebook: ParsedNotebook | None = None
    problem: str = ""
    note: str = ""
    looks: list[str] = field(default_factory=list)
    has_only_other_lessons: bool = False  # of the same assignment


class _Candidate(NamedTuple):
    upload: Upload
    notebook: ParsedNotebook
    answers: int  # how many exercises it attempts


class _AnotherLesson(PuzzlekitError):
    def __init__(self, found: str, wanted: str) -> None:
        super().__init__(f"It is lesson {found}, not {wanted}.")
        self.found = found


def choose(submission: Submission, lesson: str, other_lessons: Container[str] = ()) -> Choice:
    """The latest upload that is this lesson; of equally late ones, that with the most answers.

    The `other_lessons` are handed in with this one, so their notebooks are no mistake.
    """
    candidates = []
    problems = {}
    has_other_lessons = False
    for upload in submission.uploads:
        try:
            candidates.append(_candidate(upload, lesson))
        except PuzzlekitError as error:
            if isinstance(error, _AnotherLesson) and error.found in other_lessons:
                has_other_lessons = True
            elif len(submission.uploads) == 1 or not submission.is_receipt(upload):
                problems[upload] = f"{verbatim(upload.name)}: {error}"
    if not candidates and has_other_lessons:
        said = [f"No notebook of lesson {lesson} was found.", *problems.values()]
        problem = " ".join(said[: MAX_PROBLEMS + 1])
        return Choice(submission.uploads[-1], problem=problem, has_only_other_lessons=not problems)
    if not candidates:
        problem = " ".join(list(problems.values())[:MAX_PROBLEMS]) or "No file was handed in."
        return Choice(submission.uploads[-1], problem=problem)

    candidates = _without_excerpts(_without_modules(candidates, submission))
    best = max(candidates, key=lambda each: (each.upload.attempt, each.answers, _is_notebook(each)))
    choice = Choice(best.upload, best.notebook)
    if len(candidates) > 1:
        choice.note = f"Of {len(candidates)} notebooks, {verbatim(best.upload.name)} was marked."

    fullest = max(candidates, key=lambda each: each.answers)
    if fullest.answers > best.answers:
        choice.looks.append(f"The earlier {verbatim(fullest.upload.name)} has more answers.")
    for upload, problem in problems.items():
        if upload.attempt > best.upload.attempt and ".ipynb" in upload.name:
            choice.looks.append(f"A later notebook was not marked. {problem}")
    return choice


def content_of(upload: Upload) -> bytes:
    try:
        return upload.path.read_bytes() if upload.path else b""
    except OSError:
        return b""


def _candidate(upload: Upload, lesson: str) -> _Candidate:
    """Parse an upload. If it is not this lesson, a PuzzlekitError says why."""
    if upload.path is None:
        raise PuzzlekitError(upload.problem)
    notebook = ParsedNotebook.from_bytes(content_of(upload))
    found = notebook.lesson()
    if found is None:
        raise PuzzlekitError("It holds no lesson.")
    if found != lesson:
        raise _AnotherLesson(found, lesson)
    definitions = [notebook.definition(e.function) for e in catalogue.lesson(lesson).exercises]
    answers = [statement for statement in definitions if statement and not statement.is_stub]
    return _Candidate(upload, notebook, len(answers))


def _is_notebook(candidate: _Candidate) -> bool:
    """An export has no saved outputs, so its notebook tells us more."""
    return ".ipynb" in candidate.upload.name


def _without_excerpts(candidates: list[_Candidate]) -> list[_Candidate]:
    """Leave out a script or a README that has fewer answers than a notebook."""
    most = max((each.answers for each in candidates if _is_notebook(each)), default=0)
    return [each for each in candidates if _is_notebook(each) or each.answers >= most]


def _without_modules(candidates: list[_Candidate], submission: Submission) -> list[_Candidate]:
    """Leave out a file that another candidate imports or runs, though it holds answers."""
    modules = set()
    for candidate in candidates:
        statements = candidate.notebook.statements
        code = "\n".join(s.text for s in statements if "import " in s.text or s.has_magic)
        for name, path in submission.files_beside(candidate.upload).items():
            stem = re.escape(PurePosixPath(name).stem)
            if name.endswith((".py", ".ipynb")) and re.search(rf"\b{stem}\b", code):
                modules.add(path)
    return [each for each in candidates if each.upload.path not in modules] or candidates
