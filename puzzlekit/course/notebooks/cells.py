"""The cells of a learner's file: a notebook under any name, or its export to Python."""

import json
import re
from typing import Any

from puzzlekit.core.errors import PuzzlekitError

EXPORTED_CELL = re.compile(r"^# (?:In ?\[.*\]:|%%.*)$", re.MULTILINE)


def cells_of(content: bytes) -> tuple[list[dict[str, Any]], str | None]:
    """And the lesson that its metadata names."""
    if not content.strip():
        raise PuzzlekitError("The file is empty.")
    if content.startswith(b"%PDF"):
        raise PuzzlekitError("It is a PDF, not a notebook.")
    try:
        text = content.decode(json.detect_encoding(content)).replace("\r\n", "\n")
    except UnicodeDecodeError:
        text = content.decode("cp1252", "replace").replace("\r\n", "\n")
    if "\0" in text or text.lstrip().startswith("<"):
        raise PuzzlekitError("It is neither a notebook nor Python.")
    if not text.lstrip().startswith("{"):
        return [
            {"id": "", "cell_type": "code", "source": s} for s in EXPORTED_CELL.split(text)
        ], None
    try:
        notebook = json.loads(text)
        cells = [
            {
                "id": str(c.get("id", "")),
                "cell_type": c["cell_type"],
                "source": "".join(c["source"]).encode(errors="replace").decode(),
            }
            for c in notebook["cells"]
        ]
        return cells, notebook.get("metadata", {}).get("puzzlekit", {}).get("lesson")
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise PuzzlekitError("The notebook is cut off or damaged.") from None
