"""Copy the lessons to a learner's folder, and never over their work."""

import hashlib
import os
from pathlib import Path

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.core.files import Format, replacing, shipped
from puzzlekit.course.progress.records import FOLDER

COPIES = Format("copies", 1)  # for each lesson, a hash of what was last copied here


def copy_lessons(folder: Path) -> dict[str, str]:
    """For each lesson's file name: "copied", "updated", "unchanged", "kept" or "kept, outdated"."""
    if os.path.isfile(folder):  # noqa: PTH113 (Path.is_file raises where it may not look)
        raise PuzzlekitError(f"{folder} is a file. Name a folder for the lessons.")
    if folder.resolve() in (shipped("lessons").resolve(), shipped("solutions").resolve()):
        raise PuzzlekitError(
            f"{folder} holds generated files. Name a folder of your own to work in."
        )
    lessons = sorted(shipped("lessons").glob("*.ipynb"))
    if not lessons:
        raise PuzzlekitError(f"{shipped('lessons')} holds no lessons. Download the course again.")
    ledger = folder / FOLDER / "copies.json"
    before = _copied(ledger)
    hashes, outcomes = dict(before), {}
    for lesson in lessons:
        target, new, old = folder / lesson.name, _hash(lesson), before.get(lesson.name)
        theirs = _hash(target) if os.path.lexists(target) else None
        if theirs not in (None, new, old):
            outcomes[lesson.name] = "kept" if old in (new, None) else "kept, outdated"
            continue
        outcomes[lesson.name] = {None: "copied", new: "unchanged"}.get(theirs, "updated")
        if theirs != new:
            with replacing(target) as file:
                file.write(lesson.read_bytes())
        hashes[lesson.name] = new
    if hashes != before:
        COPIES.write(ledger, {"lessons": hashes}, indent=1)
    return outcomes


def note_copy(folder: Path, name: str) -> None:
    """This lesson now rests on the course's current version."""
    ledger = folder / FOLDER / "copies.json"
    COPIES.write(
        ledger, {"lessons": _copied(ledger) | {name: _hash(shipped("lessons") / name)}}, indent=1
    )


def _copied(ledger: Path) -> dict[str, str]:
    try:
        return dict(COPIES.read(ledger)["lessons"])
    except (KeyError, TypeError, ValueError):
        return {}  # then every file that differs counts as the learner's own


def _hash(path: Path) -> str:
    try:
        return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()
    except OSError:
        return "unreadable"
