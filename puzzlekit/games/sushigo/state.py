"""A position of Sushi Go, whole or as one seat sees it; and the scoring of cards by name."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from puzzlekit.core.errors import PuzzlekitError, unknown, whole
from puzzlekit.draw.scene import Scene
from puzzlekit.game import State
from puzzlekit.games.sushigo import cards, rules, scoring
from puzzlekit.games.sushigo.cards import CARDS, DECK, EGG, KINDS, WASABI, Cells, table_of

Names = tuple[str, ...]
HIDDEN = "?"


@dataclass(frozen=True, slots=True, repr=False)
class Deal(State):
    """Each of the plural properties has an entry for every seat."""

    _bytes: bytes

    @property
    def hands(self) -> tuple[Names, ...]:
        """A card that the viewer does not know is "?". A pick stays here until it is revealed."""
        cells = self._cells
        return tuple(_named(cells[cards.hand_of(cells, s) :][: KINDS + 1]) for s in self._seats)

    @property
    def tables(self) -> tuple[Names, ...]:
        """This round's cards, in an order in which they could have been played."""
        return tuple(_in_play_order(self._cells[table_of(seat) :]) for seat in self._seats)

    @property
    def picks(self) -> tuple[str | None, ...]:
        """This turn's, so far: None before a seat has picked, and "?" if its pick is hidden."""
        special = {cards.NO_PICK: None, cards.FACE_DOWN: HIDDEN}
        return tuple(special.get(pick, cards.PICKS[pick]) for pick in self._each(cards.PICK))

    @property
    def puddings(self) -> tuple[int, ...]:
        """Of all rounds, this one included."""
        return tuple(scoring.puddings_of(self._cells, seat) for seat in self._seats)

    @property
    def unseen(self) -> dict[str, int]:
        """How many of each card are in the deck, or in hands that the viewer does not know."""
        return dict(zip(CARDS, self._cells[cards.POOL : cards.POOL_SIZE].tolist(), strict=True))

    @property
    def round(self) -> int:
        return int(self._cells[cards.ROUND])

    @property
    def viewer(self) -> int | None:
        """The seat whose view this is; None for a whole position."""
        seat = int(self._cells[cards.VIEWER])
        return None if seat == cards.NOBODY else seat

    @property
    def _cells(self) -> Cells:
        """A copy, for kernels to work on."""
        return np.frombuffer(bytearray(self._bytes), np.int16)

    @property
    def _seats(self) -> range:
        return range(self._cells[cards.PLAYERS])

    def _each(self, field: int) -> list[int]:
        return self._cells[cards.SEATS + field :: cards.SEAT_SIZE].tolist()  # type: ignore[no-any-return]

    def draw(self) -> Scene:
        from puzzlekit.games.sushigo import drawing

        return drawing.still(self)

    def __str__(self) -> str:
        from puzzlekit.games.sushigo import diagram

        return diagram.write(self)

    __repr__ = __str__


def _named(counts: Iterable[int]) -> Names:
    return tuple(name for name, n in zip((*CARDS, HIDDEN), counts, strict=False) for _ in range(n))


def _in_play_order(table: Cells) -> Names:
    counts, dipped = table[:KINDS].copy(), table[cards.DIPPED :][:3]
    counts[EGG:WASABI] -= dipped
    counts[WASABI] -= dipped.sum()
    pairs = [name for nigiri in _named([0] * EGG + dipped.tolist()) for name in ("wasabi", nigiri)]
    return *_named(counts[:WASABI]), *pairs, *_named([0] * WASABI + counts[WASABI:].tolist())


def number_of(card: object) -> int:
    if not isinstance(card, str) or card not in DECK:
        raise unknown("card called", card, CARDS)
    return CARDS.index(card)


def score_round(tables: Sequence[Sequence[str]]) -> list[int]:
    """Each player's points for a round, from their cards in play order. Puddings earn none."""
    cells = _for_each_player(tables)
    for seat, table in enumerate(tables):
        if isinstance(table, str) or not isinstance(table, Iterable):
            raise PuzzlekitError(f"A table is a list of card names, not {table!r}.")
        for count, card in enumerate(table, 1):
            whole("the cards on a table", count, most=sum(DECK.values()))
            rules.lay(cells, seat, number_of(card))
    seats = range(len(tables))
    return [scoring.table_points(cells, seat) + scoring.maki_points(cells, seat) for seat in seats]


def score_puddings(counts: Sequence[int]) -> list[int]:
    """Each player's points for their puddings, at the end of the game."""
    cells = _for_each_player(counts)
    for seat, count in enumerate(counts):
        cells[table_of(seat) + cards.PUDDINGS] = whole("a count of puddings", count, most=1000)
    return [scoring.pudding_points(cells, seat) for seat in range(len(counts))]


def _for_each_player(entries: Sequence[object]) -> Cells:
    if not hasattr(entries, "__len__"):
        raise PuzzlekitError(f"Give a list with an entry for each player, not {entries!r}.")
    return cards.blank(whole("the number of players", len(entries), 2, 5), 1)
