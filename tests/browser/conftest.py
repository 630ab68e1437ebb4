"""A real JupyterLab on this machine's loopback address, and Chromium to drive it."""

import os
import secrets
import shutil
import socket
import subprocess
import sys

import pytest
from lab_driver import Lab, wait_for_server

CHROMIUMS = ("chromium", "chromium-browser", "google-chrome", "chrome")
OFFLINE = [
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture(scope="session")
def browser():
    path = next(filter(None, map(shutil.which, CHROMIUMS)), None)
    if path is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"The browser tests need Chromium on the PATH, as one of: {', '.join(CHROMIUMS)}.")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=120_000)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=OFFLINE)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 1200, "height": 1400})
    page.set_default_timeout(120_000)
    yield page
    page.close()


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    folder, settings = tmp_path_factory.mktemp("course"), tmp_path_factory.mktemp("jupyter")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address, token = f"http://127.0.0.1:{port}", secrets.token_hex()
    environment = {
        k: v for k, v in os.environ.items() if k not in ("PUZZLEKIT_PROGRESS", "PUZZLEKIT_HOME")
    }
    environment |= {
        f"JUPYTER_{kind}_DIR": str(settings / kind) for kind in ("CONFIG", "DATA", "RUNTIME")
    }
    options = [f"--port={port}", "--ip=127.0.0.1", f"--IdentityProvider.token={token}"]
    options += ["--no-browser", "--allow-root", "--expose-app-in-browser", "--LabApp.news_url=None"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    options += ["--LabApp.extension_manager=readonly"]
    log = settings / "log.txt"
    with log.open("wb") as output:
        command = [sys.executable, "-m", "jupyterlab", *options]
        process = subprocess.Popen(command, cwd=folder, env=environment, stderr=output)
    try:
        wait_for_server(f"{address}/api", process, log)
        yield address, token, folder
    finally:
        process.terminate()
        process.wait()


@pytest.fixture
def lab(page, server):
    lab = Lab(page, *server)
    # The tests share a folder, and a board would take up an earlier test's unfinished game.
    shutil.rmtree(lab.folder / ".puzzlekit" / "games", ignore_errors=True)
    yield lab
    lab.command("kernelmenu:shutdown")
