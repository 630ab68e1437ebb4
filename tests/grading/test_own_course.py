"""An instructor's own lessons, from `puzzlekit new` to the marks."""

import json
import os
import shutil
import sys
import zipfile

import nbformat
import pytest
from classroom import folder_of, rows_of
from own_lessons import RIGHT, WRONG, add_exercise, answered, edit, make, table_of_public_answers
from setup_support import run
from typer.testing import CliRunner

import puzzlekit as pk
from puzzlekit.cli import app
from puzzlekit.course import catalogue, own_course, own_folder
from puzzlekit.course.building import stamps
from puzzlekit.course.building.source import Source, folders
from puzzlekit.course.checking import packed
from puzzlekit.course.notebooks import editions
from puzzlekit.grading import course_file, release
from puzzlekit.grading.course import Course
from puzzlekit.grading.sandbox import isolation
from puzzlekit.grading.sandbox.limits import Limits
from puzzlekit.grading.sandbox.sandbox import Sandbox

STUDENT = """
import puzzlekit as pk
pk.check("21.1", lambda rewards, length: 0)
pk.hint("21.1")
pk.solution("21.1")
stand_in = pk.use("21.1", lambda rewards, length: 0)
print("the stand-in gives", stand_in([1, 2, 3], 2))
print(pk.progress())
"""


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def said(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def marks(desk, lesson, item):
    told = said("grade", "class", "--lesson", lesson, "--out", "marks", "--jobs", 1)
    return told, {row["student"]: row[item] for row in rows_of(desk / "marks/grades.csv")}


def as_a_student(desk, *arguments):
    return run(sys.executable, "-P", *arguments, env={"PYTHONPATH": str(desk / "handout")})


def all_text_in(folder):
    return "".join(path.read_text(encoding="utf-8") for path in folder.rglob("21*.*"))


@pytest.mark.notebook
def test_a_new_lesson_is_released_worked_marked_and_corrected(desk):
    assert "puzzlekit release handout --lesson 21" in said("new", "21_streaks")
    folder = desk / "my_lessons/21_streaks"
    add_exercise(folder, "21.2", "double(x)", "return 2 * x", "double(1)\ndouble(5)")
    add_exercise(folder, "21.3", "half(x)", "return x / 2", "half(2)")
    edit(folder / "lesson.py", "half(2)", 'half(2)\n\n# %% private_examples="21.3"\nhalf(4242)')
    edit(desk / "course.toml", "[points]", '[points]\n"21.2" = 4\n"21.q1" = 2')
    edit(folder / "lesson.py", "should give 7", "should give 8")
    told = said("release", "handout", "--lesson", "21")
    assert "Running lesson 21...\nBuilt 21_streaks" in told
    assert "21.2 has 2 cases, with 2 different answers." in told
    assert "with the solution of 21.1 it gives 7" in told
    assert "holds lesson 21." in told
    assert "21.2 has only fixed, public examples" in told
    assert "Built" not in said("release", "handout", "--lesson", "21")

    handed_out = all_text_in(desk / "handout")
    assert "best_streak([-3, -1, -2], 1)" in handed_out
    for secret in ("half(4242)", "starts = ", "Yes, if some", "Gives an example", str(desk)):
        assert secret not in handed_out
    shown = as_a_student(desk, "-c", STUDENT)
    for words in ("should return `7`", "Hint 1 of 2", "no solutions", "gives 5", "0 of 9"):
        assert words in shown

    path = desk / "handout/lessons/21_streaks.ipynb"
    with own_course.using(folder.parent):
        tables = {id_: table_of_public_answers(id_) for id_ in ("21.1", "21.2", "21.3")}
    right = {"21.1": RIGHT, "21.2": "def double(x): return x + x", "21.3": "half = lambda x: x / 2"}
    works = {"right": right, "table": tables, "wrong": {"21.1": WRONG}}
    folder_of(desk / "class", {f"{name}.ipynb": answered(path, works[name]) for name in works})
    validated = as_a_student(desk, "-m", "puzzlekit", "validate", desk / "class/table.ipynb")
    assert "10 of 10" in validated
    _, totals = marks(desk, "21", "total")
    assert totals == {"right": "10", "table": "4", "wrong": "0"}

    # No build comes between a correction and the marking.
    edit(folder / "lesson.py", "return x / 2", "return x / 4")
    told, totals = marks(desk, "21", "total")
    assert "21_streaks, as it has changed" in told
    assert "release again" in told
    assert totals["right"] == "7"
    with zipfile.ZipFile(desk / "marks/feedback.zip") as pages:
        feedback = b"".join(map(pages.read, pages.namelist())).decode()
    assert "gives a wrong result in at least one of the cases" in feedback
    assert "the examples" not in feedback
    edit(folder / "lesson.py", "return x / 4", "return x / 0")
    with pytest.raises(pk.PuzzlekitError, match=r"lesson.py, line \d+: .*ZeroDivisionError"):
        marks(desk, "21", "total")


@pytest.mark.notebook
def test_students_of_our_edition_update_to_the_instructors_and_are_marked_by_their_own(desk):
    said("release", "handout", "--lesson", "01")
    source = Source.read("01")
    solutions = {each.id: source.worked_answer(each.id) for each in source.exercises}
    ours = answered(desk / "handout/lessons/01_random_baselines.ipynb", solutions)
    assert 'exercise="01.5"' in said("new", "1")
    folder = desk / "my_lessons/01_random_baselines"
    edit(folder / "lesson.py", "## Summary", "## What to remember from this lesson")
    add_exercise(folder, "01.5", "double(x)", "return 2 * x", "double(rng.integers(9))")
    with course_file.opened(desk / "course.toml") as course:  # this does not run the notebook
        release.release(desk / "handout", ["01"], course)

    folder_of(desk, {"class/old.ipynb": ours, "work/01_random_baselines.ipynb": ours})
    as_a_student(desk, "-m", "puzzlekit", "update", "--folder", desk / "work")
    new = answered(desk / "work/01_random_baselines.ipynb", {"01.5": "def double(x): return x + x"})
    assert any("What to remember" in cell.source for cell in new.cells)
    folder_of(desk, {"class/new.ipynb": new})
    marks(desk, "01", "total")
    updated, old = rows_of(desk / "marks/grades.csv")
    assert old["total"] == old["possible"]
    assert updated["total"] == updated["possible"] == str(int(old["total"]) + 3)


@pytest.mark.parametrize("number", ["05", "14", "P2"])
def test_a_copy_needs_nothing_outside_its_folder(desk, number):
    ours = Source.read(number)
    folder = make(desk, number)
    with own_course.using(folder.parent, refresh=False):
        copy = Source.read(number)
    assert copy.lesson.source_folder == folder
    assert [each.id for each in copy.exercises] == [each.id for each in ours.exercises]
    assert all(name.startswith(f"{folder.name}.") for name in copy.lesson.checks)


def test_every_copy_has_the_files_that_it_imports(desk):
    for number in folders():
        for path in make(desk, number).glob("*.py"):
            packed.collect_modules(path)


def test_new_never_overwrites_and_refuses_a_name_that_will_not_do(desk):
    said("new", "21_streaks")
    (desk / "my_lessons/21_streaks/lesson.py").write_text("mine")
    refusals = {
        "21_streaks": "You have a lesson 21 already",
        "21_other": "You have a lesson 21 already",
        "05_mine": "run `puzzlekit new 05`",
        "topic": "like 22_my_topic",
        "22_../x": "like 22_my_topic",
        "P9_mine": "such as 05 or P1",
    }
    for name, message in refusals.items():
        with pytest.raises(pk.PuzzlekitError, match=message):
            said("new", name)
    assert [path.name for path in (desk / "my_lessons").iterdir()] == ["21_streaks"]
    assert (desk / "my_lessons/21_streaks/lesson.py").read_text() == "mine"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_new_adds_one_line_to_a_course_file(desk, encoding):
    text = "# Cours de José\r\nseed = 7\r\n[points]\r\n'01.1' = 5\r\n"
    path = desk / "term/mine.toml"
    folder_of(desk, {"term/mine.toml": text.encode(encoding)})
    path.chmod(0o600)
    said("new", "21_streaks", "--course", path)
    said("new", "22_more", "--course", path)
    assert path.read_bytes() == f'own_lessons = "my_lessons"\r\n{text}'.encode(encoding)
    assert os.name == "nt" or path.stat().st_mode & 0o777 == 0o600
    assert (desk / "term/my_lessons/22_more/lesson.py").exists()


def test_built_files_can_move_and_are_made_again_after_an_upgrade(desk, monkeypatch, capsys):
    with own_course.using(make(desk).parent):
        assert "21" in catalogue.lessons()
    assert "21" not in catalogue.lessons()
    assert own_folder.VARIABLE not in os.environ
    moved = shutil.move(desk / "my_lessons", desk / "elsewhere")
    capsys.readouterr()

    def told():
        with own_course.using(moved):
            assert pk.check("21.1", lambda rewards, length: 0).status == "wrong"
        return capsys.readouterr().err

    assert told() == ""
    monkeypatch.setattr(stamps, "_hash_of_kit", lambda: "a later kit")
    assert "as puzzlekit has changed" in told()
    (moved / "built/checks/21.json").write_text("damaged")
    assert "a built file" in told()
    shutil.rmtree(moved / "built")
    assert "as it is new" in told()


def test_an_own_lesson_keeps_its_number_and_editions_when_the_kit_takes_that_number(desk):
    folder = make(desk)
    folder = folder.rename(folder.with_name("20_streaks"))
    text = (folder / "lesson.py").read_text(encoding="utf-8")
    (folder / "lesson.py").write_text(text.replace("21.", "20."), encoding="utf-8")
    release.release(desk / "handout", ["00"], Course(1))
    with own_course.using(folder.parent):
        assert catalogue.exercise("20.1").function == "best_streak"
        assert len(editions.editions_of(catalogue.lesson("20"))) == 1
        release.release(desk / "handout", ["20"], Course(1))
    checks = json.loads((desk / "handout/data/checks/20.json").read_bytes())
    assert checks["lesson"]["name"] == "20_streaks"


def test_a_bundle_has_no_draft_and_no_own_lesson_that_was_not_chosen(desk):
    folder = make(desk)
    make(desk, "22_exam")
    edit(folder / "lesson.py", "In this lesson", "A DRAFT")
    with own_course.using(folder.parent):
        edit(folder / "lesson.py", "A DRAFT", "Today")
        release.release(desk / "handout", ["21"], Course(1))
        with pytest.raises(pk.PuzzlekitError, match="holds your solutions"):
            release.check_folder(folder.parent / "handout", desk / "course.toml")
    assert "DRAFT" not in all_text_in(desk / "handout")
    assert "Today" in all_text_in(folder.parent / "editions")
    assert list((desk / "handout").rglob("22*")) == []


def test_a_slip_in_one_lesson_leaves_the_others_usable(desk, capsys):
    folder = make(desk)
    edit(make(desk, "22_draft") / "lesson.py", "    ### END SOLUTION", "")
    with own_course.using(folder.parent):
        assert "21" in catalogue.lessons()
    assert "22_draft cannot be built" in capsys.readouterr().err
    shutil.rmtree(folder)
    with own_course.using(folder.parent):
        assert "21" not in catalogue.lessons()


@pytest.mark.parametrize("place", ["missing", pk.__path__[0] + "/mine", pk.__path__[0] + "/.."])
def test_a_folder_that_is_missing_or_the_kits_is_refused(desk, place):
    with pytest.raises(pk.PuzzlekitError, match="own_lessons"):
        own_course.using(desk / place).__enter__()


@pytest.mark.notebook
def test_nbgrader_has_the_own_lesson(desk):
    said("new", "21_streaks")
    assert own_folder.VARIABLE in said("release", "course", "--nbgrader", "--lesson", "21")
    cells = nbformat.read(desk / "course/source/21_streaks/21_streaks.ipynb", 4).cells
    [graded] = [cell for cell in cells if cell.metadata.get("nbgrader", {}).get("points")]
    assert graded.source.startswith('pk.check("21.1", best_streak).points')


def test_an_instructor_tries_their_lessons_as_a_student(desk, monkeypatch):
    said("new", "21_streaks")
    seen = []
    monkeypatch.delenv("JUPYTERHUB_USER", raising=False)
    monkeypatch.setattr(
        "puzzlekit.cli.lessons._run_jupyterlab", lambda *_: seen.append(own_folder.in_use()) or 0
    )
    said("start", "trial", "--course", "course.toml")
    assert [own.path.name for own in seen] == ["my_lessons"]
    assert {"20", "21"} < {path.name[:2] for path in (desk / "trial").iterdir()}


def test_a_worker_process_has_the_own_lessons(desk):
    make(desk)
    code = """if True:
        import joblib, pathlib
        from puzzlekit.course import own_course
        from puzzlekit.course.checking.stand_ins import stand_in
        with own_course.using(pathlib.Path("my_lessons")):
            print(joblib.Parallel(2)([joblib.delayed(stand_in("21.1"))([1, 2, 3], 2)]))
    """
    assert "[5]" in run(sys.executable, "-c", code)


def test_a_sandbox_has_the_checks_and_none_of_the_source(desk):
    if not isolation.available():
        pytest.skip("There is no bubblewrap here.")
    folder = make(desk)
    with own_course.using(folder.parent):
        worked = catalogue.lesson("21").worked_notebook_path
        folder_of(worked.parent, {worked.name: "worked"})
        with Sandbox(Limits()) as sandbox, sandbox.cpu_limit(60):
            code = "import puzzlekit as pk; assert pk.use('21.1', min)([1, 2, 3], 2) == 5"
            assert sandbox.call("define", code) is None
            for path in (folder / "lesson.py", worked):
                assert (
                    sandbox.call("define", f"open({str(path)!r})")["error"] == "FileNotFoundError"
                )
        secrets = own_course.secret_paths()
    assert {folder, worked.parent} <= set(secrets)
