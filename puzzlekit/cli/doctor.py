"""What is installed and what is wrong."""

import os
import platform
import sys
from collections.abc import Callable
from importlib import import_module, metadata
from importlib.util import find_spec
from typing import cast

import typer

from puzzlekit.arena.evaluation import evaluate
from puzzlekit.arena.workers import job_count
from puzzlekit.cli.lessons import OWN_JUPYTER_KERNEL
from puzzlekit.core.compile_cache import cache_root
from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.core.extras import EXTRAS
from puzzlekit.core.files import shipped, writable
from puzzlekit.course import catalogue
from puzzlekit.course.lesson import SOLUTIONS
from puzzlekit.game import GAMES, make

REINSTALL = "Run `python start.py` again, or reinstall puzzlekit."


def doctor() -> None:
    """Report what is installed and what is wrong, to send to a teacher."""
    print(f"puzzlekit {metadata.version('puzzlekit')}, in {shipped('data').parent}")
    print(f"Python {platform.python_version()}, at {sys.executable}")
    print(f"{platform.platform()}; text is {sys.stdout.encoding}\n")
    # Each returns what it found, or raises an error that says what is wrong.
    checks: dict[str, Callable[[], str]] = {
        "libraries": _libraries,
        "extras": _extras,
        "lessons": _lessons,
        "compiled code": _cache,
        "games": _games,
        "workers": _workers,
        "Jupyter kernel": _jupyter_kernel,
    }
    problems = 0
    for name, check in checks.items():
        try:
            print(f"ok       {name}: {check()}", flush=True)
        except Exception as error:
            cause = str(error)
            if not isinstance(error, PuzzlekitError):
                cause = f"{type(error).__name__}: {error}"
            print(f"PROBLEM  {name}: {cause}", flush=True)
            problems += 1
    print(_isolation())
    print(f"\n{problems} to fix." if problems else "\nAll is well.")
    raise typer.Exit(1 if problems else 0)


def _isolation() -> str:
    """Only those who mark a class need it, so its lack is a note and no problem."""
    from puzzlekit.grading.sandbox import isolation

    status = "ok" if isolation.available() else "note"
    return f"{status:8} isolation, for `grade` and `tournament`: {isolation.notice()}"


def _libraries() -> str:
    from packaging.requirements import Requirement

    found = []
    wrong = []
    for needed in map(Requirement, metadata.requires("puzzlekit") or []):
        if needed.marker and not needed.marker.evaluate({"extra": ""}):
            continue
        try:
            version = metadata.version(needed.name)
        except metadata.PackageNotFoundError:
            wrong.append(f"{needed.name} is missing")
            continue
        found.append(f"{needed.name} {version}")
        if not needed.specifier.contains(version, prereleases=True):
            wrong.append(f"{needed.name} is {version}, and must be {needed.specifier}")
    if wrong:
        raise PuzzlekitError(f"{'; '.join(wrong)}. {REINSTALL}")
    return ", ".join(found)


def _extras() -> str:
    """The optional libraries. It is no fault to lack one, but one that is there must load."""
    found = []
    for extra, modules in EXTRAS.items():
        for module, library in modules.items():
            version = import_module(module).__version__ if find_spec(module) else "is not installed"
            found.append(f"{library} {version} ({extra})")
    return ", ".join(found)


def _lessons() -> str:
    is_whole_course = SOLUTIONS.exists()
    lessons = catalogue.lessons() if is_whole_course else catalogue.present()
    if not lessons:
        raise PuzzlekitError(f"There are none. {REINSTALL}")
    exercises = 0
    for lesson in lessons.values():
        if not lesson.notebook_path.exists():
            raise PuzzlekitError(f"{lesson.file_name} is missing. {REINSTALL}")
        for exercise in lesson.exercises:
            catalogue.key_of(exercise)  # which fails if the key is missing or damaged
            exercises += 1
    return f"{len(lessons)} lessons, {exercises} exercises"


def _cache() -> str:
    if not writable(cache_root()):
        raise PuzzlekitError(
            f"{cache_root()} cannot be written, so every notebook compiles its code afresh. "
            "Set PUZZLEKIT_CACHE to a folder that can."
        )
    return f"kept in {cache_root()}"


def _games() -> str:
    for name in GAMES:
        evaluate(make(name), "best", games=1, max_moves=5, jobs=1)
    return f"the best agent plays {', '.join(GAMES)}"


def _workers() -> str:
    jobs = job_count(None)
    evaluate(min(GAMES), "first", games=2 * jobs, max_moves=5)
    return f"{jobs} can play at once"


def _jupyter_kernel() -> str:
    from jupyter_client.blocking.client import BlockingKernelClient
    from jupyter_client.manager import run_kernel

    os.environ.update(OWN_JUPYTER_KERNEL)  # as `puzzlekit start` does
    with run_kernel(kernel_name="python3", extra_arguments=["--log-level=ERROR"]) as client:
        reply = cast(BlockingKernelClient, client).execute_interactive(
            "import puzzlekit", timeout=120, output_hook=lambda _: None
        )
    if reply["content"]["status"] != "ok":
        raise PuzzlekitError(
            f"the python3 Jupyter kernel cannot import puzzlekit ({reply['content']['evalue']}). "
            "Open the course with `puzzlekit start`, which uses this Python."
        )
    return "starts, and imports puzzlekit"
