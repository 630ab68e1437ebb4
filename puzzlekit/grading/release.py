"""The bundle that an instructor hands out: the kit, with chosen lessons and no `solutions/`."""

import shutil
from dataclasses import asdict
from pathlib import Path

from puzzlekit.core.errors import FileError, PuzzlekitError
from puzzlekit.core.files import PACKAGE, Format, shipped, write_text
from puzzlekit.course import catalogue
from puzzlekit.course.checking.marking import PUBLIC_SEED
from puzzlekit.course.lesson import BUILT_KEYS, NOTEBOOKS, SOLUTIONS, Lesson
from puzzlekit.grading.course_file import Course
from puzzlekit.grading.sandbox.limits import Limits

CLASS = Format("class", 1)  # all of the course file that students may see
DATA = shipped("data")
CLASS_FILE = DATA / "class.json"
SETUP_FILES = ("start.py", "pyproject.toml", "pins.txt")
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
    """The points, limits and capstone that came with this bundle; or else the defaults."""
    if not CLASS_FILE.exists():
        return Course(PUBLIC_SEED)
    fields = CLASS.read(CLASS_FILE)
    with CLASS.reading(CLASS_FILE):
        return Course(
            PUBLIC_SEED,
            limits=Limits(**fields["limits"]),
            points=dict(fields["points"]),
            dropped=tuple(fields["dropped"]),
            capstone=fields["capstone"],
        )


def check_folder(folder: Path, course_path: Path) -> None:
    """Refuse a folder in which a bundle would cover other files, or give the seed away."""
    if not SOLUTIONS.exists():
        raise PuzzlekitError(
            "A release is made from the full course, and this is a student's copy."
        )
    if course_path.resolve().is_relative_to(folder.resolve()):
        raise FileError(f"{course_path} holds the private seed, so it must lie outside {folder}.")
    if PACKAGE.is_relative_to(folder.resolve()) or folder.resolve().is_relative_to(PACKAGE):
        raise FileError(f"{folder} is part of the course itself. Name a new folder.")
    is_in_use = folder.is_file() or (folder.exists() and any(folder.iterdir()))
    if is_in_use and not _in_bundle(folder, CLASS_FILE).exists():
        raise FileError(f"{folder} is neither empty nor an earlier release. Name a new folder.")


def release(folder: Path, numbers: list[str], course: Course) -> None:
    """Write a bundle of these lessons. Over an earlier one, only what that wrote is replaced."""
    lessons = [catalogue.lesson(number) for number in numbers]
    public_settings = {
        "limits": asdict(course.limits),
        "points": course.points,
        "dropped": course.dropped,
        "capstone": course.capstone,
    }
    try:
        for name in (PACKAGE.name, DATA.name, NOTEBOOKS.name):
            shutil.rmtree(folder / name, ignore_errors=True)
        CLASS.write(_in_bundle(folder, CLASS_FILE), public_settings, indent=1)
        _copy_kit(folder, lessons)
    except OSError as error:
        raise FileError(f"Cannot write {folder}: {error}") from error
    names = ", ".join(lesson.name for lesson in lessons)
    write_text(folder / "README.md", README.format(first=numbers[0], lessons=names))


def _copy_kit(folder: Path, lessons: list[Lesson]) -> None:
    # The notebooks and keys go only for the chosen lessons. But data/checks/, with the worked
    # answers packed in it, goes for every lesson: a student who unpacks this bundle over an older
    # one still has the older lessons' notebooks and keys, and those need their checks.
    left_out = shutil.ignore_patterns(
        "__pycache__", ".*", "shipped", BUILT_KEYS.name, CLASS_FILE.name
    )
    shutil.copytree(PACKAGE, folder / PACKAGE.name, ignore=left_out)
    shutil.copytree(DATA, _in_bundle(folder, DATA), ignore=left_out, dirs_exist_ok=True)

    files = [shipped(name) for name in SETUP_FILES]
    for lesson in lessons:
        files += [lesson.notebook_path, lesson.key_path]
    for file in files:
        copy = _in_bundle(folder, file)
        copy.parent.mkdir(exist_ok=True)
        shutil.copyfile(file, copy)


def _in_bundle(folder: Path, shipped_path: Path) -> Path:
    """Where a file that comes with the kit belongs in a bundle."""
    return folder / shipped_path.relative_to(DATA.parent)
