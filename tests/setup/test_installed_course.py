"""The course as Windows would get it: a wheel from a CRLF checkout, installed under an awkward
path, with text in cp1252."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import time
import tomllib
import urllib.request
from pathlib import Path

import psutil
import pytest
from classroom import folder_of, notebook, rows_of
from own_lessons import RIGHT, add_exercise, answered
from packaging.requirements import Requirement
from setup_support import AWKWARD, ROOT, cp1252, lacking, puzzlekit, run

from puzzlekit.core.compile_cache import cache_folders

pytestmark = pytest.mark.install

LESSONS = sorted(path.name for path in (ROOT / "lessons").glob("*.ipynb"))
AGENT = """
import multiprocessing, os, pathlib

def agent(game, state, rng):  # ¡Á jugar!
    if multiprocessing.parent_process():
        pathlib.Path(f"{os.getpid()}.worker").touch()
    return rng.choice(game.actions(state))
"""


def copy_checkout(source):
    for folder in ("puzzlekit", "data", "docs", "lessons", "solutions"):
        shutil.copytree(
            ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__")
        )
    for name in ("pyproject.toml", "README.md", ".gitignore", "start.py", "pins.txt"):
        shutil.copy(ROOT / name, source)
    return source


def dependencies(folder):
    settings = tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8"))
    return {Requirement(line).name for line in settings["project"]["dependencies"]}


def pip_install(what, target):
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir"]
    run(sys.executable, "-m", "pip", "install", *offline, "--target", target, what)
    return target


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    base = tmp_path_factory.mktemp("wheel").resolve() / AWKWARD
    source = copy_checkout(base / "source")
    for path in source.rglob("*"):
        if path.suffix in (".py", ".ipynb", ".json", ".toml", ".js", ".css", ".csv"):
            path.write_text(path.read_text(encoding="utf-8"), encoding="utf-8", newline="\r\n")
    # By way of the sdist, so that a file missing from either is missed.
    run(sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", base, cwd=source)
    shutil.rmtree(source)
    (sdist,) = base.glob("*.tar.gz")
    return pip_install(sdist, base / "site")


@pytest.fixture(scope="module")
def site_from_git(tmp_path_factory):
    if not shutil.which("git"):
        lacking("git")
    base = tmp_path_factory.mktemp("git").resolve()
    source = copy_checkout(base / "repository")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "The course"]):
        run(*git, *command, cwd=source)
    return pip_install(f"git+{source.as_uri()}", base / "site")


@pytest.fixture(scope="module")
def windows(site):
    """The environment in which every Python, workers and kernels too, uses the installed copy."""
    switch, env = cp1252(site.parent)
    (site / "sitecustomize.py").write_text(switch, encoding="utf-8")
    cache = site.parent / "cache"
    for folder in cache_folders():  # what is compiled already need not be compiled again
        shutil.copytree(folder, cache / folder.name, ignore=shutil.ignore_patterns("*.tmp*"))
    return env | {"PYTHONPATH": str(site), "PUZZLEKIT_CACHE": str(cache)}


@pytest.fixture
def work(tmp_path):
    (tmp_path / AWKWARD).mkdir()
    return tmp_path / AWKWARD


def test_these_tests_meet_the_installed_copy_and_cp1252(site, windows, work):
    code = "import puzzlekit as pk; open('out', 'w').write(pk.__file__)"
    run(sys.executable, "-c", code, cwd=work, env=windows)
    assert Path((work / "out").read_text(encoding="cp1252")).is_relative_to(site)


def test_the_wheel_holds_all_the_data(site):
    def files(folder):
        return {path.relative_to(folder) for path in folder.rglob("[!.]*.*")}

    assert files(site / "puzzlekit/shipped/data") == files(ROOT / "data")


@pytest.mark.parametrize("installed", ["site", "site_from_git"])
def test_an_installed_copy_starts_releases_and_grades(installed, request, tmp_path):
    site = request.getfixturevalue(installed)
    tops = {path.name.partition("-")[0] for path in site.iterdir()}
    assert tops - {"sitecustomize.py", "__pycache__"} <= {"puzzlekit", "bin", "Scripts"}
    here = {"cwd": tmp_path, "env": {"PYTHONPATH": str(site)}}
    code = "import sys, puzzlekit; assert puzzlekit.__file__.startswith(sys.argv[1])"
    run(sys.executable, "-P", "-c", code, site, **here)

    puzzlekit("start", "mine", "--copy-only", **here)
    assert sorted(path.name for path in (tmp_path / "mine").glob("*.ipynb")) == LESSONS

    puzzlekit("release", "handout", "--lesson", "01", **here)
    for name in ("start.py", "pins.txt"):
        copied = (tmp_path / "handout" / name).read_text(encoding="utf-8")
        assert copied == (ROOT / name).read_text(encoding="utf-8")
    left_out = dependencies(ROOT) - dependencies(tmp_path / "handout")
    assert left_out == {"docutils", "myst-nb", "sphinx", "sphinx-book-theme", "sphinx-copybutton"}
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", cwd=tmp_path / "handout")

    folder_of(tmp_path / "class", {"ana.ipynb": notebook(), "bo.ipynb": notebook(worked=False)})
    puzzlekit("grade", "class", "--lesson", "01", "--out", "marks", **here)
    ana, bo = rows_of(tmp_path / "marks/grades.csv")
    assert ana["total"] == ana["possible"] != bo["total"] == "0"


def test_an_installed_copy_releases_and_grades_an_exercise_that_is_added_to_one_file(
    site, windows, work
):
    def files():
        paths = (site / "puzzlekit").rglob("*.*")
        return {path: path.stat().st_mtime_ns for path in paths if "__pycache__" not in path.parts}

    before = files()
    here = {"cwd": work, "env": windows}
    puzzlekit("new", "21_streaks", **here)
    folder = work / "my_lessons/21_streaks"
    add_exercise(folder, "21.2", "double(x)", "return 2 * x", "double(rng.integers(99))")
    assert "Built 21_streaks" in puzzlekit("release", "handout", "--lesson", "21", **here)

    path = work / "handout/lessons/21_streaks.ipynb"
    ana = answered(path, {"21.1": RIGHT, "21.2": "def double(x): return x + x"})
    bo = answered(path, {"21.1": RIGHT, "21.2": "def double(x): return x * x"})
    folder_of(work / "class", {"ana.ipynb": ana, "bo.ipynb": bo})
    puzzlekit("grade", "class", "--lesson", "21", "--out", "marks", **here)
    rows = rows_of(work / "marks/grades.csv")
    assert [(row["total"], row["possible"]) for row in rows] == [("6", "6"), ("3", "6")]
    assert files() == before


def test_an_installed_copy_exports_the_book_and_a_bundle_refuses_to(windows, work):
    code = (
        "from puzzlekit.course import catalogue; from puzzlekit.cli import main;"
        "one = {'00': catalogue.lesson('00')}; catalogue.lessons = lambda: one; main()"
    )
    assert "Note:" not in run(sys.executable, "-c", code, "export", "book", cwd=work, env=windows)
    lesson = (work / "book/00_play.html").read_text(encoding="utf-8")
    assert "✓ 00.1 is right" in lesson
    assert 'class="pk-player"' in lesson
    assert (work / "book/manual/teaching.html").exists()

    puzzlekit("release", "handout", "--lesson", "01", cwd=work, env=windows)
    as_student = windows | {"PYTHONPATH": str(work / "handout")}
    said = puzzlekit("export", "mine", cwd=work, env=as_student, status=1)
    assert "this is a student's copy" in said
    assert not (work / "mine").exists()


def test_start_copies_the_lessons_and_keeps_a_changed_one(windows, work):
    folder = work / "課程"  # which cp1252 cannot print
    puzzlekit("start", folder, "--copy-only", cwd=work, env=windows)
    assert sorted(path.name for path in folder.glob("*.ipynb")) == LESSONS != []
    (folder / LESSONS[0]).write_bytes(b"my answers")
    said = puzzlekit("start", folder, "--copy-only", cwd=work, env=windows)
    assert f"{LESSONS[0]} has your work in it" in said
    assert (folder / LESSONS[0]).read_bytes() == b"my answers"


def test_doctor_finds_all_well(windows, work):
    assert "All is well." in puzzlekit("doctor", cwd=work, env=windows)


def test_doctor_names_each_problem_and_carries_on(site, windows, work):
    old = work / "old" / "tqdm-1.0.dist-info"
    old.mkdir(parents=True)
    (old / "METADATA").write_text("Name: tqdm\nVersion: 1.0\n", encoding="utf-8")
    lesson = site / "puzzlekit/shipped/lessons" / LESSONS[0]
    aside = shutil.move(lesson, work)
    paths = os.pathsep.join([str(site), str(old.parent)])
    try:
        said = puzzlekit(
            "doctor", cwd=work, env=windows | {"PYTHONPATH": paths, "PUZZLEKIT_JOBS": "x"}, status=1
        )
    finally:
        shutil.move(aside, lesson)
    assert "tqdm is 1.0, and must be" in said
    assert f"{LESSONS[0]} is missing" in said
    assert "PUZZLEKIT_JOBS must be a whole number" in said
    assert "3 to fix." in said


def test_spawned_workers_play_an_agent_file_as_one_process_does(windows, work):
    (work / "mi agente.py").write_text(AGENT, encoding="utf-8-sig", newline="\r\n")
    code = (
        "from joblib.externals.loky.backend.context import set_start_method;"
        "set_start_method('spawn'); from puzzlekit.cli import main; main()"
    )

    def games(jobs):
        command = ["evaluate", "2048", "mi agente.py:agent", "--games", 6, "--jobs", jobs, "--json"]
        said = run(sys.executable, "-c", code, *command, cwd=work, env=windows)
        return json.JSONDecoder().raw_decode(said)[0]["games"]

    alone = games(1)
    assert not list(work.glob("*.worker"))
    assert games(2) == alone
    assert list(work.glob("*.worker"))


def test_a_learners_lesson_runs_and_shows_its_hints_and_solution(windows, work):
    puzzlekit("start", work, "--copy-only", cwd=work, env=windows)
    code = (
        "import sys, nbclient, nbformat; book = nbformat.read(sys.argv[1], 4);"
        "book.cells.append(nbformat.v4.new_code_cell(sys.argv[2])); nbclient.execute(book)"
    )
    cell = """if True:
        from puzzlekit.course import catalogue
        for number in catalogue.lessons():
            for exercise in catalogue.lesson(number).exercises:
                pk.hint(exercise.id), pk.solution(exercise.id)
    """
    run(sys.executable, "-c", code, LESSONS[0], cell, cwd=work, env=windows)


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_start_serves_the_lessons_from_jupyterlab_until_it_is_stopped(windows, work, tmp_path):
    (work / "random.py").write_text("raise SystemExit('a learner wrote this')", encoding="utf-8")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {
        f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "RUNTIME")
    }
    env = os.environ | windows | settings | {"JUPYTER_PORT": str(port), "JUPYTER_TOKEN": "test"}
    command = [sys.executable, "-m", "puzzlekit", "start", work, "--no-browser"]
    log = tmp_path / "log"
    with log.open("wb") as out:
        started = psutil.Popen(
            command, cwd=tmp_path, env=env, stdin=subprocess.DEVNULL, stdout=out, stderr=out
        )
    family = []
    try:
        for _ in range(3000):  # five minutes: only so that a hang ends
            if started.poll() is not None or listening(port):
                break
            time.sleep(0.1)
        assert started.poll() is None, log.read_bytes()
        family = started.children(recursive=True)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://127.0.0.1:{port}/api/contents?token=test") as reply:
            assert set(LESSONS) < {entry["name"] for entry in json.load(reply)["content"]}
        with direct.open(f"http://127.0.0.1:{port}/?token=test") as reply:
            assert f"/lab/tree/{LESSONS[0]}" in reply.url
        if os.name == "posix":  # Windows has no request to stop, only a kill
            started.terminate()
            started.wait()
            assert not any(process.is_running() for process in family)
    finally:
        for process in (*family, started):
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        started.wait()
