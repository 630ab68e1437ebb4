"""A class's download, as a submission for each student: Canvas, Moodle, Blackboard, or by hand."""

import datetime
import re
import shutil
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from puzzlekit.core.errors import PuzzlekitError

MAX_BYTES, MAX_FILE_BYTES, MAX_FILES, MAX_NESTING = 4000 * 2**20, 100 * 2**20, 50_000, 3
LITTER = re.compile(r"__MACOSX|__pycache__|\..*|Thumbs\.db|desktop\.ini|backups")
UNREADABLE = (OSError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, NotImplementedError)
_ATTACHMENT = r"(?P<attempt>\d+)_"
PLATFORMS = {
    "Moodle": r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_[a-z]+(_.*)?",
    "Blackboard": r".+?_(?P<id>[^_]+)_attempt_(?P<time>\d{4}(-\d\d){5})(_.*|\.txt)",
    "Canvas, anonymous": rf"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[^_]+)_({_ATTACHMENT})?.+",
    "Canvas": rf"(?P<name>.+?)(?P<late>_LATE)?_(?P<id>\d+)_({_ATTACHMENT}.+|(text|link)\.html)",
}

Parts = tuple[str, ...]


class Upload(NamedTuple):
    name: str  # within the download
    path: Path | None  # None if it could not be unpacked
    problem: str = ""
    attempt: int = 0  # later ones are larger
    handed_in: datetime.datetime | None = None
    late: bool = False


@dataclass
class Submission:
    name: str
    id: str  # the platform's; or "" by hand
    platform: str
    uploads: list[Upload] = field(default_factory=list)

    @property
    def student(self) -> str:
        return f"{self.name} ({self.id})" if self.id and self.id != self.name else self.name

    def stored(self) -> list[Any]:
        uploads = [
            (u.name, u.attempt, u.handed_in and u.handed_in.isoformat(), u.late)
            for u in self.uploads
        ]
        return [self.name, self.id, self.platform, uploads]

    @classmethod
    def restored(cls, stored: list[Any]) -> "Submission":
        name, id_, platform, uploads = stored
        kept = [
            Upload(file, None, "", attempt, time and datetime.datetime.fromisoformat(time), late)
            for file, attempt, time, late in uploads
        ]
        return cls(name, id_, platform, kept)


def collect(source: Path, scratch: Path, skip: tuple[Path, ...] = ()) -> list[Submission]:
    """Zips are unpacked into `scratch`, under names of our own."""
    if not source.exists():
        raise PuzzlekitError(f"There is no {source}. Give a folder or a zip of submissions.")
    unpacker = _Unpacker(scratch, [path.resolve() for path in skip])
    if source.is_dir():
        files = list(unpacker.folder(source))
        if len(files) == 1 and files[0][0][-1].lower().endswith(".zip"):
            return collect(source.joinpath(*files[0][0]), scratch)
    elif source.suffix.lower() == ".zip":
        files = _unwrapped(unpacker.archive(source, source.name))
    else:
        files = [((source.name,), source, "")]
    files = [inner for file in files for inner in unpacker.opened(*file, depth=1)]
    found: dict[tuple[str, str], Submission] = {}
    assignment = _assignment([parts[-1] for parts, _, _ in files])
    for parts, path, problem in sorted(files, key=lambda file: file[0]):
        who, upload = _identified(parts, assignment, Upload("/".join(parts), path, problem))
        found.setdefault((who.name, who.id), who).uploads.append(upload)
    if not found:
        raise PuzzlekitError(f"{source} holds no submissions.")
    return sorted(found.values(), key=lambda submission: submission.student.casefold())


File = tuple[Parts, Path | None, str]


