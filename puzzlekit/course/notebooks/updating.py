"""Carry a learner's answers into a corrected lesson, or start them afresh. Both keep a backup."""

import itertools
import re
from pathlib import Path
from typing import Any

import nbformat

from puzzlekit.core.errors import FileError, PuzzlekitError
from puzzlekit.core.files import replacing, shipped
from puzzlekit.course import catalogue
from puzzlekit.course.notebooks import handout
from puzzlekit.course.notebooks.answers import UNANSWERED, Work

BACKUPS = "backups"


def reset(folder: Path, lesson: str) -> str:
    path = folder / _name(lesson)
    return _replace(path, _fresh(lesson).read_bytes(), "is a fresh copy")


def update(folder: Path, lesson: str) -> str:
    """Answer cells and the learner's own cells are kept. Other edits stay only in the backup."""
    path, fresh = folder / _name(lesson), nbformat.read(_fresh(lesson), 4)
    try:
        work = Work.of(path.read_bytes())
    except (OSError, PuzzlekitError) as error:
        raise FileError(f"{path} cannot be read, and is left as it is. {error}") from None
    carried, kits = _answers(work, lesson), {cell.source for cell in fresh.cells}
    own: dict[str | None, list[Any]] = {}
    anchor = None
    for number, cell in enumerate(work.cells):
        anchor = next((id_ for id_, at in carried.items() if at == number), anchor)
        is_own = not re.fullmatch(r"\d\d-\d{3}", cell["id"]) and cell["source"] not in kits
        untouched = cell["id"].startswith("answer-") and _is_untouched(cell["source"])
        if is_own and cell["source"].strip() and number not in carried.values() and not untouched:
            own.setdefault(anchor, []).append(_new_cell(cell))
    cells, first = [], next(c.id for c in fresh.cells if c.id.startswith("answer-"))
    for cell in fresh.cells:
        cells += own.pop(None, []) if cell.id == first else []
        cell.source = work.cells[carried[cell.id]]["source"] if cell.id in carried else cell.source
        cells += [cell, *own.pop(cell.id, [])]
    fresh.cells = cells + list(itertools.chain(*own.values()))
    if [cell.source for cell in fresh.cells] == [cell["source"] for cell in work.cells]:
        return f"{path.name} is up to date."
    done = f"is updated, with {len(carried)} of your answers"
    return _replace(path, f"{nbformat.writes(fresh)}\n".encode(), done)


def _answers(work: Work, lesson: str) -> dict[str, int]:
    """For each answer cell of the lesson, the number of the learner's cell that belongs there."""
    found = {}
    for number, cell in enumerate(work.cells):
        question = re.match(r"\*\*Question (\d+)\.", cell["source"])
        id_ = f"answer-{lesson}-q{question[1]}" if question else cell["id"]
        if id_.startswith(f"answer-{lesson}-") and not _is_untouched(cell["source"]):
            found[id_] = number
    for exercise in catalogue.lesson(lesson).exercises:
        answer, id_ = work.definition(exercise.function), f"answer-{exercise.id.replace('.', '-')}"
        if answer and not answer.stub and answer.cell not in found.values():
            found[id_] = answer.cell
    return found


def _is_untouched(source: str) -> bool:
    statements = (
        Work.of(source.encode() or b"pass").statements if "YOUR CODE HERE" in source else []
    )
    is_stub = [s.stub and s.text.startswith("def ") for s in statements] == [True]
    return is_stub or source.rstrip().endswith(f"\n\n{UNANSWERED}")


def _new_cell(cell: dict[str, Any]) -> Any:
    makers: dict[str, Any] = {"code": nbformat.v4.new_code_cell, "raw": nbformat.v4.new_raw_cell}
    return makers.get(cell["cell_type"], nbformat.v4.new_markdown_cell)(cell["source"])


def _name(lesson: str) -> str:
    return catalogue.lesson(lesson).file_name


def _fresh(lesson: str) -> Path:
    path = shipped("lessons") / _name(lesson)
    if not path.exists():
        raise PuzzlekitError(f"This copy of the course does not have {path.name}.")
    return path


def _replace(path: Path, content: bytes, done: str) -> str:
    note = ""
    if path.exists():
        names = (path.parent / BACKUPS / f"{path.stem}.{n}.ipynb" for n in itertools.count(1))
        backup = next(name for name in names if not name.exists())
        with replacing(backup) as file:
            file.write(path.read_bytes())
        note = f" Your earlier one is {backup}."
    with replacing(path) as file:
        file.write(content)
    handout.note_copy(path.parent, path.name)
    return f"{path.name} {done}.{note}"
