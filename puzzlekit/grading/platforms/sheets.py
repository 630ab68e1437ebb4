"""CSV files: ours, in which text stays text; and other people's, changed only where we ask."""

import csv
import io
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

from puzzlekit.core.errors import FileError
from puzzlekit.core.files import replacing
from puzzlekit.core.text import Decoded, decode
from puzzlekit.grading.platforms.resaved import Names

MAX_MB = 50
DELIMITERS = ",;\t"
HEADING_WITHIN = 100_000  # characters from the start
FORMULA = re.compile(r"'*\s*[=+\-@\t\r]")  # a spreadsheet would run a cell that starts like this
NUMBER = re.compile(r"\s*-?(\d+([.,]\d*)?|[.,]\d+)\s*")
LITTER = re.compile(r"[.~].*|.*~|#.*#|Thumbs\.db|desktop\.ini|__MACOSX", re.IGNORECASE)
CLOSE_IT = "If it is open in Excel or another program, close it there, and run this again."


def write(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write a sheet of our own, in UTF-8. It has a BOM, or Excel would garble the names."""
    text = io.StringIO()
    writer = csv.writer(text)
    for row in [header, *rows]:
        writer.writerow(
            _escape_formula(cell) if isinstance(cell, str) else format_number(cell) for cell in row
        )
    _save(path, text.getvalue().encode("utf-8-sig", "replace"))


def check_not_locked(path: Path) -> None:
    """Refuse a sheet that another program holds for itself, as Excel does on Windows."""
    if os.access(path, os.W_OK):
        try:
            path.open("r+b").close()
        except PermissionError:
            raise FileError(f"{path} is in use. {CLOSE_IT}") from None


def is_litter(path: Path) -> bool:
    """Whether a file is a lock, a backup or the like, which a program has left beside a sheet."""
    return bool(LITTER.fullmatch(path.name))


def format_number(value: object) -> str:
    """A number with at most four decimals, and no zeros after them. None gives ""."""
    if not isinstance(value, (int, float)):
        return ""
    return f"{value:.4f}".rstrip("0").rstrip(".")


def parse_number(text: str) -> float | None:
    """The number in a cell, with a decimal point or a decimal comma. None if it is no number."""
    if not NUMBER.fullmatch(text):
        return None
    return float(text.replace(",", "."))


class Sheet:
    """A CSV file that is saved again byte for byte, but for the cells that have been `put`.

    The `csv` module cannot do that, as it forgets each cell's quotes and each line's ending.
    """

    def __init__(self, path: Path, decoded: Decoded) -> None:
        self.path = path
        self.delimiter = _delimiter_of(decoded.text)
        self._decoded = decoded
        self._raw_rows, self._line_endings = _split(decoded.text, self.delimiter)

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            if path.stat().st_size > MAX_MB * 2**20:
                raise FileError(f"{path} is larger than {MAX_MB} MB.")
            decoded = decode(path.read_bytes())
        except OSError as error:
            raise FileError(f"Cannot read {path}: {error.strerror}.") from None
        if "\0" in decoded.text:
            raise FileError(f"{path} is not a CSV file. In your spreadsheet, save it as CSV UTF-8.")
        return cls(path, decoded)

    def rows(self) -> list[list[str]]:
        """The text of every cell, without its quotes or the spaces around it."""
        return [[_unquoted(cell) for cell in row] for row in self._raw_rows]

    def records(self, *needed: str, known: Iterable[str] = ()) -> list[dict[str, str]]:
        """The rows of one of our own sheets, by column, after it has been through other hands.

        Its heading is the first row that has all the `needed` columns. Those and the `known`
        ones get our own titles back, whatever their capitals or spaces.
        """
        rows = [[_unescape_formula(cell) for cell in row] for row in self.rows()]
        ours = Names([*needed, *known])
        headings = (i for i, row in enumerate(rows) if set(needed) <= set(map(ours.find, row)))
        top = next(headings, None)
        if top is None:
            raise FileError(
                f"{self.path} needs the columns {', '.join(needed)}. Restore them, or move it away."
            )
        columns = self._columns(rows[top], ours)

        records = []
        for number, row in enumerate(rows[top + 1 :], top + 2):
            if any(row[len(columns) :]):
                raise FileError(
                    f"{self.path}: row {number} has more cells than the heading. Give each "
                    f"column a title, and put quotes around a cell that holds {self.delimiter!r}."
                )
            if any(row) and row != rows[top]:
                records.append(dict.fromkeys(columns, "") | dict(zip(columns, row, strict=False)))
        return records

    def _columns(self, heading: list[str], ours: Names) -> list[str]:
        """A title for each column, no two of them alike."""
        columns: list[str] = []
        for number, title in enumerate(heading, 1):
            our_title = ours.find(title)
            if our_title and our_title not in heading:  # beside "total", "Total" is the user's
                title = our_title
            if not title and title in columns:
                title = f"column {number}"
            if title in columns:
                raise FileError(f"{self.path} has two columns called {title!r}. Rename one.")
            columns.append(title)
        return columns

    def put(self, row: int, column: int, text: str) -> None:
        """Change one cell. It is quoted if it was before, or if it must be."""
        cells = self._raw_rows[row]
        while len(cells) <= column:
            cells.append("")
        if cells[column].startswith('"') or re.search(rf'["\r\n{self.delimiter}]', text):
            text = '"' + text.replace('"', '""') + '"'
        cells[column] = text

    def save(self, path: Path) -> None:
        """Write it with its own delimiter, line endings, encoding and BOM."""
        lines = [
            self.delimiter.join(row) + ending
            for row, ending in zip(self._raw_rows, self._line_endings, strict=True)
        ]
        _save(path, self._decoded.encode("".join(lines)))


def _save(path: Path, content: bytes) -> None:
    try:
        with replacing(path) as file:
            file.write(content)
    except FileError as error:
        if isinstance(error.__cause__, PermissionError) and path.is_file():
            raise FileError(f"{error} {CLOSE_IT}") from error
        raise


def _delimiter_of(text: str) -> str:
    """The commonest delimiter in the heading, which unlike other lines has no decimal commas."""
    without_quoted = re.sub(r'"[^"]*"', "", text[:HEADING_WITHIN])
    for line in without_quoted.splitlines():
        commonest = max(DELIMITERS, key=line.count)
        if line.count(commonest) > 1:
            return commonest
    return max(DELIMITERS, key=text.count)


def _split(text: str, delimiter: str) -> tuple[list[list[str]], list[str]]:
    """The cells of each row just as they are written, and the ending of each row."""
    quoted = r' *"(?:[^"]|"")*" *'
    plain = rf"[^{delimiter}\r\n]*"
    next_cell = re.compile(rf"(?P<cell>{quoted}|{plain})(?P<end>{delimiter}|\r\n|\n|\r|\Z)")
    rows = []
    endings = []
    row: list[str] = []
    position = 0
    while position < len(text) or row:
        match = next_cell.match(text, position)
        assert match  # a plain cell fits any text
        position = match.end()
        row.append(match["cell"])
        if match["end"] != delimiter:
            rows.append(row)
            endings.append(match["end"])
            row = []
    return rows, endings


def _unquoted(raw_cell: str) -> str:
    cell = raw_cell.strip()
    if re.fullmatch(r'".*"', cell, re.DOTALL):
        return cell[1:-1].replace('""', '"').strip()
    return cell


def _escape_formula(text: str) -> str:
    return f"'{text}" if FORMULA.match(text) else text


def _unescape_formula(text: str) -> str:
    return text.removeprefix("'") if FORMULA.match(text) else text
