"""The time and memory of marking a class.

python benchmarks/grading.py [LESSON] [SIZE]...

The class is made up: the solution, each known mistake in turn, and one endless loop in a hundred.
"""

import contextlib
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
import psutil

from puzzlekit.course import catalogue
from puzzlekit.course.building import notebooks
from puzzlekit.course.building.source import Source


def write_class(folder: Path, lesson: str, size: int) -> None:
    source = Source.read(lesson)
    notes = {exercise.id: source.notes[exercise.id] for exercise in source.lesson.exercises}
    mistakes = [(id_, m["right"], m["wrong"]) for id_ in notes for m in notes[id_]["mistakes"]]
    notebook = nbformat.read(catalogue.lesson(lesson).worked_notebook_path, 4)
    cells = {
        id_: c for id_ in notes for c in notebook.cells if c.id == f"answer-{id_.replace('.', '-')}"
    }
    for number in range(size):
        wrong, old, new = mistakes[number % len(mistakes)]
        if number % 100 == 99:
            old, new = "### BEGIN SOLUTION", "while True: pass"
        for id_, cell in cells.items():
            cell.source = source.answer_cell(id_).replace(
                old, new if id_ == wrong and number % 2 else old
            )
        (folder / f"student {number}.ipynb").write_text(
            notebooks.text_of(notebook), encoding="utf-8"
        )


def timed(*arguments: object) -> str:
    """A puzzlekit command's time, and the most memory that it and its kernels held together."""
    started, peak = time.perf_counter(), 0
    command = [sys.executable, "-m", "puzzlekit", *map(str, arguments)]
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.25)
    if process.returncode:
        sys.exit(process.returncode)
    return f"{time.perf_counter() - started:.0f} s; {peak / 1e9:.2f} GB"


if __name__ == "__main__":
    lesson, *sizes = sys.argv[1:] or ["08"]
    for size in map(int, sizes or ["30", "300"]):
        with tempfile.TemporaryDirectory() as work, tempfile.TemporaryDirectory() as out:
            write_class(Path(work), lesson, size)
            print(
                f"{size} submissions:",
                timed("grade", work, "--lesson", lesson, "--out", out),
                flush=True,
            )
