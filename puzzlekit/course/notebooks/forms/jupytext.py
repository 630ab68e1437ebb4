"""The forms that jupytext reads: scripts with `# %%`, its light scripts, Markdown and MyST.

VS Code's export is such a script, and nbconvert's Markdown is such Markdown with outputs added.
"""

import re
import textwrap

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.course.notebooks.forms.cell import Cell
from puzzlekit.course.notebooks.forms.syntax import is_python
from puzzlekit.course.notebooks.parsing import parsing

SCRIPT_HEADER = re.compile(r"\A(?:#.*\n){0,2}# ---\n(?:#.*\n)*?# +jupytext:\n(?:#.*\n)*?# ---\n")
MARKDOWN_HEADER = re.compile(r"\A---\n(?:.+\n)*? *(?:jupytext|kernelspec):\n(?:.+\n)*?---\n")
PERCENT_MARKER = re.compile(r"^(?=# ?%%(?:[ \t].*)?$)", re.MULTILINE)
FENCED = re.compile(r"^```(.*)\n((?:(?!```).*\n)*)```+[ \t]*$", re.MULTILINE)
MYST_CELL = re.compile(r"^```+\{code-cell\}", re.MULTILINE)
PYTHON_FENCE = re.compile(r"^(```+) ?(?:i?python3?|py)\b", re.MULTILINE)
SAVED_OUTPUT = re.compile(r"(?:\n|    .*\n|!\[(?:png|svg|jpeg)\]\(.*\)\n)*")


def read_script(text: str) -> list[Cell]:
    """The cells of a script that has jupytext's header, or markers, or both."""
    header = SCRIPT_HEADER.match(text)
    if header and re.search("format_name: (light|nomarker)", header[0]):
        return _read(text[header.end() :], "py:light")
    # Only jupytext escapes a comment such as "# copy the list". In a script from elsewhere,
    # "percent" would take that for a shell command. "hydrogen" leaves all comments alone.
    form = "py:percent" if header and "hydrogen" not in header[0] else "py:hydrogen"
    # Each is read alone, so that a string left open in one cell does not swallow the next.
    before, *sections = PERCENT_MARKER.split(SCRIPT_HEADER.sub("", text))
    return [Cell("", "code", before), *(cell for each in sections for cell in _read(each, form))]


def is_markdown(text: str) -> bool:
    """Whether it is prose with code between fences, and not a script that has fences in it."""
    if MARKDOWN_HEADER.match(text):
        return True
    if not FENCED.search(text) or is_python(text):
        return False
    outside = FENCED.sub("", text)
    only_headings = not re.search(r"^[^#\s]", outside, re.MULTILINE)
    return only_headings or not is_python(outside)


def read_markdown(text: str) -> list[Cell]:
    body = MARKDOWN_HEADER.sub("", text)
    if MYST_CELL.search(body):
        return _read(body, "md:myst")
    if body != text:
        return _read(body, "md:markdown")
    if not PYTHON_FENCE.search(body):  # nbconvert names no language if the notebook never ran
        body = FENCED.sub(lambda block: f"```{block[1] or 'python'}\n{block[2]}```", body)
    return _with_outputs(_read(PYTHON_FENCE.sub(r"\1python", body), "md:markdown"))


def _with_outputs(cells: list[Cell]) -> list[Cell]:
    """Move the indented text below each code cell out of the Markdown, and into its output."""
    found: list[Cell] = []
    in_output = False
    for cell in cells:
        if cell.cell_type == "code":
            found.append(cell)
            in_output = True
            continue
        source = cell.source + "\n"
        if in_output and (output := SAVED_OUTPUT.match(source)):
            printed = textwrap.dedent(re.sub(r"(?m)^!.*\n", "", output[0])).lstrip("\n")
            found[-1] = found[-1]._replace(output=found[-1].output + printed)
            source = source[output.end() :]
        if source.strip():
            found.append(cell._replace(source=source))
            in_output = False
    return found


def _read(text: str, form: str) -> list[Cell]:
    # Imported here, as it is slow to load and most files are plain notebooks.
    from jupytext.jupytext import TextNotebookConverter

    # Not `jupytext.reads`: that lets the file name a form, and some forms start other programs.
    try:
        with parsing():
            notebook = TextNotebookConverter(form, None).reads(text)
    except Exception as error:  # jupytext and its parsers share no narrower class
        reason = str(error).partition("\n")[0]
        raise PuzzlekitError(f"It is a notebook saved as text, but is damaged: {reason}") from None
    return [Cell("", cell.cell_type, cell.source) for cell in notebook.cells]
