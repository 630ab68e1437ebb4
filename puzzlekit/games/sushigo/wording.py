"""Names and phrases for people to read."""

from collections.abc import Sequence

from puzzlekit.core.wording import with_and
from puzzlekit.games.sushigo.piles import ROLLS


def signed(number: int) -> str:
    """A number with a true minus sign."""
    return str(number).replace("-", "−")


def counted(count: int, noun: str) -> str:
    """A count with its noun: "1 point" or "3 points"."""
    ending = "" if abs(count) == 1 else "s"
    return f"{signed(count)} {noun}{ending}"


def card_title(card: str) -> str:
    """A card's name at the table."""
    return f"maki ×{ROLLS[card]}" if card in ROLLS else card


def cards_in_words(cards: Sequence[str]) -> str:
    """The cards of a pick, in their order."""
    return ", then ".join(map(card_title, cards))


def seat_name(seat: int, you: int | None) -> str:
    """What a seat is called, for a reader who sits in the seat `you`."""
    return "you" if seat == you else f"seat {seat}"


def seat_names(seats: Sequence[int], you: int | None) -> str:
    """Several seats in a sentence: "you and seat 2"."""
    return with_and([seat_name(seat, you) for seat in seats])
