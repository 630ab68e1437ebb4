"""The `grade` command, from a class's download to the gradebook.

The output folder remembers every run, so that the next one marks only what is new:

    records/run.json       the lesson, and who has handed in what
    records/students/      a record of each student's marking
    records/ledger.json    grades.csv as it was last written, and the changes made to it by hand
"""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from puzzlekit.arena.workers import job_count
from puzzlekit.core.errors import FileError, PuzzlekitError, unknown
from puzzlekit.core.files import Format, writable, write_text
from puzzlekit.course import catalogue
from puzzlekit.grading import course_file
from puzzlekit.grading.course_file import Course
from puzzlekit.grading.marking import written
from puzzlekit.grading.marking.batch import Batch, Record
from puzzlekit.grading.platforms import intake
from puzzlekit.grading.platforms.gradebook import Gradebook
from puzzlekit.grading.platforms.intake import Submission
from puzzlekit.grading.reports import feedback, report
from puzzlekit.grading.reports.grades import GradeSheet, Row, row_of
from puzzlekit.grading.sandbox import isolation

RUN = Format("grading", 1)
MAX_LISTED = 500  # students, in the message about a name that is not known


@dataclass
class Grading:
    """One run of the grader."""

    source: Path  # the download
    lesson: str
    out: Path
    course_path: Path | None = None
    gradebook_path: Path | None = None
    column: str | None = None  # of the gradebook
    students: Sequence[str] = ()  # to mark again
    assistants: Sequence[str] = ()  # who mark the written answers
    jobs: int | None = None

    def __post_init__(self) -> None:
        self.lesson = catalogue.lesson(self.lesson).number
        self._records_folder = self.out / "records"
        self._run_path = self._records_folder / "run.json"

    def run(self) -> Iterator[str]:
        """Mark the class, and write every report. Yields what to tell the instructor."""
        jobs = job_count(self.jobs)
        if not catalogue.lesson(self.lesson).source_folder.exists():
            raise PuzzlekitError("Grading needs the full course. This copy has no solutions.")
        gradebook = None
        if self.gradebook_path:
            gradebook = Gradebook(self.gradebook_path, self.lesson, self.column)
        private = [path for path in (self.out, self.course_path, self.gradebook_path) if path]

        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            skip = [*private, course_file.DEFAULT_PATH]
            submissions = intake.collect(self.source, Path(scratch), skip)
            self._claim_folder()
            course_path = course_file.locate(self.course_path, self.out)
            course = course_file.read_or_make(course_path)
            written.check_assistants(self.assistants, course.written_questions(self.lesson))
            self._read_grades()  # a sheet that cannot be read is better found before the marking
            yield f"{len(submissions):,} students; the course file is {course_path}"
            yield isolation.notice()

            hidden = [*private, course_path, self.source]
            batch = Batch(self.lesson, course, self._records_folder / "students", hidden)
            marked = batch.run(submissions, self._to_mark_again(submissions), jobs)
        yield f"Marked {marked:,}; {len(submissions) - marked:,} were unchanged."

        records = batch.records()
        everyone = self._add_to_earlier_runs(submissions)
        rows = self._write_grades(records, everyone, course)
        self._write_feedback(records, rows, everyone, course)
        write_text(self.out / "report.html", report.page(records, rows, course, self.lesson))
        yield f"Wrote grades.csv, feedback.zip and report.html in {self.out}"
        yield from _reminders(rows, everyone, course)
        if gradebook:
            yield from self._fill(gradebook, rows, everyone)

    def _claim_folder(self) -> None:
        """Make the output folder this lesson's, unless it is already another lesson's."""
        if not writable(self._records_folder):
            raise FileError(f"Cannot write to the folder {self.out}.")
        if not self._run_path.exists():
            RUN.write(self._run_path, {"lesson": self.lesson, "students": {}})
        owner = RUN.read(self._run_path).get("lesson")
        if owner != self.lesson:
            raise FileError(f"{self.out} holds the marks of lesson {owner}. Choose another --out.")

    def _read_grades(self) -> GradeSheet:
        return GradeSheet(self.out / "grades.csv", self._records_folder / "ledger.json")

    def _to_mark_again(self, submissions: list[Submission]) -> list[str]:
        """The students whom `--student` names, in any of the ways that they are known."""
        students = []
        for name in self.students:
            matches = [s.student for s in submissions if name.casefold() in s.known_as]
            if not matches:
                raise unknown("student called", name, [s.student for s in submissions[:MAX_LISTED]])
            students += matches
        return students

    def _add_to_earlier_runs(self, submissions: list[Submission]) -> dict[str, Submission]:
        """Everyone who has ever handed in, so that a download of only late work loses nobody."""
        fields = RUN.read(self._run_path)
        with RUN.reading(self._run_path):
            everyone = {name: Submission.from_stored(s) for name, s in fields["students"].items()}
        for submission in submissions:
            everyone[submission.student] = submission
        stored = {name: submission.to_stored() for name, submission in everyone.items()}
        RUN.write(self._run_path, {"lesson": self.lesson, "students": stored})
        return everyone

    def _write_grades(
        self, records: list[Record], everyone: dict[str, Submission], course: Course
    ) -> list[Row]:
        """Join the automatic marks, the assistants' marks and the changes by hand in grades.csv."""
        rows = [row_of(r, everyone.get(r.student), course, self.lesson) for r in records]
        max_points = course.max_points(self.lesson)
        answers = written.answers_in(records, max_points)
        sheets_folder = self.out / "marking"
        written.distribute(sheets_folder, self.assistants, answers, max_points)
        written.merge(sheets_folder, rows, answers, max_points)
        return self._read_grades().write(rows, course, self.lesson)

    def _write_feedback(
        self,
        records: list[Record],
        rows: list[Row],
        everyone: dict[str, Submission],
        course: Course,
    ) -> None:
        pages = (
            (everyone[record.student], record, feedback.page(record, row, course, self.lesson))
            for record, row in zip(records, rows, strict=False)  # rows added by hand come last
            if record.student in everyone
        )
        feedback.write(self.out / "feedback.zip", pages)

    def _fill(
        self, gradebook: Gradebook, rows: list[Row], everyone: dict[str, Submission]
    ) -> Iterator[str]:
        path = self.out / f"gradebook{gradebook.path.suffix}"
        if path.resolve() == gradebook.path.resolve():
            path = path.with_stem("gradebook, filled in")
        unmatched = gradebook.fill(rows, everyone, path)
        write_text(self.out / "unmatched.txt", "".join(f"{line}\n" for line in unmatched))

        yield f"Filled in {gradebook.column_title!r} in {path}"
        maximum = gradebook.maximum(gradebook.student_rows[0]) if gradebook.student_rows else None
        possible = rows[0].possible
        if maximum and maximum != possible:
            yield f"The marks, out of {possible:g}, were scaled to that column's {maximum:g}."
        if unmatched:
            yield f"{len(unmatched):,} could not be matched: see unmatched.txt"


def _reminders(rows: list[Row], everyone: dict[str, Submission], course: Course) -> Iterator[str]:
    """What the instructor still has to do."""
    flagged = sum(row.is_flagged for row in rows)
    if flagged:
        yield f"{flagged:,} need a look: see the top of the report."
    unmarked = sum(mark is None for row in rows for mark in row.marks.values())
    if unmarked:
        yield f"{unmarked:,} written answers have no mark yet, and count as 0 until they do."
    known = {name for submission in everyone.values() for name in submission.known_as}
    strangers = sorted(set(course.extensions) - known)
    if strangers:
        yield f"These have an extension, and no submission by that name: {', '.join(strangers)}"
