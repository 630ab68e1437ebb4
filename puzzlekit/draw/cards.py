"""What one player sees of a card game, as plain data. widgets/card_table.py shows it.

A card is known by its name, which is a key of `CardTable.faces`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Face:
    """How a card looks."""

    title: str  # empty on the back of a card
    hint: str  # what it scores, in one or two short lines
    colour: str  # a pale one, behind dark text
    picture: str  # an <svg> element


@dataclass(frozen=True)
class Play:
    """A legal move, as the cards that a person chooses for it."""

    cards: Sequence[str]  # in the order in which they are chosen
    action: Any
    label: str  # for the button that confirms it
    effect: str  # a sentence on what it would do


@dataclass(frozen=True)
class Pile:
    """Played cards that belong together."""

    cards: Sequence[str]
    title: str
    worth: str
    new: bool  # whether the last turn added to it


@dataclass(frozen=True)
class Row:
    """One player's place at the table."""

    name: str
    score: str
    latest: str  # words that follow the name: "played an ace"
    piles: Sequence[Pile]
    hand: Sequence[str] = ()  # as far as the person knows it
    hand_note: str = ""  # how the person knows it


@dataclass(frozen=True)
class Entry:
    """One player's points on one line of a score sheet."""

    points: int
    reason: str = ""


@dataclass(frozen=True)
class Line:
    """A line of a score sheet, with an entry for each player."""

    title: str
    entries: Sequence[Entry]
    total: bool = False  # whether it adds up other lines


@dataclass(frozen=True)
class Sheet:
    """An itemised score."""

    title: str
    players: Sequence[str]
    lines: Sequence[Line]
    notes: Sequence[str]  # sentences on any ties
    verdict: str = ""  # who has won, and why, once the game is over


@dataclass(frozen=True)
class CardTable:
    """One screen. It has either a hand to play from, or a score sheet to read."""

    title: str
    faces: Mapping[str, Face]
    rows: Sequence[Row]
    prompt: str = ""  # what to do with the hand; or the label of the button that leaves the sheet
    hand: Sequence[str] = ()
    plays: Sequence[Play] = ()
    sheet: Sheet | None = None
    note: str = ""  # under the rows
