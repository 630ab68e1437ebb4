"""The commands of an instructor."""

from pathlib import Path
from typing import Annotated

import typer

from puzzlekit.cli.agents import INTERRUPTED, Jobs
from puzzlekit.course import catalogue

CourseFile = Annotated[
    Path | None,
    typer.Option(
        "--course", metavar="FILE", help="The course file. [default: course.toml, made if need be]"
    ),
]


def release(
    folder: Annotated[Path, typer.Argument(help="A new folder, to hand out.")],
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
    from puzzlekit.grading import course_file, nbgrader_source, release

    named = [name.strip() for names in lessons or [] for name in names.split(",")]
    numbers, path = (
        sorted(set(map(catalogue.lesson_number, named or catalogue.LESSONS))),
        course or Path("course.toml"),
    )
    if nbgrader:
        for written in nbgrader_source.export(folder, numbers, course_file.read_or_make(path)):
            print(f"Wrote {written}")
        return
    release.check_folder(folder, path)
    release.release(folder, numbers, course_file.read_or_make(path))
    print(f"{folder} holds lessons {', '.join(numbers)}. Zip it, and hand it out.")
    print(f"{path} holds your private seed, points and limits. Keep it to yourself.")


def grade(
    submissions: Annotated[
        Path, typer.Argument(help="A folder, or a zip from Canvas, Moodle or Blackboard.")
    ],
    lesson: Annotated[str, typer.Option(metavar="NN", help="Such as 08.")],
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="Where the marks go.")],
    gradebook: Annotated[
        Path | None, typer.Option(metavar="FILE", help="An exported gradebook to fill in.")
    ] = None,
    column: Annotated[
        str | None, typer.Option(help="Which of its columns, if that is not plain.")
    ] = None,
    course: CourseFile = None,
    students: Annotated[
        list[str] | None, typer.Option("--student", help="Mark this student again, by name or ID.")
    ] = None,
    assistants: Annotated[
        list[str] | None,
        typer.Option("--assistant", help="Write a sheet of written answers for this name to mark."),
    ] = None,
    jobs: Jobs = None,
) -> None:
    """Mark a class. Run it again to resume, or to take in new work and your own changes."""
    from puzzlekit.grading.grade import Grading

    grading = Grading(
        submissions, lesson, out, course, gradebook, column, students or (), assistants or (), jobs
    )
    try:
        for line in grading.run():
            print(line, flush=True)
    except KeyboardInterrupt:
        print("Interrupted. Run the same command again to resume.")
        raise typer.Exit(INTERRUPTED) from None
