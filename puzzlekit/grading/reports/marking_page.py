"""The page beside a marking sheet, on which an assistant reads that sheet's answers."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from puzzlekit.core.files import write_text
from puzzlekit.core.quoting import verbatim
from puzzlekit.draw import documents
from puzzlekit.draw.markup import Html, box, paragraph, stack
from puzzlekit.grading.platforms.sheets import format_number
from puzzlekit.grading.reports import written_answers
from puzzlekit.grading.reports.style import style_of
from puzzlekit.grading.wording import counted
from puzzlekit.grading.written_questions import WrittenQuestion

STAMP = "<!-- a marking page of puzzlekit's -->"  # its first line
CHANGED = (
    "This answer has changed since it was marked. Empty its mark, and the next run of "
    "`puzzlekit grade` puts the new answer in the sheet."
)


class Entry(NamedTuple):
    """One line of the sheet, with the student's latest answer."""

    name: str  # or the code that hides it
    question: str
    answer: str
    mark: str
    comment: str
    has_changed: bool


def path_beside(sheet: Path) -> Path:
    return sheet.with_suffix(".html")


def is_ours(path: Path) -> bool:
    """Whether a file is such a page, and not, say, a sheet that was saved as a web page."""
    if path.suffix.casefold() != ".html":
        return False
    try:
        with path.open("rb") as file:
            return file.read(len(STAMP)) == STAMP.encode()
    except OSError:
        return False


def write(
    sheet: Path,
    entries: Sequence[Entry],
    questions: Mapping[str, WrittenQuestion],
    out_of: Mapping[str, float],
) -> None:
    """Write the page of a sheet."""
    parts = [
        paragraph(
            f"This page is for reading. Type each mark and comment in {verbatim(sheet.name)}, "
            "where the answers are in the same order, and save it as CSV UTF-8."
        ),
    ]
    for id_ in dict.fromkeys(entry.question for entry in entries):
        answers = [_answer(entry) for entry in entries if entry.question == id_]
        parts.append(documents.heading(f"{id_}, out of {format_number(out_of[id_])}"))
        parts.append(written_answers.beside(_guide(questions.get(id_), out_of[id_]), answers))
    title = f"The answers in {sheet.name}"
    page = documents.document(title, *parts, kind="Marking", style=style_of("written_answers"))
    write_text(path_beside(sheet), f"{STAMP}\n{page}")


def _guide(question: WrittenQuestion | None, out_of: float) -> Html:
    if question is None:
        return paragraph("The lesson's source no longer has this question.")
    share = round(out_of / max(len(question.rubric), 1), 2)
    title = f"Rubric: {counted(share, 'point')} for each line"
    return stack(
        documents.heading("Question", 3),
        written_answers.in_a_box(question.wording),
        written_answers.how_to_mark(question, title, level=3),
    )


def _answer(entry: Entry) -> Html:
    return written_answers.answer_box(entry.name, entry.answer, list(_notes(entry)))


def _notes(entry: Entry) -> Iterator[Html]:
    if entry.mark:
        yield paragraph(f"Mark at the last run: {verbatim(entry.mark)}")
    if entry.comment:
        yield written_answers.in_a_box(entry.comment)
    if entry.has_changed:
        yield box("wrong", paragraph(CHANGED))