@dataclass
class _Unpacker:
    scratch: Path
    skip: list[Path]
    size: int = 0
    count: int = 0
    unpacked: int = 0

    def folder(self, folder: Path, parts: Parts = ()) -> Iterator[File]:
        """Links are not followed: one could lead to another student's work."""
        for path in folder.iterdir():
            here = (
                *parts,
                unicodedata.normalize("NFC", path.name.encode(errors="replace").decode()),
            )
            if LITTER.fullmatch(path.name) or path.resolve() in self.skip:
                continue
            self._count(0, str(folder))
            if path.is_symlink():
                yield here, None, "It is a link, not a file."
            elif path.is_dir():
                yield from list(self.folder(path, here)) or [(here, None, "The folder is empty.")]
            elif path.is_file():
                yield here, path, ""

    def opened(self, parts: Parts, path: Path | None, problem: str, depth: int) -> Iterator[File]:
        """A student's bad zip costs only that student."""
        if path and path.stat().st_size > MAX_FILE_BYTES:
            yield parts, None, _TOO_LARGE
        elif path and parts[-1].lower().endswith(".zip") and depth <= MAX_NESTING:
            try:
                for inner, file, why in self.archive(path, parts[-1]) or [
                    (("",), None, "The zip is empty.")
                ]:
                    yield from self.opened((*parts, *inner), file, why, depth + 1)
            except PuzzlekitError as error:
                yield parts, None, str(error)
        else:
            yield parts, path, problem

    def archive(self, path: Path, name: str) -> list[File]:
        try:
            with zipfile.ZipFile(path) as archive:
                entries = [(_parts(entry, name), entry) for entry in archive.infolist()]
                kept = [
                    (p, e)
                    for p, e in entries
                    if not e.is_dir() and not any(map(LITTER.fullmatch, p))
                ]
                self._count(sum(entry.file_size for _, entry in kept), name, len(kept))
                return [(parts, *self._unpacked(archive, entry)) for parts, entry in kept]
        except UNREADABLE as error:
            raise PuzzlekitError(f"{name} is not a zip that can be read ({error}).") from None

    def _unpacked(
        self, archive: zipfile.ZipFile, entry: zipfile.ZipInfo
    ) -> tuple[Path | None, str]:
        if entry.file_size > MAX_FILE_BYTES:
            return None, _TOO_LARGE
        self.unpacked += 1
        target = self.scratch / str(self.unpacked)
        try:
            with archive.open(entry) as packed, target.open("wb") as out:
                shutil.copyfileobj(packed, out)
        except UNREADABLE as error:
            return None, f"It cannot be unpacked ({error})."
        return target, ""

    def _count(self, size: int, name: str, files: int = 1) -> None:
        if self.size + size > MAX_BYTES or self.count + files > MAX_FILES:
            raise PuzzlekitError(
                f"{name} is too large: the limits for a class are {MAX_BYTES >> 20:,} MB unpacked, "
                f"and {MAX_FILES:,} files."
            )
        self.size, self.count = self.size + size, self.count + files


_TOO_LARGE = f"It is larger than {MAX_FILE_BYTES >> 20} MB."


def _parts(entry: zipfile.ZipInfo, archive: str) -> Parts:
    name = entry.filename
    if not entry.flag_bits & 0x800:  # many programs write UTF-8 without saying so
        as_utf8 = name.encode("cp437").decode("utf-8", "replace")
        name = name if "\ufffd" in as_utf8 else as_utf8
    path = PurePosixPath(unicodedata.normalize("NFC", name).replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or re.match(r"[A-Za-z]:", name):
        raise PuzzlekitError(f"{archive} holds a path that leaves its folder: {name[:100]!r}.")
    return path.parts


def _unwrapped(files: list[File]) -> list[File]:
    """A folder that has been zipped brings its own name, which is no student's."""
    while len({p[0] for p, _, _ in files}) == 1 and len({p[1:2] for p, _, _ in files}) > 1:
        if any(re.fullmatch(pattern, files[0][0][0]) for pattern in PLATFORMS.values()):
            break
        files = [(parts[1:] or parts, path, problem) for parts, path, problem in files]
    return files


def _assignment(names: list[str]) -> str:
    """Blackboard's title for it. It may hold underscores, as usernames do, but all share it."""
    heads = {name.partition("_attempt_")[0] for name in names if "_attempt_" in name}
    shared = list(zip(*(head.split("_")[:-1] for head in heads), strict=False))
    count = next((n for n, words in enumerate(shared) if len(set(words)) > 1), len(shared))
    return "".join(f"{words[0]}_" for words in shared[:count])


def _identified(parts: Parts, assignment: str, upload: Upload) -> tuple[Submission, Upload]:
    for part in parts:
        for platform, pattern in PLATFORMS.items():
            if not (match := re.fullmatch(pattern, part)):
                continue
            found = match.groupdict()
            upload = upload._replace(
                late=bool(found.get("late")), attempt=int(found.get("attempt") or 0)
            )
            if platform != "Blackboard":
                return Submission(found["name"], found["id"], platform.partition(",")[0]), upload
            username = part.removeprefix(assignment).partition("_attempt_")[0]
            try:
                time = datetime.datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S")
            except ValueError:
                continue
            attempt = int(found["time"].replace("-", ""))
            return Submission(username, username, platform), upload._replace(
                attempt=attempt, handed_in=time
            )
    is_folder = len(parts) > 1 and not parts[0].lower().endswith(".zip")
    stem = (
        parts[0]
        if is_folder
        else re.sub(r"(\.(ipynb|json|txt|py|zip|pdf|html|docx))+$", "", parts[0], flags=re.I)
    )
    return Submission(stem, "", "by hand"), upload
