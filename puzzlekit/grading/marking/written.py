"""Marking sheets for the written answers: one for each assistant, merged back by the next run."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from puzzlekit.core.errors import FileError, PuzzlekitError
from puzzlekit.grading.marking.batch import Record
from puzzlekit.grading.platforms import sheets
from puzzlekit.grading.reports.grades import LOOK, Row

COLUMNS = ("student", "question", "out of", "mark", "comment", "answer")
MAX_CELL_LENGTH = 30_000  # characters that a spreadsheet's cell can hold
SHEET_NAME = re.compile(r"\w[\w .-]{0,60}")


class AnswerId(NamedTuple):
    student: str
    question: str


Answers = dict[AnswerId, str]
Line = dict[str, Any]  # of a sheet, by column


def check_assistants(assistants: Sequence[str], questions: list[str]) -> None:
    """Refuse a name that is no safe name for a file, and assistants with nothing to mark."""
    for name in assistants:
        if not SHEET_NAME.fullmatch(name):
            raise PuzzlekitError(f"{name!r} cannot name a marking sheet. Use letters and digits.")
    if assistants and not questions:
        raise PuzzlekitError(
            'No written question has points yet. Give some in the course file, as "08.q1" = 2.'
        )


def answers_in(records: list[Record], max_points: dict[str, float]) -> Answers:
    """The class's answers to the written questions that count, cut to fit a sheet."""
    answers = {}
    for record in records:
        for question, text in record.written.items():
            if text and question in max_points:
                answers[AnswerId(record.student, question)] = text[:MAX_CELL_LENGTH]
    return answers


def distribute(
    folder: Path, assistants: Sequence[str], answers: Answers, max_points: dict[str, float]
) -> None:
    """Share out the answers that are on no sheet yet, so that each assistant has few questions."""
    existing = {path.stem: _read_lines(path) for path in sorted(folder.glob("*.csv"))}
    listed = {_id_of(line) for lines in existing.values() for line in lines}
    new = sorted(answers.keys() - listed, key=lambda id_: (id_.question, id_.student))

    names = assistants or list(existing)
    for index, name in enumerate(names):
        start = len(new) * index // len(names)
        end = len(new) * (index + 1) // len(names)
        added = [_new_line(id_, answers[id_], max_points[id_.question]) for id_ in new[start:end]]
        if added:
            _write_lines(folder / f"{name}.csv", existing.get(name, []) + added)


def merge(folder: Path, rows: list[Row], answers: Answers, max_points: dict[str, float]) -> None:
    """Put the marks and comments from the assistants' sheets into the students' rows."""
    by_student = {row.student: row for row in rows}
    merged = set()
    for path in sorted(folder.glob("*.csv")):
        for line in _read_lines(path):
            id_ = _id_of(line)
            student, question = id_
            if not line["mark"] or question not in max_points:
                continue
            where = f"{path}: {question} of {student}"
            if student not in by_student:
                raise FileError(f"{where} has a mark, and there is no such student in grades.csv.")
            mark = sheets.parse_number(line["mark"])
            out_of = max_points[question]
            if mark is None or not 0 <= mark <= out_of:
                raise FileError(f"{where} has {line['mark']!r}. Give 0 to {out_of:g}.")
            row = by_student[student]
            if id_ in merged and row.marks[question] != mark:
                raise FileError(f"{where} has another mark on another sheet. Remove one of them.")

            merged.add(id_)
            row.marks[question] = mark
            row.comments[question] = line.get("comment", "")
            if not _same_text(line.get("answer", ""), answers.get(id_, "")):
                notes = f"{LOOK} {question} has changed since it was marked. {row.notes}"
                row.notes = notes.strip()


def _id_of(line: Line) -> AnswerId:
    return AnswerId(line["student"], line["question"])


def _new_line(id_: AnswerId, answer: str, out_of: float) -> Line:
    return {"student": id_.student, "question": id_.question, "out of": out_of, "answer": answer}


def _read_lines(path: Path) -> list[Line]:
    return sheets.Sheet.read(path).records("student", "question", "mark")


def _write_lines(path: Path, lines: list[Line]) -> None:
    added_by_assistant = [column for column in lines[0] if column not in COLUMNS]
    columns = [*COLUMNS, *added_by_assistant]
    sheets.write(path, columns, [[line.get(column) for column in columns] for line in lines])


def _same_text(a: str, b: str) -> bool:
    """Whether two texts have the same letters and digits. A spreadsheet may change the rest."""
    others = re.compile(r"[^A-Za-z0-9]")
    return others.sub("", a) == others.sub("", b)
