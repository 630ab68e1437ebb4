"""What the instructor still has to do or know, once a class is marked."""

from collections.abc import Iterable, Iterator

from puzzlekit.grading import written_points
from puzzlekit.grading.assignments import Assignment
from puzzlekit.grading.course import Course
from puzzlekit.grading.groups import Groups
from puzzlekit.grading.reports.rows import LOOK, Row
from puzzlekit.grading.wording import counted, form_for, some_of
from puzzlekit.grading.work import Work


def after_marking(
    rows: list[Row], work: list[Work], groups: Groups, course: Course, assignment: Assignment
) -> Iterator[str]:
    flagged = sum(row.is_flagged for row in rows)
    if flagged:
        verb = form_for(flagged, "needs", "need")
        yield f"{flagged:,} {verb} a look: see the top of the report."
    marked_as = {each.group.marked_as for each in work}
    once_each = [row for row in rows if row.student in marked_as or not row.partners]
    unmarked = sum(mark is None for row in once_each for mark in row.marks.values())
    if unmarked:
        answers = counted(unmarked, "written answer")
        each = form_for(unmarked, "It", "Each")
        yield f"Still to mark: {answers}. {each} counts as 0 until then."
    yield from written_points.remarks(course, assignment.lessons)
    if groups.without_work:
        which = form_for(len(groups.without_work), "this group", "these groups")
        yield f"Nobody in {which} has handed in: {'; '.join(groups.without_work)}"
    yield from about_times(work, course, assignment)
    for extensions in (course.extensions, assignment.extensions):
        yield from about_unused(unused_extensions(extensions, work))
    if not assignment.is_named:
        for other in course.assignments.values():
            if set(other.lessons) & set(assignment.lessons):
                yield (
                    f"{LOOK} The deadline, extensions and groups of {other.description} were not "
                    f"used. To use them, give --assignment {other.name}."
                )
    if course.slip_days and any(row.days_late for row in rows):
        yield "Nothing is taken off for late work here. `puzzlekit term` counts the slip days."


def about_times(work: list[Work], course: Course, assignment: Assignment) -> Iterator[str]:
    if course.has_deadline(assignment) and not any(each.has_a_time for each in work):
        yield (
            f"{LOOK} The download of {assignment.description} does not say when the work came in. "
            "To apply its deadline, give `grade` a sheet of the times, with --times."
        )


def unused_extensions(names: Iterable[str], work: list[Work]) -> set[str]:
    return set(names) - {name for each in work for name in each.extension_names}


def about_unused(extensions: set[str]) -> Iterator[str]:
    if extensions:
        names = some_of(sorted(extensions))
        who = form_for(len(extensions), "This student has", "These have")
        yield f"{LOOK} {who} an extension, and no submission by that name: {names}"


def about_superseded(students: set[str]) -> Iterator[str]:
    if students:
        who = form_for(len(students), "This student keeps", "These keep")
        yield (
            f"{who} the marks of a later upload than the one in this download: "
            f"{some_of(sorted(students))}. To mark the older one, give --student."
        )
