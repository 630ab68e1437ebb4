"""The commands with which a learner gets, updates and validates the lessons.

What is slow to import is imported inside the command that needs it, so that the others start fast.
"""

import contextlib
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from puzzlekit.cli.authoring import own_lessons_named_in
from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.course import catalogue, own_course
from puzzlekit.course.notebooks import handout
from puzzlekit.course.numbering import NUMBER_GLOB
from puzzlekit.course.progress import records
from puzzlekit.grading.marking import validation

DEFAULT_FOLDER = Path("puzzlekit-course")
# Otherwise a "python3" Jupyter kernel from another installation could run the lessons.
OWN_JUPYTER_KERNEL = {"JUPYTER_PREFER_ENV_PATH": "1"}
# Defaults for the JupyterLab that we start, and no other. The user's own choices come before them.
JUPYTER_DEFAULTS = Path(__file__).parent / "jupyter"
REMARKS = {
    "updated": "is now the newer version; you had not changed it",
    "kept": "has your work in it, and is left as it is",
    "kept, outdated": "has your work in it, and is left as it is; "
    "`puzzlekit update` carries it into the newer one",
}
Folder = Annotated[
    Path | None, typer.Option(help=f"Where your lessons are. [default: here, or {DEFAULT_FOLDER}]")
]


def start(
    folder: Annotated[Path, typer.Argument(help="Where you keep your work.")] = DEFAULT_FOLDER,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
    copy_only: Annotated[
        bool, typer.Option("--copy-only", help="Do not start JupyterLab.")
    ] = False,
    course: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="For an instructor: use this course file's lessons."),
    ] = None,
) -> None:
    """Copy the lessons to a folder, never over a changed file, and open JupyterLab there."""
    with own_course.using(own_lessons_named_in(course)) if course else contextlib.nullcontext():
        _start(folder, no_browser, copy_only)


def _start(folder: Path, no_browser: bool, copy_only: bool) -> None:
    outcomes = handout.copy_lessons(folder)
    for name, outcome in outcomes.items():
        if outcome in REMARKS:
            print(f"{name} {REMARKS[outcome]}.")
    print(f"Your lessons are in {folder.resolve()}", flush=True)
    is_on_a_hub = "JUPYTERHUB_USER" in os.environ  # where Jupyter is running already
    if copy_only or is_on_a_hub:
        return
    from puzzlekit.course.notebooks import front_page

    front_page.write(folder)
    has_begun = (folder / records.FOLDER / records.ATTEMPTS_FOLDER).exists()
    first_page = front_page.NAME if has_begun else min(outcomes)
    raise typer.Exit(_run_jupyterlab(folder, first_page, no_browser))


def update(
    lesson: Annotated[
        str | None, typer.Argument(help="Such as 08, or a renamed notebook. [default: all]")
    ] = None,
    folder: Folder = None,
) -> None:
    """Merge the course's corrections into your lessons. Your old files go to backups/."""
    from puzzlekit.course.notebooks import updating

    named_file = (folder or Path()) / (lesson or "")
    if named_file.is_file():
        print(updating.update_file(named_file))
        return
    folder = _working_folder(folder)
    if lesson:
        lessons = [catalogue.lesson(lesson)]
    else:
        present = catalogue.present().values()
        lessons = [each for each in present if (folder / each.file_name).exists()]
    status = 0
    for each in lessons:
        try:
            print(updating.update(folder, each.number))
        except PuzzlekitError as error:
            print(error)
            status = 1
    raise typer.Exit(status)


def reset(
    lesson: Annotated[str, typer.Argument(help="Such as 08.")], folder: Folder = None
) -> None:
    """Get a fresh copy of a lesson. Your old file goes to backups/."""
    from puzzlekit.course.notebooks import updating

    print(updating.reset(_working_folder(folder), lesson))


def validate(
    notebook: Annotated[Path, typer.Argument(help="A saved lesson, or its number.")],
) -> None:
    """Mark your saved notebook as the grader will, on the public cases."""
    print(validation.validate(notebook))


def _working_folder(given: Path | None) -> Path:
    """The folder that holds the learner's lessons."""
    candidates = [given] if given else [Path(), DEFAULT_FOLDER]
    for folder in candidates:
        notebooks = folder.glob(f"{NUMBER_GLOB}_*.ipynb")
        has_lessons = (folder / records.FOLDER).is_dir() or any(notebooks)
        if has_lessons and not handout.is_generated(folder):
            return folder
    raise PuzzlekitError(
        "Your lessons are not here. Name the folder that holds them, with --folder."
    )


def _run_jupyterlab(folder: Path, first_page: str, no_browser: bool) -> int:
    """Run JupyterLab until it is stopped, and return its exit status."""
    command = [
        sys.executable,
        "-P",  # or a learner's own file, such as random.py, could replace one of Jupyter's imports
        "-m",
        "jupyterlab",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        f"--LabApp.default_url=/lab/tree/{first_page}",
    ]
    if no_browser:
        command.append("--no-browser")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")  # as in a container, where Jupyter would refuse to start
    lab = subprocess.Popen(command, cwd=folder, env=_jupyter_environment())
    signal.signal(signal.SIGTERM, lambda *_: lab.terminate())  # or the server would outlive us
    while True:
        try:
            return lab.wait()
        except KeyboardInterrupt:
            continue  # JupyterLab gets the Ctrl-C too, and asks whether to stop


def _jupyter_environment() -> dict[str, str]:
    folders = [os.environ.get("JUPYTER_CONFIG_PATH"), str(JUPYTER_DEFAULTS)]
    config_path = {"JUPYTER_CONFIG_PATH": os.pathsep.join(filter(None, folders))}
    return os.environ | OWN_JUPYTER_KERNEL | config_path
