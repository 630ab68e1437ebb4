"""The cells whose saved outputs could give an answer away.

A worked notebook is run with the solutions. An output that comes from them by way of `pk.use` is
no secret, since a student who runs the untouched lesson gets it from the exercise's stand-in. But a
cell that calls an answer itself may print what the student is meant to find. A project has no
stand-ins: what needs an answer stands under `if pk.ready(...)`.
"""

import builtins
import re

from nbformat import NotebookNode

from puzzlekit.course import cell_ids
from puzzlekit.course.notebooks.python_names import statements_in

STAND_IN = re.compile(r"""\bpk\.use\(\s*["'][^"']*["']\s*,\s*\w+\s*,?\s*\)""")
TELLING = re.compile(r"\bpk\.(solution|hint)\(")
READY = re.compile(r"\bpk\.ready\(")


def cells_that_tell(cells: list[NotebookNode]) -> set[str]:
    """The IDs of the code cells whose outputs a book without solutions leaves out."""
    telling: set[str] = set()
    secret_names: set[str] = set()
    harmless_names = set(dir(builtins))  # no cell changes these, or what it has imported
    for cell in cells:
        if cell.cell_type != "code":
            continue
        is_answer = cell_ids.answered_by(cell.id) is not None
        if is_answer or TELLING.search(cell.source):
            telling.add(cell.id)
        for statement in statements_in(STAND_IN.sub("None", cell.source)):
            if statement.is_import:
                harmless_names |= statement.binds
            elif is_answer or statement.reads & secret_names or READY.search(statement.text):
                telling.add(cell.id)
                secret_names |= statement.binds | (statement.changes - harmless_names)
    return telling
