"""The command that makes a class's bundle."""

from pathlib import Path
from typing import Annotated

import typer

from puzzlekit.cli.teaching import CourseFile
from puzzlekit.course import catalogue
from puzzlekit.grading import course_file


def release(
    folder: Annotated[
        Path, typer.Argument(help="A new folder to hand out, or an earlier release to add to.")
    ],
    lessons: Annotated[
        list[str] | None,
        typer.Option(
            "--lesson", metavar="NN", help="Give it again, or as 00,01, for more. [default: all]"
        ),
    ] = None,
    course: CourseFile = None,
    nbgrader: Annotated[
        bool,
        typer.Option(
            "--nbgrader",
            help="Write source notebooks, with solutions, into this nbgrader course instead.",
        ),
    ] = False,
) -> None:
    """Write the students' bundle, with no solution in it, and a course file for you."""
    from puzzlekit.course.building import source
    from puzzlekit.grading import release
    from puzzlekit.grading.platforms import nbgrader_source

    if lessons:
        names = ",".join(lessons).split(",")
        numbers = sorted({catalogue.lesson(name.strip()).number for name in names})
    else:
        numbers = sorted({*catalogue.lessons(), *source.folders()})
    course_path = course or course_file.DEFAULT_PATH
    if nbgrader:
        release.refuse_stale(numbers)
        for path in nbgrader_source.export(folder, numbers, course_file.read_or_make(course_path)):
            print(f"Wrote {path}")
        return
    release.check_folder(folder, course_path)
    numbers = release.release(folder, numbers, course_file.read_or_make(course_path))
    print(f"{folder} holds lessons {', '.join(numbers)}. Zip it, and hand it out.")
    print(f"{course_path} holds your private seed, points and limits. Keep it to yourself.")
