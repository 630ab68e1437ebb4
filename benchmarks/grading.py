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

from puzzlekit.course import cell_ids
from puzzlekit.course.building import notebooks
from puzzlekit.course.building.source import Source


def write_class(folder: Path, lesson: str, size: int) -> None:
    source = Source.read(lesson)
    exercise_ids = [exercise.id for exercise in source.lesson.exercises]
    mistakes = [(id_, mistake) for id_ in exercise_ids for mistake in source.notes[id_]["mistakes"]]
    notebook = nbformat.read(source.lesson.worked_notebook_path, 4)
    cells = {cell.id: cell for cell in notebook.cells}
    for number in range(size):
        answers = {id_: source.answer_cell(id_) for id_ in exercise_ids}
        id_, mistake = mistakes[number % len(mistakes)]
        if number % 100 == 99:
            answers[id_] = source.edited_answer(id_, "### BEGIN SOLUTION", "while True: pass")
        elif number % 2 == 1:
            answers[id_] = source.edited_answer(id_, mistake["right"], mistake["wrong"])
        for id_, code in answers.items():
            cells[cell_ids.answer(id_)].source = code
        path = folder / f"student {number}.ipynb"
        path.write_text(notebooks.text_of(notebook), encoding="utf-8")


def timed(*arguments: object) -> str:
    """A puzzlekit command's time, and the most memory that it and its sandboxes held together."""
    started = time.perf_counter()
    peak = 0
    command = [sys.executable, "-m", "puzzlekit", *map(str, arguments)]
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            tree = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in tree))
        time.sleep(0.25)
    if process.returncode:
        sys.exit(process.returncode)
    return f"{time.perf_counter() - started:.0f} s; {peak / 1e9:.2f} GB"


if __name__ == "__main__":
    lesson, *sizes = sys.argv[1:] or ["08"]
    for size in map(int, sizes or ["30", "300"]):
        with tempfile.TemporaryDirectory() as work, tempfile.TemporaryDirectory() as out:
            write_class(Path(work), lesson, size)
            cost = timed("grade", work, "--lesson", lesson, "--out", out)
            print(f"{size} submissions: {cost}", flush=True)
