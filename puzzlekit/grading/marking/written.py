"""Marking sheets for the written answers: one for each assistant, merged back by the next run."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

from puzzlekit.core.errors import FileError, PuzzlekitError
from puzzlekit.grading.platforms import sheets
from puzzlekit.grading.reports.grades import LOOK, Row

COLUMNS = ("student", "question", "out of", "mark", "comment", "answer")
LONGEST = 30_000  # characters that a spreadsheet's cell can hold

Answers = dict[tuple[str, str], str]  # by student and question


def check_names(assistants: list[str], questions: list[str]) -> None:
    if bad := [name for name in assistants if not re.fullmatch(r"\w[\w .-]{0,60}", name)]:
        raise PuzzlekitError(f"{bad[0]!r} cannot name a marking sheet. Use letters and digits.")
    if assistants and not questions:
        raise PuzzlekitError(
            'No written question has points yet. Give some in the course file, as "08.q1" = 2.'
        )


def share_out(
    folder: Path, assistants: list[str], answers: Answers, worth: dict[str, float]
) -> None:
    """Answers that are on no sheet yet are dealt out in runs, so that each has few questions."""
    books = {path.stem: _entries(path) for path in sorted(folder.glob("*.csv"))}
    listed = {(e["student"], e["question"]) for entries in books.values() for e in entries}
    new = sorted((key for key in answers if key not in listed), key=lambda key: key[::-1])
    names = assistants or list(books)
    for number, name in enumerate(names):
        share = new[len(new) * number // len(names) : len(new) * (number + 1) // len(names)]
        added = [
            dict(zip(COLUMNS, (*key, worth[key[1]], "", "", answers[key][:LONGEST]), strict=True))
            for key in share
        ]
        entries: list[dict[str, Any]] = [*books.get(name, []), *added]
        if added:
            columns = list(dict.fromkeys([*COLUMNS, *entries[0]]))
            sheets.write(
                folder / f"{name}.csv", [columns, *([e.get(c) for c in columns] for e in entries)]
            )


def merge(folder: Path, rows: list[Row], answers: Answers, worth: dict[str, float]) -> None:
    students, seen = {row.student: row for row in rows}, Counter[tuple[str, str]]()
    for path in sorted(folder.glob("*.csv")):
        for entry in _entries(path):
            key = student, question = entry["student"], entry["question"]
            if not entry["mark"] or question not in worth:
                continue
            mark, where = sheets.as_number(entry["mark"]), f"{path}: {question} of {student}"
            if student not in students:
                raise FileError(f"{where} has a mark, and there is no such student in grades.csv.")
            if mark is None or not 0 <= mark <= worth[question]:
                raise FileError(f"{where} has {entry['mark']!r}. Give 0 to {worth[question]:g}.")
            row = students[student]
            if seen[key] and row.marks[question] != mark:
                raise FileError(f"{where} has another mark on another sheet. Remove one of them.")
            row.marks[question], row.comments[question] = mark, entry.get("comment", "")
            seen[key] += 1
            if _letters(entry.get("answer", "")) != _letters(answers.get(key, "")[:LONGEST]):
                row.notes = (
                    f"{LOOK} {question} has changed since it was marked. {row.notes}".strip()
                )


def _entries(path: Path) -> list[dict[str, str]]:
    return sheets.Sheet.read(path).records("student", "question", "mark")


def _letters(text: str) -> str:
    """All that is sure to survive a spreadsheet."""
    return re.sub(r"[^A-Za-z0-9]", "", text)
