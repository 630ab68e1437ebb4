"""The cells of a learner's file: a notebook under any name, or its export to Python."""

import json
import re
from typing import Any, NamedTuple

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.core.text import decode

CELL_MARKER = re.compile(r"^# (?:In ?\[.*\]:|%%.*)$", re.MULTILINE)  # in an exported script


class Cell(NamedTuple):
    id: str  # or "" if it has none
    cell_type: str  # "code", "markdown" or "raw"
    source: str


def cells_of(content: bytes) -> tuple[list[Cell], str | None]:
    """A file's cells, and the name of the lesson that its metadata says it is, if any."""
    if not content.strip():
        raise PuzzlekitError("The file is empty.")
    if content.startswith(b"%PDF"):
        raise PuzzlekitError("It is a PDF, not a notebook.")
    text = decode(content).text
    if "\0" in text or text.lstrip().startswith("<"):
        raise PuzzlekitError("It is neither a notebook nor Python.")
    if not text.lstrip().startswith("{"):
        return cells_of_script(text), None
    try:
        notebook = json.loads(text)
        cells = [_cell(fields) for fields in notebook["cells"]]
        return cells, notebook.get("metadata", {}).get("puzzlekit", {}).get("lesson")
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise PuzzlekitError("The notebook is cut off or damaged.") from None


def cells_of_script(code: str) -> list[Cell]:
    """Python code as cells. It is one cell, unless it has the markers that an export leaves."""
    sources = CELL_MARKER.split(code.replace("\r\n", "\n"))
    return [Cell("", "code", source) for source in sources]


def _cell(fields: dict[str, Any]) -> Cell:
    source = "".join(fields["source"])
    source = source.encode(errors="replace").decode()  # JSON can hold half of a surrogate pair
    return Cell(str(fields.get("id", "")), fields["cell_type"], source)
