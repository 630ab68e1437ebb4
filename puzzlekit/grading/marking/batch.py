"""Mark a class, on all cores. Each student's record is stored as soon as it is made."""

import hashlib
import importlib.metadata
import json
import threading
from collections.abc import Container, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from puzzlekit.core.errors import FileError
from puzzlekit.core.quoting import verbatim
from puzzlekit.course import catalogue
from puzzlekit.course.notebooks import assigned
from puzzlekit.course.notebooks.answers import ParsedNotebook
from puzzlekit.course.notebooks.assigned import Items
from puzzlekit.grading.class_variants import ClassVariants
from puzzlekit.grading.course import Course
from puzzlekit.grading.marking import project_looks
from puzzlekit.grading.marking.answer_key import AnswerKey, hash_of_key
from puzzlekit.grading.marking.choosing import choose, content_of
from puzzlekit.grading.marking.examiner import OnTrial, examine
from puzzlekit.grading.marking.outcome import Outcome
from puzzlekit.grading.marking.own_work import add_own_work
from puzzlekit.grading.marking.record import Record, records_in
from puzzlekit.grading.platforms.intake import Submission
from puzzlekit.grading.platforms.sheets import format_number
from puzzlekit.grading.sandbox.parallel import run_in_threads
from puzzlekit.grading.sandbox.sandbox import Sandbox
from puzzlekit.grading.wording import form_for

OLD_KEY = (
    "These marks are from before the solutions, cases, seed or grader changed. "
    "Grade a download with this student's notebook in it, to mark them like the others."
)
LOWERED_BY_KEY = (
    "This same file earned more before the solutions, cases, seed or grader changed. "
    "The student may have worked to the old check."
)


