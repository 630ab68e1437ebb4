"""Entries that need PyTorch, which the computer that plays them may lack."""

import re
from collections.abc import Sequence
from importlib.util import find_spec

from puzzlekit.core import extras
from puzzlekit.core.errors import MissingExtra
from puzzlekit.grading.tournaments.entries import Entry
from puzzlekit.grading.wording import form_for

IMPORT = re.compile(r"^[ \t]*(?:import|from) [^#\n]*", re.MULTILINE)
NEEDS_PYTORCH = re.compile(r"\btorch\b|agents(\.| import .*\b)(dqn|self_play)\b")
MAX_NAMED = 10


def refuse_if_missing(entries: Sequence[Entry]) -> None:
    """Without PyTorch such an entry would forfeit every game, through no fault of its own."""
    names = [entry.name for entry in entries if _needs_pytorch(entry)]
    if not names or find_spec("torch"):
        return
    listed = ", ".join(names[:MAX_NAMED])
    if len(names) > MAX_NAMED:
        listed += f" and {len(names) - MAX_NAMED} more"
    who = form_for(len(names), "this entry needs", "these entries need")
    raise MissingExtra(
        f"No game was played, because PyTorch is not installed, and {who} it: "
        f"{listed}. {extras.how_to_add('deep')}"
    )


def _needs_pytorch(entry: Entry) -> bool:
    code = "\n".join(entry.code)
    return any(NEEDS_PYTORCH.search(statement) for statement in IMPORT.findall(code))
