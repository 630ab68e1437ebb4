"""One assignment's marks, from an output folder of `grade` or from a sheet that was typed in."""

from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from puzzlekit.core.errors import FileError
from puzzlekit.course import own_course
from puzzlekit.grading import course_file, reminders
from puzzlekit.grading.assignments import Assignment
from puzzlekit.grading.class_variants import ClassVariants
from puzzlekit.grading.course import Course
from puzzlekit.grading.groups import Groups
from puzzlekit.grading.marking.batch import OLD_KEY
from puzzlekit.grading.marks_folder import MarksFolder
from puzzlekit.grading.platforms import resaved
from puzzlekit.grading.platforms.gradebook import EXCUSED
from puzzlekit.grading.platforms.people import Person
from puzzlekit.grading.platforms.sheets import Sheet
from puzzlekit.grading.reports import summary_rows
from puzzlekit.grading.reports.rows import NOTES, Row
from puzzlekit.grading.totals import Totals
from puzzlekit.grading.wording import counted

SHEET = "grades.csv"


@dataclass(frozen=True)
class Mark:
    """One student's mark for one assignment."""

    share: float | None  # of the possible points, before any loss for late work. None: excused.
    days_late: float = 0
    doubt: str = ""  # why it may be wrong. It follows the assignment's name.


@dataclass
class AssignmentMarks:
    assignment: Assignment
    course: Course  # whose deadlines and rule for late work hold for it
    marks: list[tuple[Person, Mark]]
    remarks: list[str] = field(default_factory=list)
    extension_names: set[str] = field(default_factory=set)  # those that fit somebody's work


def read(path: Path, course: Course) -> AssignmentMarks:
    """The marks in a folder or a sheet. No file is changed."""
    if not path.exists():
        raise FileError(f"There is no {path}. Give the folders that `grade` or `quiz` wrote.")
    if path.name == SHEET:
        path = path.parent
    if path.is_file():
        return _from_sheet(path, path.stem, course)
    if MarksFolder.exists(path):
        return _from_grader(path, course)
    if (path / SHEET).is_file():
        return _from_sheet(path / SHEET, path.resolve().name, course)
    raise FileError(f"{path} holds no marks. Give the folders that `grade` or `quiz` wrote.")


def _from_grader(out: Path, course: Course) -> AssignmentMarks:
    """They are added up afresh, so that every change to the sheets and the course file counts."""
    folder = MarksFolder.load(out)
    if not folder.is_finished:
        raise FileError(f"The marking in {out} was stopped before its end. Run `grade` again.")
    remarks = []
    own_file = out / course_file.DEFAULT_PATH
    if own_file.is_file():  # then `grade` used it
        course = replace(course_file.read(own_file), slip_days=course.slip_days)
        remarks.append(f"{out} has a course file of its own, which sets its points and deadline.")

    with own_course.using(course.own_lessons):
        assignment = _assignment_of(folder, course)
        groups = Groups(folder.everyone, assignment)
        if groups.to_stored() != folder.groups:
            raise FileError(f"The groups of {assignment.name} have changed. Run `grade` again.")
        folder.settle_items([])
        batches = folder.batches(course, ClassVariants(course.seed))
        work = folder.work(batches, groups, course.with_extensions(assignment))
        rows = Totals(out, course, assignment).add_up(work, folder.items)

    people = {person.label: person for each in work for person in each.group.students()}
    of_groups = {each.group.own_name for each in work}
    marks = [
        (people.get(row.student) or Person.typed(row.student), _mark_in(row, row.student in people))
        for row in rows
        if row.student not in of_groups
    ]
    remarks += reminders.about_times(work, course, assignment)
    unused = reminders.unused_extensions(assignment.extensions, work)
    remarks += [f"{remark} (in {assignment.name})" for remark in reminders.about_unused(unused)]
    used = {name for each in work for name in each.extension_names}
    return AssignmentMarks(assignment, course, marks, remarks, used)


def _assignment_of(folder: MarksFolder, course: Course) -> Assignment:
    named = course.assignments.get(folder.name)
    if named is None:
        return course.assignment_of(folder.lessons)
    if named.lessons != folder.lessons:
        raise FileError(
            f"{folder.out} holds {Assignment.of(*folder.lessons).description}, but the course file "
            f"now has {named.description}. Grade it again, into a new folder."
        )
    return named


def _mark_in(row: Row, has_handed_in: bool) -> Mark:
    if not row.possible:
        return Mark(None)
    is_final = "total" in row.changed_by_hand  # so it uses no slip days
    share = (row.total if is_final else row.earned) / row.possible
    doubt = ""
    if OLD_KEY in row.notes and not is_final:
        doubt = "was marked before its solutions, cases or seed changed. Run `grade` again."
    elif has_handed_in and None in row.marks.values() and not is_final:
        doubt = "has a written answer with no mark yet, which counts as 0."
    elif row.is_flagged and NOTES not in row.changed_by_hand:
        doubt = f"has a note in its {SHEET} that needs a look. To settle it, type a note there."
    return Mark(share, 0 if is_final else row.days_late, doubt)


def _from_sheet(path: Path, name: str, course: Course) -> AssignmentMarks:
    lines = Sheet.read(path).records("student", "total", "possible")
    lines = [line for line in lines if not summary_rows.is_label(line["student"])]
    if not lines:
        raise FileError(f"{path} has no students in it.")
    [(usual, _)] = Counter(resaved.number_in(line["possible"]) for line in lines).most_common(1)
    marks = [
        (Person.typed(resaved.tidy(line["student"])), _typed_mark(path, line, usual))
        for line in lines
    ]
    return AssignmentMarks(course.assignments.get(name, Assignment(name, ())), course, marks)


def _typed_mark(path: Path, line: dict[str, str], usual_possible: float | None) -> Mark:
    student, total = line["student"], line["total"]
    if not student:
        raise FileError(f"{path} has a row with no student. Delete it, or type the name.")
    if total.casefold() in EXCUSED:
        return Mark(None)
    possible = _number(path, line, "possible")
    if not possible:
        raise FileError(
            f"{path}: possible of {student} is 0. To excuse them, type EX as the total."
        )
    if not total:
        return Mark(0, doubt="has no mark typed in, which counts as 0.")
    earned = _number(path, line, "total")
    doubt = ""
    if earned > possible:
        doubt = f"has {earned:g} of only {counted(possible, 'point')}."
    elif possible != usual_possible:
        doubt = f"is out of {possible:g}, unlike most of the class's."
    return Mark(earned / possible, doubt=doubt)


def _number(path: Path, line: dict[str, str], column: str) -> float:
    readings = resaved.readings(line[column])
    if len(readings) != 1 or readings[0] < 0:
        raise FileError(
            f"{path}: {column} of {line['student']} is {line[column]!r}. "
            "Write a number of points, with at most two decimals and no thousands separator."
        )
    return readings[0]
