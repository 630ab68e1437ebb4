"""The process in which a student's code runs: its limits, and what can end it."""

import signal
import subprocess
import sys

import psutil
import pytest

import puzzlekit as pk
from puzzlekit.grading.sandbox import isolation, limits
from puzzlekit.grading.sandbox.limits import Limits, Stopped
from puzzlekit.grading.sandbox.sandbox import Sandbox

pytestmark = pytest.mark.notebook

SPIN_IN_A_CHILD = "import subprocess, sys; subprocess.run([sys.executable, '-c', 'while 1: 0'])"


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("while 1: 0", limits.OUT_OF_CPU_TIME),
        (SPIN_IN_A_CHILD, limits.OUT_OF_CPU_TIME),
        ("import time; time.sleep(3600)", limits.TIMED_OUT),
    ],
)
def test_working_counts_as_cpu_time_and_waiting_only_by_the_clock(code, reason, monkeypatch):
    if reason == limits.TIMED_OUT:
        monkeypatch.setattr(limits, "CLOCK_MARGIN", 0)
    with Sandbox(Limits()) as sandbox, pytest.raises(Stopped) as stop, sandbox.cpu_limit(0.3):
        sandbox.call("define", code)
    assert stop.value.reason == reason


def test_a_ctrl_c_that_reaches_the_sandbox_is_not_the_students_error():
    code = f"import signal; signal.raise_signal({int(signal.SIGINT)})"
    with Sandbox(Limits()) as sandbox, sandbox.cpu_limit(20):
        assert sandbox.call("define", code) is None


def test_writing_to_the_standard_streams_does_not_disturb_the_replies():
    code = "import os; os.write(1, b'1\\n'); os.write(2, b'2\\n'); assert not os.read(0, 1)"
    with Sandbox(Limits()) as sandbox, sandbox.cpu_limit(20):
        assert sandbox.call("define", code) is None


def test_a_process_that_cannot_start_is_not_blamed_on_a_student():
    with pytest.raises(pk.PuzzlekitError, match="memory_mb"), Sandbox(Limits(memory_mb=1)) as box:
        box.cpu_limit(1).__enter__()


@pytest.mark.parametrize("isolated", [True, False])
def test_an_endless_loop_ends_when_the_grader_is_killed(isolated):
    grader = f"""
from puzzlekit.grading.sandbox import isolation, limits, sandbox
isolation.available = lambda: {isolated and isolation.available()}
with sandbox.Sandbox(limits.Limits()) as box, box.cpu_limit(600):
    print(flush=True)
    box.call("define", "while 1: 0")
"""
    with subprocess.Popen([sys.executable, "-c", grader], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        started = psutil.Process(process.pid).children(recursive=True)
        process.kill()
    assert started
    _, alive = psutil.wait_procs(started, timeout=30)
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []
