"""Jupyter's own export to Python, which nbconvert writes.

A code cell has a marker. Markdown has none, so only the blank lines tell it from comments:

    # In[3]:
    (two blank lines)
    the code
    (two blank lines)
    # a Markdown cell
    (one blank line)
    # In[4]:
"""

import ast
import itertools
import re

from puzzlekit.course.notebooks.forms.cell import Cell
from puzzlekit.course.notebooks.forms.syntax import is_python
from puzzlekit.course.notebooks.parsing import PARSING_ERRORS, parsing

MARKER = re.compile(r"^# In ?\[.*\]:[ \t]*$", re.MULTILINE)
HEADER = re.compile(r"\A(?:#!.*\n)?# coding: utf-8\n")
TWO_BLANK_LINES = "\n\n\n"

# What IPython makes of `%%time`, `%pip install x`, `!ls` and `files = !ls`.
MAGIC_CALL = re.compile(
    r"^(?P<start>[ \t]*(?:[\w, ]+= *)?)get_ipython\(\)\."
    r"(?P<method>run_cell_magic|run_line_magic|system|getoutput)\((?P<arguments>.*)\)$",
    re.MULTILINE,
)


def read(text: str) -> list[Cell]:
    before, *sections = MARKER.split(HEADER.sub("", text))
    cells = _prose(before) if before.lstrip().startswith("#") else [_code(before)]
    for index, section in enumerate(sections, start=1):
        if index == len(sections):
            section += "\n"  # the line break that comes before a marker
        code, _, rest = section.rpartition(TWO_BLANK_LINES)
        if code.startswith(TWO_BLANK_LINES) and rest.startswith("#"):
            cells += [_code(code), *_prose(rest)]
        else:
            cells.append(_code(section))
    return cells


def _prose(text: str) -> list[Cell]:
    """The cells between two code cells: Markdown as comments, and raw cells as they were typed."""
    lines = text.split("\n")
    uncommented = "\n".join(line for line in lines if not line.startswith("#"))
    if uncommented.strip() and is_python(uncommented):  # it was added after the export
        return [_code(text)]

    cells = []
    for block in text.split("\n\n"):
        lines = block.strip("\n").split("\n")
        for is_comment, run in itertools.groupby(lines, lambda line: line.startswith("#")):
            if is_comment:
                source = "\n".join(line[1:].removeprefix(" ") for line in run)
                cells.append(Cell("", "markdown", source))
            else:
                cells.append(Cell("", "raw", "\n".join(run)))
    return cells


def _code(source: str) -> Cell:
    return Cell("", "code", MAGIC_CALL.sub(_as_typed, source))


def _as_typed(call: re.Match[str]) -> str:
    """A call of `get_ipython()` as the magic that it was made from."""
    try:
        with parsing():
            arguments = ast.literal_eval(f"[{call['arguments']}]")
    except (*PARSING_ERRORS, TypeError):
        return call[0]
    match call["method"], arguments:
        case "run_cell_magic", [str(name), str(options), str(body)] if not call["start"]:
            return f"%%{name} {options}".rstrip() + f"\n{body}"
        case "run_line_magic", [str(name), str(options)]:
            return f"{call['start']}%{name} {options}".rstrip()
        case "system" | "getoutput", [str(command)]:
            return f"{call['start']}!{command}"
    return call[0]
