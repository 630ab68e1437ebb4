"""Each case needs new processes, since a cache matters only between them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import puzzlekit.core

KERNEL = "from puzzlekit.core.compiled import kernel\n{}\n@kernel\ndef {}():\n    return {}\n"
ASK = "from caller import outer; print(outer(), len(outer.stats.cache_hits))"


@pytest.fixture
def run(tmp_path):
    """Runs a script beside a few kernels, and a copy of the core that it may edit."""
    core = Path(puzzlekit.core.__file__).parent
    shutil.copytree(core, tmp_path / "puzzlekit" / "core", ignore=shutil.ignore_patterns("__pyc*"))
    sources = {
        "puzzlekit/__init__.py": "",
        "puzzlekit/core/base.py": KERNEL.format("", "base", 100),
        "callee.py": KERNEL.format("from puzzlekit.core.base import base", "inner", "base() + 1"),
        "bystander.py": KERNEL.format("", "idle", 0),
        "caller.py": KERNEL.format("from callee import inner", "outer", "inner()"),
    }
    for name, text in sources.items():
        (tmp_path / name).write_text(text, encoding="utf-8")

    def run(script, cache="cache"):
        env = os.environ | {"PUZZLEKIT_CACHE": str(tmp_path / cache)}
        command = [sys.executable, "-B", "-c", script]
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.strip()

    return run


def editing(name, old, new):
    return (
        f"import pathlib; p = pathlib.Path({name!r}); "
        f"p.write_text(p.read_text().replace({old!r}, {new!r})); "
    )


def test_the_cache_is_used_until_a_callee_in_another_file_changes(run):
    assert run(ASK) == "101 0"
    assert run(ASK) == "101 1"
    assert run(editing("callee.py", "+ 1", "+ 2") + ASK) == "102 0"


def test_an_upgrade_under_a_running_process_leaves_no_stale_code(run):
    upgrade = editing("puzzlekit/core/base.py", "100", "200")
    assert run(f"import puzzlekit.core.base; {upgrade}{ASK}") == "101 0"
    assert run(ASK) == "201 0"


def test_an_edit_under_a_running_process_leaves_no_stale_code_once_undone(run):
    assert run(f"import bystander; {editing('callee.py', '+ 1', '+ 2')}{ASK}") == "102 0"
    assert run(editing("callee.py", "+ 2", "+ 1") + ASK) == "101 0"


def test_kernels_run_where_nothing_is_writable(run, tmp_path):
    # A file in a folder's place stops even an administrator, on every system.
    for blocked in ("blocked", "__pycache__", "puzzlekit/core/__pycache__"):
        (tmp_path / blocked).touch()
    script = f"{ASK}; print(outer.stats.cache_path)"
    assert run(script, cache="blocked/cache").split() == ["101", "0", "None"]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("puzzlekit/core/base.py", "def base():", "# A comment.\ndef base():\n    'A docstring.'"),
        ("puzzlekit/core/compiled.py", "Kernels: ", "Reworded.\n\n"),
        ("puzzlekit/core/sparse.py", "2**29", "2**28"),  # which no kernel imports
    ],
)
def test_a_change_that_no_kernel_can_feel_keeps_the_cache(run, name, old, new):
    run(ASK)
    run(editing(name, old, new))
    assert run(ASK) == "101 1"


@pytest.mark.parametrize("kept", [0, 0.5])
@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_a_damaged_file_is_a_miss_and_is_then_replaced(run, tmp_path, pattern, kept):
    run(ASK)
    for path in (tmp_path / "cache").rglob(pattern):
        path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    assert run(ASK) == "101 0"
    assert run(ASK) == "101 1"


def test_code_that_was_saved_for_other_arguments_is_a_miss(run, tmp_path):
    run(editing("bystander.py", "idle():\n    return 0", "idle(x):\n    return x"))
    ask = "from bystander import idle; print(idle(1), idle(2.5), len(idle.stats.cache_hits))"
    assert [run(ask), run(ask)] == ["1 2.5 0", "1 2.5 2"]
    for_int, for_float = sorted((tmp_path / "cache").rglob("*idle*.nbc"))
    for_float.write_bytes(for_int.read_bytes())
    assert run(ask) == "1 2.5 1"


def test_the_cache_outlives_a_move_of_the_source(run, tmp_path):
    run(ASK)
    shutil.copytree(tmp_path, tmp_path / "elsewhere", ignore=shutil.ignore_patterns("cache"))
    assert run(f"import sys; sys.path[0] = 'elsewhere'; {ASK}") == "101 1"


def test_a_save_that_fails_is_ignored(run):
    full_disk = "import os; os.replace = lambda *_: os.stat(''); "
    assert run(full_disk + ASK) == "101 0"
    assert run(ASK) == "101 0"
