"""Lessons as source notebooks for an existing nbgrader course."""

import re
from pathlib import Path
from typing import Any

import nbformat

from puzzlekit.core.errors import FileError
from puzzlekit.core.files import write_text
from puzzlekit.course import catalogue
from puzzlekit.course.building import notebooks
from puzzlekit.course.building.source import Source
from puzzlekit.grading.course_file import Course

CHECK = re.compile(r'pk\.check\("(\d\d\.\d+)", \w+\)')


def export(folder: Path, lessons: list[str], course: Course) -> list[Path]:
    """Each goes to FOLDER/source/NAME/NAME.ipynb. None is written if one is there already."""
    paths = {
        n: folder / "source" / catalogue.lesson(n).name / catalogue.lesson(n).file_name
        for n in lessons
    }
    if taken := [path for path in paths.values() if path.exists()]:
        raise FileError(f"{taken[0]} already exists. Move it away first.")
    for lesson, path in paths.items():
        write_text(path, f"{nbformat.writes(_notebook(lesson, course))}\n")
    return list(paths.values())


def _notebook(lesson: str, course: Course) -> Any:
    source, worth = Source.read(lesson), course.worth(lesson)
    notebook = notebooks.notebook(source, worked=True)
    for cell, marked in zip(notebook.cells, source.cells, strict=True):
        if question := marked.metadata.get("question"):
            cell.source, cell.metadata.nbgrader.points = marked.source, worth.get(question, 0)
        elif (check := CHECK.fullmatch(cell.source)) and check[1] in worth:
            # nbgrader takes a test cell's value as its partial credit.
            cell.source += f".points / {catalogue.exercise(check[1]).points} * {worth[check[1]]:g}"
            cell.metadata.nbgrader = {
                **{"schema_version": 3, "grade_id": f"check-{check[1].replace('.', '-')}"},
                **{"grade": True, "locked": True, "solution": False, "task": False},
                "points": worth[check[1]],
            }
    return notebook
