"""What a learner does in JupyterLab, as methods."""

import time
import urllib.request
import uuid

import nbformat
import pytest

from puzzlekit.course.building.notebooks import KERNELSPEC

KERNEL_IS_IDLE = """() => {
    const kernel = window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel;
    return kernel?.status === "idle" && kernel.connectionStatus === "connected";
}"""
# After Run All, a live widget in one of the last two cells scrolls itself into sight.
LAST_WIDGETS_ARE_DRAWN = """() => {
    const isWidget = output => output.data?.["application/vnd.jupyter.widget-view+json"];
    const lastCells = jupyterapp.shell.currentWidget.content.widgets.slice(-2);
    return lastCells
        .filter(cell => cell.model.outputs.toJSON().some(isWidget))
        .every(cell => cell.node.querySelector(".pk-live, .jupyter-widgets"));
}"""
# That scroll is on a timer, SETTLING_MS in reveal.js. This timer starts later and lasts longer,
# so it ends later however busy the machine is.
OUTLAST_THE_SCROLL = """async () => {
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    await new Promise(resolve => setTimeout(resolve, 400));
}"""


class Lab:
    def __init__(self, page, address, token, folder):
        self.page, self.address, self.token, self.folder = page, address, token, folder
        self.name = f"{uuid.uuid4().hex}.ipynb"

    def run(self, *cells, wait=True):
        """Run All in a new notebook of these cells, and wait until the page stands still.

        A tap that a scroll spoils is made again at once, which a board takes for a double tap.
        """
        code = [nbformat.v4.new_code_cell(cell) for cell in ("import puzzlekit as pk", *cells)]
        self.open(nbformat.v4.new_notebook(cells=code, metadata={"kernelspec": KERNELSPEC}))
        self.command("notebook:run-all-cells", wait=wait)
        if wait:
            self.page.wait_for_function(LAST_WIDGETS_ARE_DRAWN)
            self.page.evaluate(OUTLAST_THE_SCROLL)

    def open(self, notebook):
        nbformat.write(notebook, self.folder / self.name)
        self.reload()

    def reload(self):
        self.page.goto(f"{self.address}/doc/tree/{self.name}?token={self.token}")
        self.page.wait_for_function(KERNEL_IS_IDLE)

    def command(self, name, wait=False, **arguments):
        call = "jupyterapp.commands.execute(name, args)"
        script = f"async ([name, args]) => {{ {'await ' * wait}{call}; }}"
        self.page.evaluate(script, [name, arguments])

    def execute(self, code):
        """Start some code in the notebook's kernel, as another cell would."""
        kernel = "jupyterapp.shell.currentWidget.sessionContext.session.kernel"
        self.page.evaluate(f"code => {{ {kernel}.requestExecute({{ code }}); }}", code)

    def set_theme(self, theme):
        self.command("apputils:change-theme", theme=f"JupyterLab {theme}")
        self.page.wait_for_selector(f'[data-jp-theme-name="JupyterLab {theme}"]', state="attached")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")


def wait_until_ready(board):
    """Wait until Python has answered and the picture is at rest, so that a move would count."""
    board.and_(board.page.locator('[data-ready="true"]')).wait_for()


def point_on(stage, x, y):
    """The position to click for a point of the scene, which may be drawn larger or smaller."""
    scale = stage.evaluate("svg => svg.getBoundingClientRect().width / svg.viewBox.baseVal.width")
    return {"x": x * scale, "y": y * scale}


def wait_for_server(url, process, log):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(600):
        assert process.poll() is None, log.read_text(encoding="utf-8", errors="replace")
        try:
            return direct.open(url, timeout=5).close()
        except OSError:
            time.sleep(0.2)
    pytest.fail("JupyterLab did not start.")
