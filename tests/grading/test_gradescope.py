"""The autograder, but for what needs a container: benchmarks/gradescope.py tries that."""

import contextlib
import dataclasses
import json
import stat
import sys
import zipfile

import pytest
from classroom import RATES, RIGHT_RATES, folder_of, grade, notebook, released

from puzzlekit.cli.gradescope import release_for_gradescope
from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.course.checking import marking
from puzzlekit.grading.class_variants import ClassVariants
from puzzlekit.grading.course import Course
from puzzlekit.grading.gradescope import archive, container, contest, preparing
from puzzlekit.grading.gradescope.deadline import Deadline
from puzzlekit.grading.gradescope.marking import Marking
from puzzlekit.grading.gradescope.plan import Plan
from puzzlekit.grading.gradescope.results import Results
from puzzlekit.grading.platforms import intake
from puzzlekit.grading.sandbox.limits import Limits

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux.")

SETTINGS = """dropped = ["01.1"]
[points]
"01.3" = 7
[extensions]
"Ana López" = 2
[assignments.week1]
lessons = ["01"]
groups = [["Ana López", "Bo Chen"]]
"""
LONG_ENOUGH = 3000  # seconds


def course_in(folder):
    return folder_of(folder, {"course.toml": f"seed = 4711\n{SETTINGS}"}) / "course.toml"


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The unpacked zip of week1, as setup.sh leaves it."""
    desk = tmp_path_factory.mktemp("desk")
    release_for_gradescope(desk / "out", course_in(desk), "week1", False, None)
    with zipfile.ZipFile(desk / "out" / "autograder_week1.zip") as packed:
        packed.extractall(desk / "source")
    preparing.prepare(Plan.load(desk / "source" / "autograder.json"), desk / "source")
    return desk / "source"


def submission_of(tmp_path, files):
    (tmp_path / "submission").mkdir(parents=True)
    return intake.of_one_student(folder_of(tmp_path / "submission", files), tmp_path)


def marked(source, tmp_path, files):
    plan = Plan.load(source / "autograder.json")
    results = Results(tmp_path / "results.json")
    autograder = Marking(plan, submission_of(tmp_path, files), results, source, tmp_path)
    autograder.run(Deadline(LONG_ENOUGH))
    return json.loads(results.path.read_bytes())


def marks_in(results):
    return {test["tags"][0]: test["score"] for test in results["tests"] if "score" in test}


def seen_at_once(results):
    return [test for test in results["tests"] if test["visibility"] == "visible"]


def test_the_zip_is_alone_and_has_the_seed_and_no_students_name(source):
    [path] = (source.parent / "out").iterdir()
    with zipfile.ZipFile(path) as packed:
        assert packed.getinfo("run_autograder").external_attr >> 16 & stat.S_IXUSR
        assert b"\r" not in packed.read("setup.sh")
        assert "needs_pytorch" not in packed.namelist()
        assert b"sphinx>=" not in packed.read("kit/pyproject.toml")
        assert not any(name.endswith("course.toml") for name in packed.namelist())
        plan = packed.read("autograder.json").decode()
    assert "4711" in plan
    assert "chen" not in plan.lower()


def test_the_zip_has_the_instructors_lessons_and_nothing_else_from_their_folder(tmp_path):
    files = ["21_mine/lesson.py", "built/checks/21.json", "editions/21.json", "marks/grades.csv"]
    own = folder_of(tmp_path / "my_lessons", dict.fromkeys(files, ""))
    archive.write(tmp_path / "a.zip", Plan(Course(1, own_lessons=own), ("01",)), ClassVariants(1))
    with zipfile.ZipFile(tmp_path / "a.zip") as packed:
        names = {name for name in packed.namelist() if name.startswith("own_lessons/")}
    assert names == {f"own_lessons/{name}" for name in files[:-1]}


def test_pytorch_is_installed_only_for_the_lessons_that_may_use_it():
    numbers = ["01", "09", "10", "11", "12", "18", "19", "20", "P2"]
    assert list(filter(archive.needs_pytorch, numbers)) == ["10", "11", "12", "18", "20"]


@pytest.mark.parametrize("place", ["all", "all/handout", "all/handout/new/folder"])
def test_a_folder_that_holds_the_bundle_or_lies_in_it_is_refused(tmp_path, place):
    marker = archive.CLASS_FILE.relative_to(archive.SHIPPED)
    folder_of(tmp_path / "all" / "handout", {marker: "{}", "puzzlekit/__init__.py": ""})
    with pytest.raises(PuzzlekitError, match="handout is your students' bundle"):
        release_for_gradescope(tmp_path / place, course_in(tmp_path), "01", False, None)
    assert list(tmp_path.rglob("*.zip")) == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((None, False, None), "give one of"),
        (("01", True, None), "give one of"),
        (("01", False, "2048"), "goes with --tournament"),
        ((None, True, None), "Name the game"),
        ((None, True, "chess"), "chess"),
        ((None, True, "2048"), "not one of our autograders"),
    ],
)
def test_a_slip_is_refused_and_nothing_is_overwritten(tmp_path, arguments, cause):
    folder_of(tmp_path, {"autograder_tournament.zip": "mine"})
    with pytest.raises(PuzzlekitError, match=cause):
        release_for_gradescope(tmp_path, course_in(tmp_path), *arguments)
    assert (tmp_path / "autograder_tournament.zip").read_text() == "mine"


@pytest.mark.notebook
def test_the_marks_are_those_of_grade_and_only_the_checks_show_at_once(source, tmp_path):
    wrong = RATES + RIGHT_RATES.replace(">=", ">")
    files = {"mine.ipynb": notebook("from helper import *"), "helper.py": "import numpy as np\n"}
    files["helper.py"] += wrong
    results = marked(source, tmp_path, files)
    folder_of(tmp_path / "class" / "cy", files)
    _, rows = grade(tmp_path / "class", tmp_path / "out", SETTINGS.partition("[ext")[0], jobs=1)

    marks = marks_in(results)
    assert marks == {item: float(rows["cy"][item]) for item in marks}
    assert "01.1" not in marks
    assert 0 < results["score"] == float(rows["cy"]["total"]) < float(rows["cy"]["possible"])
    failed = [test["name"] for test in seen_at_once(results) if test["status"] == "failed"]
    assert len(failed) == 1
    assert "01.3" in failed[0]
    assert not any("score" in test for test in seen_at_once(results))


@pytest.mark.notebook
def test_what_shows_at_once_does_not_depend_on_the_private_cases(source, tmp_path, capsys):
    """This answer is right for the public cases alone, so the staff should look at it."""
    plan = Plan.load(source / "autograder.json")

    [exercise] = [each for each in plan.course.exercises("01") if each.id == "01.3"]
    known = set()

    def note(case):
        known.add(repr(list(case["top_tiles"])))

    marking.examine(exercise, note, marking.PUBLIC_SEED)
    by_heart = f"{RATES}    assert repr(list(top_tiles)) in {known}\n{RIGHT_RATES}"
    cheat = marked(source, tmp_path / "cheat", {"mine.ipynb": notebook(by_heart)})
    honest = marked(source, tmp_path / "honest", {"mine.ipynb": notebook()})

    assert cheat["score"] == honest["score"] - 7 == plan.points - 7
    assert (seen_at_once(cheat), cheat["output"]) == (seen_at_once(honest), honest["output"])
    assert "LOOK: 01.3" in capsys.readouterr().out
    assert "LOOK" not in json.dumps(cheat["tests"])


@pytest.mark.notebook
def test_two_lessons_add_up_and_an_earlier_edition_is_scaled_to_the_same_maximum(tmp_path):
    plan = Plan(Course(4711), ("01", "05"))
    source = folder_of(tmp_path / "source", {"autograder.json": plan.dumps()})
    preparing.prepare(plan, source)
    results = marked(source, tmp_path, {"a.ipynb": notebook(), "b.ipynb": released("05")})
    assert "05.6" not in marks_in(results)
    assert sum(marks_in(results).values()) < results["score"] == plan.points
    [note] = results["extra_data"]["notes"]
    assert "scaled" in note


@pytest.mark.notebook
def test_the_marks_so_far_are_kept_when_time_runs_out(source, tmp_path):
    class EndsAtTheFirstMark(Deadline):
        @contextlib.contextmanager
        def share(self, fraction, cancelled):
            self.cancelled = cancelled
            with super().share(fraction, cancelled):
                yield

    class Watched(Results):
        def save(self):
            super().save()
            if self.score:
                deadline.cancelled.set()

    deadline = EndsAtTheFirstMark(LONG_ENOUGH)
    results = Watched(tmp_path / "results.json")
    submission = submission_of(tmp_path, {"a.ipynb": notebook(RATES + "    while True: pass")})
    plan = Plan.load(source / "autograder.json")
    plan = dataclasses.replace(plan, course=dataclasses.replace(plan.course, limits=Limits(2)))
    Marking(plan, submission, results, source, tmp_path).run(deadline)

    saved = json.loads(results.path.read_bytes())
    assert marks_in(saved)["01.2"] == saved["score"] > 0
    assert "ran out of time" in saved["extra_data"]["notes"][0]


@pytest.mark.parametrize("files", [{}, {"<b>\x1b[31m.pdf": "%PDF"}])
def test_work_that_cannot_be_marked_is_told_at_once_as_plain_text(source, tmp_path, files):
    results = marked(source, tmp_path, files)
    assert results["score"] == 0
    assert "Lesson 01 CANNOT BE MARKED" in results["output"]
    assert results["output_format"] == "text"
    assert "\\u001b" not in json.dumps(results)


def test_a_hog_is_stopped_before_it_fills_the_container(tmp_path, monkeypatch):
    folder_of(tmp_path, {"none": "max\n", "limit": f"{5000 * 2**20}\n"})
    monkeypatch.setattr(container, "MEMORY_LIMIT_FILES", [tmp_path / "none", tmp_path / "limit"])
    assert container.within_memory(Limits(memory_mb=9000)).memory_mb < 5000
    assert container.within_memory(Limits(memory_mb=100)).memory_mb == 100


def played(tmp_path, body):
    entry = submission_of(tmp_path, {"agent.py": f"def agent(game, state, rng):\n    {body}\n"})
    results = Results(tmp_path / "results.json")
    plan = Plan(Course(4711), game="2048-cramped")
    contest.play(plan, entry, results, Deadline(LONG_ENOUGH), games=3)
    saved = json.loads(results.path.read_bytes())
    return {column["name"]: column["value"] for column in saved["leaderboard"]}, saved


def test_an_entry_gets_a_place_on_the_leaderboard(tmp_path):
    board, _ = played(tmp_path, "return game.actions(state)[0]")
    assert (board["Games"], board["Forfeits"]) == (3, 0)
    assert next(iter(board.values())) > 0


def test_an_entry_cannot_report_its_games_in_an_error(tmp_path):
    board, saved = played(tmp_path, "raise ValueError('the next piece')")
    assert board["Forfeits"] == 3
    assert "ValueError" in saved["tests"][0]["output"]
    assert "the next piece" not in json.dumps(saved)
