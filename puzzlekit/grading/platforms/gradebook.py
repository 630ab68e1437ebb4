"""An exported gradebook of Canvas, Moodle or Blackboard, with one column filled in."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Hashable
from pathlib import Path

from puzzlekit.core.errors import FileError
from puzzlekit.course import catalogue
from puzzlekit.grading.platforms.intake import (
    ANONYMOUS,
    BLACKBOARD,
    BY_HAND,
    CANVAS,
    MOODLE,
    Submission,
)
from puzzlekit.grading.platforms.sheets import Sheet, format_number, parse_number
from puzzlekit.grading.reports.grades import Row

HEADING_WITHIN = 20  # rows from the top
EXCUSED = ("ex", "excused", "exempt")
PARTICIPANT = re.compile(r"[^\W\d][^\d]*?(?P<id>\d+)")  # Moodle's "Participant 12", in any language
COMBINING_ACCENT = re.compile("[\u0300-\u036f]")

# The titles of columns, in lower case.
ID_TITLES = {CANVAS: "id", MOODLE: "identifier", BLACKBOARD: "username"}
NAMING_TITLE = (
    "student|id|sis user id|sis login id|username|student id|full name|email address|id number"
)
ABOUT_STUDENT_TITLE = f"{NAMING_TITLE}|section|.*name|last access|availability"
ASSIGNMENT_NUMBER = re.compile(r"\(\d+\)$|\|\s*\d+$")  # Canvas's "Lab (5)", Blackboard's "Lab |5"
TOTAL_TITLE = re.compile(r"(weighted )?total\b")
BLACKBOARD_MAXIMUM = re.compile(r"\[[^\]]*?(?P<points>\d+([.,]\d+)?)")  # "Lab [Total Pts: 10]"

RowIndex = dict[Hashable, set[int]]  # for each way to name a student, the rows that it fits


class Gradebook:
    """A gradebook, and the column in it that is a lesson's. `column` may give that one's title.

    It is read before any marking, so that a file that will not do is refused at once.
    """

    def __init__(self, path: Path, lesson: str, column: str | None) -> None:
        self.path = path
        self.sheet = Sheet.read(path)
        self.rows = _padded(self.sheet.rows())
        self.heading_row, self.platform = self._find_heading()
        self.titles = [_normalised(title) for title in self.rows[self.heading_row]]

        id_title = ID_TITLES[self.platform]
        self.id_column = self.titles.index(id_title) if id_title in self.titles else 0
        below_heading = range(self.heading_row + 1, len(self.rows))
        self.student_rows = [row for row in below_heading if self._id_in(row)]

        self.column = self._find_column(lesson, column)
        for row in self.student_rows:
            self.maximum(row)  # which refuses one that cannot be read

    @property
    def column_title(self) -> str:
        return self.rows[self.heading_row][self.column]

    def fill(self, grades: list[Row], submissions: dict[str, Submission], path: Path) -> list[str]:
        """Enter the totals, and save a copy. Returns who could not be matched, on either side."""
        index = self._index()
        unmatched = []
        grades_for = defaultdict(list)  # by row of the gradebook
        for grade in grades:
            submission = submissions.get(grade.student) or Submission(grade.student, "", BY_HAND)
            rows = self._rows_of(submission, index)
            if len(rows) == 1:
                grades_for[rows.pop()].append(grade)
            else:
                problem = "fits several rows of" if rows else "is not in"
                unmatched.append(f"{grade.student} handed in, and {problem} the gradebook.")

        for row in self.student_rows:
            who = " ".join(self.rows[row][:3]).strip()  # every platform names them in these
            matches = grades_for[row]
            if not matches:
                unmatched.append(f"{who} is in the gradebook, and has no submission.")
            elif len(matches) > 1:
                students = " and ".join(grade.student for grade in matches)
                unmatched.append(f"{students} each fit {who}, so none was entered.")
            elif self.rows[row][self.column].casefold() not in EXCUSED:
                self.sheet.put(row, self.column, self._mark_text(matches[0], row))
        self.sheet.save(path)
        return unmatched

    # What goes in a cell

    def maximum(self, row: int) -> float | None:
        """What the lesson's column is out of in a student's row, if the gradebook says."""
        if self.platform == MOODLE:
            return self._moodle_maximum(row)
        if self.platform == BLACKBOARD:
            stated = BLACKBOARD_MAXIMUM.search(self.titles[self.column])
            return parse_number(stated["points"]) if stated else None
        # Canvas has a row of "Points Possible" between the heading and the students.
        for cells in self.rows[self.heading_row + 1 : self.student_rows[0]]:
            points = parse_number(cells[self.column])
            if points:
                return points
        return None

    def _moodle_maximum(self, row: int) -> float | None:
        cells = self.rows[row]
        if "maximum grade" not in self.titles:  # in any language, it comes after the grade
            is_last = self.column + 1 == len(cells)
            return None if is_last else parse_number(cells[self.column + 1])
        text = cells[self.titles.index("maximum grade")]
        points = parse_number(text)
        if points is None:
            where = f"{self.path}, row {row + 1}"
            raise FileError(f"{where}: the maximum grade is {text!r}. Make it a plain number.")
        return points

    def _mark_text(self, grade: Row, row: int) -> str:
        """A student's total, scaled to the column, and written as the gradebook writes numbers."""
        mark = grade.total
        maximum = self.maximum(row)
        if maximum and grade.possible:
            mark = grade.total * maximum / grade.possible
        text = format_number(mark)
        return text.replace(".", ",") if self._uses_decimal_commas(row) else text

    def _uses_decimal_commas(self, row: int) -> bool:
        """Whether decimals have commas, going by this row and the two below the heading."""
        first = self.heading_row + 1
        sample = [*self.rows[first : first + 2], self.rows[row]]
        cells = [cell for sampled in sample for cell in sampled]
        has_commas = any(re.fullmatch(r"\d+,\d\d?", cell) for cell in cells)
        has_points = any(re.fullmatch(r"\d+\.\d\d?", cell) for cell in cells)
        return has_commas or (self.sheet.delimiter == ";" and not has_points)

    # Which row is the heading, and which column is the lesson's

    def _find_heading(self) -> tuple[int, str]:
        """The index of the row of titles, and the platform that has such titles."""
        for row, cells in enumerate(self.rows[:HEADING_WITHIN]):
            titles = {title.casefold() for title in cells}
            if "id" in titles and ("student" in titles or "sis user id" in titles):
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

    def _find_column(self, lesson: str, title: str | None) -> int:
        if self.platform == MOODLE:
            candidates = self._moodle_grade_columns()
        else:
            candidates = self._assignment_columns()

        if title:
            matches = self._columns_titled(_normalised(title))
        elif len(candidates) == 1:
            matches = candidates
        else:
            matches = [
                column for column in candidates if _names_lesson(self.titles[column], lesson)
            ]

        if len(matches) != 1:
            columns = matches or candidates or range(len(self.titles))
            choices = "; ".join(self.rows[self.heading_row][column] for column in columns)
            raise FileError(
                f"Say which column of {self.path} to fill, with --column. It has: {choices}"
            )
        return matches[0]

    def _columns_titled(self, wanted: str) -> list[int]:
        """The columns with just this title; or else those whose title contains it."""
        exact = [column for column, title in enumerate(self.titles) if title == wanted]
        return exact or [column for column, title in enumerate(self.titles) if wanted in title]

    def _moodle_grade_columns(self) -> list[int]:
        """The one column of grades in a Moodle worksheet; or none, if it cannot be told."""
        if "grade" in self.titles:
            return [self.titles.index("grade")]
        # In any language it comes before the maximum: the last number that all students share.
        for column in reversed(range(2, len(self.titles))):
            values = {self.rows[row][column] for row in self.student_rows}
            if len(values) == 1 and parse_number(values.pop()):
                return [column - 1]
        return []

    def _assignment_columns(self) -> list[int]:
        """The columns of a Canvas or Blackboard gradebook that could hold a lesson's marks."""
        numbered = [
            column
            for column, title in enumerate(self.titles)
            if ASSIGNMENT_NUMBER.search(title) and not TOTAL_TITLE.match(title)
        ]
        if numbered:
            return numbered
        first = max(self._columns_matching(ABOUT_STUDENT_TITLE)) + 1
        return [column for column in range(first, len(self.titles)) if self.titles[column]]

    def _columns_matching(self, pattern: str) -> list[int]:
        return [column for column, title in enumerate(self.titles) if re.fullmatch(pattern, title)]

    # Which row is a student's

    def _id_in(self, row: int) -> str:
        """The platform's ID of the student in a row; or "" if it is no student's row."""
        text = self.rows[row][self.id_column]
        if self.platform != MOODLE:
            return _plain_id(text)
        participant = PARTICIPANT.fullmatch(text)
        return participant["id"] if participant else ""

    def _index(self) -> RowIndex:
        naming_columns = self._columns_matching(NAMING_TITLE)
        half_name_columns = self._columns_matching("last name|first name")
        index: RowIndex = defaultdict(set)
        for row in self.student_rows:
            cells = self.rows[row]
            names = [cells[column] for column in naming_columns]
            if self.platform == MOODLE:
                names += cells[1:3]  # the full name and the email address, in any language
            logins = [name.partition("@")[0] for name in names]
            full_name = " ".join(cells[column] for column in half_name_columns)

            index["id", self._id_in(row)].add(row)
            for name in [*names, *logins, full_name]:
                for key in _name_keys(name):
                    index[key].add(row)
        return index

    def _rows_of(self, submission: Submission, index: RowIndex) -> set[int]:
        """The rows that could be a student's. An ID from another platform is not trusted."""
        keys: list[Hashable]
        if submission.platform == self.platform and submission.name != ANONYMOUS:
            keys = [("id", _plain_id(submission.id))]
        else:
            keys = _name_keys(submission.name)
            if submission.platform in (BY_HAND, self.platform):
                keys.append(("id", _plain_id(submission.id or submission.name)))
        return {row for key in keys for row in index.get(key, ())}


