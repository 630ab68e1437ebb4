import re
import shutil
import sys

import nbformat
import pytest
from classroom import RATES, RIGHT_RATES, as_bytes, cell_of, folder_of, notebook
from setup_support import puzzlekit, run

import puzzlekit as pk
from puzzlekit.course import catalogue
from puzzlekit.course.building import notebooks
from puzzlekit.course.building.source import SOLUTION, Source
from puzzlekit.course.notebooks import updating
from puzzlekit.grading import course_file
from puzzlekit.grading.platforms import nbgrader_source

NAME = catalogue.lesson("01").file_name


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    base = tmp_path_factory.mktemp("release")
    puzzlekit("release", "handout", "--lesson", "0,1", cwd=base)
    with (base / "course.toml").open("a") as file:
        file.write('"quillfeather" = 3\n')
    text = (base / "course.toml").read_text().replace("dropped = []", 'dropped = ["01.4"]')
    (base / "course.toml").write_text(text)
    folder_of(base, {"handout/puzzlekit-course/mine.txt": "kept"})
    puzzlekit("release", "handout", "--lesson", "01", "--lesson", "05", cwd=base)
    return base / "handout"


def test_a_bundle_has_the_chosen_lessons_and_no_solution_or_secret(bundle):
    assert [path.name[:2] for path in sorted((bundle / "lessons").iterdir())] == ["01", "05"]
    assert {"start.py", "pins.txt", "pyproject.toml", "README.md"} < {
        p.name for p in bundle.iterdir()
    }
    assert (bundle / "puzzlekit-course/mine.txt").exists()
    files = [path for path in bundle.rglob("*.*") if path.is_file() and path.suffix != ".npz"]
    text = " ".join(b" ".join(path.read_bytes() for path in files).decode().split())
    assert str(course_file.read(bundle.parent / "course.toml").seed) not in text
    assert "quillfeather" not in text
    for lesson in catalogue.lessons():
        for cell in Source.read(lesson).cells:
            assert not [m for m in SOLUTION.finditer(cell.source) if " ".join(m[2].split()) in text]


@pytest.mark.notebook
def test_the_bundle_works_by_itself(bundle, tmp_path):
    env = {"PYTHONPATH": str(bundle), "PYTHONDONTWRITEBYTECODE": "1"}
    puzzlekit("start", tmp_path, "--copy-only", cwd=tmp_path, env=env)
    code = (
        "import puzzlekit as pk; print(pk.progress()); pk.solution('01.1'); print(pk.validate(1))"
    )
    said = run(sys.executable, "-P", "-c", code, cwd=tmp_path, env=env)
    assert "has no solutions" in said
    assert "02_" not in said
    assert "01.3, tile rates · 0 of" in said
    assert "01.4," not in said
    assert "no solutions" in puzzlekit(
        "grade", ".", "--lesson", "1", "--out", "x", cwd=tmp_path, env=env, status=1
    )


def in_bundle(bundle, code, cwd):
    """What some code prints, when it is run with the bundle's own package."""
    env = {"PYTHONPATH": str(bundle), "PYTHONDONTWRITEBYTECODE": "1"}
    return run(sys.executable, "-P", "-c", f"import puzzlekit as pk\n{code}", cwd=cwd, env=env)


def test_a_bundle_gives_a_working_stand_in_but_shows_no_solution(bundle, tmp_path):
    code = "rates = pk.use('01.3', len); print(rates([2, 4, 4, 8], [4])[4]); pk.solution('01.3')"
    standing_in, rate, *solution = in_bundle(bundle, code, tmp_path).splitlines()
    assert "the kit stands in" in standing_in
    assert float(rate) == 0.75
    assert solution == ['This copy of the course has no solutions. Try `pk.hint("01.3")`.']


