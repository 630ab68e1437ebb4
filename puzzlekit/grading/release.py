"""The bundle that an instructor hands out: the kit, with chosen lessons and no `solutions/`."""

import contextlib
import dataclasses
import json
import shutil
from pathlib import Path

from puzzlekit.core.errors import FileError, PuzzlekitError
from puzzlekit.core.files import PACKAGE, shipped, write_text
from puzzlekit.core.text import read_text
from puzzlekit.course import catalogue, own_folder, variants
from puzzlekit.course.checking.marking import PUBLIC_SEED
from puzzlekit.course.class_settings import CLASS, CLASS_FILE
from puzzlekit.course.lesson import BUILT_CHECKS, BUILT_KEYS, NOTEBOOKS, SOLUTIONS, Lesson
from puzzlekit.course.notebooks import editions, headings
from puzzlekit.course.notebooks.cells import cells_of
from puzzlekit.course.variants import Variant
from puzzlekit.grading.class_variants import ClassVariants, folder_beside
from puzzlekit.grading.course import Course
from puzzlekit.grading.sandbox.limits import Limits

DATA = shipped("data")
SETUP_FILES = ("start.py", "pyproject.toml", "pins.txt")
ONLY_FOR_EXPORT = "# only for export"  # ends the lines of pyproject.toml that name the book's tools
DRAFT = ".unfinished-release"  # a folder in the bundle, where its next version is put together
README = """# puzzlekit

You need Python 3.11 to 3.14. In this folder, run:

```
python start.py
```

On Windows that may be `py start.py`, and on macOS `python3 start.py`. The first start installs
what the course needs. Your own copies of the lessons are in `puzzlekit-course/`.

| To | Do this |
|---|---|
| Hand in a lesson | Run `pk.validate("{first}")` with its number, save, and upload its `.ipynb` file. |
| Get new or corrected lessons | Unpack the new download over this folder, and start again. In a JupyterLab terminal, `puzzlekit update` merges the corrections into your copies. |
| Start a lesson afresh | `puzzlekit reset {first}`. Your work goes to `backups/`. |
| Add PyTorch, for lessons 10 to 12 and 20 | Start once with `python start.py --pytorch`. It takes about 1 GB of disk, or up to 6 GB on Linux. |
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


def setup_text(name: str) -> str:
    """What one of SETUP_FILES holds in a copy of the kit that cannot export, and so is lighter."""
    lines = read_text(shipped(name)).splitlines()
    return "".join(f"{line}\n" for line in lines if not line.endswith(ONLY_FOR_EXPORT))


def points_shown(course: Course, lesson: str) -> dict[str, float]:
    """The points for the headings of a lesson's exercises. One that is dropped has none."""
    return dict.fromkeys(course.dropped, 0.0) | course.max_points(lesson)


def check_folder(folder: Path, course_path: Path) -> None:
    """Refuse a folder in which a bundle would cover other files, or give the seed away."""
    _refuse_students_copy()
    if course_path.resolve().is_relative_to(folder.resolve()):
        raise FileError(f"{course_path} holds the private seed, so it must lie outside {folder}.")
    if folder.resolve().is_relative_to(folder_beside(course_path).resolve()):
        raise FileError(f"{folder} is kept for the answers to your projects. Name a new folder.")
    if PACKAGE.is_relative_to(folder.resolve()) or folder.resolve().is_relative_to(PACKAGE):
        raise FileError(f"{folder} is part of the course itself. Name a new folder.")
    own = own_folder.in_use()
    if own and (own.path.is_relative_to(folder.resolve()) or own.path in folder.resolve().parents):
        raise FileError(f"{own.path} holds your solutions, so {folder} must lie apart from it.")
    has_files = folder.is_dir() and any(path.name != DRAFT for path in folder.iterdir())
    if (folder.is_file() or has_files) and not _in_bundle(folder, CLASS_FILE).exists():
        raise FileError(f"{folder} is neither empty nor an earlier release. Name a new folder.")
    if autograder := next(folder.rglob("autograder*.zip"), None):
        raise FileError(f"{autograder} holds the private seed. Move it out of {folder}.")


