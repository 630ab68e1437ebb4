"""Put a built site into the user's folder: whole or not at all, and never over their own files.

The folder keeps a record with a hash of each file that we wrote. A file is ours only while it has
that hash.
"""

import contextlib
import hashlib
import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from puzzlekit.core.errors import FileError
from puzzlekit.core.files import Format

RECORD = Format("export", 1)
RECORD_NAME = "_static/puzzlekit-export.json"
DRAFT = ".unfinished-export"  # a folder inside the site, where its next version waits
NO_JEKYLL = ".nojekyll"  # without this file, GitHub Pages leaves out the folder _static
EARLY_MARK = b"<!-- exported by puzzlekit -->"  # the first exports had this, and no record

Hashes = dict[str, list[str]]  # for each file's name, the hashes under which it is ours


def publish(site: Path, folder: Path) -> None:
    """Make the folder hold the site, in place of any earlier export."""
    try:
        files = sorted(path for path in site.rglob("*") if path.is_file())
        new = {path.relative_to(site).as_posix(): [_hash(path)] for path in files}
        old = _earlier_files(folder)
        either = {name: [*old.get(name, []), *new.get(name, [])] for name in old | new}
        _refuse_unless_ours(folder, either)
        _replace(site, folder, new, either)
        if not os.path.lexists(folder / NO_JEKYLL):
            (folder / NO_JEKYLL).touch()
    except OSError as error:
        # copytree goes on after a failure, and then lists them all.
        cause = error.args[0][0][-1] if isinstance(error, shutil.Error) else error
        raise FileError(
            f"Cannot write {folder}: {cause}. Any earlier export there is as it was."
        ) from error


def refuse_other_files(folder: Path, names: Iterable[str]) -> None:
    """Refuse a folder in which a file with one of these names is not from an earlier export."""
    try:
        old = _earlier_files(folder)
        _refuse_unless_ours(folder, {name: old.get(name, []) for name in names})
    except OSError as error:
        raise FileError(f"Cannot read {folder}: {error.strerror}. Name another folder.") from error


def _refuse_unless_ours(folder: Path, hashes: Hashes) -> None:
    for name, known in hashes.items():
        path = folder / name
        for parent in path.parents:
            if os.path.lexists(parent) and not parent.is_dir():
                raise FileError(f"{parent} is a file, and not a folder. Name another folder.")
        if not os.path.lexists(path):
            continue
        if path.is_symlink() or not path.is_file() or _hash(path) not in known:
            raise FileError(
                f"{path} is not from an earlier export, or it has been changed since. "
                "Move it away, or name another folder."
            )


def _earlier_files(folder: Path) -> Hashes:
    """The files of earlier exports that are still in the folder."""
    hashes = {path.name: [_hash(path)] for path in folder.glob("*.html") if _is_early_page(path)}
    record = folder / RECORD_NAME
    if record.exists():
        fields = RECORD.read(record)
        with RECORD.reading(record):
            for name, known in fields["files"].items():
                path = folder / name
                is_inside = not Path(name).anchor and ".." not in Path(name).parts
                if is_inside and path.is_file():
                    hashes[name] = [*hashes.get(name, []), *known]
    return hashes


def _is_early_page(path: Path) -> bool:
    """A user's copy of such a page has another name, which its title does not match."""
    if not path.is_file():
        return False
    content = path.read_bytes()
    return EARLY_MARK in content and f"<title>puzzlekit: {path.stem}</title>".encode() in content


def _replace(site: Path, folder: Path, new: Hashes, either: Hashes) -> None:
    draft = folder / DRAFT
    shutil.rmtree(draft, ignore_errors=True)
    moves: list[tuple[Path, Path]] = []
    try:
        shutil.copytree(site, draft / "new", copy_function=shutil.copyfile)
        # If we are killed from here on, the next export still knows both versions of each file.
        RECORD.write(folder / RECORD_NAME, {"files": either}, indent=1)
        for name in either:
            if (folder / name).exists():
                _move(folder / name, draft / "old" / name, moves)
            if name in new:
                _move(draft / "new" / name, folder / name, moves)
        RECORD.write(folder / RECORD_NAME, {"files": new}, indent=1)
    except BaseException:  # Ctrl-C too
        for origin, destination in reversed(moves):
            with contextlib.suppress(FileNotFoundError):
                destination.replace(origin)
        shutil.rmtree(draft, ignore_errors=True)
        raise
    _remove_draft(draft)
    _remove_empty_folders(folder, either.keys() - new.keys())


def _move(origin: Path, destination: Path, moves: list[tuple[Path, Path]]) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    moves.append((origin, destination))
    origin.replace(destination)


def _remove_draft(draft: Path) -> None:
    shutil.rmtree(draft, ignore_errors=True)
    if draft.exists():
        raise FileError(
            f"The book is written, but {draft} could not be removed. It holds the earlier export, "
            "perhaps with solutions. Delete it before you publish the book."
        )


def _remove_empty_folders(folder: Path, removed: Iterable[str]) -> None:
    for name in removed:
        for parent in Path(name).parents[:-1]:
            with contextlib.suppress(OSError):  # then it is not empty
                (folder / parent).rmdir()


def _hash(path: Path) -> str:
    """Git on Windows may change the ends of a published file's lines."""
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()
