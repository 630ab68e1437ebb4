"""Whether a folder or a zip is a whole class's, or one student's."""

import re
from pathlib import Path

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.course import catalogue
from puzzlekit.grading.platforms.file_names import label_of
from puzzlekit.grading.platforms.unpacking import File, Unpacker, is_zip
from puzzlekit.grading.tournaments.rules import CODE_FILE, MANIFEST_FILE

SUFFIXES = re.compile(r"(\.(ipynb|json|txt|py|md|zip|pdf|html|docx))+$", re.IGNORECASE)
COPY_ENDING = re.compile(r"(-Copy\d+| ?\(\d+\)|(?<=^Untitled)\d+)$")
NAMES_OF_NOBODY = {"Untitled", "agent", "entry"}  # besides the names of the lessons
SIGNS_OF_WORK = (b"pk.check(", b"def agent(")


def class_files(source: Path, unpacker: Unpacker) -> list[File]:
    """All the files of a download, without outer folders that are no student's."""
    if source.is_dir():
        files = list(unpacker.files_in_folder(source))
        if _are_an_entry(files):
            files = _inside(source.resolve().name, files)
        elif _are_a_lone_zip(files):
            files = _files_of_lone_zip(source.joinpath(*files[0].parts), files[0], unpacker)
    elif is_zip(source.name) and not label_of(source.name):
        files = unpacker.files_in_zip(source, source.name)
        if _are_an_entry(files) or _name_nobody(files):
            files = _inside(source.name, files)
        else:
            files = _several_students_in(files) or files
    else:
        files = [File((source.name,), source)]
    return [inner for file in files for inner in unpacker.expand(file)]


def is_work(file: File) -> bool:
    """Whether a file could be all that a student hands in, unlike a helper or some data."""
    if is_zip(file.name) or ".ipynb" in file.name.lower():
        return True
    if file.path is None or not file.name.lower().endswith((".py", ".md")):
        return False
    try:
        content = file.path.read_bytes()
    except OSError:
        return False
    return any(sign in content for sign in SIGNS_OF_WORK)


def _are_a_lone_zip(files: list[File]) -> bool:
    if len(files) != 1 or files[0].path is None:
        return False
    return is_zip(files[0].name) and not any(map(label_of, files[0].parts))


def _files_of_lone_zip(path: Path, lone_zip: File, unpacker: Unpacker) -> list[File]:
    """The files of the only thing in a folder, which may be the class's zip or one student's."""
    files = unpacker.files_in_zip(path, lone_zip.name)
    if not files:
        raise PuzzlekitError(f"{path} holds no submissions.")
    as_one_students = [file._replace(parts=lone_zip.parts + file.parts) for file in files]
    return _several_students_in(files) or as_one_students


def _several_students_in(files: list[File]) -> list[File]:
    """The files without their outer folders, if they are a class's. Otherwise none."""
    while not _are_a_class(files):
        first_level = {file.parts[0] for file in files}
        if len(first_level) != 1 or any(len(file.parts) == 1 for file in files):
            return []
        files = [file._replace(parts=file.parts[1:]) for file in files]
    return files


def _are_a_class(files: list[File]) -> bool:
    if _are_an_entry(files):
        return False
    work = {file.parts[0] for file in files if is_work(file)}
    if any(map(label_of, work or {file.parts[0] for file in files})):
        return True
    return len(set(filter(_could_name_a_student, work))) > 1


def _name_nobody(files: list[File]) -> bool:
    """Whether there is work, and all of it still has the name that the course gave it."""
    work = {file.parts[0] for file in files if is_work(file)}
    return bool(work) and not any(map(_could_name_a_student, work))


def _could_name_a_student(name: str) -> bool:
    stem = COPY_ENDING.sub("", SUFFIXES.sub("", name))
    lessons = {lesson.name for lesson in catalogue.lessons().values()}
    return stem not in NAMES_OF_NOBODY | lessons


def _are_an_entry(files: list[File]) -> bool:
    """Whether these are the files that `pk.pack` writes."""
    return {(MANIFEST_FILE,), (CODE_FILE,)} <= {file.parts for file in files}


def _inside(name: str, files: list[File]) -> list[File]:
    return [file._replace(parts=(name, *file.parts)) for file in files]
