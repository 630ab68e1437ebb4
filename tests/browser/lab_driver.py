"""What a learner does in JupyterLab, as methods."""

import uuid

import nbformat

from puzzlekit.course.building.notebooks import KERNELSPEC

KERNEL_IS_IDLE = """() => {
    const kernel = window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel;
    return kernel?.status === "idle" && kernel.connectionStatus === "connected";
}"""


class Lab:
    def __init__(self, page, address, token, folder):
        self.page, self.address, self.token, self.folder = page, address, token, folder
        self.name = f"{uuid.uuid4().hex}.ipynb"

    def run(self, *cells):
        """Open a new notebook of these cells, and start Run All."""
        code = [nbformat.v4.new_code_cell(cell) for cell in ("import puzzlekit as pk", *cells)]
        self.open(nbformat.v4.new_notebook(cells=code, metadata={"kernelspec": KERNELSPEC}))
        self.command("notebook:run-all-cells")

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

    def set_theme(self, theme):
        self.command("apputils:change-theme", theme=f"JupyterLab {theme}")
        self.page.wait_for_selector(f'[data-jp-theme-name="JupyterLab {theme}"]', state="attached")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")
