"""What an instructor hands out: the course with chosen lessons, and no solution."""

import shutil
from dataclasses import asdict
from pathlib import Path

from puzzlekit.core.errors import FileError, PuzzlekitError
from puzzlekit.core.files import PACKAGE, Format, shipped, write_text
from puzzlekit.course import catalogue
from puzzlekit.grading.course_file import Course, Limits

CLASS = Format("class", 1)  # all of the course file that students may see
GENERATED = ("puzzlekit", "data", "lessons")
README = """# puzzlekit

You need Python 3.11 to 3.14. In this folder, run:

```
python start.py
```

On Windows that may be `py start.py`, and on macOS `python3 start.py`. The first start installs
what the course needs. Your own copies of the lessons are in `puzzlekit-course/`.

| To | Do this |
|---|---|
| Hand in a lesson | Save it, run `pk.validate("{first}")` with its number, and upload its `.ipynb` file. |
| Get new or corrected lessons | Unpack the new download over this folder, and start again. In a JupyterLab terminal, `puzzlekit update` carries your answers into the corrected ones. |
| Start a lesson afresh | `puzzlekit reset {first}`. Your work goes to `backups/`. |
| Get help with the set-up | Send your teacher the output of `puzzlekit doctor`. |

Lessons: {lessons}.
"""  # noqa: E501


def students_course() -> Course:
    """The points and limits that came with this copy; or the usual ones."""
    path = shipped("data") / "class.json"
    if not path.exists():
        return Course(0)
    fields = CLASS.read(path)
    with CLASS.reading(path):
        limits, dropped = Limits(**fields["limits"]), tuple(fields["dropped"])
        return Course(0, limits, dict(fields["points"]), dropped, capstone=fields["capstone"])


def check_folder(folder: Path, course_file: Path) -> None:
    if not shipped("solutions").exists():
        raise PuzzlekitError(
            "A release is made from the full course, and this is a student's copy."
        )
    if course_file.resolve().is_relative_to(folder.resolve()):
        raise FileError(f"{course_file} holds the private seed, so it must lie outside {folder}.")
    if PACKAGE.is_relative_to(folder.resolve()) or folder.resolve().is_relative_to(PACKAGE):
        raise FileError(f"{folder} is part of the course itself. Name a new folder.")
    is_ours = (folder / "data" / "class.json").exists()
    if folder.is_file() or (folder.exists() and any(folder.iterdir()) and not is_ours):
        raise FileError(f"{folder} is neither empty nor an earlier release. Name a new folder.")


def release(folder: Path, lessons: list[str], course: Course) -> None:
    """Over an earlier release, only what that wrote is replaced."""
    public = {"limits": asdict(course.limits), "points": course.points, "dropped": course.dropped}
    names = [catalogue.lesson(lesson).name for lesson in lessons]
    try:
        for name in GENERATED:
            shutil.rmtree(folder / name, ignore_errors=True)
        CLASS.write(
            folder / "data" / "class.json", public | {"capstone": course.capstone}, indent=1
        )
        litter = shutil.ignore_patterns("__pycache__", ".*", "shipped", "exercises", "class.json")
        shutil.copytree(PACKAGE, folder / "puzzlekit", ignore=litter)
        shutil.copytree(shipped("data"), folder / "data", ignore=litter, dirs_exist_ok=True)
        files = [
            "start.py",
            "pyproject.toml",
            "pins.txt",
            *(f"lessons/{name}.ipynb" for name in names),
        ]
        for name in [*files, *(f"data/exercises/{lesson}.json" for lesson in lessons)]:
            (folder / name).parent.mkdir(exist_ok=True)
            shutil.copyfile(shipped(name), folder / name)
    except OSError as error:
        raise FileError(f"Cannot write {folder}: {error}") from error
    write_text(folder / "README.md", README.format(first=lessons[0], lessons=", ".join(names)))
