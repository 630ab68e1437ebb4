"""An exported gradebook of Canvas, Moodle or Blackboard, with one column filled in."""

import re
import unicodedata
from collections import defaultdict
from pathlib import Path

from puzzlekit.core.errors import FileError
from puzzlekit.course import catalogue
from puzzlekit.grading.platforms import sheets
from puzzlekit.grading.platforms.intake import Submission
from puzzlekit.grading.reports.grades import Row

EXCUSED = ("ex", "excused", "exempt")
PARTICIPANT = re.compile(r"[^\W\d][^\d]*?(\d+)")  # "Participant 12", in any language
NAMING = (
    r"student|id|sis user id|sis login id|username|student id|full name|email address|id number"
)


class Gradebook:
    """Made before any marking, so that a file that will not do is refused at once."""

    def __init__(self, path: Path, lesson: str, column: str | None) -> None:
        self.sheet = sheets.Sheet.read(path)
        rows = [self.sheet.row(number) for number in range(len(self.sheet.raw))]
        width = max(map(len, rows), default=0)
        self.rows = [row + [""] * (width - len(row)) for row in rows]
        self.top, self.platform = self._heading()
        self.titles = [" ".join(title.casefold().split()) for title in self.rows[self.top]]
        self.id_column = self._id_column()
        self.students = [n for n in range(self.top + 1, len(rows)) if self._id(n)]
        self.column = self._column(lesson, column)
        for number in self.students:
            self.maximum(number)

    def fill(self, rows: list[Row], submissions: dict[str, Submission], path: Path) -> list[str]:
        """Save it there. Returns who could not be matched, on either side."""
        claims, unmatched, index = defaultdict(list), [], self._index()
        for row in rows:
            found = self._rows_of(
                submissions.get(row.student) or Submission(row.student, "", ""), index
            )
            if len(found) == 1:
                claims[found.pop()].append(row)
            else:
                why = "fits several rows of" if found else "is not in"
                unmatched.append(f"{row.student} handed in, and {why} the gradebook.")
        for number in self.students:
            who, mine = " ".join(self.rows[number][:3]).strip(), claims[number]
            if len(mine) > 1:
                unmatched.append(
                    f"{' and '.join(r.student for r in mine)} each fit {who}, so none was entered."
                )
            elif not mine:
                unmatched.append(f"{who} is in the gradebook, and has no submission.")
            elif self.rows[number][self.column].casefold() not in EXCUSED:
                self.sheet.put(number, self.column, self._mark(mine[0], number))
        self.sheet.save(path)
        return unmatched

    def maximum(self, number: int) -> float | None:
        """What the column is out of."""
        if self.platform == "Moodle":
            named = "maximum grade" in self.titles
            at = self.titles.index("maximum grade") if named else self.column + 1
            text = "".join(self.rows[number][at : at + 1])
            if named and sheets.as_number(text) is None:
                where = f"{self.sheet.path}, row {number + 1}"
                raise FileError(f"{where}: the maximum grade is {text!r}. Make it a plain number.")
            return sheets.as_number(text)
        if self.platform == "Blackboard":
            stated = re.search(r"\[[^\]]*?(\d+([.,]\d+)?)", self.titles[self.column])
            return sheets.as_number(stated[1]) if stated else None
        above = (self.rows[n] for n in range(self.top + 1, min(self.students, default=0)))
        return next(filter(None, (sheets.as_number(row[self.column]) for row in above)), None)

    def _mark(self, row: Row, number: int) -> str:
        most = self.maximum(number)
        text = sheets.shown(row.total * most / row.possible if most and row.possible else row.total)
        nearby = [
            cell
            for n in (self.top + 1, self.top + 2, number)
            for r in self.rows[n : n + 1]
            for cell in r
        ]
        commas, points = (
            any(re.fullmatch(rf"\d+{sign}\d\d?", c) for c in nearby) for sign in (",", r"\.")
        )
        return (
            text.replace(".", ",")
            if commas or (self.sheet.delimiter == ";" and not points)
            else text
        )

    def _heading(self) -> tuple[int, str]:
        for number, row in enumerate(self.rows[:20]):
            titles = {title.casefold() for title in row}
            if {"student", "id"} <= titles or {"sis user id", "id"} <= titles:
                return number, "Canvas"
            if "identifier" in titles:
                return number, "Moodle"
            if "username" in titles:
                return number, "Blackboard"
            below = [r[0] for r in self.rows[number + 1 :] if any(r)]
            if sum(map(bool, row)) > 3 and below and all(map(PARTICIPANT.fullmatch, below)):
                return number, "Moodle"
        raise FileError(
            f"{self.sheet.path} is not a known kind of gradebook. It needs the columns Student "
            "and ID (Canvas), Identifier (Moodle's grading worksheet) or Username (Blackboard)."
        )

    def _id_column(self) -> int:
        name = {"Canvas": "id", "Moodle": "identifier", "Blackboard": "username"}[self.platform]
        return self.titles.index(name) if name in self.titles else 0

    def _id(self, number: int) -> str:
        text = self.rows[number][self.id_column]
        if self.platform != "Moodle":
            return _plain_id(text)
        participant = PARTICIPANT.fullmatch(text)
        return participant[1] if participant else ""

    def _column(self, lesson: str, wanted: str | None) -> int:
        titles, everyone = self.titles, [self.rows[n] for n in self.students]
        if self.platform == "Moodle":
            maximums = (
                n
                for n in range(2, len(titles))
                if len({r[n] for r in everyone}) == 1 and sheets.as_number(everyone[0][n])
            )
            open_ones = (
                [titles.index("grade")] if "grade" in titles else [n - 1 for n in maximums][-1:]
            )
        else:
            open_ones = [
                n for n, title in enumerate(titles) if re.search(r"\(\d+\)$|\|\s*\d+$", title)
            ]
            open_ones = [n for n in open_ones if not re.match(r"(weighted )?total\b", titles[n])]
            last_usual = max(
                n
                for n, t in enumerate(titles)
                if re.fullmatch(f"{NAMING}|section|.*name|last access|availability", t)
            )
            open_ones = open_ones or [n for n in range(last_usual + 1, len(titles)) if titles[n]]
        if wanted:
            wanted = " ".join(wanted.casefold().split())
            fits = [n for n, t in enumerate(titles) if t == wanted] or [
                n for n, t in enumerate(titles) if wanted in t
            ]
        else:
            words = catalogue.lesson(lesson).name[3:].replace("_", "[ _-]")
            named = re.compile(rf"(lesson\W*0*{int(lesson)}|(?<!\d){lesson})(?!\d)|\b{words}\b")
            fits = [n for n in open_ones if named.search(re.split(r"\(\d+\)$|\[", titles[n])[0])]
            fits = open_ones if len(open_ones) == 1 else fits
        if len(fits) != 1:
            choices = "; ".join(
                self.rows[self.top][n] for n in fits or open_ones or range(len(titles))
            )
            raise FileError(
                f"Say which column of {self.sheet.path} to fill, with --column. It has: {choices}"
            )
        return fits[0]

    def _index(self) -> dict[object, set[int]]:
        """Every way to name each student."""
        naming = [n for n, title in enumerate(self.titles) if re.fullmatch(NAMING, title)]
        halves = [n for n, title in enumerate(self.titles) if title in ("last name", "first name")]
        index = defaultdict[object, set[int]](set)
        for number in self.students:
            row = self.rows[number]
            names = [row[n] for n in naming] + row[1:3] * (self.platform == "Moodle")
            names += [" ".join(row[n] for n in halves), *(name.partition("@")[0] for name in names)]
            for key in (("id", self._id(number)), *(key for name in names for key in _keys(name))):
                index[key].add(number)
        return index

    def _rows_of(self, who: Submission, index: dict[object, set[int]]) -> set[int]:
        if who.platform == self.platform and who.name != "anon":
            return set(index.get(("id", _plain_id(who.id)), ()))
        keys = [("id", _plain_id(who.id or who.name)), *_keys(who.name)][
            who.platform not in ("", "by hand", self.platform) :
        ]
        return set().union(*(index.get(key, ()) for key in keys))


def _plain_id(text: str) -> str:
    """A spreadsheet may have made 0012 into 12, or 12.0."""
    whole = re.fullmatch(r"0*(\d+)([.,]0+)?", text)
    return whole[1] if whole else text.casefold()


def _keys(name: str) -> list[object]:
    """Its words in any order, and run together. Case and accents do not count."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", name) if not "\u0300" <= c <= "\u036f")
    words = [word for word in re.split(r"[\s,._'’-]+", bare.casefold()) if word]
    return [tuple(sorted(words)), "".join(words)] if words else []
