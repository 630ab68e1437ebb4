"""Recognise our own text after a spreadsheet has opened and saved it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

NUMERAL = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(E[+-]\d\d?)?", re.IGNORECASE)
IN_THOUSANDS = re.compile(
    r"[1-9]\d{0,2}(?P<gap>[,. '’])\d{3}((?P=gap)\d{3})*((?!(?P=gap))[.,]\d+)?"
)
LONG_NUMBER = 1e11  # from here on, Excel shows and saves six digits, as in 1.23457E+11


class Names:
    """Our names for students or columns, found from what has become of them.

    A spreadsheet turns 00123 into 123, 08.1 into 8.1 and 李 into ?. People add capitals and spaces.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._by_key: dict[str | float, list[str]] = defaultdict(list)
        for name in dict.fromkeys(names):
            key = _key(name)
            keys = {key, _key(in_cp1252(name))}
            if isinstance(key, float) and key >= LONG_NUMBER:
                keys.add(float(f"{key:.5E}"))
            for each in keys:
                self._by_key[each].append(name)

    def fitting(self, text: str) -> list[str]:
        """Every name that `text` could be."""
        return self._by_key.get(_key(text), [])

    def find(self, text: str) -> str | None:
        """The name that is exactly `text`, or else the only one that fits it."""
        fits = self.fitting(text)
        if text in fits:
            return text
        return fits[0] if len(fits) == 1 else None


def same(text: str, ours: str) -> bool:
    """Whether a cell that held `ours` could now hold `text`, with nobody typing in it."""
    if text == ours:
        return True
    if tidy(text) in (tidy(ours), tidy(in_cp1252(ours))):
        return True
    our_number = number_in(ours)
    return our_number is not None and our_number in readings(text)


def readings(text: str) -> list[float]:
    """The numbers that a cell can mean: none, one, or two for the likes of 1,500."""
    text = unicodedata.normalize("NFKC", text).strip()
    numerals = [text]
    thousands = IN_THOUSANDS.fullmatch(text)
    if thousands:
        numerals.append(text.replace(thousands["gap"], ""))
    return [float(each.replace(",", ".")) for each in numerals if NUMERAL.fullmatch(each)]


def number_in(text: str) -> float | None:
    """The number in a cell, with 1,500 as one and a half. None if it is no number."""
    return next(iter(readings(text)), None)


def tidy(text: str) -> str:
    """A text with single spaces, and with its accents joined to their letters."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def in_cp1252(text: str) -> str:
    """A text as Excel on Windows saves it, with "?" for each character that it cannot."""
    return text.encode("cp1252", "replace").decode("cp1252")


def _key(name: str) -> str | float:
    name = tidy(name).replace("’", "'")
    number = number_in(name)
    return name.casefold() if number is None else number
