"""The commands that make, build and export lessons.

What is slow to import is imported inside the command that needs it, so that the others start fast.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from puzzlekit.core.errors import FileError, unknown
from puzzlekit.core.files import shipped
from puzzlekit.course import catalogue, own_course, own_folder
from puzzlekit.course.building import stamps
from puzzlekit.course.own_folder import OwnFolder
from puzzlekit.grading import course_file, course_own_lessons

CourseWithLessons = Annotated[
    Path | None,
    typer.Option(
        "--course",
        metavar="FILE",
        help=f"The course file, which names your lessons. [default: {course_file.DEFAULT_PATH}]",
    ),
]
ANOTHER_EXERCISE = """To add an exercise, put three cells like these into it:

# %% [markdown]
# ### Exercise {id}
#
# Return twice the number.

# %% exercise="{id}"
def double(number):
    ### BEGIN SOLUTION
    return 2 * number
    ### END SOLUTION

# %% examples="{id}"
double(4)
double(rng.integers(100))  # the grader draws other numbers
"""


def new(
    name: Annotated[
        str, typer.Argument(help="Such as 21_my_topic; or our lesson's number, such as 05.")
    ],
    course: CourseWithLessons = None,
) -> None:
    """Make a lesson folder of your own: a small example, or a copy of one of ours."""
    from puzzlekit.course.building import new_lesson

    course_path = course or course_file.DEFAULT_PATH
    named = course_file.own_lessons_of(course_path)
    place = named or course_path.parent / course_own_lessons.USUAL_FOLDER
    own_course.check_place(place)
    folder = new_lesson.make(name, OwnFolder(place))
    ours = new_lesson.lesson_to_copy(name)
    print(f"Made {folder}, {'a copy of our lesson' if ours else 'a small lesson that works'}.")
    if not named:
        if not course_path.exists():
            course_file.read_or_make(course_path)
        course_own_lessons.add_setting(course_path)
        print(f"{course_path} now names {place.name} as own_lessons.")

    number = catalogue.number_in(folder.name)
    option = f' --course "{course}"' if course else ""
    print(f"\n1. Edit {folder / 'lesson.py'}. The title and the time are in lesson.toml.")
    print(f"2. Check it:    puzzlekit build {number}{option}")
    print(f"3. Hand it out: puzzlekit release handout --lesson {number}{option}")
    print(f"4. Mark it:     puzzlekit grade submissions.zip --lesson {number} --out marks{option}")
    if ours and not ours.is_project:
        print(f"\n{ANOTHER_EXERCISE.format(id=new_lesson.next_exercise(ours))}")


def build(
    lesson: Annotated[str | None, typer.Argument(help="Such as 21. [default: all]")] = None,
    course: CourseWithLessons = None,
) -> None:
    """Run your own lessons, and make their notebooks and keys. A checkout can build ours."""
    from puzzlekit.course.building import build, own_build

    place = own_lessons_named_in(course)
    with own_course.using(place, refresh=False):
        own = own_folder.in_use()
        folders = own.lessons() if own else {}
        number = catalogue.number_in(lesson or "")
        if own and (lesson is None or number in folders):
            if not folders:
                raise FileError(f"{place} holds no lessons. Make one: puzzlekit new 21_my_topic")
            _tell(own_build.build([folders[number]] if lesson else folders.values()))
            path = course or course_file.DEFAULT_PATH
            print(f'To try it in JupyterLab as a student, run: puzzlekit start --course "{path}"')
            return
        if own and number not in catalogue.lessons() and not shipped("tests").exists():
            raise unknown(f"lesson in {place} called", lesson, folders)
    _tell(build.build(lesson))


def export(
    folder: Annotated[Path, typer.Argument(help="Where the pages go.")],
    course: CourseWithLessons = None,
    no_solutions: Annotated[
        bool,
        typer.Option(
            "--no-solutions",
            help="Leave out the solutions and the teachers' pages, to publish it to a class.",
        ),
    ] = False,
) -> None:
    """Write the course and its manual as a book of web pages, which works offline."""
    from puzzlekit.course.book import export as book

    with own_course.using(own_lessons_named_in(course), refresh=False):
        book.check(folder)
        build_stale()
        print("Building the book. This may take a minute.", flush=True)
        warnings = book.export(folder, with_solutions=not no_solutions)
    _tell(f"Note: {warning}" for warning in warnings)
    if not no_solutions:
        print("It has the solutions. To publish it to a class, export it with --no-solutions.")
    print(f"Open {folder / 'index.html'}")


def build_stale(numbers: Iterable[str] | None = None) -> None:
    """Build each own lesson that has not been run as it is now; or only those among these."""
    from puzzlekit.course.building import own_build

    own = own_folder.in_use()
    folders = own.lessons() if own else {}
    chosen = [folders[number] for number in numbers or folders if number in folders]
    _tell(own_build.build(folder for folder in chosen if not stamps.has_run(folder)))


def own_lessons_named_in(course: Path | None) -> Path | None:
    """The folder that this course file names; or the usual course file, if none is given."""
    if course and not course.is_file():
        raise FileError(f"There is no course file {course}.")
    return course_file.own_lessons_of(course or course_file.DEFAULT_PATH)


def _tell(lines: Iterable[str]) -> None:
    for line in lines:
        print(line, flush=True)
