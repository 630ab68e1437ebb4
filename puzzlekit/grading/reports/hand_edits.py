"""Find what the instructor has changed in a row of grades.csv.

A spreadsheet that stays open during a run later saves the old marks over the new ones. So a row
ends with a code that names its version, and it is compared with that version, not with the latest:

    version   mark written   comes back as
    old       0              0     nobody has typed in it: the new 12 stands
    new       12             0     a hand edit
    old       0              5     a hand edit, made without seeing the 12: kept, and flagged
"""

from collections.abc import Collection

from puzzlekit.grading.platforms.resaved import same, tidy
from puzzlekit.grading.reports import notes
from puzzlekit.grading.reports.ledger import Ledger, RowVersion
from puzzlekit.grading.reports.rows import NOTES, Cells


class ReturnedRow:
    """A student's row as it has come back, with the version code that it bears."""

    def __init__(self, ledger: Ledger, student: str, code: str, cells: Cells) -> None:
        self.cells = cells
        self.by_hand = ledger.by_hand.setdefault(student, {})
        self.doubts = ledger.doubts.setdefault(student, {})
        self.versions = ledger.versions.setdefault(student, [RowVersion("", {})])
        self.latest = self.versions[-1]

        named = next((each for each in self.versions if code and each.code == code), None)
        self.is_guessed = named is None
        self.base = named or min(reversed(self.versions), key=self._distance_to)
        is_new = not self.latest.cells
        self.is_foreign = bool(code) and self.is_guessed and not is_new

    @property
    def is_out_of_date(self) -> bool:
        return bool(self.base.cells) and self.base.cells != self.latest.cells

    def take_in(self, number_columns: Collection[str]) -> int:
        """Enter the row's hand edits in the ledger. Returns how many are new."""
        before = dict(self.by_hand)
        for column, text in self.cells.items():
            may_be_old = self.is_guessed and column in number_columns and self._was_once(column)
            if not same(text, self.base.last_seen(column)):
                if column == NOTES:
                    self._take_notes(text)
                else:
                    self._take_cell(column, text)
                self.base.edited[column] = text
            if may_be_old:
                self.doubts[column] = (
                    f"{column} went back from {_shown(self.latest.written(column))} to {text} in "
                    "a row with no version code, so that may be a hand edit or an old copy."
                )
        return sum(before.get(column) != self.by_hand.get(column) for column in self.cells)

    def _distance_to(self, version: RowVersion) -> int:
        return sum(not same(text, version.last_seen(col)) for col, text in self.cells.items())

    def _was_once(self, column: str) -> bool:
        """Whether a cell holds what an earlier version had, and the latest has not."""
        text = self.cells[column]
        if not text or same(text, self.latest.written(column)):
            return False
        return any(same(text, version.last_seen(column)) for version in self.versions[:-1])

    def _take_cell(self, column: str, text: str) -> None:
        latest = self.latest.written(column)
        if self._is_undone(column):
            if not same(text, latest):
                self.doubts[column] = (
                    f"{column} stays {_shown(latest)}, though an older copy of this sheet "
                    f"has gone back to {_shown(text)}."
                )
            return

        was_by_hand = column in self.by_hand
        self._set(column, text)
        self.doubts.pop(column, None)
        known = (text, self.base.written(column), self.base.last_seen(column))
        is_unseen = not any(same(each, latest) for each in known)
        if self.is_foreign:
            self.doubts[column] = (
                f"{column} went from {_shown(latest)} to {_shown(text)} in a row that has the "
                "version code of another student or folder."
            )
        elif is_unseen and (text or was_by_hand):
            self.doubts[column] = (
                f"{column} was changed to {_shown(text)} in an older copy of this sheet, "
                f"which did not show that it had become {_shown(latest)}."
            )

    def _take_notes(self, text: str) -> None:
        if self._is_undone(NOTES):
            return
        seen = self.base.last_seen(NOTES)
        for column, doubt in list(self.doubts.items()):
            if tidy(doubt) in tidy(seen) and tidy(doubt) not in tidy(text):
                del self.doubts[column]

        typed = notes.typed_part(text, self.base.automatic_notes)
        unseen = self.by_hand.get(NOTES, "").replace(notes.AUTOMATIC, "").strip()
        if self.is_out_of_date and unseen not in tidy(seen) and unseen not in typed:
            typed = f"{typed} {unseen}".strip()  # it was typed in a newer copy
        self._set(NOTES, typed)

    def _is_undone(self, column: str) -> bool:
        """Whether an edited cell is as written again. It was typed back, or is in another copy."""
        return column in self.base.edited and same(self.cells[column], self.base.written(column))

    def _set(self, column: str, text: str) -> None:
        if text:
            self.by_hand[column] = text
        else:
            self.by_hand.pop(column, None)


def _shown(text: str) -> str:
    return text or "nothing"
