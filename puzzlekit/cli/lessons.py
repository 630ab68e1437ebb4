"""The commands that hand out and build the lessons."""

import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.core.files import shipped
from puzzlekit.course import catalogue
from puzzlekit.course.notebooks.handout import copy_lessons
from puzzlekit.grading.marking import validation

# Otherwise a "python3" kernel from another installation could run the lessons.
OWN_KERNEL = {"JUPYTER_PREFER_ENV_PATH": "1"}
REMARKS = {
    "updated": "is now the newer version; you had not changed it",
    "kept": "has your work in it, and is left as it is",
    "kept, outdated": "has your work in it, and is left as it is; "
    "`puzzlekit update` carries it into the newer one",
}
Folder = Annotated[
    Path | None, typer.Option(help="Where your lessons are. [default: here, or puzzlekit-course]")
]


def start(
    folder: Annotated[Path, typer.Argument(help="Where you keep your work.")] = Path(
        "puzzlekit-course"
    ),
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
    copy_only: Annotated[
        bool, typer.Option("--copy-only", help="Do not start JupyterLab.")
    ] = False,
) -> None:
    """Copy the lessons to a folder, never over a changed file, and open JupyterLab there."""
    outcomes = copy_lessons(folder)
    for name, outcome in outcomes.items():
        if outcome in REMARKS:
            print(f"{name} {REMARKS[outcome]}.")
    print(f"The {len(outcomes)} lessons are in {folder.resolve()}", flush=True)
    if not copy_only:
        from puzzlekit.course.notebooks import front_page

        front_page.write(folder)
        has_begun = (folder / ".puzzlekit" / "exercises").exists()
        first = front_page.NAME if has_begun else min(outcomes)
        raise typer.Exit(_run_jupyterlab(folder, first, no_browser))


def update(
    lesson: Annotated[str | None, typer.Argument(help="Such as 08. [default: all]")] = None,
    folder: Folder = None,
) -> None:
    """Carry your answers into the course's current lessons. Your old files go to backups/."""
    from puzzlekit.course.notebooks import updating

    folder, problems = _working_folder(folder), 0
    here = [n for n, each in catalogue.present().items() if (folder / each.file_name).exists()]
    for number in [catalogue.lesson(lesson).number] if lesson else here:
        try:
            print(updating.update(folder, number))
        except PuzzlekitError as error:
            print(error)
            problems += 1
    raise typer.Exit(bool(problems))


def reset(
    lesson: Annotated[str, typer.Argument(help="Such as 08.")], folder: Folder = None
) -> None:
    """Get a fresh copy of a lesson. Your old file goes to backups/."""
    from puzzlekit.course.notebooks import updating

    print(updating.reset(_working_folder(folder), catalogue.lesson(lesson).number))


def validate(
    notebook: Annotated[Path, typer.Argument(help="A saved lesson, or its number.")],
) -> None:
    """Mark your saved notebook as the grader will, on the public cases."""
    print(validation.validate(notebook))


def _working_folder(given: Path | None) -> Path:
    for folder in [given] if given else [Path(), Path("puzzlekit-course")]:
        is_ours = folder.resolve() in (shipped("lessons").resolve(), shipped("solutions").resolve())
        if not is_ours and (
            (folder / ".puzzlekit").is_dir() or any(folder.glob("[0-9][0-9]_*.ipynb"))
        ):
            return folder
    raise PuzzlekitError(
        "Your lessons are not here. Name the folder that holds them, with --folder."
    )


def build(
    lesson: Annotated[str | None, typer.Argument(help="Such as 08. [default: all]")] = None,
) -> None:
    """Make the notebooks, the keys and the packed checks from the folders in solutions/source."""
    from puzzlekit.course.building import build

    for line in build.build(lesson):
        print(line, flush=True)


def export(folder: Annotated[Path, typer.Argument(help="Where the pages go.")]) -> None:
    """Write the worked course, solutions and replays included, as a site that works offline."""
    from puzzlekit.course.building import site

    print(f"Open {site.export(folder)}")


def _run_jupyterlab(folder: Path, first_lesson: str, no_browser: bool) -> int:
    # -P keeps a learner's own file, such as random.py, from standing in for Jupyter's imports.
    command = [sys.executable, "-P", "-m", "jupyterlab", "--LabApp.news_url=None"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    command += [f"--LabApp.default_url=/lab/tree/{first_lesson}", *["--no-browser"] * no_browser]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")  # as in a container, where Jupyter would refuse to start
    lab = subprocess.Popen(command, cwd=folder, env=os.environ | OWN_KERNEL)
    signal.signal(signal.SIGTERM, lambda *_: lab.terminate())  # or the server would outlive us
    while True:
        try:
            return lab.wait()
        except KeyboardInterrupt:
            continue  # JupyterLab gets the Ctrl-C too, and asks whether to stop
