"""What a gradebook's column is out of, and how it writes numbers."""

import re

from puzzlekit.core.errors import FileError
from puzzlekit.grading.platforms.columns import BLACKBOARD_POINTS
from puzzlekit.grading.platforms.export import Export, normalised
from puzzlekit.grading.platforms.file_names import BLACKBOARD, MOODLE

NOT_POINTS = re.compile(r"[a-f][+\-−]?|(in)?complete|pass|fail|[\d.,]+ ?%", re.IGNORECASE)
WITH_DECIMALS = re.compile(r"\d[\d.,\s']*(?P<mark>[.,])\d\d?")
PLAIN_NUMBER = re.compile(r"\d+([.,]\d+)?")
IN_THOUSANDS = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<separator>[.,\s'’])\d{3}((?P=separator)\d{3})*)"
    r"((?!(?P=separator))[.,](?P<decimals>\d+))?"
)
POINTS_AND_DISPLAY = re.compile(r"(?P<points>[\d.,\s'’]*)(?P<display>.*)")  # "1,000 Score"


def decimal_mark(export: Export) -> str:
    """The "." or "," with which a gradebook writes most of its decimals."""
    numbers = (WITH_DECIMALS.fullmatch(cell) for cells in export.rows for cell in cells)
    marks = [number["mark"] for number in numbers if number]
    if marks.count(",") == marks.count("."):
        return "," if export.sheet.delimiter == ";" else "."
    return max(".,", key=marks.count)


def maximums(export: Export, column: int, mark: str) -> dict[int, float | None]:
    """What a column is out of in each student's row, if the gradebook says.

    `mark` is its decimal mark. A column that does not hold points is refused.
    """
    maximum_of: dict[int, float | None]
    if export.platform == MOODLE:
        maximum_of = {row: _moodle_maximum(export, column, row) for row in export.student_rows}
    elif export.platform == BLACKBOARD:
        maximum_of = dict.fromkeys(export.student_rows, _blackboard_maximum(export, column))
    else:
        maximum_of = dict.fromkeys(export.student_rows, _canvas_maximum(export, column, mark))

    others = sorted(filter(NOT_POINTS.fullmatch, export.values_in(column)))
    if others:
        raise _not_points(export, column, f"holds grades such as {others[0]!r}")
    return maximum_of


def _moodle_maximum(export: Export, column: int, row: int) -> float | None:
    # In any language, the maximum or the scale comes after the grade.
    titled = export.columns_matching("maximum grade|scale")
    if not titled and (not export.is_translated or column + 1 == len(export.titles)):
        return None
    maximum_column = titled[0] if titled else column + 1
    text = export.rows[row][maximum_column]
    if export.titles[maximum_column] == "scale" or "\n" in text:
        raise _not_points(export, column, f"is marked on the scale {'/'.join(text.splitlines())}")
    if PLAIN_NUMBER.fullmatch(text):  # Moodle does not separate thousands
        return float(text.replace(",", "."))
    return _number(export, row, text, ".")


def _blackboard_maximum(export: Export, column: int) -> float | None:
    stated = BLACKBOARD_POINTS.search(export.titles[column])
    match = POINTS_AND_DISPLAY.fullmatch(stated["points"]) if stated else None
    if not match or not match["points"]:
        return None
    if match["display"] not in ("", "score"):
        raise _not_points(export, column, f"is shown as {match['display'].title()}")
    # The title is in English, whatever a spreadsheet has since done to the cells.
    return _number(export, export.heading_row, match["points"].strip(), ".")


def _canvas_maximum(export: Export, column: int, mark: str) -> float | None:
    """The number in the row of "Points Possible", which sorting may have moved."""
    for row in range(export.heading_row + 1, len(export.rows)):
        cells = export.rows[row]
        if export.id_in(row) or not cells[column]:
            continue
        is_above_students = row < export.student_rows[0]
        is_titled = "points possible" in map(normalised, cells)
        if is_titled or (is_above_students and cells[column][0].isdigit()):
            return _number(export, row, cells[column], mark)
    return None


def _number(export: Export, row: int, text: str, mark: str) -> float:
    """A maximum such as 10, 7,5 or 1,000.00. The decimal mark settles what 1,000 means."""
    match = IN_THOUSANDS.fullmatch(text)
    if match and (match["decimals"] or match["separator"] != mark):
        whole = match["whole"].replace(match["separator"], "")
        return float(f"{whole}.{match['decimals'] or 0}")
    where = f"{export.path}, row {row + 1}"
    could_be_thousands = match is not None and text.endswith("00")
    if could_be_thousands or not PLAIN_NUMBER.fullmatch(text):
        raise FileError(f"{where}: the maximum grade is {text!r}. Make it a plain number.")
    return float(text.replace(",", "."))


def _not_points(export: Export, column: int, how: str) -> FileError:
    return FileError(
        f"{export.path}: the column {export.heading[column]!r} {how}, so it cannot take points. "
        f"In {export.platform}, set the assignment to points (a score), and export it again."
    )
