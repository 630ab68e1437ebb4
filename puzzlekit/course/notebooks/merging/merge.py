"""The current edition's cells, with the learner's work in its places.

    base     the edition that the learner began with
    theirs   the learner's notebook
    new      the current edition

A cell that only one side has changed is taken from that side. A cell that the learner has added or
moved stays beside the cell that it stood beside.
"""

import copy
from collections import defaultdict

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from puzzlekit.course import cell_ids
from puzzlekit.course.lesson import Lesson
from puzzlekit.course.notebooks import questions
from puzzlekit.course.notebooks.cells import Cell
from puzzlekit.course.notebooks.editions import Edition
from puzzlekit.course.notebooks.merging import conflicts, pairing
from puzzlekit.course.notebooks.merging.changes import Change, Changes
from puzzlekit.course.notebooks.merging.needs import Placed, with_needs_met
from puzzlekit.course.notebooks.written_answers import writing_in


def merge(
    base: Edition,
    theirs: list[NotebookNode],
    new: list[NotebookNode],
    lesson: Lesson,
    changes: Changes,
) -> list[NotebookNode]:
    """The merged cells. What was done is added to `changes`."""
    base = questions.separated(base)
    theirs = _with_questions_separated(theirs, base, changes)
    merger = _Merger(base, theirs, new, lesson, changes)
    placed = with_needs_met(merger.placed_cells(), merger.theirs, changes)
    return [each.cell for each in placed]


def as_cells(nodes: list[NotebookNode]) -> list[Cell]:
    return [Cell(str(node.get("id", "")), node.cell_type, node.source) for node in nodes]


def _with_questions_separated(
    theirs: list[NotebookNode], base: Edition, changes: Changes
) -> list[NotebookNode]:
    """Give each question a cell of its own, so that it can be corrected without the answer."""
    cells = copy.deepcopy(theirs)
    for asking in base:
        question = cell_ids.asked_by(asking.id)
        holders = [index for index, cell in enumerate(cells) if asking.source in cell.source]
        if not (question and holders):
            continue
        own_ids = (asking.id, cell_ids.answer(question))
        index = next((i for i in holders if cells[i].get("id") in own_ids), holders[0])
        cell = cells[index]
        rest = cell.source.replace(asking.source, "", 1).strip()
        if not rest:
            cell.id = asking.id
            cell.metadata.pop("nbgrader", None)
        elif cell.cell_type != "code":
            cell.source = rest
            if cell.get("id") == asking.id:
                cell.id = cell_ids.random()
            cells.insert(index, new_markdown_cell(asking.source, id=asking.id))
            changes.add(Change.SEPARATED, asking.source)
    return cells


