"""The autograder's zip. It holds the seed and the solutions, so students must never get it."""

import re
import stat
import zipfile
from collections.abc import Iterator
from pathlib import Path

from puzzlekit.core.errors import FileError
from puzzlekit.core.files import PACKAGE, replacing, shipped
from puzzlekit.core.text import read_text
from puzzlekit.course import catalogue, numbering
from puzzlekit.course.class_settings import CLASS_FILE
from puzzlekit.course.lesson import NOTEBOOKS, SOURCES
from puzzlekit.course.own_folder import OwnFolder
from puzzlekit.grading.class_variants import ClassVariants
from puzzlekit.grading.gradescope.plan import (
    KIT,
    NEEDS_PYTORCH,
    OWN_LESSONS,
    PLAN_FILE,
    VARIANTS,
    Plan,
)
from puzzlekit.grading.release import SETUP_FILES, setup_text
from puzzlekit.grading.tournaments.contestant import USES_TORCH

SCRIPTS = ("setup.sh", "run_autograder")
SHIPPED = shipped("data").parent  # a checkout; or a folder inside the installed package
LEFT_OUT = re.compile(r"\..*|__pycache__|shipped|autograder.*\.zip")
OFFERS_PYTORCH = 'require("deep")'  # in the text of a lesson whose answers may use it
UNIX = 3  # in a zip's entry, the system whose permissions it has


def path_in(folder: Path, name: str) -> Path:
    """Where the autograder of this assignment goes. Only an earlier one may be replaced."""
    plain_name = re.sub(r"[^\w-]+", "_", name)[:100]
    path = folder / f"autograder_{plain_name}.zip"
    if path.exists() and not _is_an_autograder(path):
        raise FileError(f"{path} is not one of our autograders. Move it, or name a new folder.")
    return path


def check_folder(folder: Path) -> None:
    """Refuse a folder from which the zip could reach the students."""
    if folder.is_file():
        raise FileError(f"{folder} is a file. Name a folder.")
    folder = folder.resolve()
    marker = CLASS_FILE.relative_to(SHIPPED)
    around = [folder, *folder.parents]
    inside = [found.parents[len(marker.parts) - 1] for found in folder.rglob(marker.as_posix())]
    for bundle in [*around, *inside]:
        if (bundle / marker).is_file() and (bundle / PACKAGE.name).is_dir():
            raise FileError(
                f"{bundle} is your students' bundle, and the autograder holds the seed and the "
                "solutions. Name a new folder, which neither holds the bundle nor lies in it."
            )
    if any(map(folder.is_relative_to, [PACKAGE, shipped("data"), NOTEBOOKS])):
        raise FileError(f"{folder} goes into every bundle for students. Name a new folder.")


def needs_pytorch(number: str) -> bool:
    """Whether a lesson's checks or its answers may import PyTorch."""
    lesson = catalogue.lesson(number)
    texts = [read_text(lesson.source_folder / "lesson.py"), *lesson.checks.values()]
    return any(USES_TORCH.search(text) or OFFERS_PYTORCH in text for text in texts)


def write(path: Path, plan: Plan, variants: ClassVariants) -> None:
    """Write the zip. It replaces an earlier one only once it is whole."""
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        for name in SCRIPTS:  # read as text, since git on Windows may have changed the line ends
            _add(archive, name, read_text(Path(__file__).with_name(name)).encode(), 0o755)
        _add(archive, PLAN_FILE, plan.dumps().encode())
        if plan.needs_pytorch:
            _add(archive, NEEDS_PYTORCH, b"")
        _add(archive, f"{KIT}/README.md", b"# puzzlekit\n")  # pip needs one
        for name in SETUP_FILES:
            _add(archive, f"{KIT}/{name}", setup_text(name).encode())
        for name, source in _files(plan, variants):
            _add(archive, name, source.read_bytes())


def _files(plan: Plan, variants: ClassVariants) -> Iterator[tuple[str, Path]]:
    """Each file that goes in as it is, with its name in the zip."""
    yield from _files_below(PACKAGE, f"{KIT}/{PACKAGE.name}")
    for folder in (shipped("data"), NOTEBOOKS, SOURCES):
        yield from _files_below(folder, f"{KIT}/{folder.relative_to(SHIPPED).as_posix()}")
    if plan.course.own_lessons:
        # Anything else that the instructor keeps there, such as marks, stays at home.
        own = OwnFolder(plan.course.own_lessons)
        for folder in [*own.lessons().values(), own.path / "common", own.editions, own.built]:
            yield from _files_below(folder, f"{OWN_LESSONS}/{folder.name}")
    if variants.folder:
        for project in filter(numbering.is_project, plan.lessons):
            for path in sorted(variants.folder.glob(f"{project}_*.json")):
                yield f"{VARIANTS}/{path.name}", path


def _files_below(folder: Path, name: str) -> Iterator[tuple[str, Path]]:
    for path in sorted(folder.glob("*")):
        if LEFT_OUT.fullmatch(path.name):
            continue
        if path.is_dir():
            yield from _files_below(path, f"{name}/{path.name}")
        elif path.is_file():
            yield f"{name}/{path.name}", path


def _add(archive: zipfile.ZipFile, name: str, content: bytes, mode: int = 0o644) -> None:
    entry = zipfile.ZipInfo(name)
    entry.create_system = UNIX
    entry.external_attr = (stat.S_IFREG | mode) << 16
    archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def _is_an_autograder(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return PLAN_FILE in archive.namelist()
    except (OSError, zipfile.BadZipFile):
        return False
