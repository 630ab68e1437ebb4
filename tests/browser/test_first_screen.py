"""What a new student sees after `puzzlekit start`, in the JupyterLab that it launches."""

import contextlib
import os
import secrets
import socket
import subprocess
import sys

import psutil
import pytest
from lab_driver import wait_for_server
from playwright.sync_api import expect


@pytest.fixture
def started(tmp_path):
    """The address that `start` prints, for a user who has never run Jupyter."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    token = secrets.token_hex()
    environment = os.environ | {"JUPYTER_PORT": str(port), "JUPYTER_TOKEN": token}
    for kind in ("CONFIG", "DATA", "RUNTIME"):
        environment[f"JUPYTER_{kind}_DIR"] = str(tmp_path / kind)
    command = [sys.executable, "-m", "puzzlekit", "start", tmp_path / "course", "--no-browser"]
    log = tmp_path / "log.txt"
    with log.open("wb") as output:
        process = psutil.Popen(command, env=environment, stdin=subprocess.DEVNULL, stderr=output)
    try:
        wait_for_server(f"http://127.0.0.1:{port}/api", process, log)
        yield f"http://127.0.0.1:{port}/?token={token}"
    finally:
        for each in [*process.children(recursive=True), process]:
            with contextlib.suppress(psutil.NoSuchProcess):
                each.kill()
        process.wait()


def test_nothing_hides_the_first_lesson_or_its_board(page, started, tmp_path):
    page.set_viewport_size({"width": 1366, "height": 660})
    # JupyterLab either asks about its news, or goes on to ask our server about updates.
    mark = "document.body.classList.add('past-the-news')"
    page.on("request", lambda request: "/lab/api/update" in request.url and page.evaluate(mark))
    page.goto(started)
    prompt = page.get_by_text("official Jupyter news")
    prompt.or_(page.locator(".past-the-news")).first.wait_for(state="attached")
    expect(page.locator(".jp-Notebook h1").first).to_contain_text("00")
    expect(page.locator("#jupyterlab-splash")).to_have_count(0)
    assert prompt.count() == 0
    assert page.get_by_role("dialog").count() == 0
    names = page.locator(".jp-DirListing-itemText")
    expect(names.first).to_have_text("00_play.ipynb")
    assert not names.nth(1).evaluate("name => name.scrollWidth > name.clientWidth")
    assert list((tmp_path / "CONFIG").rglob("*notification*")) == []

    # JupyterLab may drop a Shift+Enter that comes before its kernel has started.
    expect(page.locator("#jp-main-statusbar")).to_contain_text("| Idle")
    page.locator(".jp-CodeCell .cm-content").first.click()
    page.keyboard.press("Shift+Enter")
    stage = page.locator(".pk-board .pk-stage")
    expect(stage).to_be_in_viewport(ratio=0.9)

    # In a taller window the next cell is in sight already, so Jupyter itself does not scroll.
    for height, keys in [(720, "Shift+Enter"), (800, "Control+Enter")]:
        page.set_viewport_size({"width": 1366, "height": height})
        page.locator(".jp-CodeCell .cm-content").first.click()
        page.locator(".jp-WindowedPanel-outer").evaluate("node => { node.scrollTop = 0; }")
        old_stage = stage.element_handle()
        page.keyboard.press(keys)
        old_stage.wait_for_element_state("hidden")
        expect(stage).to_be_in_viewport(ratio=0.9)
