"""Write term.csv, and fill in a gradebook's column from it."""

import hashlib
import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path

from puzzlekit.core.errors import FileError
from puzzlekit.core.files import Format
from puzzlekit.grading import course_file, handing_back, reminders
from puzzlekit.grading.assignments import Assignment
from puzzlekit.grading.course import Course
from puzzlekit.grading.marks_folder import MarksFolder
from puzzlekit.grading.platforms import sheets
from puzzlekit.grading.platforms.gradebook import Gradebook
from puzzlekit.grading.platforms.intake import Submission
from puzzlekit.grading.platforms.people import Person
from puzzlekit.grading.platforms.roster import FROM_THE_GRADEBOOK
from puzzlekit.grading.reports.rows import LOOK, Row
from puzzlekit.grading.term import marks
from puzzlekit.grading.term.adding_up import Rules, Standing
from puzzlekit.grading.term.marks import AssignmentMarks
from puzzlekit.grading.term.students import Student, Students
from puzzlekit.grading.wording import counted, form_for

TERM = Format("term", 1)  # a hash of term.csv as it was written
SHEET = "term.csv"
COLUMN = Assignment("Term total", ())  # the title that is filled in without --column


def add_up(
    paths: Sequence[Path],
    out: Path,
    course_path: Path,
    gradebook_path: Path | None = None,
    column: str | None = None,
) -> Iterator[str]:
    """Add up the marks in these folders and sheets. Yields what to tell the instructor."""
    if not course_path.is_file():
        raise FileError(f"There is no course file {course_path}. Name yours, with --course.")
    if MarksFolder.exists(out) or (out / marks.SHEET).exists():
        raise FileError(f"{out} holds the marks of one assignment. Choose another --out.")
    gradebook = Gradebook(gradebook_path, COLUMN, column) if gradebook_path else None
    class_list = gradebook.students() if gradebook else {}
    with course_file.opened(course_path) as course:
        marked = _read_all([path for path in paths if path.resolve() != out.resolve()], course)
        rules = Rules(course, marked)

    students = Students(class_list, course.same_student)
    for each in rules.marked.values():
        students.add(each)
    students.doubt_split_rows()
    for name, each in rules.marked.items():
        students.excuse(name, course.assignments.get(name, each.assignment).excused)
    standings = {student: rules.standing(student.marks) for student in students.all()}

    yield from (remark for each in marked for remark in each.remarks)
    used = {name for each in marked for name in each.extension_names}
    yield from reminders.about_unused(course.extensions.keys() - used)
    yield from _what_counts(rules)
    yield from _set_aside_if_changed(out)
    _write(out, rules, standings)
    yield f"Wrote the percentages of {counted(len(standings), 'student')} in {out / SHEET}"
    flagged = sum(bool(_doubts(student)) for student in standings)
    if flagged:
        whose = form_for(flagged, "Its", "Their")
        yield f"{LOOK} {flagged:,} of the totals may be wrong. {whose} notes say why."
    if gradebook:
        yield from _fill(out, gradebook, class_list, standings)
    else:
        yield from handing_back.warn_of_old_gradebook(out)


def _read_all(paths: Sequence[Path], course: Course) -> list[AssignmentMarks]:
    found: dict[str, AssignmentMarks] = {}
    path_of: dict[str, Path] = {}
    for path in paths:
        each = marks.read(path, course)
        name = each.assignment.name
        if name in found:
            raise FileError(f"{path_of[name]} and {path} both hold {name}. Give only one of them.")
        found[name] = each
        path_of[name] = path
    return list(found.values())


def _what_counts(rules: Rules) -> Iterator[str]:
    marked = [category for category in rules.categories if category.assignments]
    all_weights = sum(category.weight for category in marked) or 1
    for category in marked:
        drops = min(category.drop_lowest, len(category.assignments) - 1)
        without = f", without the lowest {drops}" if drops else ""
        share = 100 * category.weight / all_weights
        names = "; ".join(category.assignments)
        yield f"{share:.3g}% of the total is the mean of {names}{without}."
    if rules.to_come:
        yield f"{LOOK} This is not the final total. It has no marks for {', '.join(rules.to_come)}."


def _set_aside_if_changed(out: Path) -> Iterator[str]:
    """term.csv is written afresh each time, so one that somebody has changed is kept beside it."""
    path = out / SHEET
    if not path.exists():
        return
    sheets.check_not_locked(path)
    if _record_path(out).exists() and TERM.read(_record_path(out)).get("sha256") == _hash_of(path):
        return
    names = (path.with_stem(f"term, as you changed it {n}") for n in itertools.count(1))
    kept = path.rename(next(name for name in names if not name.exists()))
    yield (
        f"{LOOK} {SHEET} had been changed, and is kept as {kept.name!r}. Changes count only in "
        f"each assignment's {marks.SHEET}, and in the course file."
    )


def _write(out: Path, rules: Rules, standings: dict[Student, Standing]) -> None:
    categories = [category.name for category in rules.categories]
    if len(categories) == 1:  # then it is the total
        categories = []
    lines = []
    for student, standing in standings.items():
        shares = [
            *standing.assignments.values(),
            *(standing.categories[name] for name in categories),
            standing.total,
        ]
        notes = " ".join([*(f"{LOOK} {doubt}" for doubt in _doubts(student)), *standing.notes])
        lines.append([student.name, *map(_percentage, shares), standing.slip_days_used, notes])
    titles = [_title(each.assignment) for each in rules.marked.values()]
    sheets.write(
        out / SHEET, ["student", *titles, *categories, "total", "slip days used", "notes"], lines
    )
    TERM.write(_record_path(out), {"sha256": _hash_of(out / SHEET)})


def _fill(
    out: Path, gradebook: Gradebook, row_ids: dict[Person, str], standings: dict[Student, Standing]
) -> Iterator[str]:
    rows = []
    submissions = {}
    for student, standing in standings.items():
        if standing.total is None:
            continue
        rows.append(Row(student.name, {}, possible=100, total=_percentage(standing.total) or 0))
        row_id = row_ids.get(student.known_as[0], "")
        submissions[student.name] = Submission(student.name, row_id, FROM_THE_GRADEBOOK)
    yield from handing_back.fill_gradebook(out, gradebook, rows, submissions)


def _doubts(student: Student) -> list[str]:
    about_marks = [f"{name} {mark.doubt}" for name, mark in student.marks.items() if mark.doubt]
    return [*student.doubts, *about_marks]


def _title(assignment: Assignment) -> str:
    """A spreadsheet would turn the title "01,02" into a number."""
    return assignment.name if assignment.is_named else assignment.description


def _percentage(share: float | None) -> float | None:
    return None if share is None else round(100 * share, 2)


def _record_path(out: Path) -> Path:
    return out / "records" / "term.json"


def _hash_of(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
