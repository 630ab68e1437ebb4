"""Take lesson 00 from release to mark on a real JupyterHub, with two made-up students at once.

sudo .venv/bin/python benchmarks/with_jupyterhub.py FOLDER

It needs Debian's python3-venv, npm and chromium. It runs as root, because it makes two system
accounts, which it removes at the end. Other users must be able to read FOLDER, as in /tmp/hub.
The screenshots go to FOLDER/run/pictures, and a second run reuses what the first installed.

One student works in JupyterLab, and is right. The other works in Notebook 7, with one mistake.
"""

import contextlib
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import local_hub
from browser_student import BOARD_KEYS, LESSON, Student, chromium, totals
from playwright.sync_api import expect

from puzzlekit.course import catalogue

SYSTEM_PYTHON = "/usr/bin/python3"  # one in a home folder would be closed to the students
HUB_PACKAGES = ["jupyterhub>=5.3", "notebook>=7", "nbclassic"]
NOTEBOOK = Path("puzzlekit-course", catalogue.lesson(LESSON).file_name)


def run(*command: object, cwd: Path) -> None:
    print("$", *command, flush=True)
    subprocess.run([str(part) for part in command], cwd=cwd, check=True)


def install(bundle: Path, environment: Path) -> None:
    """Install as docs/teaching.md says, as root, so that the students can only read it."""
    if not environment.exists():
        run(SYSTEM_PYTHON, "-m", "venv", environment, cwd=bundle)
    pip = [environment / "bin/python", "-I", "-m", "pip", "install", "--quiet"]
    run(*pip, "-c", "pins.txt", ".", *HUB_PACKAGES, cwd=bundle)


def install_proxy(folder: Path) -> Path:
    proxy = folder / "node_modules/.bin/configurable-http-proxy"
    if not proxy.exists():
        run("npm", "install", "--silent", "--prefix", folder, proxy.name, cwd=folder)
    return proxy


def log_in(student: Student, hub: local_hub.Hub, user: str) -> None:
    page = student.page
    page.goto(hub.address)
    page.get_by_label("Username").fill(user)
    page.get_by_label("Password").fill(hub.password)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_selector("#jp-main-dock-panel")


def copy_lessons(student: Student, home: Path) -> None:
    """The student's one step of set-up, in a terminal."""
    student.page.locator(".jp-LauncherCard", has_text="Terminal").click()
    student.page.locator(".xterm").click()
    time.sleep(3)  # what is typed before the terminal has connected is lost
    student.page.keyboard.type("puzzlekit start; touch copied\n")
    for _ in range(300):
        if (home / "copied").exists():
            break
        time.sleep(1)
    student.take_picture("terminal")
    assert (home / NOTEBOOK).exists(), "The lessons were not copied: see the terminal's picture."


def check_classic_page(student: Student, address: str) -> None:
    """The classic notebook has none of JupyterLab's classes, and must show one board too."""
    page = student.page
    page.goto(address)
    page.wait_for_function("() => window.Jupyter?.notebook?.kernel?.is_connected()", polling=500)
    first_cell = page.locator(".code_cell").first
    page.evaluate("() => { Jupyter.notebook.clear_all_output(); }")
    first_cell.locator(".CodeMirror").click()
    page.keyboard.press("Control+Enter")
    student.play_board(earlier_moves=len(BOARD_KEYS))  # the unfinished game comes back
    expect(page.locator(".jp-OutputArea")).to_have_count(0)


def work(folder: Path, environment: Path, proxy: Path) -> dict[str, float]:
    """Both students do the lesson. Returns the points that `pk.validate` showed to each."""
    pictures = folder / "pictures"
    pictures.mkdir()
    homes = [folder / "right", folder / "mistaken"]
    with contextlib.ExitStack() as stack:
        users = [stack.enter_context(local_hub.account(home)) for home in homes]
        hub = stack.enter_context(local_hub.running(environment, proxy, folder / "hub", users))
        browser = stack.enter_context(chromium())
        students = [Student(browser, h.name, h.name == "mistaken", pictures) for h in homes]
        for student, user, home, front_end in zip(
            students, users, homes, ["lab/tree", "notebooks"], strict=True
        ):
            stack.callback(student.take_picture, "last")
            log_in(student, hub, user)
            copy_lessons(student, home)
            student.open(f"{hub.address}user/{user}/{front_end}/{NOTEBOOK}")

        for step in (Student.start_board, Student.play_board, Student.do_exercises):
            for student in students:
                print(f"{student.name}: {step.__name__}", flush=True)
                step(student)
        shown = {student.name: student.validate() for student in students}

        for student in students:
            said = student.run_new_cell(
                "try: pk.require('deep')\nexcept ImportError as e: print(e)"
            )
            expect(said).to_contain_text("ask your teacher")
            expect(student.run_new_cell("!puzzlekit --help")).to_contain_text("update")
            student.command("docmanager:save")
        collect(homes, folder / "submissions")
        classic = Student(browser, "classic", False, pictures)
        stack.callback(classic.take_picture, "last")
        log_in(classic, hub, users[1])
        check_classic_page(classic, f"{hub.address}user/{users[1]}/nbclassic/notebooks/{NOTEBOOK}")
    for home in homes:
        check_own_files(home)
    return shown


def collect(homes: list[Path], submissions: Path) -> None:
    for home in homes:
        (submissions / home.name).mkdir(parents=True)
        shutil.copy(home / NOTEBOOK, submissions / home.name)


def check_own_files(home: Path) -> None:
    """A student's progress and compiled code are in their own home."""
    assert any((home / NOTEBOOK.parent / ".puzzlekit/exercises").iterdir())
    assert any((home / ".cache/puzzlekit").glob("*/*.nbc"))


def main(folder: Path) -> None:
    this_run = folder / "run"
    shutil.rmtree(this_run, ignore_errors=True)
    this_run.mkdir(parents=True)
    puzzlekit = [sys.executable, "-m", "puzzlekit"]
    run(*puzzlekit, "release", "handout", "--lesson", LESSON, cwd=this_run)
    install(this_run / "handout", folder / "environment")
    shown = work(this_run, folder / "environment", install_proxy(folder))
    run(*puzzlekit, "grade", "submissions", "--lesson", LESSON, "--out", "marks", cwd=this_run)

    marked = totals(this_run / "marks/grades.csv")
    print(f"pk.validate showed {shown}, and grade gave {marked}.")
    full = sum(exercise.points for exercise in catalogue.lesson(LESSON).exercises)
    assert marked == shown
    assert 0 < marked["mistaken"] < marked["right"] == full


if __name__ == "__main__":
    if len(sys.argv) != 2 or os.geteuid() != 0:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve())
