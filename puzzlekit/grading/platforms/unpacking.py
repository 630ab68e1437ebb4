"""The files in a class's download, out of all its folders and zips."""

import contextlib
import lzma
import re
import shutil
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from puzzlekit.core.errors import PuzzlekitError

MAX_BYTES = 4000 * 2**20  # for a whole class, unpacked
MAX_FILES = 50_000
MAX_FILE_BYTES = 100 * 2**20
MAX_NESTING = 3  # zips within zips
TOO_LARGE = f"It is larger than {MAX_FILE_BYTES // 2**20} MB."

IGNORED = re.compile(r"__MACOSX|__pycache__|\..*|Thumbs\.db|desktop\.ini|backups")
ZIP_ERRORS = (
    OSError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    RuntimeError,
    EOFError,
    NotImplementedError,
    UnicodeError,
)
UTF8_FLAG = 0x800  # set in a zip's entry whose name is in UTF-8

Parts = tuple[str, ...]


class File(NamedTuple):
    parts: Parts  # its path within the download
    path: Path | None  # where it can be read, if it can
    problem: str = ""  # why it cannot

    @property
    def name(self) -> str:
        return self.parts[-1]


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


class Unpacker:
    """Lists files, within the limits. Zips are unpacked into `scratch`, under names of our own."""

    def __init__(self, scratch: Path, skip: Sequence[Path]) -> None:
        self._scratch = scratch
        self._skip = [path.resolve() for path in skip]
        self._bytes_seen = 0
        self._files_seen = 0
        self._files_extracted = 0

    def files_in_folder(self, folder: Path, parts: Parts = ()) -> Iterator[File]:
        """The files below a folder. A link is not followed, as it could lead to another's work."""
        for path in folder.iterdir():
            if IGNORED.fullmatch(path.name) or path.resolve() in self._skip:
                continue
            self._count(str(folder), files=1, size=0)
            name = unicodedata.normalize("NFC", path.name.encode(errors="replace").decode())
            here = (*parts, name)
            if path.is_symlink():
                yield File(here, None, "It is a link, not a file.")
            elif path.is_dir():
                inside = list(self.files_in_folder(path, here))
                yield from inside or [File(here, None, "The folder is empty.")]
            elif path.is_file():
                yield File(here, path)

    def files_in_zip(self, path: Path, name: str) -> list[File]:
        """Unpack a zip. If it is damaged or too large, a PuzzlekitError calls it by `name`."""
        try:
            with zipfile.ZipFile(path) as archive:
                wanted = []
                for entry in archive.infolist():
                    parts = _safe_parts(entry, name)
                    is_folder = not parts or entry.filename.endswith(("/", "\\"))
                    if not is_folder and not any(map(IGNORED.fullmatch, parts)):
                        wanted.append((parts, entry))
                size = sum(entry.file_size for _, entry in wanted)
                self._count(name, files=len(wanted), size=size)
                return [self._extract(archive, entry, parts) for parts, entry in wanted]
        except ZIP_ERRORS as error:
            raise PuzzlekitError(f"{name} is not a zip that can be read ({error}).") from None

    def expand(self, file: File, depth: int = 1) -> Iterator[File]:
        """A student's file; or all that is in it, if it is a zip. A bad zip costs only them."""
        if file.path and file.path.stat().st_size > MAX_FILE_BYTES:
            yield File(file.parts, None, TOO_LARGE)
        elif file.path and is_zip(file.name) and depth <= MAX_NESTING:
            try:
                inside = self.files_in_zip(file.path, file.name)
            except PuzzlekitError as error:
                yield File(file.parts, None, str(error))
                return
            for inner in inside or [File(("",), None, "The zip is empty.")]:
                nested = File(file.parts + inner.parts, inner.path, inner.problem)
                yield from self.expand(nested, depth + 1)
        else:
            yield file

    def _extract(self, archive: zipfile.ZipFile, entry: zipfile.ZipInfo, parts: Parts) -> File:
        if entry.file_size > MAX_FILE_BYTES:
            return File(parts, None, TOO_LARGE)
        self._files_extracted += 1
        target = self._scratch / str(self._files_extracted)
        try:
            with archive.open(entry) as packed, target.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
        except ZIP_ERRORS as error:
            return File(parts, None, f"It cannot be unpacked ({error}).")
        return File(parts, target)

    def _count(self, name: str, files: int, size: int) -> None:
        if self._bytes_seen + size > MAX_BYTES or self._files_seen + files > MAX_FILES:
            raise PuzzlekitError(
                f"{name} is too large: the limits for a class are "
                f"{MAX_BYTES // 2**20:,} MB unpacked, and {MAX_FILES:,} files."
            )
        self._bytes_seen += size
        self._files_seen += files


def _safe_parts(entry: zipfile.ZipInfo, archive_name: str) -> Parts:
    """The path of a zip's entry. One that would leave the zip's folder is refused."""
    name = entry.filename
    if not entry.flag_bits & UTF8_FLAG:  # many programs write UTF-8 without saying so
        # It is not cp437 if Python 3.12 or later has taken it from the zip's Unicode field.
        with contextlib.suppress(UnicodeError):
            name = name.encode("cp437").decode("utf-8")
    path = PurePosixPath(unicodedata.normalize("NFC", name).replace("\\", "/"))
    has_drive = re.match(r"[A-Za-z]:", name)
    if path.is_absolute() or has_drive or ".." in path.parts:
        raise PuzzlekitError(f"{archive_name} holds a path that leaves its folder: {name[:100]!r}.")
    return path.parts
