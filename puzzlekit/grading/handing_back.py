"""What goes back to the platform: the students' feedback, and the filled gradebook."""

from collections.abc import Iterator
from pathlib import Path

from puzzlekit.core.files import write_text
from puzzlekit.grading.assignments import Assignment
from puzzlekit.grading.course import Course
from puzzlekit.grading.groups import Group
from puzzlekit.grading.platforms.file_names import BLACKBOARD, CANVAS, MOODLE
from puzzlekit.grading.platforms.gradebook import Filled, Gradebook
from puzzlekit.grading.platforms.intake import Submission
from puzzlekit.grading.reports import feedback, feedback_zip
from puzzlekit.grading.reports.rows import LOOK, Row
from puzzlekit.grading.wording import form_for
from puzzlekit.grading.work import Work

FEEDBACK = "feedback.zip"
UNMATCHED = "unmatched.txt"
HOW_TO_UPLOAD = {
    CANVAS: (
        f"Canvas: give {FEEDBACK} to Re-Upload Submissions. Canvas names each page after the "
        "student's own file, so each is a file of that kind."
    ),
    MOODLE: (
        f"Moodle: upload the marks first, in a freshly exported worksheet, and {FEEDBACK} after "
        "them. Moodle skips a row that has changed since the export, and feedback changes it."
    ),
    BLACKBOARD: (
        "Blackboard has no bulk upload of feedback that we know of. Attach or send each page in "
        f"{FEEDBACK} yourself."
    ),
}


def write_feedback(
    out: Path, work: list[Work], rows: list[Row], course: Course, assignment: Assignment
) -> None:
    """Write feedback.zip, with a page for each student."""
    row_of = {row.student: row for row in rows}
    pages = (
        (
            submission,
            each.marked_file,
            feedback.page(each.records, row_of[name], course, assignment),
        )
        for each in work
        for name, submission in _addressees(each.group).items()
    )
    feedback_zip.write(out / FEEDBACK, pages)


def _addressees(group: Group) -> dict[str, Submission]:
    """A platform delivers a page only to a student who has a file there, so a partner has no ID."""
    platform = group.handed_in[group.marked_as].platform
    return group.handed_in | {name: Submission(name, "", platform) for name in group.partners}


def fill_gradebook(
    out: Path, gradebook: Gradebook, rows: list[Row], submissions: dict[str, Submission]
) -> Iterator[str]:
    """Write a copy of the gradebook with the totals in it. Yields what to tell the instructor."""
    path = out / f"gradebook{gradebook.path.suffix}"
    if path.resolve() == gradebook.path.resolve():
        path = path.with_stem("gradebook, filled in")
    filled = gradebook.fill(rows, submissions, path)
    lines = [*filled.not_entered, *filled.doubts, *filled.no_submission]
    write_text(out / UNMATCHED, "".join(f"{line}\n" for line in lines))
    yield from _what_was_filled(gradebook, filled, path)


def warn_of_old_gradebook(out: Path) -> Iterator[str]:
    """For a run without a gradebook, in a folder where an earlier run filled one in."""
    if (out / UNMATCHED).exists():
        yield (
            f"{LOOK} The gradebook in {out} is from an earlier run. Before you upload it, "
            "run this again with --gradebook."
        )


def prepare_upload(
    out: Path, gradebook: Gradebook | None, rows: list[Row], groups: list[Group]
) -> Iterator[str]:
    """Fill in the gradebook, if there is one. Yields what to tell the instructor."""
    everyone = {name: each for group in groups for name, each in group.submissions().items()}
    if gradebook is not None:
        of_groups = {group.own_name for group in groups}  # whose members have rows of their own
        of_students = [row for row in rows if row.student not in of_groups]
        yield from fill_gradebook(out, gradebook, of_students, everyone)
    else:
        yield from warn_of_old_gradebook(out)

    platforms = {submission.platform for submission in everyone.values()}
    yield from (advice for platform, advice in HOW_TO_UPLOAD.items() if platform in platforms)
    by_hand = feedback_zip.count_by_hand(out / FEEDBACK)
    if by_hand:
        folder = feedback_zip.BY_HAND_FOLDER
        those = form_for(by_hand, "the one", "those")
        yield (
            f"No upload can deliver {by_hand:,} of the pages: send {those} in {folder!r} yourself."
        )


def _what_was_filled(gradebook: Gradebook, filled: Filled, path: Path) -> Iterator[str]:
    yield f"Filled in {gradebook.column_title!r} in {path}; marks entered: {filled.entered:,}"
    for possible, maximum in sorted(filled.scales):
        yield f"The marks, out of {possible:g}, were scaled to that column's {maximum:,g}."
    if not gradebook.states_maximum:
        yield "The gradebook does not say what that column is out of, so no mark was scaled."
    if filled.changed:
        yield f"{filled.changed:,} had another mark in that column, which was replaced."
    if filled.not_entered:
        yield f"{LOOK} {len(filled.not_entered):,} could not be entered: {UNMATCHED} says why."
    if filled.doubts:
        count = len(filled.doubts)
        yield f"{LOOK} {count:,} may be a group's, and went to one member only: see {UNMATCHED}"
    if filled.no_submission:
        count = len(filled.no_submission)
        have = form_for(count, "has", "have")
        yield f"{count:,} in the gradebook {have} no submission: see {UNMATCHED}"
