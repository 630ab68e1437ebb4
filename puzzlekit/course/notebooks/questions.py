"""The written questions of an edition, and the placeholder that stands where an answer goes."""

from puzzlekit.course import cell_ids
from puzzlekit.course.notebooks.cells import Cell

PLACEHOLDER = "*Double-click here, and write your answer.*"


def separated(edition: list[Cell]) -> list[Cell]:
    """An edition with each question in a cell of its own. Early ones had it with its answer."""
    cells = []
    for cell in edition:
        question = answered_in(cell)
        wording = cell.source.removesuffix(PLACEHOLDER).strip()
        if question and wording:
            cells.append(Cell(cell_ids.question(question), "markdown", wording))
            cells.append(Cell(cell.id, "markdown", PLACEHOLDER))
        else:
            cells.append(cell)
    return cells


def answered_in(cell: Cell) -> str | None:
    """The written question whose answer cell this is by its ID, if any."""
    item = cell_ids.answered_by(cell.id)
    return item if item and ".q" in item else None


def without_placeholder(text: str) -> str:
    """What a learner typed, also if they typed it into the placeholder or deleted part of that."""
    text = text.replace(PLACEHOLDER, "")
    for cursor in reversed(range(1, len(PLACEHOLDER))):
        before, start, rest = text.partition(PLACEHOLDER[:cursor])
        typed, end, after = rest.partition(PLACEHOLDER[cursor:])
        if start and end:
            return before + typed + after
    for remnant in (PLACEHOLDER.strip("*"), "*Double-click here,", "and write your answer.*"):
        text = text.replace(remnant, "")
    return text
