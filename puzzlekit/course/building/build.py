"""From solutions/source to everything that is generated: lessons, solutions and exercise keys."""

import os
import tempfile
import tomllib
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.core.files import shipped, write_text
from puzzlekit.course import catalogue
from puzzlekit.course.building.source import Source
from puzzlekit.course.checking import marking
from puzzlekit.course.checking.asking import ask
from puzzlekit.course.checking.exercise import Exercise, failed

CELL_SECONDS = 900
WIDGET = "application/vnd.jupyter.widget-view+json"


def notebook_path(folder: str, lesson: str) -> Path:
    return shipped(folder) / f"{catalogue.LESSONS[lesson]}.ipynb"


def build(lesson: str) -> list[Path]:
    """Write the lesson's three files, and return them."""
    if not (shipped("lessons").parent / "tests").exists():
        raise PuzzlekitError(
            "Lessons are built in a checkout of puzzlekit, not in an installed copy."
        )
    source = Source.read(lesson)
    paths = [
        catalogue.key_path(lesson),
        *(notebook_path(f, lesson) for f in ("lessons", "solutions")),
    ]
    write_text(paths[0], keys_text(source))
    worked = executed(source.notebook(worked=True))
    write_text(paths[1], text_of(source.notebook(worked=False)))
    write_text(paths[2], text_of(worked))
    return paths


def text_of(notebook: NotebookNode) -> str:
    return f"{nbformat.writes(notebook)}\n"


def keys_text(source: Source) -> str:
    """The keys, from the source and from the hints and mistakes in the TOML file beside it."""
    notes, exercises = notes_of(source.lesson), catalogue.exercises_of(source.lesson)
    return catalogue.KEY.dumps(
        {"exercises": {e.id: key_for(e, source, notes[e.id]) for e in exercises}}
    )


def notes_of(lesson: str) -> dict[str, Any]:
    path = catalogue.source_path(lesson).with_suffix(".toml")
    try:
        notes = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return notes | {e.id: notes[e.id] for e in catalogue.exercises_of(lesson)}
    except (OSError, tomllib.TOMLDecodeError, KeyError) as error:
        raise PuzzlekitError(f"{path.name}: {type(error).__name__}: {error}") from error


def key_for(
    exercise: Exercise, source: Source, notes: dict[str, Any], seed: int = marking.PUBLIC_SEED
) -> dict[str, Any]:
    def answers_of(cell: str) -> marking.Answers:
        function = source.run(cell)[exercise.function]
        return marking.examine(exercise, lambda case: ask(exercise, function, case)[0], seed)

    cell = source.answer_cell(exercise.id)
    key: dict[str, Any] = {"hints": notes["hints"], "expected": answers_of(cell)}
    for mark in marking.mark(exercise, key["expected"], key, seed):
        if not mark.right:
            raise PuzzlekitError(f"The solution of {exercise.id} fails its own check: {mark.got}")
    mistakes = []
    for mistake in notes["mistakes"]:
        if mistake["right"] not in cell:
            raise PuzzlekitError(f"The solution of {exercise.id} has no {mistake['right']!r}.")
        answers = answers_of(cell.replace(mistake["right"], mistake["wrong"]))
        shows_in = [m.part.name for m in marking.mark(exercise, answers, key, seed) if not m.right]
        if not shows_in and seed == marking.PUBLIC_SEED:
            raise PuzzlekitError(f"No case of {exercise.id} catches this: {mistake['says']}")
        # An error's wording differs between Python versions, so only its type is kept.
        kept = {
            n: [{"error": a["error"]} if failed(a) else a for a in answers[n]] for n in shows_in
        }
        mistakes.append({"says": mistake["says"], "answers": kept})
    return key | {"mistakes": mistakes}


def executed(notebook: NotebookNode) -> NotebookNode:
    """Run it in a fresh kernel and an empty folder, keeping only the outputs that can be saved."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        client = NotebookClient(
            notebook,
            timeout=CELL_SECONDS,
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
            resources={"metadata": {"path": folder}},
        )
        try:
            client.execute(env=os.environ | {"PUZZLEKIT_PROGRESS": "0", "PUZZLEKIT_HOME": folder})
        except CellExecutionError as error:
            raise PuzzlekitError(f"{notebook.metadata.puzzlekit.lesson} failed. {error}") from None
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if output.get("name") == "stderr":
                raise PuzzlekitError(f"This cell warns:\n{cell.source}\n\n{output.text}")
            if WIDGET in output.get("data", {}):
                del output.data[WIDGET]
    return notebook
