"""The page that a learner comes back to: a map of the course, their progress, and a glossary."""

import re
from pathlib import Path

import nbformat

from puzzlekit.core.files import shipped, write_text
from puzzlekit.course import catalogue
from puzzlekit.course.building.source import KERNEL
from puzzlekit.course.notebooks.answers import Work

NAME = "index.ipynb"
PARTS = {
    "00": "Playing and measuring",
    "03": "Knowledge, by hand and by evolution",
    "05": "Learning from rewards",
    "09": "Searching with luck",
    "10": "Neural networks",
    "13": "Simulating",
    "14": "Opponents and hidden cards",
    "18": "On your own",
}


def opening_of(lesson: str) -> tuple[str, str, str]:
    """Its title, its question, and what it builds on and how long it takes."""
    path = shipped("lessons") / f"{catalogue.LESSONS[lesson]}.ipynb"
    text = Work.of(path.read_bytes()).cells[0]["source"]
    patterns = r"# (.+?)\n", r"\*\*(.+?)\*\*", r"\*((?:Builds on|You need).+?)\*"
    found = (re.search(pattern, text, re.DOTALL) for pattern in patterns)
    title, question, needs = (" ".join(match[1].split()) if match else "" for match in found)
    return title, question, needs


def course_map(suffix: str) -> str:
    """As Markdown, with links to the lessons' files."""
    lines, part = (
        ["# puzzlekit", "Write the heart of each algorithm, reproduce a study, and beat it."],
        "",
    )
    for lesson, name in catalogue.present().items():
        if (its_part := PARTS[max(first for first in PARTS if first <= lesson)]) != part:
            lines.append(f"## {(part := its_part)}")
        title, question, needs = opening_of(lesson)
        lines.append(f"**[{title}]({name}{suffix})** {question}  \n*{needs}*")
    return "\n\n".join(lines)


def glossary() -> str:
    return (shipped("data") / "glossary.md").read_text(encoding="utf-8")


def write(folder: Path) -> None:
    """A page to which the learner has added a cell is left alone."""
    path, new = folder / NAME, nbformat.v4
    cells = [
        new.new_markdown_cell(course_map(".ipynb"), id="map"),
        new.new_markdown_cell("## Your progress\n\nRun the next cell.", id="progress"),
        new.new_code_cell("import puzzlekit as pk\n\npk.progress()", id="run"),
        new.new_markdown_cell(glossary(), id="glossary"),
    ]
    try:
        theirs = Work.of(path.read_bytes()).cells if path.exists() else None
    except (OSError, ValueError):
        return
    written = [cell for cell in theirs or [] if cell["source"].strip()]
    untouched = [c["id"] for c in written] == [c.id for c in cells] and written[2][
        "source"
    ] == cells[2].source
    if theirs is None or (
        untouched and [c["source"] for c in written] != [c.source for c in cells]
    ):
        write_text(
            path,
            f"{nbformat.writes(new.new_notebook(cells=cells, metadata={'kernelspec': KERNEL}))}\n",
        )
