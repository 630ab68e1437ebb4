"""Each solution's running time, its time to the first picture, and its peak memory.

python benchmarks/lessons.py [LESSON]...

Memory is that of the kernel and its workers together. Run it twice if nothing is compiled yet.
"""

import contextlib
import sys
import threading
import time
from typing import Any

import psutil

from puzzlekit.course import catalogue
from puzzlekit.course.building import notebooks
from puzzlekit.course.building.source import Source


def memory_of_children() -> int:
    total = 0
    for child in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            total += child.memory_info().rss
    return total


def measure(lesson: str) -> str:
    notebook, finished = notebooks.notebook(Source.read(lesson), worked=True), threading.Event()
    peak, first_picture, started = 0, 0.0, time.perf_counter()

    def watch() -> None:
        nonlocal peak, first_picture
        while not finished.wait(0.05):
            peak = max(peak, memory_of_children())
            if not first_picture and any(map(has_picture, notebook.cells)):
                first_picture = time.perf_counter() - started

    threading.Thread(target=watch).start()
    try:
        notebooks.executed(notebook)
    finally:
        finished.set()
    seconds = time.perf_counter() - started
    return f"{seconds:4.0f} s; first picture at {first_picture:.1f} s; {peak / 1e9:.2f} GB"


def has_picture(cell: Any) -> bool:
    shown = [output.get("data", {}) for output in cell.get("outputs", [])]
    return any("image/png" in data or "<img" in data.get("text/html", "") for data in shown)


if __name__ == "__main__":
    for lesson in map(catalogue.lesson, sys.argv[1:] or catalogue.lessons()):
        print(f"{lesson.name:22}{measure(lesson.number)}", flush=True)
