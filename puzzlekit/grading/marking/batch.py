"""Mark a class, on all cores. Each student's record is stored as soon as it is made."""

import functools
import hashlib
import importlib.metadata
import json
import threading
from collections.abc import Container, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

from puzzlekit.core.errors import FileError, PuzzlekitError
from puzzlekit.core.files import Format
from puzzlekit.course import catalogue
from puzzlekit.course.notebooks.answers import ParsedNotebook
from puzzlekit.grading.course_file import Course
from puzzlekit.grading.marking.examiner import AnswerKey, Outcome, examine
from puzzlekit.grading.platforms.intake import Submission, Upload
from puzzlekit.grading.sandbox.parallel import run_in_threads
from puzzlekit.grading.sandbox.sandbox import Sandbox

MARKS = Format("marks", 1)
STORED_AS = {"input_hash": "given", "kit_version": "kit"}  # these fields' names in the file
MAX_PROBLEMS = 3  # how many of a student's unusable files are named


@dataclass
class Record:
    """All that the marking found for one student."""

    student: str
    input_hash: str  # of all that was handed in, and of how it was to be marked
    kit_version: str
    file: str = ""  # the upload that was marked
    sha256: str = ""  # of that file
    problem: str = ""  # why it could not be marked
    note: str = ""
    outcomes: dict[str, Outcome] = field(default_factory=dict)  # by exercise
    written: dict[str, str] = field(default_factory=dict)  # the answer to each written question
    retry: bool = False  # whether a time-out has still to be tried alone

    def save(self, path: Path) -> None:
        fields = {STORED_AS.get(name, name): value for name, value in asdict(self).items()}
        MARKS.write(path, fields, indent=1)

    @classmethod
    def load(cls, path: Path) -> Self:
        fields = MARKS.read(path)
        del fields["format"], fields["version"]
        with MARKS.reading(path):
            for name, stored_name in STORED_AS.items():
                fields[name] = fields.pop(stored_name)
            fields["outcomes"] = {id_: Outcome(**each) for id_, each in fields["outcomes"].items()}
            return cls(**fields)

    def timed_out(self) -> list[str]:
        """The IDs of the exercises that ran out of time."""
        return [id_ for id_, outcome in self.outcomes.items() if outcome.timed_out]


