import os
import signal

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

os.environ["PUZZLEKIT_PROGRESS"] = "0"

# A script that starts the tests in the background has them ignore Ctrl-C, which some of them press.
if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test has its own progress and scoreboard."""
    monkeypatch.setenv("PUZZLEKIT_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