def release(
    folder: Path, numbers: list[str], course: Course, of_class: ClassVariants | None = None
) -> list[str]:
    """Write a bundle of these lessons, or add them to one. Returns the numbers of all that it has.

    The lessons that it had are written afresh too, so that they agree with the kit and the points.
    """
    numbers = with_earlier(folder, numbers)
    refuse_stale(numbers)
    lessons = [catalogue.lesson(number) for number in numbers]
    of_class = of_class or ClassVariants(course.seed)
    drawn = [of_class.drawn(lesson.number).variant for lesson in lessons if lesson.is_project]
    draft = folder / DRAFT
    try:
        shutil.rmtree(draft, ignore_errors=True)
        _write_draft(draft, lessons, course, drawn)
        for lesson in lessons:
            editions.note_release(lesson)
        _move_into_place(draft, folder)
        _remove_renamed(folder, lessons)
    except OSError as error:
        # copytree goes on after a failure, and then lists them all.
        cause = error.args[0][0][-1] if isinstance(error, shutil.Error) else error
        raise FileError(
            f"Cannot write {folder}: {cause}. It keeps the lessons that it had, "
            "but release again before you hand it out."
        ) from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return numbers


def with_earlier(folder: Path, numbers: list[str]) -> list[str]:
    """These numbers, and those of the lessons that a bundle has already."""
    earlier = [each.number for each in catalogue.lessons().values() if _notebooks_in(folder, each)]
    return sorted({*numbers, *earlier})


def _refuse_students_copy() -> None:
    if not SOLUTIONS.exists():
        raise PuzzlekitError(
            "A release is made from the full course, and this is a student's copy."
        )


def _notebooks_in(folder: Path, lesson: Lesson) -> list[Path]:
    """Those with this lesson's number that a bundle has."""
    return sorted(_in_bundle(folder, NOTEBOOKS).glob(f"{lesson.number}_*.ipynb"))


def _remove_renamed(folder: Path, lessons: list[Lesson]) -> None:
    """A lesson may take the place of one with the same number and another name."""
    for lesson in lessons:
        released = editions.read(_in_bundle(folder, editions.path_of(_as_ours(lesson))))
        for path in _notebooks_in(folder, lesson):
            with contextlib.suppress(PuzzlekitError):  # then it is no notebook of ours
                if path.name != lesson.file_name and cells_of(path.read_bytes())[0] in released:
                    path.unlink()


def refuse_stale(numbers: list[str]) -> None:
    """Refuse to hand out a lesson whose folder has changed since it was built.

    An instructor's own lesson is built again instead.
    """
    # This is imported here because students need this module too, and jupytext is slow to load.
    from puzzlekit.course.building import own_build
    from puzzlekit.course.building.freshness import what_is_stale

    _refuse_students_copy()
    own = own_folder.in_use()
    own_lessons = own.lessons() if own else {}
    for number in sorted(own_lessons.keys() & numbers):
        own_build.bring_up_to_date(own_lessons[number])
    reasons = {number: what_is_stale(number) for number in numbers if number not in own_lessons}
    lines = [f"Lesson {number}: {reason}." for number, reason in reasons.items() if reason]
    if lines:
        advice = "Run `puzzlekit build NN` for each, and release again."
        raise PuzzlekitError("\n".join(["The build is stale.", *lines, advice]))


def _write_draft(draft: Path, lessons: list[Lesson], course: Course, drawn: list[Variant]) -> None:
    # The notebooks, editions and keys go only for the chosen lessons. But data/checks/, with the
    # worked answers packed in it, goes for every lesson: a student who unpacks this bundle over an
    # older one still has the older lessons' notebooks and keys, and those need their checks.
    left_out = shutil.ignore_patterns(
        "__pycache__", ".*", "shipped", BUILT_KEYS.name, editions.FOLDER.name, CLASS_FILE.name
    )
    shutil.copytree(PACKAGE, draft / PACKAGE.name, ignore=left_out)
    shutil.copytree(DATA, _in_bundle(draft, DATA), ignore=left_out)
    # An own lesson goes only once it is chosen. Nor does ours of that number, for the same student.
    own = own_folder.in_use()
    for number in own.lessons() if own else []:
        _in_bundle(draft, BUILT_CHECKS / f"{number}.json").unlink(missing_ok=True)
    for name in SETUP_FILES:
        write_text(draft / name, setup_text(name))
    files = {}
    for lesson in lessons:
        files[lesson.key_path] = _as_ours(lesson).key_path
        files[lesson.checks_path] = _as_ours(lesson).checks_path
    for file, place in files.items():
        copy = _in_bundle(draft, place)
        copy.parent.mkdir(exist_ok=True)
        shutil.copyfile(file, copy)
    for variant in drawn:
        path = variants.path_of(variant.project, variant.code)
        variants.VARIANT.write(_in_bundle(draft, path), variant.stored_fields())
    code = drawn[0].code if drawn else variants.DEFAULT  # a class has one code for all projects
    for lesson in lessons:
        notebook = _for_the_class(lesson, course, code)
        write_text(_in_bundle(draft, _as_ours(lesson).notebook_path), notebook)
        _write_editions(draft, lesson, notebook)

    public_settings = {
        "limits": dataclasses.asdict(course.limits),
        "points": course.points,
        "dropped": course.dropped,
        "capstone": course.capstone,
        "variant": code,
    }
    CLASS.write(_in_bundle(draft, CLASS_FILE), public_settings, indent=1)
    names = ", ".join(lesson.name for lesson in lessons)
    write_text(draft / "README.md", README.format(first=lessons[0].number, lessons=names))


def _for_the_class(lesson: Lesson, course: Course, code: str) -> str:
    """What the file of a lesson's notebook holds, with the class's points and variant."""
    points = points_shown(course, lesson.number)
    notebook = json.loads(read_text(lesson.notebook_path))
    for cell in notebook["cells"]:
        lines = (headings.with_points(line, points) for line in cell["source"])
        cell["source"] = [variants.with_code(line, code) for line in lines]
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def _write_editions(draft: Path, lesson: Lesson, notebook: str) -> None:
    """The course's editions, then those that this bundle has had, and last its new notebook."""
    bundle = draft.parent
    place = editions.path_of(_as_ours(lesson))
    handed_out = editions.read(_in_bundle(bundle, place))
    with contextlib.suppress(FileNotFoundError, PuzzlekitError):  # then nobody began with it
        cells, _ = cells_of(_in_bundle(bundle, _as_ours(lesson).notebook_path).read_bytes())
        handed_out.append(cells)
    latest, _ = cells_of(notebook.encode())

    all_editions = editions.editions_of(lesson)
    for edition in handed_out:
        if edition not in all_editions:
            all_editions.append(edition)
    editions.write(_in_bundle(draft, place), editions.with_latest(all_editions, latest))


def _move_into_place(draft: Path, folder: Path) -> None:
    """Replace the files one by one, so that none is ever missing, and delete outdated modules."""
    names = {path.relative_to(draft) for path in draft.rglob("*") if path.is_file()}
    marker = _in_bundle(Path(), CLASS_FILE)  # it goes first, since a release is known by it
    for name in [marker, *sorted(names - {marker})]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).replace(folder / name)
    for path in sorted((folder / PACKAGE.name).rglob("*"), reverse=True):
        if path.is_file() and path.relative_to(folder) not in names:
            path.unlink()
        elif path.is_dir() and not any(path.iterdir()):
            path.rmdir()


def _as_ours(lesson: Lesson) -> Lesson:
    """The lesson with the paths that one of ours would have. A bundle makes no difference."""
    return dataclasses.replace(lesson, own=None)


def _in_bundle(folder: Path, shipped_path: Path) -> Path:
    """Where a file that comes with the kit belongs in a bundle."""
    return folder / shipped_path.relative_to(DATA.parent)