@dataclass
class Batch:
    """The marking of one lesson for a class."""

    lesson: str
    course: Course
    folder: Path  # of the records
    hidden: Sequence[Path]  # from the students' code
    cancelled: threading.Event = field(default_factory=threading.Event)

    def run(self, submissions: list[Submission], again: Container[str], jobs: int) -> int:
        """Mark whatever is new or changed, and the students in `again`. Returns how many."""
        to_mark = []
        has_retries = False
        for submission in submissions:
            record = None if submission.student in again else self._up_to_date_record(submission)
            if record is None:
                to_mark.append(submission)
            elif record.retry:
                has_retries = True
        if not to_mark and not has_retries:
            return 0

        key = AnswerKey.private(self.lesson, self.course.seed, self.course.exercises(self.lesson))
        run_in_threads("marking", functools.partial(self._mark, key), to_mark, jobs, self.cancelled)

        # A right answer can time out on a busy machine, so each is tried again by itself.
        slow = [s for s in submissions if Record.load(self._path(s.student)).retry]
        retry = functools.partial(self._retry, key)
        run_in_threads("time-outs, alone", retry, slow, 1, self.cancelled)
        return len(to_mark)

    def records(self) -> list[Record]:
        """Every stored record, those of earlier runs too, in the order of the students' names."""
        records = [Record.load(path) for path in self.folder.glob("*.json")]
        return sorted(records, key=lambda record: record.student.casefold())

    def _path(self, student: str) -> Path:
        return self.folder / f"{hashlib.sha256(student.encode()).hexdigest()[:16]}.json"

    def _input_hash(self, submission: Submission) -> str:
        exercise_ids = [exercise.id for exercise in self.course.exercises(self.lesson)]
        settings = [self.course.seed, asdict(self.course.limits), exercise_ids]
        digest = hashlib.sha256(json.dumps(settings).encode())
        for upload in submission.uploads:
            digest.update(upload.name.encode("utf-8", "replace"))
            digest.update(_content(upload))
        return digest.hexdigest()

    def _up_to_date_record(self, submission: Submission) -> Record | None:
        try:
            record = Record.load(self._path(submission.student))
        except FileError:
            return None
        return record if record.input_hash == self._input_hash(submission) else None

    def _mark(self, key: AnswerKey, submission: Submission) -> None:
        kit_version = importlib.metadata.version("puzzlekit")
        record = Record(submission.student, self._input_hash(submission), kit_version)
        notebook = _choose_notebook(submission, self.lesson, record)
        if notebook:
            record.written = notebook.written_answers(self.lesson)
            record.outcomes = self._examine(key, notebook, key.exercises)
            record.retry = bool(record.timed_out())
        record.save(self._path(record.student))

    def _retry(self, key: AnswerKey, submission: Submission) -> None:
        record = Record.load(self._path(submission.student))
        notebook = _choose_notebook(submission, self.lesson, record)
        if notebook:
            record.outcomes.update(self._examine(key, notebook, record.timed_out()))
        record.retry = False
        record.save(self._path(record.student))

    def _examine(
        self, key: AnswerKey, notebook: ParsedNotebook, exercise_ids: Iterable[str]
    ) -> dict[str, Outcome]:
        with Sandbox(self.course.limits, self.hidden, cancelled=self.cancelled) as sandbox:
            return {
                id_: examine(key, catalogue.exercise(id_), notebook, sandbox)
                for id_ in exercise_ids
            }


class _Candidate(NamedTuple):
    upload: Upload
    notebook: ParsedNotebook
    answers: int  # how many exercises it attempts


def _choose_notebook(submission: Submission, lesson: str, record: Record) -> ParsedNotebook | None:
    """The latest upload that is this lesson; of equally late ones, that with the most answers.

    Which one it is, or why there is none, is noted in `record`.
    """
    candidates = []
    problems = []
    for upload in submission.uploads:
        try:
            candidates.append(_candidate(upload, lesson))
        except PuzzlekitError as error:
            if len(submission.uploads) == 1 or not submission.is_receipt(upload):
                problems.append(f"{upload.name}: {error}")

    best = max(candidates, key=lambda each: (each.upload.attempt, each.answers), default=None)
    upload = best.upload if best else submission.uploads[-1]
    record.file = upload.name
    record.sha256 = hashlib.sha256(_content(upload)).hexdigest()
    record.problem = ""
    record.note = ""
    if best is None:
        record.problem = " ".join(problems[:MAX_PROBLEMS]) or "No file was handed in."
        return None
    if len(candidates) > 1:
        record.note = f"Of {len(candidates)} notebooks, {upload.name} was marked."
    return best.notebook


def _candidate(upload: Upload, lesson: str) -> _Candidate:
    """Parse an upload. If it is not this lesson, a PuzzlekitError says why."""
    if upload.path is None:
        raise PuzzlekitError(upload.problem)
    notebook = ParsedNotebook.from_bytes(_content(upload))
    found = notebook.lesson()
    if found is None:
        raise PuzzlekitError("It holds no lesson.")
    if found != lesson:
        raise PuzzlekitError(f"It is lesson {found}, not {lesson}.")
    definitions = [notebook.definition(e.function) for e in catalogue.lesson(lesson).exercises]
    answers = [statement for statement in definitions if statement and not statement.is_stub]
    return _Candidate(upload, notebook, len(answers))


def _content(upload: Upload) -> bytes:
    try:
        return upload.path.read_bytes() if upload.path else b""
    except OSError:
        return b""
