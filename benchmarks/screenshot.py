"""Take the README's screenshot: lesson 00 in JupyterLab, with a verdict and a replay.

python benchmarks/screenshot.py
"""

import contextlib
import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from browser_student import SELECT_CELL, Student, chromium, write_notebook
from playwright.sync_api import ViewportSize

PICTURE = Path(__file__).parent.parent / "docs" / "screenshot.png"
NOTEBOOK = "00_play.ipynb"
WINDOW: ViewportSize = {"width": 1720, "height": 860}
REPLAY_CELL = 'pk.play("suika:height=300", "weighted", seed=1, max_moves=130)'
MOVE_ON_SHOW = "110"


@contextlib.contextmanager
def jupyterlab(folder: Path) -> Iterator[str]:
    """A server for this folder, with no settings of the user's. Yields the notebook's address."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    token = secrets.token_hex()
    own = {
        f"JUPYTER_{kind}_DIR": str(folder / f".{kind}") for kind in ("CONFIG", "DATA", "RUNTIME")
    }
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"]
    command += [f"--port={port}", f"--IdentityProvider.token={token}", "--expose-app-in-browser"]
    server = subprocess.Popen(command, cwd=folder, env=os.environ | own, stderr=subprocess.DEVNULL)
    try:
        while server.poll() is None and not _is_listening(port):
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}/lab/tree/{NOTEBOOK}?token={token}"
    finally:
        server.terminate()
        server.wait()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def arrange(student: Student) -> None:
    """A wrong answer and its verdict on the left, and a replay in a panel on the right."""
    page = student.page
    page.get_by_role("button", name="No", exact=True).click()  # Jupyter's question about its news
    student.command("application:toggle-left-area")
    student.start_board()
    student.run_new_cell(REPLAY_CELL)
    student.command("notebook:create-output-view")
    page.evaluate("""() => {
        const [notebook, view] = jupyterapp.shell.widgets("main");
        view.parent.addWidget(view, { mode: "split-right", ref: notebook });
    }""")
    page.locator(".jp-LinkedOutputView .pk-scrub").fill(MOVE_ON_SHOW)
    page.locator(".jp-NotebookPanel .jp-Cell.jp-mod-active .jp-InputPrompt").click()
    student.run_cell("def play_game(")
    student.run_cell('pk.check("00.1"')
    page.evaluate(SELECT_CELL, "def play_game(")
    page.mouse.move(0, 0)
    page.wait_for_timeout(1000)  # for the scrolling to end


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        write_notebook(Path(name) / NOTEBOOK, with_mistake=True)
        with jupyterlab(Path(name)) as address, chromium() as browser:
            student = Student(browser, "screenshot", with_mistake=True, pictures=Path(name))
            student.page.set_viewport_size(WINDOW)
            student.open(address)
            arrange(student)
            student.page.screenshot(path=PICTURE)
