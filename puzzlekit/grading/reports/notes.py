"""The `notes` cell of grades.csv, which the grader and the instructor share.

It holds any doubts about the row's cells, and then the automatic notes and the instructor's own.
"""

import re
from collections.abc import Iterable

from puzzlekit.grading.platforms.resaved import in_cp1252, tidy
from puzzlekit.grading.reports.rows import LOOK

AUTOMATIC = "\0"  # in a typed note, it stands for the automatic notes. No sheet can hold it.
HOW_TO_SETTLE = "Delete this note once the row is right."
DOUBT = re.compile(rf"{LOOK} ((?!{LOOK}).)*?{re.escape(HOW_TO_SETTLE)}")


def joined(doubts: Iterable[str], automatic: str, typed: str) -> str:
    """The whole cell. A typed note takes the place of the automatic ones, unless they flag it."""
    if AUTOMATIC in typed:
        notes = typed.replace(AUTOMATIC, automatic)
    elif not typed:
        notes = automatic
    elif LOOK in automatic and automatic not in typed:
        notes = f"{automatic} {typed}"
    else:
        notes = typed
    flags = [f"{LOOK} {doubt} {HOW_TO_SETTLE}" for doubt in doubts]
    return " ".join([*flags, notes.strip()]).strip()


def typed_part(cell: str, automatic: str) -> str:
    """What the instructor has typed in a cell that was written with these automatic notes."""
    text = DOUBT.sub("", tidy(cell)).strip()
    for ours in (tidy(automatic), tidy(in_cp1252(automatic))):
        if text in ("", ours, ours.removeprefix(LOOK).strip()):
            return ""
        if ours and ours in text:
            return text.replace(ours, AUTOMATIC, 1)
    return text
