"""From a class's download to the gradebook."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from puzzlekit.arena.workers import job_count
from puzzlekit.core.errors import FileError, PuzzlekitError, unknown
from puzzlekit.core.files import Format, writable, write_text
from puzzlekit.course import catalogue
from puzzlekit.grading import course_file
from puzzlekit.grading.marking import written
from puzzlekit.grading.marking.batch import Batch, Record
from puzzlekit.grading.platforms import intake
from puzzlekit.grading.platforms.gradebook import Gradebook
from puzzlekit.grading.platforms.intake import Submission
from puzzlekit.grading.reports import feedback, grades, report
from puzzlekit.grading.sandbox import isolation

RUN = Format("grading", 1)
COURSE_FILE = "course.toml"


def course_at(given: Path | None, out: Path) -> tuple[course_file.Course, Path]:
    """The file that is named; or else the one in the output folder or here; or else a new one."""
    if given and not given.is_file():
        raise FileError(f"There is no course file {given}.")
    usual = out / COURSE_FILE, Path(COURSE_FILE)
    path = given or next((path for path in usual if path.is_file()), usual[0])
    return course_file.read_or_make(path), path


@dataclass
class Grading:
    source: Path
    lesson: str
    out: Path
    course: Path | None = None
    gradebook: Path | None = None
    column: str | None = None
    students: Sequence[str] = ()  # to mark again
    assistants: Sequence[str] = ()
    jobs: int | None = None

    def run(self) -> Iterator[str]:
        """Yields what to tell the instructor."""
        self.lesson, jobs = catalogue.lesson(self.lesson).number, job_count(self.jobs)
        if not catalogue.lesson(self.lesson).source_folder.exists():
            raise PuzzlekitError("Grading needs the full course. This copy has no solutions.")
        book = Gradebook(self.gradebook, self.lesson, self.column) if self.gradebook else None
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            own = tuple(path for path in (self.out, self.course, self.gradebook) if path)
            submissions = intake.collect(self.source, Path(scratch), (*own, Path(COURSE_FILE)))
            self._claim_folder()
            course, path = course_at(self.course, self.out)
            questions = [id_ for id_ in course.worth(self.lesson) if ".q" in id_]
            written.check_names(list(self.assistants), questions)
            self._grades()  # a sheet that cannot be read is better found before the marking
            yield f"{len(submissions):,} students; the course file is {path}"
            yield isolation.ISOLATED if isolation.available() else isolation.NOT_ISOLATED
            batch = Batch(
                self.lesson, course, self.out / "records" / "students", (*own, path, self.source)
            )
            marked = batch.run(submissions, self._again(submissions), jobs)
        yield f"Marked {marked:,}; {len(submissions) - marked:,} were unchanged."
        yield from self._write(batch, {s.student: s for s in submissions}, book)

    def _grades(self) -> grades.Grades:
        return grades.Grades(self.out / "grades.csv", self.out / "records" / "ledger.json")

    def _write(
        self, batch: Batch, here: dict[str, Submission], book: Gradebook | None
    ) -> Iterator[str]:
        course, lesson, out = batch.course, self.lesson, self.out
        records = sorted(
            map(Record.load, batch.folder.glob("*.json")), key=lambda r: r.student.casefold()
        )
        everyone = self._everyone(here)
        rows = [grades.row_of(r, everyone.get(r.student), course, lesson) for r in records]
        worth = course.worth(lesson)
        answers = {
            (r.student, q): text
            for r in records
            for q, text in r.written.items()
            if text and q in worth
        }
        written.share_out(out / "marking", list(self.assistants), answers, worth)
        written.merge(out / "marking", rows, answers, worth)
        self._grades().finish(rows, course, lesson)
        pages = (
            (everyone[record.student], record, feedback.page(record, row, course, lesson))
            for record, row in zip(records, rows, strict=False)
            if record.student in everyone
        )
        feedback.write(out / "feedback.zip", pages)
        write_text(out / "report.html", report.page(records, rows, course, lesson))
        yield f"Wrote grades.csv, feedback.zip and report.html in {out}"
        if flagged := sum(grades.LOOK in row.notes for row in rows):
            yield f"{flagged:,} need a look: see the top of the report."
        if unmarked := sum(mark is None for row in rows for mark in row.marks.values()):
            yield f"{unmarked:,} written answers have no mark yet, and count as 0 until they do."
        known = {name.casefold() for s in everyone.values() for name in (s.student, s.name, s.id)}
        if strangers := sorted(set(course.extensions) - known):
            yield f"These have an extension, and no submission by that name: {', '.join(strangers)}"
        if book:
            yield from self._fill(book, rows, everyone)

    def _fill(
        self, book: Gradebook, rows: list[grades.Row], everyone: dict[str, Submission]
    ) -> Iterator[str]:
        path = self.out / f"gradebook{book.sheet.path.suffix}"
        if path.resolve() == book.sheet.path.resolve():
            path = path.with_stem("gradebook, filled in")
        unmatched = book.fill(rows, everyone, path)
        write_text(self.out / "unmatched.txt", "".join(f"{line}\n" for line in unmatched))
        yield f"Filled in {book.rows[book.top][book.column]!r} in {path}"
        most = book.maximum(book.students[0]) if book.students else None
        if most and most != rows[0].possible:
            yield f"The marks, out of {rows[0].possible:g}, were scaled to that column's {most:g}."
        if unmatched:
            yield f"{len(unmatched):,} could not be matched: see unmatched.txt"

    def _again(self, submissions: list[Submission]) -> list[str]:
        again = []
        for name in self.students:
            fits = [
                s.student
                for s in submissions
                if name.casefold() in map(str.casefold, (s.student, s.name, s.id))
            ]
            if not fits:
                raise unknown("student called", name, [s.student for s in submissions[:500]])
            again += fits
        return again

    def _claim_folder(self) -> None:
        path = self.out / "records" / "run.json"
        if not writable(path.parent):
            raise FileError(f"Cannot write to the folder {self.out}.")
        if not path.exists():
            RUN.write(path, {"lesson": self.lesson, "students": {}})
        elif (other := RUN.read(path).get("lesson")) != self.lesson:
            raise FileError(f"{self.out} holds the marks of lesson {other}. Choose another --out.")

    def _everyone(self, here: dict[str, Submission]) -> dict[str, Submission]:
        """Students of earlier runs too, so that a download of only the late work loses nobody."""
        path = self.out / "records" / "run.json"
        stored = RUN.read(path)
        with RUN.reading(path):
            everyone = {
                name: Submission.restored(s) for name, s in stored["students"].items()
            } | here
        RUN.write(
            path, {"lesson": self.lesson, "students": {n: s.stored() for n, s in everyone.items()}}
        )
        return everyone