def _padded(rows: list[list[str]]) -> list[list[str]]:
    width = max(map(len, rows), default=0)
    return [row + [""] * (width - len(row)) for row in rows]


def _normalised(title: str) -> str:
    return " ".join(title.casefold().split())


def _names_lesson(title: str, lesson: str) -> bool:
    """Whether a column's title holds "lesson 8", "08" or "td afterstates", for lesson 08."""
    _, _, words = catalogue.lesson(lesson).name.partition("_")
    by_number = rf"(lesson\W*0*{int(lesson)}|(?<!\d){lesson})(?!\d)"
    by_words = rf"\b{words.replace('_', '[ _-]')}\b"
    own_title = re.split(r"\(\d+\)$|\[", title)[0]  # without the numbers that the platform adds
    return bool(re.search(f"{by_number}|{by_words}", own_title))


def _plain_id(text: str) -> str:
    """An ID in a form that survives a spreadsheet, which may make 0012 into 12 or 12.0."""
    whole_number = re.fullmatch(r"0*(?P<digits>\d+)([.,]0+)?", text)
    return whole_number["digits"] if whole_number else text.casefold()


def _name_keys(name: str) -> list[Hashable]:
    """A name's words in any order, and run together. Case and accents do not count."""
    unaccented = COMBINING_ACCENT.sub("", unicodedata.normalize("NFKD", name))
    words = re.findall(r"[^\s,._'’-]+", unaccented.casefold())
    if not words:
        return []
    return [tuple(sorted(words)), "".join(words)]
