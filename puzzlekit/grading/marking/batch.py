"""Mark a class, on all cores. Each student's record is stored as soon as it is made."""

import hashlib
import importlib.metadata
import json
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TypeVar

from puzzlekit.core.errors import FileError, PuzzlekitError
from puzzlekit.core.files import Format
from puzzlekit.course import catalogue
from puzzlekit.course.notebooks.answers import Work
from puzzlekit.draw.live import Progress
from puzzlekit.grading.course_file import Course
from puzzlekit.grading.marking.examiner import Outcome, Paper, examine
from puzzlekit.grading.platforms.intake import Submission, Upload
from puzzlekit.grading.sandbox.kernel import Kernel

T = TypeVar("T")
MARKS = Format("marks", 1)


@dataclass
class Record:
    student: str
    given: str  # a hash of all that was handed in, and of how it was to be marked
    kit: str
    file: str = ""
    sha256: str = ""
    problem: str = ""  # why it could not be marked
    note: str = ""
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)
    retry: bool = False  # whether a time-out has still to be tried alone

    def save(self, path: Path) -> None:
        MARKS.write(path, asdict(self), indent=1)

    @classmethod
    def load(cls, path: Path) -> "Record":
        fields = MARKS.read(path)
        with MARKS.reading(path):
            outcomes = {id_: Outcome(**outcome) for id_, outcome in fields["outcomes"].items()}
            del fields["format"], fields["version"]
            fields["outcomes"] = outcomes
            return cls(**fields)


def on_all_cores(
    label: str,
    work: Callable[[T], object],
    items: Sequence[T],
    jobs: int,
    cancelled: threading.Event,
) -> None:
    """Threads will do, as each only waits for a kernel."""
    with ThreadPoolExecutor(jobs) as pool, Progress(label, len(items), "done") as progress:
        try:
            for future in as_completed([pool.submit(work, item) for item in items]):
                future.result()
                progress.advance()
        except BaseException:
            cancelled.set()
            pool.shutdown(cancel_futures=True)
            raise


@dataclass
class Batch:
    lesson: str
    course: Course
    folder: Path  # of the records
    hidden: Sequence[Path]
    cancelled: threading.Event = field(default_factory=threading.Event)

    def path_of(self, student: str) -> Path:
        return self.folder / f"{hashlib.sha256(student.encode()).hexdigest()[:16]}.json"

    def run(self, submissions: list[Submission], again: Iterable[str], jobs: int) -> int:
        """Mark whatever is new or changed, and the students in `again`. Counts them."""
        stored = {s.student: self._stored(s) for s in submissions if s.student not in again}
        due = [s for s in submissions if not stored.get(s.student)]
        if due or any(record and record.retry for record in stored.values()):
            paper = Paper.private(self.lesson, self.course.seed, self.course.exercises(self.lesson))
            on_all_cores("marking", lambda s: self._mark(paper, s), due, jobs, self.cancelled)
            slow = [s for s in submissions if Record.load(self.path_of(s.student)).retry]
            on_all_cores(
                "time-outs, alone", lambda s: self._retry(paper, s), slow, 1, self.cancelled
            )
        return len(due)

    def _given(self, submission: Submission) -> str:
        ids = [exercise.id for exercise in self.course.exercises(self.lesson)]
        digest = hashlib.sha256(
            json.dumps([self.course.seed, asdict(self.course.limits), ids]).encode()
        )
        for upload in submission.uploads:
            digest.update(upload.name.encode("utf-8", "replace") + _content(upload))
        return digest.hexdigest()

    def _stored(self, submission: Submission) -> Record | None:
        try:
            record = Record.load(self.path_of(submission.student))
        except FileError:
            return None
        return record if record.given == self._given(submission) else None

    def _mark(self, paper: Paper, submission: Submission) -> None:
        kit = importlib.metadata.version("puzzlekit")
        record = Record(submission.student, self._given(submission), kit)
        if work := chosen(submission, self.lesson, record):
            record.written = work.written(self.lesson)
            self._examine(paper, work, record, list(paper.keys))
            record.retry = any(outcome.timed_out for outcome in record.outcomes.values())
        record.save(self.path_of(record.student))

    def _retry(self, paper: Paper, submission: Submission) -> None:
        record = Record.load(self.path_of(submission.student))
        if work := chosen(submission, self.lesson, record):
            self._examine(
                paper, work, record, [i for i, o in record.outcomes.items() if o.timed_out]
            )
        record.retry = False
        record.save(self.path_of(record.student))

    def _examine(self, paper: Paper, work: Work, record: Record, ids: list[str]) -> None:
        with Kernel(self.course.limits, self.hidden, cancelled=self.cancelled) as kernel:
            for id_ in ids:
                record.outcomes[id_] = examine(paper, catalogue.exercise(id_), work, kernel)


def chosen(submission: Submission, lesson: str, record: Record) -> Work | None:
    """The latest file that is this lesson; of equally late ones, that with the most answers."""
    found, problems = [], []
    for upload in submission.uploads:
        try:
            if upload.path is None:
                raise PuzzlekitError(upload.problem)
            work = Work.of(_content(upload))
            if (other := work.lesson()) != lesson:
                raise PuzzlekitError(
                    f"It is lesson {other}, not {lesson}." if other else "It holds no lesson."
                )
        except PuzzlekitError as error:
            if len(submission.uploads) == 1 or not _is_receipt(submission, upload):
                problems.append(f"{upload.name}: {error}")
            continue
        answers = (work.definition(e.function) for e in catalogue.lesson(lesson).exercises)
        found.append((upload.attempt, sum(bool(a and not a.stub) for a in answers), upload, work))
    *_, upload, best = max(found, key=lambda f: f[:2], default=(submission.uploads[-1], None))
    record.file, record.sha256 = upload.name, hashlib.sha256(_content(upload)).hexdigest()
    record.problem = "" if found else " ".join(problems[:3]) or "No file was handed in."
    record.note = f"Of {len(found)} notebooks, {upload.name} was marked." if len(found) > 1 else ""
    return best


def _is_receipt(submission: Submission, upload: Upload) -> bool:
    return (
        submission.platform == "Blackboard"
        and upload.name[-6:-4].isdecimal()
        and upload.name.endswith(".txt")
    )


def _content(upload: Upload) -> bytes:
    try:
        return upload.path.read_bytes() if upload.path else b""
    except OSError:
        return b""
