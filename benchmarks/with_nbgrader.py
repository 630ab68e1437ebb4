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

from puzzlekit.course import catalogue
from puzzlekit.course.building.source import Source


def main(lesson: str, folder: Path) -> None:
    def run(*arguments: str) -> None:
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        command, env = [sys.executable, "-m", *arguments], os.environ | {"PATH": path}
        subprocess.run(command, cwd=folder, env=env, check=True)

    source = Source.read(lesson)
    name = source.lesson.name
    notes = source.notes
    run("puzzlekit", "release", ".", "--nbgrader", "--lesson", lesson)
    run("nbgrader", "generate_assignment", name)
    for student in ("untouched", "solved", "mistaken"):
        notebook = nbformat.read(folder / "release" / name / f"{name}.ipynb", 4)
        assert "SOLUTION" not in str(notebook)
        for cell in notebook.cells if student != "untouched" else []:
            if (id_ := cell.id.removeprefix("answer-").replace("-", ".")) in notes:
                mistake = notes[id_]["mistakes"][0]
                change = mistake["wrong" if student == "mistaken" else "right"]
                cell.source = source.answer_cell(id_).replace(mistake["right"], change)
        (path := folder / "submitted" / student / name).mkdir(parents=True)
        nbformat.write(notebook, path / f"{name}.ipynb")
    run("nbgrader", "autograde", name, "--Execute.timeout=600")
    run("nbgrader", "export")
    with (folder / "grades.csv").open(encoding="utf-8") as file:
        scores = {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
    print(scores)
    full = sum(exercise.points for exercise in catalogue.lesson(lesson).exercises)
    assert 0 == scores["untouched"] < scores["mistaken"] < scores["solved"] == full


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(catalogue.lesson(sys.argv[1] if sys.argv[1:] else "01").number, Path(scratch))
