"""The files in a learner's folder that their notebook uses, and that they must hand in with it."""

import re
from pathlib import Path

from puzzlekit.course.notebooks.answers import ParsedNotebook
from puzzlekit.grading.marking.steps import steps_of
from puzzlekit.grading.platforms.unpacking import IGNORED, MAX_FILE_BYTES


def side_files(notebook: ParsedNotebook, lesson: str, folder: Path) -> dict[str, Path]:
    """The files that the learner's code names, or that those name in turn, by relative path."""
    code = [step.statement.text for step in steps_of(notebook, lesson) if step.is_by_student]
    unnamed = [path for path in sorted(folder.iterdir()) if not IGNORED.fullmatch(path.name)]
    files = {}
    while code:
        text = code.pop()
        for named in [path for path in unnamed if _is_named_in(text, path)]:
            unnamed.remove(named)
            for path in sorted(named.rglob("*")) if named.is_dir() else [named]:
                relative = path.relative_to(folder)
                if any(map(IGNORED.fullmatch, relative.parts)) or not path.is_file():
                    continue
                if path.stat().st_size <= MAX_FILE_BYTES:
                    files[relative.as_posix()] = path
                    if path.suffix == ".py":
                        code.append(path.read_text(encoding="utf-8", errors="replace"))
    return files


def _is_named_in(code: str, path: Path) -> bool:
    """Whether some code imports this file or folder, runs it, or has its name in quotes."""
    in_quotes = rf"""["'](\./)?{re.escape(path.name)}["'/ ]"""
    module = re.escape(path.name.removesuffix(".py"))
    imported_or_run = rf"\b(import|from|run)\b.*\b{module}\b"
    return bool(re.search(f"{in_quotes}|{imported_or_run}", code))
