"""Have JupyterLab save the notebook that is running this code.

A kernel cannot see Markdown that is not saved, and does not know its notebook's present name. But
it can show a script that presses Ctrl+S, and then wait for a file that has that script in it.
"""

import contextlib
import os
import time
import uuid
from pathlib import Path

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.course.notebooks.cells import cells_of
from puzzlekit.draw.live import in_notebook

WAIT_SECONDS = 8.0
POLL_SECONDS = 0.1
# The script is saved with the notebook, so it has a deadline, or it would run at each opening.
SCRIPT = """
if (Date.now() < {deadline}) setTimeout(() => {{
    const isMac = navigator.platform.startsWith("Mac");
    const keys = {{key: "s", code: "KeyS", keyCode: 83, ctrlKey: !isMac, metaKey: isMac}};
    document.body.dispatchEvent(new KeyboardEvent("keydown", {{...keys, bubbles: true}}));
}}, 100);  // {token}
"""


def save_running_notebook() -> Path | None:
    """The notebook's file, once it is saved. It is None if that could not be brought about."""
    name_at_start = os.environ.get("JPY_SESSION_NAME")  # Jupyter's server sets this
    if not (name_at_start and in_notebook()):
        return None
    from IPython.display import display

    folders = [Path(), Path(name_at_start).parent]
    before = _times_of_change(folders)
    token = uuid.uuid4().hex
    script = SCRIPT.format(deadline=int(1000 * (time.time() + 60)), token=token)
    output = {"application/javascript": script, "text/plain": "Saving the notebook."}
    shown = display(output, raw=True, display_id=True)
    try:
        give_up_at = time.monotonic() + WAIT_SECONDS
        while time.monotonic() < give_up_at:
            time.sleep(POLL_SECONDS)
            for path, changed_at in _times_of_change(folders).items():
                if changed_at != before.get(path) and _is_whole_with(token, path):
                    return path
        return None
    finally:
        shown.update({"text/plain": ""}, raw=True)


def _times_of_change(folders: list[Path]) -> dict[Path, int]:
    times = {}
    for folder in folders:
        for path in folder.glob("[!.]*.ipynb"):
            with contextlib.suppress(OSError):
                times[path] = path.stat().st_mtime_ns
    return times


def _is_whole_with(token: str, path: Path) -> bool:
    """Jupyter writes a file in place, so it may be met half written."""
    try:
        content = path.read_bytes()
        cells_of(content)
    except (OSError, PuzzlekitError):
        return False
    return token.encode() in content
