"""A notebook's cell, whichever form of file it was read from."""

from typing import NamedTuple


class Cell(NamedTuple):
    id: str  # or "" if it has none
    cell_type: str  # "code", "markdown" or "raw"
    source: str
    output: str = ""  # the text of its saved outputs
