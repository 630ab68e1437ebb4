"""A live board hides its own still picture, and no other, whatever the front end."""

import re

import nbformat
from playwright.sync_api import expect

from puzzlekit.course.building.notebooks import KERNELSPEC

SAVED_STILL = {"text/html": '<div class="pk-still">saved</div>'}
BOARD = 'pk.play_yourself("maze", seed=1)'
REMOVE_JUPYTERS_CLASSES = """() => {
    for (const node of document.querySelectorAll("[class*=jp-OutputArea]")) {
        node.classList.remove(...[...node.classList].filter((name) => name.startsWith("jp-")));
    }
}"""


def test_only_a_live_boards_own_still_is_hidden_even_without_jupyterlabs_classes(lab, page):
    code = nbformat.v4.new_code_cell
    cells = [
        code("import ipywidgets\nimport puzzlekit as pk"),
        code(f"display({BOARD})\ndisplay({SAVED_STILL}, raw=True)"),
        code(f"display({SAVED_STILL}, raw=True)"),
        code(f"ipywidgets.VBox([{BOARD}])"),
        code(f"display({SAVED_STILL}, raw=True)"),
    ]
    page.set_viewport_size({"width": 1200, "height": 2400})
    lab.open(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNELSPEC}))
    lab.command("notebook:run-all-cells")
    expect(page.locator(".pk-board")).to_have_count(2)
    expect(page.locator(".pk-still")).to_have_count(4)
    page.evaluate(REMOVE_JUPYTERS_CLASSES)
    expect(page.locator(".jp-OutputArea")).to_have_count(0)
    expect(page.locator(".pk-still:visible")).to_have_text(["saved"] * 3)


def test_a_plot_has_alt_text_that_states_its_finding(lab):
    lab.run('pk.plot.lines({"mine": [1, 5], "random": [2, 2]}, "games", "score")')
    plot = lab.page.locator(".jp-OutputArea img")
    expect(plot).to_have_attribute("alt", re.compile('"mine" ends highest'))
    assert plot.evaluate("image => image.naturalWidth") > 0