class Batch:
    """The marking of one lesson for a class. The records are kept in `folder`."""

    def __init__(
        self,
        lesson: str,
        course: Course,
        folder: Path,
        hidden: Sequence[Path],
        class_items: Items,
        variants: ClassVariants,
        other_lessons: Sequence[str] = (),
    ) -> None:
        self.lesson = lesson
        self.other_lessons = other_lessons  # of the same assignment
        self.course = course
        self.folder = folder
        self.hidden = hidden  # from the students' code
        self.class_items = class_items  # for a student whose own edition is not known
        self.variants = variants
        self.cancelled = threading.Event()
        self.on_trial: OnTrial | None = None  # hears each exercise's best outcome so far
        self._is_project = catalogue.lesson(lesson).is_project
        self.keys: dict[str, AnswerKey] = {}  # by the code of a variant, which is "" for a lesson
        self._making_key = threading.Lock()
        self._exercise_ids = [exercise.id for exercise in course.exercises(lesson)]
        self._key_hash = hash_of_key(lesson, course.seed)

    def run(self, submissions: list[Submission], again: Container[str], jobs: int) -> Iterator[str]:
        """Mark whatever is new or changed, and the students in `again`. Yields what to tell."""
        to_mark = []
        to_retry = []
        key_has_changed = False
        for submission in submissions:
            record = self._stored(submission.student)
            if record is None or submission.student in again:
                to_mark.append(submission)
            elif record.key_hash != self._key_hash and record.outcomes:
                to_mark.append(submission)
                key_has_changed = True
            elif record.input_hash != self._input_hash(submission):
                to_mark.append(submission)
            elif record.retry:
                to_retry.append(submission)
        if key_has_changed:
            yield "The solutions, cases, seed or grader have changed, so everyone is marked again."
            if catalogue.lesson(self.lesson).own:
                yield (
                    "If students still have the old checks, release again: "
                    f"puzzlekit release FOLDER --lesson {self.lesson}"
                )

        if to_mark or to_retry:
            self._mark_all(to_mark, submissions, jobs)
        marked = len(to_mark) + len(to_retry)
        unchanged = len(submissions) - marked
        yield f"Marked {marked:,}; {unchanged:,} {form_for(unchanged, 'was', 'were')} unchanged."
        yield from self._moved_marks()

    def records(self) -> list[Record]:
        """Every stored record, those of earlier runs too, in the order of the students' names."""
        records = self._all_stored()
        for record in records:
            if record.outcomes and record.key_hash != self._key_hash:
                record.looks.append(OLD_KEY)
        return records

    def _mark_all(self, to_mark: list[Submission], everyone: list[Submission], jobs: int) -> None:
        if not self._is_project:
            self._key("")  # on this thread, where Ctrl-C can stop it
        run_in_threads("marking", self._mark, to_mark, jobs, self.cancelled)

        # Cores that share a cache slow each other down, so a time-out is tried again by itself.
        slow = [s for s in everyone if Record.load(self._path(s.student)).retry]
        run_in_threads("time-outs, alone", self._retry, slow, 1, self.cancelled)

    def _key(self, code: str) -> AnswerKey:
        """The private key for a variant. It is made when the first notebook needs it."""
        with self._making_key:
            if code not in self.keys:
                drawn = self.variants.drawn(self.lesson, code) if code else None
                exercises = self.course.exercises(self.lesson)
                self.keys[code] = AnswerKey.private(self.lesson, self.course.seed, exercises, drawn)
            return self.keys[code]

    def _mark(self, submission: Submission) -> None:
        earlier = self._stored(submission.student)
        choice = choose(submission, self.lesson, self.other_lessons)
        if choice.notebook is None and earlier and earlier.outcomes:
            record = earlier
            record.input_hash = self._input_hash(submission)
            record.retry = False
            if not choice.has_only_other_lessons:
                record.looks = [
                    f"The marks of {verbatim(record.file)} stay, "
                    "as a later upload could not be marked. "
                    f"{choice.problem}"
                ]
            record.save(self._path(record.student))
            return

        record = Record(
            submission.student,
            self._input_hash(submission),
            importlib.metadata.version("puzzlekit"),
            file=choice.upload.name,
            sha256=hashlib.sha256(content_of(choice.upload)).hexdigest(),
            problem=choice.problem,
            note=choice.note,
            key_hash=self._key_hash,
            looks=choice.looks,
            items=sorted(self.class_items),
        )
        if choice.notebook:
            self._set_items(record, choice.notebook, earlier)
            add_own_work(record, choice.notebook, catalogue.lesson(self.lesson))
            files = submission.files_beside(choice.upload)
            exercises = self.course.limited_to(self.lesson, record.items).exercises(self.lesson)
            ids = [exercise.id for exercise in exercises]
            if self._is_project:
                self._mark_project(record, ids, choice.notebook, files)
            else:
                record.outcomes = self._examine("", ids, choice.notebook, files)
            record.retry = bool(record.timed_out())
        if earlier:
            self._compare(record, earlier)
        record.save(self._path(record.student))

    def _mark_project(
        self, record: Record, ids: list[str], notebook: ParsedNotebook, files: dict[str, Path]
    ) -> None:
        class_code = self.variants.code
        record.variant = project_looks.code_to_mark_on(notebook, self.lesson, class_code)
        record.outcomes = self._examine(record.variant, ids, notebook, files)
        record.looks += project_looks.looks(notebook, self.lesson, class_code, record.outcomes)

    def _set_items(self, record: Record, notebook: ParsedNotebook, earlier: Record | None) -> None:
        """Decide what a notebook is marked out of. For one file, that is decided only once."""
        if earlier and earlier.outcomes and earlier.sha256 == record.sha256:
            record.items = earlier.items
            record.is_edition_unclear = earlier.is_edition_unclear
            return
        lesson = catalogue.lesson(self.lesson)
        given = assigned.items_given(notebook.cells, lesson, notebook.claimed_edition)
        if given is None:
            record.is_edition_unclear = True
        else:
            record.items = sorted(given)

    def _compare(self, record: Record, earlier: Record) -> None:
        """Note what the student had before, and flag a mark that has fallen."""
        before = earlier.shares(self._exercise_ids)
        record.earlier_shares = earlier.earlier_shares or before
        earns_less = sum(record.shares(self._exercise_ids).values()) < sum(before.values())
        if earns_less and record.sha256 != earlier.sha256:
            file = verbatim(earlier.file)
            record.looks.append(f"It earns less than the upload before it, {file}.")
        if record.sha256 == earlier.sha256 and self._is_lowered_by_key(record, earlier):
            record.looks.append(LOWERED_BY_KEY)
        possible_before = self._possible(earlier)
        if earlier.outcomes and self._possible(record) != possible_before:
            record.looks.append(
                f"It is of another edition than the upload before it, {verbatim(earlier.file)}, "
                f"which was out of {format_number(possible_before)}."
            )

    def _is_lowered_by_key(self, record: Record, earlier: Record) -> bool:
        """Whether a new key has taken marks from one file: now, or earlier and not given back."""
        before = earlier.shares(self._exercise_ids)
        changes = [
            share - before.get(id_, share)
            for id_, share in record.shares(self._exercise_ids).items()
            if id_ not in record.timed_out()  # that will be tried again, and has its own look
        ]
        if record.key_hash != earlier.key_hash and any(change < 0 for change in changes):
            return True
        return LOWERED_BY_KEY in earlier.looks and not any(change > 0 for change in changes)

    def _possible(self, record: Record) -> float:
        course = self.course.limited_to(self.lesson, record.items)
        return sum(course.max_points(self.lesson).values())

    def _retry(self, submission: Submission) -> None:
        record = Record.load(self._path(submission.student))
        choice = choose(submission, self.lesson, self.other_lessons)
        if choice.notebook:
            files = submission.files_beside(choice.upload)
            outcomes = self._examine(record.variant, record.timed_out(), choice.notebook, files)
            for exercise_id, outcome in outcomes.items():
                if outcome.share >= record.outcomes[exercise_id].share:
                    record.outcomes[exercise_id] = outcome
        # The computer may have been too busy even now, so the next run will try those once more.
        record.retry = any(outcome.by_the_clock for outcome in record.outcomes.values())
        record.save(self._path(record.student))

    def _examine(
        self, code: str, ids: list[str], notebook: ParsedNotebook, files: dict[str, Path]
    ) -> dict[str, Outcome]:
        key = self._key(code)
        with Sandbox(self.course.limits, self.hidden, files, self.cancelled) as sandbox:
            exercises = [key.exercise(id_) for id_ in ids]
            return examine(key, exercises, notebook, sandbox, self.on_trial)

    def _moved_marks(self) -> Iterator[str]:
        """A line for each student whose automatic marks have moved. Each move is told once."""
        max_points = self.course.max_points(self.lesson)
        for record in self._all_stored():
            if not record.earlier_shares:
                continue
            moves = []
            for id_, share in record.shares(self._exercise_ids).items():
                before = format_number(max_points[id_] * record.earlier_shares.get(id_, share))
                now = format_number(max_points[id_] * share)
                if before != now:
                    moves.append(f"{id_} from {before} to {now}")
            if moves:
                yield f"  The marks of {record.student} moved: {'; '.join(moves)}."
            record.earlier_shares = {}
            record.save(self._path(record.student))

    def _path(self, student: str) -> Path:
        return self.folder / f"{hashlib.sha256(student.encode()).hexdigest()[:16]}.json"

    def _all_stored(self) -> list[Record]:
        return [self._with_items(record) for record in records_in(self.folder)]

    def _stored(self, student: str) -> Record | None:
        try:
            return self._with_items(Record.load(self._path(student)))
        except FileError:
            return None

    def _with_items(self, record: Record) -> Record:
        """A record of version 1 or 2 lists no items. Everyone then had the class's."""
        if record.items is None:
            record.items = sorted(self.class_items)
        return record

    def _input_hash(self, submission: Submission) -> str:
        settings = [asdict(self.course.limits), self._exercise_ids]
        digest = hashlib.sha256(json.dumps(settings).encode())
        for upload in submission.uploads:
            digest.update(upload.name.encode("utf-8", "replace"))
            digest.update(content_of(upload))
        return digest.hexdigest()