class _Merger:
    def __init__(
        self,
        base: Edition,
        theirs: list[NotebookNode],
        new: list[NotebookNode],
        lesson: Lesson,
        changes: Changes,
    ) -> None:
        self.base = base
        self.theirs = as_cells(theirs)
        self.new = as_cells(new)
        self.their_nodes = theirs
        self.new_nodes = new
        self.changes = changes
        self.functions = {cell_ids.answer(each.id): each.function for each in lesson.exercises}
        self.answers = writing_in(self.theirs, lesson).answers
        self.base_to_theirs = pairing.with_learners(base, self.theirs, self.functions)
        self.base_to_new = pairing.between_editions(base, self.new)

    def placed_cells(self) -> list[Placed]:
        """The cells in order. Each of the new edition's has a slot, with room above and below."""
        base_of = {theirs: base for base, theirs in self.base_to_theirs.items()}
        moved = pairing.moved(self.base_to_theirs)
        slots = self._cells_that_they_lack()
        above: dict[int, list[Placed]] = defaultdict(list)
        below: dict[int, list[Placed]] = defaultdict(list)

        gap = above[0]  # where the learner's next cell goes
        adrift: list[Placed] = []  # cells that stood below one that is gone: they go by the next
        for index, node in enumerate(self.their_nodes):
            base = base_of.get(index)
            if base is None:
                gap.append(Placed(node, index, is_movable=True))
            elif base not in self.base_to_new:
                gap = adrift
                gap += self._removed(base)
            elif index in moved:
                gap += [Placed(each.cell, index, is_movable=True) for each in self._merged(base)]
            else:
                slot = self.base_to_new[base]
                slots[slot] = self._merged(base)
                above[slot] += adrift
                adrift = []
                gap = below[slot]

        for slot in sorted(pairing.moved(self.base_to_new)):
            self.changes.add(Change.REORDERED, self.new[slot].source)
        in_order = [above[i] + slots.get(i, []) + below[i] for i in range(len(self.new))]
        return [placed for cells in in_order for placed in cells] + adrift

    def _cells_that_they_lack(self) -> dict[int, list[Placed]]:
        """The new cells, and those that the learner deleted and the lesson has since corrected."""
        base_of = {new: base for base, new in self.base_to_new.items()}
        paired = set(self.base_to_theirs.values())
        own = [cell for index, cell in enumerate(self.theirs) if index not in paired]
        own_roles = {cell.id for cell in own if pairing.has_role(cell)}
        slots = {}
        for slot, cell in enumerate(self.new):
            base = base_of.get(slot)
            was_deleted = base is not None and _are_alike(self.base[base], cell)
            if not (base in self.base_to_theirs or was_deleted or cell.id in own_roles):
                slots[slot] = [Placed(self.new_nodes[slot])]
                self.changes.add(Change.ADDED, cell.source)
        return slots

    def _merged(self, base_index: int) -> list[Placed]:
        """What becomes of a cell that all three notebooks have."""
        index = self.base_to_theirs[base_index]
        slot = self.base_to_new[base_index]
        base, theirs, new = self.base[base_index], self.theirs[index], self.new[slot]
        node = self.their_nodes[index]

        if _are_alike(base, theirs):
            if not _are_alike(base, new):
                node.source = new.source
                self.changes.add(Change.CORRECTED, new.source, base.source)
            return [Placed(self._in_slot(node, slot))]
        if not _are_alike(base, new) and not _are_alike(theirs, new):
            merged = conflicts.merged_source(base, theirs, new, self.functions.get(base.id))
            if merged is None:
                return self._both_versions(base, index, slot)
            node.source = merged
            self.changes.add(Change.MERGED, new.source, base.source)
        return [Placed(self._in_slot(node, slot), index)]

    def _both_versions(self, base: Cell, index: int, slot: int) -> list[Placed]:
        node = self.their_nodes[index]
        new_node = self.new_nodes[slot]
        if questions.answered_in(base):
            return [Placed(self._in_slot(node, slot))]  # only the placeholder is new
        self.changes.add(Change.CONFLICT, new_node.source)
        if cell_ids.answered_by(base.id):
            note = conflicts.new_stub_as_note(new_node.source)
            return [Placed(note), Placed(self._in_slot(node, slot), index)]
        node.id = cell_ids.random()
        if cell_ids.asked_by(base.id):
            return [Placed(new_node), Placed(node)]  # a note would be read as part of the answer
        return [Placed(new_node), *self._set_aside(base, index)]

    def _removed(self, base_index: int) -> list[Placed]:
        """What becomes of a cell that the lesson no longer has."""
        index = self.base_to_theirs[base_index]
        base = self.base[base_index]
        is_edited = not _are_alike(base, self.theirs[index])
        is_answered_question = self.answers.get(cell_ids.asked_by(base.id) or "")
        if pairing.has_role(base) and (is_edited or is_answered_question):
            self.changes.add(Change.RETIRED, self.theirs[index].source)
            return [Placed(self.their_nodes[index], index, is_movable=True)]
        if is_edited:
            self.changes.add(Change.CONFLICT, base.source)
            return self._set_aside(base, index)
        self.changes.add(Change.REMOVED, base.source)
        return []

    def _set_aside(self, base: Cell, index: int) -> list[Placed]:
        """The learner's version of one of the lesson's cells, under a note."""
        if self.theirs[index].cell_type == "code":
            cells = conflicts.their_code_set_aside(base, self.theirs[index])
        else:
            cells = [conflicts.note_above_their_text(), self.their_nodes[index]]
        return [Placed(cell, index, is_movable=True) for cell in cells]

    def _in_slot(self, node: NotebookNode, slot: int) -> NotebookNode:
        """The learner's cell, with the ID and the metadata that the new edition gives it."""
        node.id = self.new[slot].id
        node.metadata.update(self.new_nodes[slot].metadata)
        return node


def _are_alike(first: Cell, second: Cell) -> bool:
    """Whether two cells are the same, but for spaces at the ends of lines."""

    def lines(cell: Cell) -> list[str]:
        return [line.rstrip() for line in cell.source.rstrip().splitlines()]

    return first.cell_type == second.cell_type and lines(first) == lines(second)