def test_a_bundle_unpacked_over_an_older_one_still_checks_the_older_lessons(bundle, tmp_path):
    puzzlekit("release", "older", "--lesson", "00", cwd=tmp_path)
    both = shutil.copytree(bundle, tmp_path / "older", dirs_exist_ok=True)
    first = "lambda game, state, rng: game.actions(state)[0]"
    code = f"pk.check('00.2', {first}); pk.use('00.1', len); print(pk.progress())"
    said = in_bundle(both, code, tmp_path)
    assert "00.2 is not right yet" in said
    assert "the kit stands in" in said
    assert re.findall(r"^(\d\d)_", said, re.MULTILINE) == ["00", "01", "05"]


def test_a_release_never_covers_other_files_or_holds_the_seed(tmp_path):
    folder_of(tmp_path, {"mine/notes.txt": "x"})
    assert "neither empty" in puzzlekit("release", "mine", cwd=tmp_path, status=1)
    assert "private seed" in puzzlekit("release", ".", cwd=tmp_path, status=1)


def test_the_nbgrader_source_has_solutions_and_a_graded_cell_for_each_exercise(tmp_path):
    course = course_file.Course(1, points={"01.1": 7, "01.q1": 2})
    [path] = nbgrader_source.export(tmp_path, ["01"], course)
    cells = [cell for cell in nbformat.read(path, 4).cells if "nbgrader" in cell.metadata]
    assert sum(c.metadata.nbgrader.get("points", 0) for c in cells) == sum(
        course.max_points("01").values()
    )
    assert all("BEGIN SOLUTION" in c.source for c in cells if c.metadata.nbgrader.solution)
    with pytest.raises(pk.PuzzlekitError, match="already exists"):
        nbgrader_source.export(tmp_path, ["01"], course)


def test_update_carries_answers_and_own_cells_into_the_corrected_lesson(tmp_path):
    old = notebook(RATES + RIGHT_RATES, "my = 'notes'", worked=False)
    old.cells[0].source = "# An older title"
    cell_of(old, "01.2").source = cell_of(old, "01.2").source.replace("The scores", "Old")
    cell_of(old, "01.q1").source += " Mine."
    moved = nbformat.v4.new_code_cell("def mean_interval(scores):\n    return 1, 2")
    old.cells.insert(5, moved)
    folder_of(tmp_path, {NAME: old})
    assert "3 of your answers" in updating.update(tmp_path, "01")
    new, fresh = nbformat.read(tmp_path / NAME, 4), notebook(worked=False)
    assert new.cells[0] == fresh.cells[0]
    assert cell_of(new, "01.2") == cell_of(fresh, "01.2")
    assert cell_of(new, "01.3").source == RATES + RIGHT_RATES
    assert cell_of(new, "01.4").source == moved.source
    assert cell_of(new, "01.q1").source.endswith("Mine.")
    assert len(new.cells) == len(fresh.cells) + 1
    assert "my = 'notes'" in [cell.source for cell in new.cells]
    assert (tmp_path / "backups/01_random_baselines.1.ipynb").read_bytes() == as_bytes(old)
    assert "up to date" in updating.update(tmp_path, "01")


def test_reset_keeps_every_backup_and_update_leaves_a_damaged_file_alone(tmp_path):
    for text in ("{one", "{two"):
        folder_of(tmp_path, {NAME: text})
        assert "left as it is" in puzzlekit("update", cwd=tmp_path, status=1)
        puzzlekit("reset", "1", cwd=tmp_path)
    assert [path.read_text() for path in sorted((tmp_path / "backups").iterdir())] == [
        "{one",
        "{two",
    ]
    assert (tmp_path / NAME).read_bytes() == catalogue.lesson("01").notebook_path.read_bytes()


@pytest.mark.notebook
def test_validate_grades_the_saved_file_and_warns_when_the_jupyter_kernel_is_ahead(tmp_path):
    path = folder_of(tmp_path, {NAME: notebook(RATES + "    return 0")}) / NAME
    check = f"print(pk.validate({str(path)!r}))"
    cells = ["import puzzlekit as pk", RATES + "    return 0", check, RATES + RIGHT_RATES, check]
    ran = notebooks.executed(
        nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    )
    fresh, stale = (ran.cells[number].outputs[0].text for number in (2, 4))
    assert "01.3, tile rates · 0 of" in fresh
    assert "stale" not in fresh
    assert "stale: you last ran another `tile_rates`" in stale
