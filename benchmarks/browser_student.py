"""A made-up student who works lesson 00 in Chromium. The Hub and Wine trials share it."""

import contextlib
import csv
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import nbformat
from playwright.sync_api import Browser, Locator, expect, sync_playwright

from puzzlekit.course import cell_ids
from puzzlekit.course.building.source import Source

LESSON = "00"
MISTAKEN_EXERCISE = "00.1"
BOARD_KEYS = ("ArrowDown", "a", "d", "d")
PATIENCE_MS = 240_000
LOOPBACK_ONLY = [
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
KERNEL_IS_IDLE = """() => {
    const kernel = window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel;
    return kernel?.status === "idle" && kernel.connectionStatus === "connected";
}"""
SELECT_CELL = """async (wanted) => {
    const notebook = jupyterapp.shell.currentWidget.content;
    const fits = ({ model }) => model.type === "code" && model.sharedModel.source.includes(wanted);
    notebook.activeCellIndex = notebook.widgets.findIndex(fits);
    await notebook.scrollToItem(notebook.activeCellIndex, "start");
}"""


@contextlib.contextmanager
def chromium() -> Iterator[Browser]:
    path = shutil.which("chromium") or sys.exit("This needs Chromium: apt install chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=LOOPBACK_ONLY)


def answers(with_mistake: bool) -> dict[str, str]:
    """The code of each exercise's cell: the solution, or that with one known mistake."""
    source = Source.read(LESSON)
    cells = {each.id: source.answer_cell(each.id) for each in source.lesson.exercises}
    if with_mistake:
        mistake = source.notes[MISTAKEN_EXERCISE]["mistakes"][0]
        edit = mistake["right"], mistake["wrong"]
        cells[MISTAKEN_EXERCISE] = source.edited_answer(MISTAKEN_EXERCISE, *edit)
    return {id_: _without_markers(code) for id_, code in cells.items()}


def _without_markers(code: str) -> str:
    return "\n".join(line for line in code.splitlines() if "### " not in line)


def write_notebook(path: Path, with_mistake: bool) -> None:
    """The lesson as a student would hand it in, made without a browser."""
    notebook = nbformat.read(Source.read(LESSON).lesson.notebook_path, 4)
    cells = {cell.id: cell for cell in notebook.cells}
    for exercise_id, code in answers(with_mistake).items():
        cells[cell_ids.answer(exercise_id)].source = code
    nbformat.write(notebook, path)


def totals(sheet: Path) -> dict[str, float]:
    """Each student's total in grades.csv or term.csv."""
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: float(row["total"]) for row in csv.DictReader(file)}


class Student:
    """One person at one browser, in JupyterLab or Notebook 7. Each step fails if it goes wrong."""

    def __init__(self, browser: Browser, name: str, with_mistake: bool, pictures: Path) -> None:
        self.name = name
        self.with_mistake = with_mistake
        self.pictures = pictures
        self.page = browser.new_page(viewport={"width": 1200, "height": 1000})
        self.page.set_default_timeout(PATIENCE_MS)

    def open(self, address: str) -> None:
        self.page.goto(address)
        self.page.wait_for_function(KERNEL_IS_IDLE, polling=500)

    def start_board(self) -> None:
        self.run_cell("import puzzlekit as pk")

    def play_board(self, earlier_moves: int = 0) -> None:
        """The board takes the keys, and its still picture is hidden."""
        self.page.locator(".pk-board .pk-stage").click()
        for key in BOARD_KEYS:
            self.page.keyboard.press(key)
        counter = self.page.locator(".pk-board .pk-counter")
        expect(counter).to_have_text(f"Move {earlier_moves + len(BOARD_KEYS)}")
        expect(self.page.locator(".pk-still")).to_have_count(1)
        expect(self.page.locator(".pk-still")).to_be_hidden()
        self.take_picture("board")

    def do_exercises(self) -> None:
        exercises = {each.id: each for each in Source.read(LESSON).lesson.exercises}
        for exercise_id, code in answers(self.with_mistake).items():
            self.run_cell(f"def {exercises[exercise_id].function}(", code)
            output = self.run_cell(f'pk.check("{exercise_id}"')
            is_wrong = self.with_mistake and exercise_id == MISTAKEN_EXERCISE
            verdict = "is not right yet" if is_wrong else "is right"
            expect(output).to_contain_text(f"{exercise_id} {verdict}")
            if exercise_id == MISTAKEN_EXERCISE:
                self.take_picture("check")

    def validate(self) -> float:
        """The points that `pk.validate` gives. It must have saved the notebook by itself."""
        output = self.run_new_cell(f'pk.validate("{LESSON}")')
        self.take_picture("validate")
        said = output.inner_text()
        found = re.search(r"as saved just now: ([\d.]+) of", said)
        assert found, said
        return float(found[1])

    def run_cell(self, containing: str, new_code: str | None = None) -> Locator:
        """Run the first code cell that has this text, perhaps typed anew. Returns its output."""
        self.page.evaluate(SELECT_CELL, containing)
        return self._run_active_cell(new_code)

    def run_new_cell(self, code: str) -> Locator:
        self.command("notebook:insert-cell-below")
        return self._run_active_cell(code)

    def _run_active_cell(self, new_code: str | None) -> Locator:
        cell = self.page.locator(".jp-Cell.jp-mod-active")
        cell.locator(".cm-content").click()
        if new_code is not None:
            self.page.keyboard.press("Control+a")
            self.page.keyboard.insert_text(new_code)
        self.page.keyboard.press("Control+Enter")
        expect(cell.locator(".jp-InputPrompt")).to_have_text(re.compile(r"\[\d+\]"))
        output = cell.locator(".jp-OutputArea")
        assert not output.locator("[data-mime-type$=stderr]").count(), output.inner_text()
        return output

    def command(self, name: str) -> None:
        self.page.evaluate("async (name) => { await jupyterapp.commands.execute(name); }", name)

    def take_picture(self, step: str) -> None:
        self.page.screenshot(path=self.pictures / f"{self.name} {step}.png")
