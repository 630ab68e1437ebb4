"""Phrases that messages share."""

from collections.abc import Iterable


def with_and(words: Iterable[str]) -> str:
    """One or more words as a list in a sentence, such as "a, b and c"."""
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last
