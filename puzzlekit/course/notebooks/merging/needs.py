"""Keep Run All working: each cell of the learner's must come after the names that it uses."""

from dataclasses import dataclass

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from puzzlekit.course.notebooks.cells import Cell
from puzzlekit.course.notebooks.merging.changes import Change, Changes
from puzzlekit.course.notebooks.python_names import names_defined, names_needed, statements_in


@dataclass
class Placed:
    """A cell of the merged notebook."""

    cell: NotebookNode
    origin: int | None = None  # if it holds the learner's work: its index in their notebook
    is_movable: bool = False  # because the lesson gives it no place

    @property
    def code(self) -> str:
        return str(self.cell.source) if self.cell.cell_type == "code" else ""


def with_needs_met(merged: list[Placed], theirs: list[Cell], changes: Changes) -> list[Placed]:
    """Move a cell below what it uses; or else bring that back from the learner's notebook."""
    defined_in = [names_defined(c.source) if c.cell_type == "code" else set() for c in theirs]
    waiting = list(merged)
    done = []
    defined: set[str] = set()
    while waiting:
        placed = waiting.pop(0)
        lost = _lost_name(placed, defined, defined_in)
        if lost is None:
            done.append(placed)
            defined |= names_defined(placed.code)
            continue
        name, origin = lost
        later = _later_definition(name, placed, waiting)
        if later is not None:
            waiting.insert(later + 1, placed)
        else:
            code = _definition(name, theirs[origin].source)
            changes.add(Change.RESTORED, code)
            waiting[:0] = [Placed(new_code_cell(_explained(code, name)), origin), placed]
    return done


def _lost_name(
    placed: Placed, defined: set[str], defined_in: list[set[str]]
) -> tuple[str, int] | None:
    """A name that this cell had and now lacks, with the learner's cell that defined it."""
    if placed.origin is None:
        return None
    for name in sorted(names_needed(placed.code) - defined):
        for origin in reversed(range(placed.origin)):
            if name in defined_in[origin]:
                return name, origin
    return None


def _later_definition(name: str, placed: Placed, waiting: list[Placed]) -> int | None:
    """The index of a cell that defines the name, if this one may move below it."""
    if not placed.is_movable:
        return None
    for index, other in enumerate(waiting):
        came_later = (other.origin or 0) > (placed.origin or 0)  # so it may need this one
        if name in names_defined(other.code) and not (other.is_movable and came_later):
            return index
    return None


def _definition(name: str, source: str) -> str:
    """As much of a cell as it takes to define a name."""
    *_, last = (statement for statement in statements_in(source) if name in statement.binds)
    return last.text if last.is_definition else source


def _explained(code: str, name: str) -> str:
    # The comment goes last, since a magic such as %%time must be on the first line.
    return f"{code.rstrip()}\n# `puzzlekit update` kept this, because your code below uses {name}."
