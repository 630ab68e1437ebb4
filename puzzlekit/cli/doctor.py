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
from puzzlekit.cli.lessons import OWN_KERNEL
from puzzlekit.core.compile_cache import cache_root
from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.core.extras import EXTRAS
from puzzlekit.core.files import shipped, writable
from puzzlekit.course import catalogue
from puzzlekit.game import GAMES, make

REINSTALL = "Run `python start.py` again, or reinstall puzzlekit."


def doctor() -> None:
    """Report what is installed and what is wrong, to send to a teacher."""
    print(f"puzzlekit {metadata.version('puzzlekit')}, in {shipped('data').parent}")
    print(f"Python {platform.python_version()}, at {sys.executable}")
    print(f"{platform.platform()}; text is {sys.stdout.encoding}\n")
    checks: dict[str, Callable[[], str]] = {
        "libraries": _libraries,
        "extras": _extras,
        "lessons": _lessons,
        "compiled code": _cache,
        "games": _games,
        "workers": _workers,
        "Jupyter kernel": _kernel,
    }
    problems = 0
    for name, check in checks.items():
        try:
            print(f"ok       {name}: {check()}", flush=True)
        except Exception as error:
            cause = (
                error if isinstance(error, PuzzlekitError) else f"{type(error).__name__}: {error}"
            )
            print(f"PROBLEM  {name}: {cause}", flush=True)
            problems += 1
    print(f"\n{problems} to fix." if problems else "\nAll is well.")
    raise typer.Exit(bool(problems))


def _libraries() -> str:
    from packaging.requirements import Requirement

    found, wrong = [], []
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
    """Doing without one is no fault, but one that is there must load."""
    told = []
    for extra, modules in EXTRAS.items():
        for module, library in modules.items():
            version = import_module(module).__version__ if find_spec(module) else "is not installed"
            told.append(f"{library} {version} ({extra})")
    return ", ".join(told)


def _lessons() -> str:
    is_whole_course = shipped("solutions").exists()
    lessons = catalogue.lessons() if is_whole_course else catalogue.present()
    if not lessons:
        raise PuzzlekitError(f"There are none. {REINSTALL}")
    exercises = 0
    for lesson in lessons.values():
        if not lesson.notebook_path.exists():
            raise PuzzlekitError(f"{lesson.file_name} is missing. {REINSTALL}")
        exercises += len([catalogue.key_of(exercise) for exercise in lesson.exercises])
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


def _kernel() -> str:
    from jupyter_client.blocking.client import BlockingKernelClient
    from jupyter_client.manager import run_kernel

    os.environ.update(OWN_KERNEL)  # try the kernel that `puzzlekit start` would
    with run_kernel(kernel_name="python3", extra_arguments=["--log-level=ERROR"]) as client:
        reply = cast(BlockingKernelClient, client).execute_interactive(
            "import puzzlekit", timeout=120, output_hook=lambda _: None
        )
    if reply["content"]["status"] != "ok":
        raise PuzzlekitError(
            f"the python3 kernel cannot import puzzlekit ({reply['content']['evalue']}). "
            "Open the course with `puzzlekit start`, which uses this Python."
        )
    return "starts, and imports puzzlekit"
