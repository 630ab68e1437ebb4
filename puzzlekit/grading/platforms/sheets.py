"""Spreadsheets: ours, in which text stays text; and other people's, changed only where asked."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from puzzlekit.core.errors import FileError
from puzzlekit.core.files import replacing

MAX_BYTES = 50 * 2**20
FORMULA = re.compile(r"'*\s*[=+\-@\t\r]")
MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


def write(path: Path, rows: Iterable[Sequence[object]]) -> None:
    """With a BOM, or Excel would garble the names."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [guarded(c) if isinstance(c, str) else shown(c) for c in row] for row in rows
    )
    with replacing(path) as file:
        file.write(text.getvalue().encode("utf-8-sig", "replace"))


def guarded(text: str) -> str:
    return f"'{text}" if FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text


def shown(value: object) -> str:
    return f"{value:.4f}".rstrip("0").rstrip(".") if isinstance(value, (int, float)) else ""


def as_number(text: str) -> float | None:
    """A point or a comma may mark the decimals. None if it is no number."""
    return (
        float(text.replace(",", "."))
        if re.fullmatch(r"\s*-?(\d+([.,]\d*)?|[.,]\d+)\s*", text)
        else None
    )


@dataclass
class Sheet:
    """`raw` holds each cell just as it was written, so all that is not `put` is saved unchanged."""

    path: Path
    raw: list[list[str]]
    endings: list[str]
    delimiter: str
    encoding: str
    mark: bytes

    @classmethod
    def read(cls, path: Path) -> "Sheet":
        try:
            if path.stat().st_size > MAX_BYTES:
                raise FileError(f"{path} is larger than {MAX_BYTES >> 20} MB.")
            content = path.read_bytes()
        except OSError as error:
            raise FileError(f"Cannot read {path}: {error.strerror}.") from None
        text, encoding, mark = _decoded(content, path)
        delimiter = _delimiter(text)
        cell = re.compile(rf'( *"(?:[^"]|"")*" *|[^{delimiter}\r\n]*)({delimiter}|\r\n|\n|\r|\Z)')
        raw, endings, row, at = [], [], list[str](), 0
        while at < len(text) or row:
            match = cell.match(text, at)
            assert match  # the second form of a cell fits any text
            row.append(match[1])
            at = match.end()
            if match[2] != delimiter:
                raw.append(row)
                endings.append(match[2])
                row = []
        return cls(path, raw, endings, delimiter, encoding, mark)

    def row(self, number: int) -> list[str]:
        cells = (cell.strip() for cell in self.raw[number])
        return [
            c[1:-1].replace('""', '"').strip() if re.fullmatch(r'".*"', c, re.DOTALL) else c
            for c in cells
        ]

    def put(self, number: int, column: int, text: str) -> None:
        row = self.raw[number]
        row += [""] * (column + 1 - len(row))
        needs_quotes = row[column].startswith('"') or re.search(rf'["\r\n{self.delimiter}]', text)
        row[column] = '"{}"'.format(text.replace('"', '""')) if needs_quotes else text

    def save(self, path: Path) -> None:
        lines = (
            self.delimiter.join(row) + end for row, end in zip(self.raw, self.endings, strict=True)
        )
        with replacing(path) as file:
            file.write(self.mark + "".join(lines).encode(self.encoding, "replace"))

    def records(self, *needed: str) -> list[dict[str, str]]:
        """One of our own sheets, after it has been through other hands."""
        rows = [list(map(unguarded, self.row(number))) for number in range(len(self.raw))]
        start = next((n for n, row in enumerate(rows) if set(needed) <= set(row)), None)
        if start is None:
            raise FileError(
                f"{self.path} needs the columns {', '.join(needed)}. Restore them, or move it away."
            )
        blank = dict.fromkeys(rows[start], "")
        return [
            blank | dict(zip(rows[start], row, strict=False))
            for row in rows[start + 1 :]
            if any(row)
        ]


def _delimiter(text: str) -> str:
    """The commonest in the first line that has several: a heading has no decimal commas."""
    lines = re.sub(r'"[^"]*"', "", text[:100_000]).splitlines()
    heading = next((line for line in lines if max(map(line.count, ",;\t")) > 1), text)
    return max(",;\t", key=heading.count)


def _decoded(content: bytes, path: Path) -> tuple[str, str, bytes]:
    mark = next((mark for mark in MARKS if content.startswith(mark)), b"")
    for encoding in [MARKS[mark]] if mark else ["utf-8", "cp1252", "latin-1"]:
        try:
            text = content[len(mark) :].decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text, encoding, mark
    raise FileError(f"{path} is not a CSV file. In your spreadsheet, save it as CSV UTF-8.")
