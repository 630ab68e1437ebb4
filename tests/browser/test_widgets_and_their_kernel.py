"""Every live widget, when its notebook is reopened and when its kernel is gone or busy."""

import os
import re

import nbformat
import pytest
from audit import serious_findings
from lab_driver import KERNEL_IS_IDLE
from playwright.sync_api import expect

from puzzlekit.course.building.notebooks import KERNELSPEC, executed

BOARD = 'pk.play_yourself("2048-mini", seed=1)'
GAMES = [
    BOARD,
    'pk.play_yourself("sushigo", seed=1, against="random")',
    'pk.steer("maze", {}, lambda *_: None)',
    'pk.sliders("tetris:height=6", {"holes": -1})',
]
REPLAY = 'pk.play("maze", "random", seed=1, max_moves=3).widget()'
OURS = len(GAMES) + 1
ANOTHER_WIDGET = "import ipywidgets\nipywidgets.Button(description='Not ours')"
SAVE_WIDGET_STATE = "@jupyter-widgets/jupyterlab-manager:saveWidgetState"
NO_KERNEL = {"shouldStart": False, "canStart": False, "autoStartDefault": False}
JUPYTERS_WORDS = re.compile("Error displaying widget|Loading widget|A board to play|object at 0x")
SWITCHED_OFF = "Run any cells above this one first. Then run this cell again to play."
DRAW_AGAIN_UNTIL_RESTORED = f"""() => {{
    if (document.querySelectorAll(".pk-live").length === {OURS}) return true;
    for (const cell of jupyterapp.shell.currentWidget.content.widgets) {{
        if (cell.node.querySelector(".pk-live")) continue;
        cell.model.outputs.fromJSON(cell.model.outputs.toJSON());
    }}
}}"""
RECORD_NOTICES = """alert => {
    window.notices = [];
    new MutationObserver(() => notices.push(alert.textContent)).observe(alert, { childList: true });
}"""
# JupyterLab serves widgets on another thread, unless a cell holds Python's lock, as compiled
# code may. A function of `PyDLL` holds it.
HOLD_THE_KERNEL = """
import ctypes, sys, time
library = ctypes.PyDLL(None)
time.sleep(1)  # for the message that says that the kernel is busy
sys.setswitchinterval(1000)
library.creat(b"{gate}.held", 0o600)
while library.access(b"{gate}", 0) != 0:
    library.usleep(50_000)
sys.setswitchinterval(0.005)
"""


@pytest.fixture(autouse=True)
def tall_window(page):
    page.set_viewport_size({"width": 1100, "height": 4200})


def outputs(page):
    """The outputs of the cells that hold our widgets."""
    cells = page.locator(".jp-CodeCell:visible")
    return [cells.nth(1 + index).locator(".jp-OutputArea") for index in range(OURS)]


def expect_one_picture_each(page, words):
    for output in outputs(page):
        expect(output).to_contain_text(words, use_inner_text=True)
        expect(output.locator(":is(.pk-live, .pk-still):visible:has(svg, img)")).to_have_count(1)
        expect(output).not_to_contain_text(JUPYTERS_WORDS, use_inner_text=True)


def expect_live(page):
    expect(page.locator(".pk-live:visible")).to_have_count(OURS)
    expect(page.locator(".pk-still")).to_have_count(OURS)
    expect(page.locator(".pk-still:visible, .pk-link-notice-card")).to_have_count(0)


def expect_stills(page):
    expect(page.locator(".pk-still-note:visible")).to_have_count(OURS)
    expect_one_picture_each(page, "Run the cell to ")
    expect(page.locator(".pk-still-note .pk-needs-python")).to_contain_text(["cells above"] * OURS)


def expect_switched_off(page, games):
    expect(page.get_by_role("alert").filter(has_text=SWITCHED_OFF)).to_have_count(games)
    expect(page.locator(".pk-live > [inert]")).to_have_count(games)
    expect(page.get_by_text("Click the board").locator("visible=true")).to_have_count(0)


def test_a_reopened_notebook_shows_one_picture_and_what_to_do(lab, page):
    lab.run(*GAMES, REPLAY, ANOTHER_WIDGET)
    expect(page.get_by_role("button", name="Not ours")).to_be_visible()
    expect_live(page)
    lab.command("docmanager:save", wait=True)

    lab.reload()  # with the same kernel
    expect_live(page)

    lab.command("kernelmenu:shutdown", wait=True)
    expect_switched_off(page, len(GAMES))
    page.evaluate("jupyterapp.shell.currentWidget.dispose()")
    lab.command("docmanager:open", wait=True, path=lab.name, kernelPreference=NO_KERNEL)
    expect(page.get_by_text("Loading widget...").locator("visible=true")).to_have_count(1)
    expect_stills(page)

    lab.reload()  # with a new kernel
    not_found = page.get_by_text("Error displaying widget: model not found")
    expect(not_found).to_have_count(OURS + 1)
    expect(not_found.locator("visible=true")).to_have_count(1)  # that of the other widget
    expect_stills(page)
    replay = outputs(page)[-1]
    replay.get_by_role("button", name="Last move").click()
    expect(replay).to_contain_text("Move 3 of 3")
    assert serious_findings(page, ".pk-still") == []

    notebook = nbformat.read(lab.folder / lab.name, 4)
    notebook.cells[0].source += "  # and so it is no longer trusted"
    lab.open(notebook)
    expect(page.locator(".pk-still")).to_have_count(OURS)
    expect(page.locator(".pk-still style")).to_have_count(0)
    expect_stills(page)


