"""The three-way merge of one cell's lines."""

import itertools
from difflib import SequenceMatcher
from typing import NamedTuple


class Edit(NamedTuple):
    """The lines of the base from `start` up to `end` give way to these."""

    start: int
    end: int
    lines: list[str]


def merge_lines(base: str, theirs: str, new: str) -> str | None:
    """The base with the edits of both sides; or None, if both have changed the same line."""
    lines = base.split("\n")
    edits = _edits(lines, new.split("\n"))
    edits += [edit for edit in _edits(lines, theirs.split("\n")) if edit not in edits]
    edits.sort(key=lambda edit: (edit.start, edit.end))
    if any(second.start < first.end for first, second in itertools.pairwise(edits)):
        return None
    for edit in reversed(edits):
        lines[edit.start : edit.end] = edit.lines
    return "\n".join(lines)


def _edits(old: list[str], new: list[str]) -> list[Edit]:
    opcodes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [
        Edit(old_start, old_end, new[new_start:new_end])
        for tag, old_start, old_end, new_start, new_end in opcodes
        if tag != "equal"
    ]
