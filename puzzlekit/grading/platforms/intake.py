"""A class's download, as a submission for each student: Canvas, Moodle, Blackboard, or by hand.

Each platform says whose a file is in its name, or in the name of its folder:

    Canvas        lopezana_LATE_11_950_work.ipynb
    Moodle        Ana López_7_assignsubmission_file_/work.ipynb
    Blackboard    Lab 1_alopez_attempt_2027-01-02-03-04-05_work.ipynb
    by hand       ana/work.ipynb, or ana.ipynb
"""

import datetime
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.grading.platforms.unpacking import File, Unpacker, is_zip

CANVAS = "Canvas"
MOODLE = "Moodle"
BLACKBOARD = "Blackboard"
BY_HAND = "by hand"

ANONYMOUS = "anon"  # the name of every student, when Canvas grades anonymously
NAME_PATTERNS = [
    (MOODLE, r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_[a-z]+(_.*)?"),
    (BLACKBOARD, r".+?_(?P<id>[^_]+)_attempt_(?P<time>\d{4}(-\d\d){5})(_.*|\.txt)"),
    (CANVAS, rf"(?P<late>LATE_)?(?P<name>{ANONYMOUS})_(?P<id>[^_]+)_((?P<attempt>\d+)_)?.+"),
    (CANVAS, r"(?P<name>.+?)(?P<late>_LATE)?_(?P<id>\d+)_((?P<attempt>\d+)_.+|(text|link)\.html)"),
]
SUFFIXES = re.compile(r"(\.(ipynb|json|txt|py|zip|pdf|html|docx))+$", re.IGNORECASE)


class Upload(NamedTuple):
    """One file that a student has handed in."""

    name: str  # its path within the download
    path: Path | None  # where it can be read, if it can
    problem: str = ""  # why it cannot
    attempt: int = 0  # later ones are larger
    handed_in: datetime.datetime | None = None
    late: bool = False


@dataclass
class Submission:
    """All that one student has handed in."""

    name: str
    id: str  # the platform's; or "" by hand
    platform: str
    uploads: list[Upload] = field(default_factory=list)

    @property
    def student(self) -> str:
        """What grades.csv calls the student."""
        if self.id and self.id != self.name:
            return f"{self.name} ({self.id})"
        return self.name

    @property
    def known_as(self) -> list[str]:
        """Every way in which an instructor may name the student, in lower case."""
        return [name.casefold() for name in (self.student, self.name, self.id)]

    def upload_named(self, name: str) -> Upload:
        """The upload of this name; or the last one, if that is not in this download."""
        return next((upload for upload in self.uploads if upload.name == name), self.uploads[-1])

    def is_receipt(self, upload: Upload) -> bool:
        """Whether an upload is the note that Blackboard adds, whose name ends with its time."""
        return self.platform == BLACKBOARD and bool(re.search(r"\d\d\.txt\Z", upload.name))

    def to_stored(self) -> list[Any]:
        """All but the files themselves, for JSON."""
        uploads = []
        for upload in self.uploads:
            handed_in = upload.handed_in.isoformat() if upload.handed_in else None
            uploads.append((upload.name, upload.attempt, handed_in, upload.late))
        return [self.name, self.id, self.platform, uploads]

    @classmethod
    def from_stored(cls, stored: list[Any]) -> Self:
        """The submission that `to_stored` described."""
        name, id_, platform, stored_uploads = stored
        uploads = []
        for file_name, attempt, time, late in stored_uploads:
            handed_in = datetime.datetime.fromisoformat(time) if time else None
            uploads.append(Upload(file_name, None, "", attempt, handed_in, late))
        return cls(name, id_, platform, uploads)


def collect(source: Path, scratch: Path, skip: Sequence[Path] = ()) -> list[Submission]:
    """The submissions in a folder or a zip, by name. Zips are unpacked into `scratch`."""
    if not source.exists():
        raise PuzzlekitError(f"There is no {source}. Give a folder or a zip of submissions.")
    unpacker = Unpacker(scratch, skip)
    if source.is_dir():
        files = list(unpacker.files_in_folder(source))
        if len(files) == 1 and is_zip(files[0].name):
            return collect(source.joinpath(*files[0].parts), scratch)
    elif source.suffix.lower() == ".zip":
        files = _without_outer_folders(unpacker.files_in_zip(source, source.name))
    else:
        files = [File((source.name,), source)]
    files = [inner for file in files for inner in unpacker.expand(file)]
    if not files:
        raise PuzzlekitError(f"{source} holds no submissions.")

    prefix = _blackboard_prefix([file.name for file in files])
    submissions: dict[tuple[str, str], Submission] = {}
    for file in sorted(files, key=lambda file: file.parts):
        owner, upload = _identify(file, prefix)
        submission = submissions.setdefault((owner.name, owner.id), owner)
        submission.uploads.append(upload)
    return sorted(submissions.values(), key=lambda submission: submission.student.casefold())


def _without_outer_folders(files: list[File]) -> list[File]:
    """The files without the name that a zipped folder brings with it, which is no student's."""
    while _share_an_outer_folder(files):
        files = [File(file.parts[1:] or file.parts, file.path, file.problem) for file in files]
    return files


def _share_an_outer_folder(files: list[File]) -> bool:
    first_level = {file.parts[0] for file in files}
    second_level = {file.parts[1:2] for file in files}
    if len(first_level) != 1 or len(second_level) == 1:
        return False
    [folder] = first_level
    return not any(re.fullmatch(pattern, folder) for _, pattern in NAME_PATTERNS)


def _blackboard_prefix(names: list[str]) -> str:
    """The assignment's title, with which Blackboard starts every name.

    Both it and the username after it may hold underscores, so it is the words that all share.
    """
    heads = {name.partition("_attempt_")[0] for name in names if "_attempt_" in name}
    word_lists = [head.split("_")[:-1] for head in heads]  # the last word is surely a username's
    prefix = ""
    for words in zip(*word_lists, strict=False):
        if len(set(words)) > 1:
            break
        prefix += f"{words[0]}_"
    return prefix


def _identify(file: File, blackboard_prefix: str) -> tuple[Submission, Upload]:
    """Whose a file is, as a submission that is still empty; and the file as their upload."""
    upload = Upload("/".join(file.parts), file.path, file.problem)
    for part in file.parts:
        for platform, pattern in NAME_PATTERNS:
            match = re.fullmatch(pattern, part)
            if not match:
                continue
            fields = match.groupdict()
            if platform != BLACKBOARD:
                attempt = int(fields.get("attempt") or 0)
                upload = upload._replace(attempt=attempt, late=bool(fields.get("late")))
                return Submission(fields["name"], fields["id"], platform), upload
            try:
                handed_in = datetime.datetime.strptime(fields["time"], "%Y-%m-%d-%H-%M-%S")
            except ValueError:
                continue
            username = part.removeprefix(blackboard_prefix).partition("_attempt_")[0]
            attempt = int(fields["time"].replace("-", ""))
            upload = upload._replace(attempt=attempt, handed_in=handed_in)
            return Submission(username, username, platform), upload

    top = file.parts[0]
    is_folder = len(file.parts) > 1 and not is_zip(top)
    name = top if is_folder else SUFFIXES.sub("", top)
    return Submission(name, "", BY_HAND), upload
