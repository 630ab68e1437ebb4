"""A gradebook as a platform exports it: whose it is, its titles, and which rows are students'."""

import re
import unicodedata
from pathlib import Path

from puzzlekit.core.errors import FileError
from puzzlekit.grading.platforms.file_names import BLACKBOARD, CANVAS, MOODLE
from puzzlekit.grading.platforms.sheets import Sheet

HEADING_WITHIN = 20  # rows from the top
PARTICIPANT = re.compile(r"[^\W\d][^\d]*?(?P<id>\d+)")  # Moodle's "Participant 12", in any language

# The titles of columns, in lower case.
ID_TITLES = {CANVAS: "id", MOODLE: "identifier", BLACKBOARD: "username"}
CANVAS_TITLES = {"student", "lastname", "sis user id", "sis login id"}  # one comes with "id"


class Export:
    """The cells of a gradebook. Rows and columns are counted from 0."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.sheet = Sheet.read(path)
        self.rows = _padded(self.sheet.rows())
        self.heading_row, self.platform = self._find_heading()
        self.heading = self.rows[self.heading_row]
        self.titles = [normalised(title) for title in self.heading]

        id_title = ID_TITLES[self.platform]
        self.is_translated = id_title not in self.titles
        self.id_column = 0 if self.is_translated else self.titles.index(id_title)
        below_heading = range(self.heading_row + 1, len(self.rows))
        self.student_rows = [row for row in below_heading if self.id_in(row)]
        if not self.student_rows:
            title = self.heading[self.id_column]
            raise FileError(f"{path} has no students: no row has an ID in the column {title!r}.")

    def id_in(self, row: int) -> str:
        """The platform's ID of the student in a row; or "" if it is no student's row."""
        text = self.rows[row][self.id_column]
        if text == self.heading[self.id_column]:
            return ""  # the heading again, where two exports were joined
        if self.platform != MOODLE:
            return plain_id(text)
        participant = PARTICIPANT.fullmatch(text)
        return participant["id"] if participant else ""

    def columns_matching(self, pattern: str) -> list[int]:
        """The columns whose whole title, in lower case, fits a regular expression."""
        return [column for column, title in enumerate(self.titles) if re.fullmatch(pattern, title)]

    def values_in(self, column: int) -> set[str]:
        """The different texts that the students have in a column."""
        return {self.rows[row][column] for row in self.student_rows}

    def _find_heading(self) -> tuple[int, str]:
        """The index of the row of titles, and the platform that has such titles."""
        for row, cells in enumerate(self.rows[:HEADING_WITHIN]):
            titles = set(map(normalised, cells))
            if "id" in titles and titles & CANVAS_TITLES:
                return row, CANVAS
            if "identifier" in titles:
                return row, MOODLE
            if "username" in titles:
                return row, BLACKBOARD
            if self._is_translated_moodle_heading(row):
                return row, MOODLE
        raise FileError(
            f"{self.path} is not a known kind of gradebook. It needs the columns Student "
            "and ID (Canvas), Identifier (Moodle's grading worksheet) or Username (Blackboard)."
        )

    def _is_translated_moodle_heading(self, row: int) -> bool:
        """Whether a row has several titles, and every row below it starts with a participant."""
        titles = [title for title in self.rows[row] if title]
        first_cells = [cells[0] for cells in self.rows[row + 1 :] if any(cells)]
        if len(titles) <= 3 or not first_cells:
            return False
        return all(PARTICIPANT.fullmatch(cell) for cell in first_cells)


def normalised(title: str) -> str:
    """A title in lower case, with single spaces and no full-width characters."""
    return " ".join(unicodedata.normalize("NFKC", title).casefold().split())


def plain_id(text: str) -> str:
    """An ID in a form that survives a spreadsheet, which may make 0012 into 12 or 12.0."""
    whole_number = re.fullmatch(r"0*(?P<digits>\d+)([.,]0+)?", text)
    return whole_number["digits"] if whole_number else text.casefold()


def _padded(rows: list[list[str]]) -> list[list[str]]:
    width = max(map(len, rows), default=0)
    return [row + [""] * (width - len(row)) for row in rows]