def test_a_worked_notebook_as_we_build_it_shows_one_picture_for_each_widget(lab, page):
    cells = [nbformat.v4.new_code_cell(code) for code in ("import puzzlekit as pk", *GAMES, REPLAY)]
    lab.open(executed(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNELSPEC})))
    expect_stills(page)


def test_widgets_are_switched_off_by_a_restart_and_stay_so_if_their_state_was_saved(lab, page):
    lab.run(*GAMES, REPLAY)
    expect_live(page)
    lab.command(SAVE_WIDGET_STATE, wait=True)
    try:
        page.wait_for_function(f"jupyterapp.commands.isToggled('{SAVE_WIDGET_STATE}')")
        lab.command("docmanager:save", wait=True)
    finally:
        lab.command(SAVE_WIDGET_STATE, wait=True)
    assert "widgets" in nbformat.read(lab.folder / lab.name, 4).metadata

    page.locator(".pk-stage").first.click()
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    page.wait_for_function(KERNEL_IS_IDLE)
    expect_switched_off(page, len(GAMES))

    # To Jupyter, "d d" means "delete the cell". The first board had the keyboard all along.
    page.keyboard.type("dd")
    for output in outputs(page)[: len(GAMES)]:
        output.locator(".pk-live").click(position={"x": 60, "y": 60})
        page.keyboard.type("dd")
    page.keyboard.press("Escape")
    page.keyboard.press("b")  # which adds a cell, now that the notebook has the keyboard
    expect(page.locator(".jp-CodeCell")).to_have_count(1 + OURS + 1)
    page.keyboard.type("dd")
    expect(page.locator(".jp-CodeCell")).to_have_count(1 + OURS)

    replay = outputs(page)[-1]
    expect(replay).to_contain_text("To link it, run the cells above")
    replay.get_by_role("button", name="Last move").click()
    expect(replay).to_contain_text("Move 3 of 3", use_inner_text=True)
    assert serious_findings(page, ".pk-link-notice") == []

    # Jupyter may draw an output before it has read the saved state, or afterwards.
    lab.reload()
    expect_one_picture_each(page, "cells above")
    page.wait_for_function(DRAW_AGAIN_UNTIL_RESTORED, polling=3000)
    expect_switched_off(page, len(GAMES))
    expect_one_picture_each(page, "run this cell again")


@pytest.mark.skipif(os.name != "posix", reason="It holds the kernel through the C library.")
def test_a_busy_kernel_has_its_own_words_and_a_dead_one_switches_the_board_off(lab, page):
    lab.run(BOARD)
    board = page.locator(".pk-live")
    expect(board).to_contain_text("Click the board")
    gate = lab.folder / f"{lab.name}.gate"
    lab.execute(HOLD_THE_KERNEL.format(gate=gate.name))
    for _ in range(2400):  # only so that a hang ends
        if (lab.folder / f"{gate.name}.held").exists():
            break
        page.wait_for_timeout(50)
    board.locator(".pk-stage").click()
    page.keyboard.press("ArrowDown")
    expect(board.get_by_role("alert")).to_contain_text("Python is busy with another cell.")
    expect(board.locator("[inert]")).to_have_count(0)
    gate.touch()
    expect(board.locator(".pk-counter")).to_have_text("Move 1")
    expect(board.get_by_role("alert")).to_be_empty()

    # A connection that drops comes back by itself, so the notice is recorded while it lasts.
    board.get_by_role("alert").evaluate(RECORD_NOTICES)
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.session.kernel.reconnect()")
    expect(board.get_by_role("alert")).to_be_empty()
    expect(board.locator("[inert]")).to_have_count(0)
    assert "The connection to Jupyter is lost." in page.evaluate("notices")[0]
    expect(board.locator(".pk-board")).to_be_focused()

    lab.execute("import os; os._exit(1)")
    expect_switched_off(page, 1)
    page.get_by_role("dialog").get_by_role("button").last.click()
    page.wait_for_function(KERNEL_IS_IDLE)
    lab.command("notebook:run-all-cells")
    expect(board).to_contain_text("Move 1")
    expect(board.get_by_role("alert")).to_be_empty()
