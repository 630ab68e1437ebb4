"""Carry a learner's answers into a corrected lesson, or start them afresh. Both keep a backup."""

import itertools
import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell

from puzzlekit.core.errors import FileError, PuzzlekitError
from puzzlekit.core.files import replacing
from puzzlekit.course import catalogue, cell_ids
from puzzlekit.course.lesson import Lesson
from puzzlekit.course.notebooks import handout
from puzzlekit.course.notebooks.answers import UNANSWERED, ParsedNotebook
from puzzlekit.course.notebooks.cells import Cell

BACKUPS = "backups"

# A learner's own cells, by the ID of the answer that they follow; or by None, before any answer.
OwnCells = dict[str | None, list[NotebookNode]]


def reset(folder: Path, lesson_name: str) -> str:
    """Replace a learner's lesson with a fresh copy. Returns what to tell them."""
    lesson = _available(lesson_name)
    return _replace(folder, lesson, lesson.notebook_path.read_bytes(), "is a fresh copy")


def update(folder: Path, lesson_name: str) -> str:
    """Replace a learner's lesson with the current one. Returns what to tell them.

    Their answers and their own cells are carried over. Other edits stay only in the backup.
    """
    lesson = _available(lesson_name)
    path = folder / lesson.file_name
    fresh = nbformat.read(lesson.notebook_path, 4)
    try:
        theirs = ParsedNotebook.read(path)
    except (OSError, PuzzlekitError) as error:
        raise FileError(f"{path} cannot be read, and is left as it is. {error}") from None

    answers = _answer_cells(theirs, lesson)
    own_cells = _own_cells(theirs, answers, fresh)
    for cell in fresh.cells:
        if cell.id in answers:
            cell.source = theirs.cells[answers[cell.id]].source
    fresh.cells = _with_own_cells(fresh.cells, own_cells)

    if [cell.source for cell in fresh.cells] == [cell.source for cell in theirs.cells]:
        return f"{path.name} is up to date."
    content = f"{nbformat.writes(fresh)}\n".encode()
    return _replace(folder, lesson, content, f"is updated, with {len(answers)} of your answers")


def _answer_cells(theirs: ParsedNotebook, lesson: Lesson) -> dict[str, int]:
    """For the ID of each answer cell, the index of the learner's cell that belongs there."""
    found = {}
    for index, cell in enumerate(theirs.cells):
        question = re.match(r"\*\*Question (\d+)\.", cell.source)
        item = f"{lesson.number}.q{question[1]}" if question else cell_ids.answered_by(cell.id)
        if item and item.startswith(f"{lesson.number}.") and not _is_untouched(cell.source):
            found[cell_ids.answer(item)] = index
    for exercise in lesson.exercises:
        answer = theirs.definition(exercise.function)
        if answer and not answer.is_stub and answer.cell not in found.values():
            found[cell_ids.answer(exercise.id)] = answer.cell
    return found


def _own_cells(theirs: ParsedNotebook, answers: dict[str, int], fresh: NotebookNode) -> OwnCells:
    """The cells that the learner has added."""
    answer_at = {index: cell_id for cell_id, index in answers.items()}
    lessons_sources = {cell.source for cell in fresh.cells}
    own_cells: OwnCells = {}
    last_answer = None
    for index, cell in enumerate(theirs.cells):
        if index in answer_at:
            last_answer = answer_at[index]
            continue
        is_lessons = cell_ids.is_numbered(cell.id) or cell.source in lessons_sources
        is_unanswered = cell_ids.answered_by(cell.id) and _is_untouched(cell.source)
        if cell.source.strip() and not is_lessons and not is_unanswered:
            own_cells.setdefault(last_answer, []).append(_new_cell(cell))
    return own_cells


def _with_own_cells(cells: list[NotebookNode], own_cells: OwnCells) -> list[NotebookNode]:
    """The lesson's cells, with each of the learner's after the answer that it followed."""
    waiting = dict(own_cells)
    merged = []
    for cell in cells:
        if cell_ids.answered_by(cell.id):
            merged += waiting.pop(None, [])
        merged.append(cell)
        merged += waiting.pop(cell.id, [])
    for orphans in waiting.values():  # they followed an answer that the lesson no longer has
        merged += orphans
    return merged


def _is_untouched(source: str) -> bool:
    """Whether an answer cell still holds only its stub, or only its question."""
    if source.rstrip().endswith(f"\n\n{UNANSWERED}"):
        return True
    if "YOUR CODE HERE" not in source:
        return False
    statements = ParsedNotebook.from_code(source).statements
    return len(statements) == 1 and statements[0].is_stub and statements[0].text.startswith("def ")


def _new_cell(cell: Cell) -> NotebookNode:
    new: NotebookNode
    if cell.cell_type == "code":
        new = new_code_cell(cell.source)
    elif cell.cell_type == "raw":
        new = new_raw_cell(cell.source)
    else:
        new = new_markdown_cell(cell.source)
    return new


def _available(lesson_name: str) -> Lesson:
    lesson = catalogue.lesson(lesson_name)
    if not lesson.notebook_path.exists():
        raise PuzzlekitError(f"This copy of the course does not have {lesson.file_name}.")
    return lesson


def _replace(folder: Path, lesson: Lesson, content: bytes, outcome: str) -> str:
    path = folder / lesson.file_name
    message = f"{path.name} {outcome}."
    if path.exists():
        backup = _back_up(path)
        message += f" Your earlier one is {backup}."
    with replacing(path) as file:
        file.write(content)
    handout.note_copy(folder, lesson)
    return message


def _back_up(path: Path) -> Path:
    candidates = (path.parent / BACKUPS / f"{path.stem}.{n}.ipynb" for n in itertools.count(1))
    backup = next(candidate for candidate in candidates if not candidate.exists())
    with replacing(backup) as file:
        file.write(path.read_bytes())
    return backup
