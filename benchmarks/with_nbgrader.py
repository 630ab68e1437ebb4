"""Take an exported lesson through real nbgrader: generate, submit, autograde and export.

python benchmarks/with_nbgrader.py [LESSON]

It fails unless the solution gets every mark, the untouched notebook none, and a mistake some.
"""

import csv
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat

from puzzlekit.course import catalogue, cell_ids
from puzzlekit.course.building.source import Source


def run(folder: Path, module: str, *arguments: str) -> None:
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    command = [sys.executable, "-m", module, *arguments]
    subprocess.run(command, cwd=folder, env=os.environ | {"PATH": path}, check=True)


def submit(folder: Path, source: Source, student: str, answers: dict[str, str]) -> None:
    """Hand in nbgrader's released notebook, with this code for some of its exercises."""
    lesson = source.lesson
    notebook = nbformat.read(folder / "release" / lesson.name / lesson.file_name, 4)
    assert "SOLUTION" not in str(notebook)
    cells = {cell.id: cell for cell in notebook.cells}
    for exercise_id, code in answers.items():
        cells[cell_ids.answer(exercise_id)].source = code
    students_folder = folder / "submitted" / student / lesson.name
    students_folder.mkdir(parents=True)
    nbformat.write(notebook, students_folder / lesson.file_name)


def main(number: str, folder: Path) -> None:
    source = Source.read(number)
    lesson = source.lesson
    run(folder, "puzzlekit", "release", ".", "--nbgrader", "--lesson", number)
    run(folder, "nbgrader", "generate_assignment", lesson.name)

    solved = {}
    mistaken = {}
    for exercise in lesson.exercises:
        mistake = source.notes[exercise.id]["mistakes"][0]
        solved[exercise.id] = source.answer_cell(exercise.id)
        mistaken[exercise.id] = source.edited_answer(
            exercise.id, mistake["right"], mistake["wrong"]
        )
    submit(folder, source, "untouched", {})
    submit(folder, source, "solved", solved)
    submit(folder, source, "mistaken", mistaken)

    run(folder, "nbgrader", "autograde", lesson.name, "--Execute.timeout=600")
    run(folder, "nbgrader", "export")
    with (folder / "grades.csv").open(encoding="utf-8") as file:
        scores = {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
    print(scores)
    full = sum(exercise.points for exercise in lesson.exercises)
    assert 0 == scores["untouched"] < scores["mistaken"] < scores["solved"] == full


if __name__ == "__main__":
    name = sys.argv[1] if len(sys.argv) > 1 else "01"
    with tempfile.TemporaryDirectory() as scratch:
        main(catalogue.lesson(name).number, Path(scratch))
