"""Tell a row of averages or the like from a student who was added to a sheet by hand."""

import re
import statistics
from collections.abc import Collection

from puzzlekit.grading.platforms.resaved import number_in
from puzzlekit.grading.reports.rows import Cells

STATISTIC = (
    r"average|avg|mean|median|mode|sum|summary|(sub)?total|count|max|maximum|min|minimum|highest"
    r"|lowest|range|sd|std|stdev|stddev|deviation|variance|quartile|percentile|percent|percentage"
    r"|possible|statistic|stat|rate"
    r"|durchschnitt|mittelwert|summe|gesamt|moyenne|médiane|somme|promedio|média|gemiddelde|平均|合計"
)
FILLER = (
    r"all|class|course|dev|exercise|for|grade|grand|lower|mark|n|of|overall|pass|per|point|score"
    r"|section|st|standard|student|th|the|upper"
)
HAS_ID = re.compile(r"[^\W\d]_?\d|(?<![=\d])(?<!= )\d{3}|@")  # max42, max (1001); not n=300
FIRST_NAMES = ("max", "min")
MIN_MATCHES = 3  # columns. One exercise and the total may be the mean by chance.
MIN_CLASS = 3  # in a smaller one, a student's marks are too often the mean by chance


def is_label(name: str) -> bool:
    """Whether a name is one such as "Class average" or "Std. dev.", and can be nobody's."""
    if name.casefold() in FIRST_NAMES or HAS_ID.search(name):
        return False
    words = re.findall(r"[^\W\d_]+", name.casefold())
    others = [word for word in words if not re.fullmatch(rf"({FILLER})s?", word)]
    return bool(others) and all(re.fullmatch(rf"({STATISTIC})s?", word) for word in others)


class ClassNumbers:
    """The numbers in the students' rows, with which a new row is compared."""

    def __init__(self, rows: list[Cells], number_columns: Collection[str]) -> None:
        self.number_columns = number_columns
        self.by_statistic: dict[str, dict[str, float]] = {}  # for the columns that vary
        for column in number_columns:
            parsed = [number_in(row.get(column, "")) for row in rows]
            numbers = [number for number in parsed if number is not None]
            if len(set(numbers)) > 1:
                found = {"max": max(numbers), "min": min(numbers)}
                if len(numbers) >= MIN_CLASS:
                    found["mean"] = statistics.fmean(numbers)
                    found["sum"] = sum(numbers)
                    found["deviation"] = statistics.stdev(numbers)
                for statistic, value in found.items():
                    self.by_statistic.setdefault(statistic, {})[column] = value

    def is_summary(self, name: str, cells: Cells) -> bool:
        """Whether a new row is plainly no student's."""
        if not name or name.startswith(("=", "#")) or is_label(name) or not any(cells.values()):
            return True
        filled = [cells[column] for column in self.number_columns if cells.get(column)]
        if filled and all(text.startswith(("=", "#")) for text in filled):
            return True  # formulas, or errors such as #DIV/0!
        if name.casefold() in FIRST_NAMES and self._matches(cells, name.casefold()):
            return True
        return not HAS_ID.search(name) and len(self.columns_like_a_summary(cells)) >= MIN_MATCHES

    def columns_like_a_summary(self, cells: Cells) -> list[str]:
        """The columns in which a row has the class's mean, sum or deviation, if it has in all."""
        matches = [self._matches(cells, statistic) for statistic in ("mean", "sum", "deviation")]
        return max(matches, key=len)

    def _matches(self, cells: Cells, statistic: str) -> list[str]:
        values = self.by_statistic.get(statistic, {})
        filled = [column for column in values if cells.get(column)]
        return filled if all(_rounds_to(values[col], cells[col]) for col in filled) else []


def _rounds_to(value: float, text: str) -> bool:
    """Whether a cell shows a value, to as many decimals as it has, and at least two."""
    number = number_in(text)
    _, _, decimals = text.replace(",", ".").partition(".")
    places = min(max(len(decimals), 2), 6)
    return number is not None and abs(number - value) <= 0.51 * 10**-places
