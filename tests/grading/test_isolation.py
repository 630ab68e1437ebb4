"""When students' code cannot be isolated, the instructor learns why, and what to do."""

import os
import random
import subprocess
import sys
import venv
from pathlib import Path

import pytest
from setup_support import ROOT, lacking, run
from typer.testing import CliRunner

from puzzlekit.cli import app, doctor, teaching
from puzzlekit.grading.sandbox import advice, isolation
from puzzlekit.grading.sandbox.links import links_to

only_on_linux = pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap is for Linux")
UID_MAP = "bwrap: setting up uid map: Permission denied"
LOOPBACK = "bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted"


@pytest.fixture
def bwrap(tmp_path, monkeypatch):
    """A computer with no bubblewrap; and a function that installs one that fails."""
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setattr(advice, "APPARMOR_RULE", tmp_path / "apparmor")
    monkeypatch.setattr(advice, "CONTAINER_SIGNS", [tmp_path / "container"])

    def install(message):
        script = f"#!/bin/sh\necho '{message}' >&2\nexit 1\n"
        (folder / "bwrap").write_text(script, encoding="utf-8")
        (folder / "bwrap").chmod(0o755)

    isolation.failure.cache_clear()
    yield install
    isolation.failure.cache_clear()


@only_on_linux
@pytest.mark.parametrize(
    ("message", "signs", "cure"),
    [
        (UID_MAP, ["apparmor"], "apparmor_parser"),
        (LOOPBACK, ["apparmor"], "apparmor_parser"),
        (UID_MAP, ["apparmor", "container"], "This is a container"),
        ("bwrap: No permissions to create new namespace", [], "max_user_namespaces"),
        ("bwrap: execvp /a/python: No such file or directory", ["container"], "virtual env"),
        ("bwrap: Unknown option --cap-drop", ["apparmor"], "a newer bubblewrap"),
    ],
)
def test_the_notice_has_the_reason_and_the_cure(bwrap, tmp_path, message, signs, cure):
    bwrap(message)
    for sign in signs:
        (tmp_path / sign).write_bytes(b"1\n")
    assert not isolation.available()
    for said in (isolation.notice(), doctor._isolation()):
        assert "NOT ISOLATED" in said
        assert message in said
        assert cure in said


@only_on_linux
def test_without_bubblewrap_the_notice_says_how_to_install_it(bwrap):
    assert "apt install bubblewrap" in isolation.notice()
    assert not isolation.failure()


@only_on_linux
@pytest.mark.parametrize(
    "command",
    [["grade", "--lesson", "01"], ["tournament", "--game", "2048"]],
    ids=["grade", "tournament"],
)
@pytest.mark.parametrize(
    ("installed", "at_terminal", "typed", "asks", "goes_on"),
    [
        (True, True, "\n", True, False),
        (True, True, "y\n", True, True),
        (True, False, "", False, True),
        (False, True, "", False, True),
    ],
)
def test_a_person_is_asked_before_code_runs_unisolated(
    bwrap, tmp_path, monkeypatch, command, installed, at_terminal, typed, asks, goes_on
):
    if installed:
        bwrap(UID_MAP)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(teaching, "_is_at_terminal", lambda: at_terminal)
    Path("class").mkdir()
    Path("class/ana.pdf").write_bytes(b"%PDF")
    done = CliRunner().invoke(app, [*command, "class", "--out", "out"], input=typed)
    assert ("without isolation?" in done.output) == asks
    assert (done.exit_code == 0) == goes_on
    assert bool(list(Path("out").glob("*.csv"))) == goes_on


def test_the_sandbox_has_a_user_name(tmp_path):
    code = "import sys; sys.modules['pwd'] = None; import getpass; print(getpass.getuser())"
    said = subprocess.check_output(
        [sys.executable, "-c", code], env=isolation.environment(tmp_path)
    )
    assert said.strip() == b"student"


@only_on_linux
def test_every_link_of_a_chain_is_found(tmp_path):
    rng = random.Random(0)
    for trial in range(30):
        base = tmp_path.resolve() / str(trial)
        path = base / "a/b/c/python"
        path.parent.mkdir(parents=True)
        path.touch()
        made = set()
        for number in range(rng.randrange(6)):
            parts = path.relative_to(base).parts
            depth = rng.randint(1, len(parts))
            link = base / f"link{number}"
            link.symlink_to(rng.choice([base, Path()]).joinpath(*parts[:depth]))
            path = link.joinpath(*parts[depth:])
            made.add(link)
        assert set(links_to(path)) == made


LOOK_AROUND = """
import subprocess, sys
from pathlib import Path
from puzzlekit.grading.sandbox import isolation
assert isolation.available(), isolation.notice()
scratch, *files = map(Path, sys.argv[1:])
prefix = isolation.command_prefix(scratch, scratch, hidden=files[:1])
look = "import os, sys; print([os.path.isfile(name) for name in sys.argv[1:]])"
subprocess.run([*prefix, sys.executable, "-c", look, *files], check=True)
"""


def test_a_python_behind_links_is_isolated_and_the_links_show_nothing_more(tmp_path):
    if not isolation.available():
        lacking("working bubblewrap")
    for folder in ("disk/tools", "scratch"):
        (tmp_path / folder).mkdir(parents=True)
    home = tmp_path / "home"
    home.symlink_to("disk")
    (home / "tools/python").symlink_to(Path(sys.executable).resolve())
    venv.create(home / "env", symlinks=True)
    python = home / "env/bin/python"
    python.unlink()
    python.symlink_to(home / "tools/python")
    files = [home / "env/course.toml", home / "tools/private.txt", home / "env/control.txt"]
    for file in files:
        file.touch()

    libraries = {"PYTHONPATH": os.pathsep.join([str(ROOT), *sys.path])}
    said = run(python, "-c", LOOK_AROUND, tmp_path / "scratch", *files, env=libraries)
    assert said.strip() == "[False, False, True]"
