"""The generated notebooks: fresh, whole, and free of answers where a learner looks."""

import json
import re

import nbformat
import pytest

import puzzlekit as pk
from puzzlekit.core.files import shipped
from puzzlekit.course import catalogue
from puzzlekit.course.building import build
from puzzlekit.course.building.source import SOLUTION, Source
from puzzlekit.course.checking.exercise import close

each_lesson = pytest.mark.parametrize("lesson", catalogue.LESSONS)
REBUILD = "Run: puzzlekit build"


def stored(folder, lesson):
    return nbformat.read(build.notebook_path(folder, lesson), 4)


def inputs(notebook):
    return [(cell.id, cell.cell_type, cell.source, cell.metadata) for cell in notebook.cells]


def test_there_are_no_notebooks_but_the_catalogues():
    for folder in ("lessons", "solutions"):
        assert sorted(p.stem for p in shipped(folder).glob("*.ipynb")) == [
            *catalogue.LESSONS.values()
        ]


@each_lesson
def test_nothing_generated_is_stale(lesson):
    source = Source.read(lesson)
    assert stored("lessons", lesson) == source.notebook(worked=False), REBUILD
    assert inputs(stored("solutions", lesson)) == inputs(source.notebook(worked=True)), REBUILD
    keys = json.loads(catalogue.key_path(lesson).read_bytes())
    assert close(keys, json.loads(build.keys_text(source))), REBUILD


@each_lesson
def test_every_cell_of_the_solution_has_run_in_order(lesson):
    counts = [c.execution_count for c in stored("solutions", lesson).cells if c.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))


@each_lesson
def test_no_answer_leaks_into_a_lesson_or_the_package(lesson):
    def squeezed(text):
        return " ".join(text.split())

    lessons = [c.source for n in catalogue.LESSONS for c in stored("lessons", n).cells]
    package = [p.read_text(encoding="utf-8") for p in (shipped("puzzlekit")).rglob("*.py")]
    visible = squeezed("\n".join(lessons + package))
    assert "SOLUTION" not in "".join(lessons)
    answers = [m[2] for cell in Source.read(lesson).cells for m in SOLUTION.finditer(cell.source)]
    assert len(answers) >= 4
    for answer in answers:
        lines = [line for line in answer.splitlines() if line.strip()]
        for first in range(max(1, len(lines) - 2)):
            assert squeezed("\n".join(lines[first : first + 3])) not in visible


@each_lesson
def test_answer_cells_carry_nbgraders_metadata(lesson):
    marked = [c for c in stored("lessons", lesson).cells if "nbgrader" in c.metadata]
    code = [c for c in marked if c.cell_type == "code"]
    assert len(code) == len(catalogue.exercises_of(lesson)) < len(marked)
    assert all("raise NotImplementedError" in cell.source for cell in code)
    for cell in marked:
        wanted = {"schema_version": 3, "solution": True, "grade_id": cell.id}
        assert wanted.items() <= cell.metadata.nbgrader.items()


@each_lesson
def test_a_mark_for_nbval_stands_alone_on_its_line_or_nbval_would_miss_it(lesson):
    text = catalogue.source_path(lesson).read_text(encoding="utf-8")
    assert set(re.findall(r".*NBVAL.*", text)) <= {"# NBVAL_IGNORE_OUTPUT"}


@each_lesson
def test_a_saved_solution_needs_no_kernel_or_network(lesson):
    text = build.notebook_path("solutions", lesson).read_text(encoding="utf-8")
    assert build.WIDGET not in text
    assert not re.search(r'src=\\"http', text)


@each_lesson
def test_run_all_on_an_untouched_lesson_ends_without_a_traceback(lesson):
    outputs = str(build.executed(stored("lessons", lesson)))
    for exercise in catalogue.exercises_of(lesson):
        assert f"{exercise.id} is not tried yet" in outputs
        assert f"{exercise.id} is not solved yet, so the kit stands in" in outputs


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("    ### END SOLUTION\n", "", "needs both of its markers"),
        (' exercise="05.2"', "", "needs both of its markers"),
        ('exercise="05.2"', 'exercise="05.7"', "has answer cells for"),
    ],
)
def test_a_source_that_could_leak_an_answer_is_refused(old, new, message):
    text = catalogue.source_path("05").read_text(encoding="utf-8")
    with pytest.raises(pk.PuzzlekitError, match=message):
        Source.of("05", text.replace(old, new, 1))
