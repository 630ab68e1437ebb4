"""The students' feedback in one zip, in the form that each platform's bulk upload needs."""

import io
import re
import zipfile
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

import nbformat

from puzzlekit.core.files import replacing
from puzzlekit.draw import documents
from puzzlekit.draw.markup import stack
from puzzlekit.grading.platforms.file_names import CANVAS, MOODLE
from puzzlekit.grading.platforms.intake import Submission
from puzzlekit.grading.reports.feedback import Page
from puzzlekit.grading.reports.style import style_of

UNSAFE_IN_FILE_NAMES = re.compile(r'[\x00-\x1f<>:"/\\|?*]')
MAX_NAME_LENGTH = 100
BY_HAND_FOLDER = "to send by hand"  # for pages that the student's platform cannot deliver


def write(path: Path, pages: Iterable[tuple[Submission, str, Page]]) -> None:
    """Write the zip. Each page comes with its submission, and the name of the marked upload."""
    used_names = set()
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        for submission, marked, page in pages:
            name, content = _entry(submission, marked, page)
            while name.casefold() in used_names:
                stem, _, suffix = name.rpartition(".")
                name = f"{stem}+.{suffix}"
            used_names.add(name.casefold())
            _add(archive, name, content)


def count_by_hand(path: Path) -> int:
    """How many pages in the zip no upload can deliver, although their work came by a platform."""
    with zipfile.ZipFile(path) as archive:
        return sum(name.startswith(f"{BY_HAND_FOLDER}/") for name in archive.namelist())


def _entry(submission: Submission, marked: str, page: Page) -> tuple[str, bytes]:
    """The name and the content of a student's file in the zip."""
    name = UNSAFE_IN_FILE_NAMES.sub("_", submission.name).strip(". ")
    name = name[:MAX_NAME_LENGTH] or "student"
    if submission.platform not in (CANVAS, MOODLE):
        return f"{name}.html", _as_html(page)

    name = name.replace("_", " ")  # both platforms find the ID by cutting at underscores
    if submission.platform == MOODLE and submission.id:
        return f"{name}_{submission.id}_assignsubmission_file_/feedback.html", _as_html(page)
    if submission.platform == CANVAS and submission.uploads:
        # Canvas gives the file the name of the student's own, so it must be of the same kind.
        upload = submission.upload_named(marked)
        suffix = PurePosixPath(submission.labelled_part(upload)).suffix.lower()
        if upload.attempt and suffix in FORMS:
            if name.isdigit():
                name = f"group {name}"
            prefix = f"{name}_{submission.id}_{upload.attempt}"
            return f"{prefix}_feedback{suffix}", FORMS[suffix](page)
    if submission.id:
        name = f"{name} ({submission.id})"
    return f"{BY_HAND_FOLDER}/{name}.html", _as_html(page)


def _add(archive: zipfile.ZipFile, name: str, content: bytes) -> None:
    entry = zipfile.ZipInfo(name)  # which has no date, so that a rerun gives the same zip
    archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def _as_html(page: Page) -> bytes:
    style = style_of("feedback", "written_answers")
    text = documents.document(
        page.title, *page.parts, kind="Feedback", subtitle=page.student, style=style
    )
    return text.encode("utf-8", "replace")


def _as_notebook(page: Page) -> bytes:
    markup = stack(documents.heading(page.whole_title, level=1), *page.parts).markup
    # It stays on one line, because after an empty line a student's text would be read as Markdown.
    one_line = "&#10;".join(markup.splitlines())
    wrapped = f'<div style="overflow-wrap:break-word">{one_line}</div>'
    cell = nbformat.v4.new_markdown_cell(wrapped, id="feedback")
    text: str = nbformat.writes(nbformat.v4.new_notebook(cells=[cell]))
    return text.encode("utf-8", "replace")


def _as_text(page: Page) -> bytes:
    paragraphs = [page.whole_title, *(part.text for part in page.parts)]
    return ("\n\n".join(paragraphs) + "\n").encode("utf-8", "replace")


def _as_comments(page: Page) -> bytes:
    return b"".join(b"# " + line + b"\n" for line in _as_text(page).splitlines())


def _as_zip(page: Page) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        _add(archive, "feedback.html", _as_html(page))
    return file.getvalue()


FORMS = {
    ".ipynb": _as_notebook,
    ".json": _as_notebook,
    ".html": _as_html,
    ".zip": _as_zip,
    ".py": _as_comments,
    ".txt": _as_text,
    ".md": _as_text,
}
