"""A position of Sushi Go, whole or as one seat sees it; and the scoring of cards by name."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from puzzlekit.core.errors import PuzzlekitError, whole
from puzzlekit.draw.scene import Scene
from puzzlekit.game import State
from puzzlekit.games.sushigo import diagram, drawing
from puzzlekit.games.sushigo.kernels import layout, rules, scoring
from puzzlekit.games.sushigo.kernels.layout import Position, hand_of, table_of
from puzzlekit.games.sushigo.rules import (
    CARDS,
    DECK_SIZE,
    FEWEST_PLAYERS,
    HIDDEN,
    KINDS,
    MOST_PLAYERS,
    NIGIRI,
    PICKS,
    WASABI,
    card_number,
)

Names: TypeAlias = tuple[str, ...]

MOST_PUDDINGS = 1000  # that `score_puddings` takes for a player, so that a position can hold them


@dataclass(frozen=True, slots=True, repr=False)
class Deal(State):
    """A position, or one seat's view of it.

    `hands`, `tables`, `picks` and `puddings` each have an entry for every seat.
    """

    packed: bytes  # the array that kernels/layout.py describes, in a form that cannot be changed

    def unpack(self) -> Position:
        """A new copy of the position's array, for kernels to work on."""
        return np.frombuffer(bytearray(self.packed), np.int16)

    @property
    def hands(self) -> tuple[Names, ...]:
        """The cards in each hand. One that the viewer does not know is "?".

        A pick stays in its hand until it is revealed.
        """
        position = self.unpack()
        return tuple(_hand(position, seat) for seat in _seats(position))

    @property
    def tables(self) -> tuple[Names, ...]:
        """Each seat's cards of this round, in an order in which they could have been played."""
        position = self.unpack()
        return tuple(_table(position, seat) for seat in _seats(position))

    @property
    def picks(self) -> tuple[str | None, ...]:
        """Each seat's pick of this turn: None before it has picked, and "?" if it is hidden."""
        position = self.unpack()
        return tuple(_pick(position, seat) for seat in _seats(position))

    @property
    def puddings(self) -> tuple[int, ...]:
        """The number of each seat's puddings, from this round and the earlier ones."""
        position = self.unpack()
        return tuple(scoring.puddings_of(position, seat) for seat in _seats(position))

    @property
    def unseen(self) -> dict[str, int]:
        """How many of each card are in the deck, or in hands that the viewer does not know."""
        return dict(zip(CARDS, _counts(self.unpack(), layout.POOL), strict=True))

    @property
    def round(self) -> int:
        """The number of this round, counted from 1."""
        return int(self.unpack()[layout.ROUND])

    @property
    def viewer(self) -> int | None:
        """The seat whose view this is; or None, for a whole position."""
        seat = int(self.unpack()[layout.VIEWER])
        return None if seat == layout.NOBODY else seat

    def card_table(self) -> drawing.CardTable:
        """All that a picture of this position shows, as plain data."""
        position = self.unpack()
        return drawing.CardTable(
            rows=[_row(position, seat) for seat in _seats(position)],
            round=self.round,
            rounds=int(position[layout.ROUNDS]),
            over=bool(position[layout.OVER]),
            viewer=self.viewer,
            text=str(self),
        )

    def draw(self) -> Scene:
        return drawing.still(self.card_table())

    def __str__(self) -> str:
        position = self.unpack()
        seats = [
            diagram.Seat(
                score=int(position[table_of(seat) + layout.SCORE]),
                puddings=int(position[table_of(seat) + layout.PUDDINGS]),
                table=_table(position, seat),
                hand=_hand(position, seat),
                returned=int(position[hand_of(position, seat) + layout.RETURNED]),
                pick=_pick(position, seat),
            )
            for seat in _seats(position)
        ]
        over = bool(position[layout.OVER])
        return diagram.write(seats, self.round, self.viewer, self.unseen, over)

    __repr__ = __str__


def _seats(position: Position) -> range:
    return range(position[layout.PLAYERS])


def _row(position: Position, seat: int) -> drawing.Row:
    """What a picture shows of a seat. Once the hands are empty, its score includes its maki."""
    row = drawing.Row(
        score=scoring.score_of(position, seat),
        puddings=scoring.puddings_of(position, seat),
        table=_table(position, seat),
        hand=_hand(position, seat),
        pick=_pick(position, seat),
    )
    if row.hand:
        return row
    maki = scoring.maki_points(position, seat)
    if position[layout.OVER]:
        return row._replace(maki_points=maki, pudding_points=scoring.pudding_points(position, seat))
    return row._replace(maki_points=maki, score=row.score + maki)


def _counts(position: Position, start: int) -> list[int]:
    """The count of each card in the hand, table or pool that starts at this index."""
    counts: list[int] = position[start : start + KINDS].tolist()
    return counts


def _hand(position: Position, seat: int) -> Names:
    hand = hand_of(position, seat)
    names = []
    for name, count in zip(CARDS, _counts(position, hand), strict=True):
        names += [name] * count
    names += [HIDDEN] * int(position[hand + layout.UNKNOWN])
    return tuple(names)


def _table(position: Position, seat: int) -> Names:
    """A seat's cards, with plain nigiri before any wasabi, and each dipped one after its own."""
    counts = _counts(position, table_of(seat))
    dipped_pairs = []
    for nigiri in NIGIRI:
        dipped = int(position[layout.dipped_of(seat, nigiri)])
        dipped_pairs += ["wasabi", CARDS[nigiri]] * dipped
        counts[nigiri] -= dipped
        counts[WASABI] -= dipped
    names = []
    for name, count in zip(CARDS, counts, strict=True):
        if name == "wasabi":
            names += dipped_pairs
        names += [name] * count
    return tuple(names)


def _pick(position: Position, seat: int) -> str | None:
    pick = int(position[table_of(seat) + layout.PICK])
    if pick == layout.NO_PICK:
        return None
    if pick == layout.FACE_DOWN:
        return HIDDEN
    return PICKS[pick]


def score_round(tables: Sequence[Sequence[str]]) -> list[int]:
    """Each player's points for a round, from their cards in play order. Puddings earn none."""
    position = _blank_for(tables)
    for seat, table in enumerate(tables):
        if isinstance(table, str) or not isinstance(table, Iterable):
            raise PuzzlekitError(f"A table is a list of card names, not {table!r}.")
        for count, name in enumerate(table, 1):
            whole("the cards on a table", count, most=DECK_SIZE)
            rules.lay(position, seat, card_number(name))
    return [
        scoring.table_points(position, seat) + scoring.maki_points(position, seat)
        for seat in _seats(position)
    ]


def score_puddings(counts: Sequence[int]) -> list[int]:
    """Each player's points for their puddings, at the end of the game."""
    position = _blank_for(counts)
    for seat, count in enumerate(counts):
        puddings = whole("a count of puddings", count, most=MOST_PUDDINGS)
        position[table_of(seat) + layout.PUDDINGS] = puddings
    return [scoring.pudding_points(position, seat) for seat in _seats(position)]


def _blank_for(entries: Sequence[object]) -> Position:
    """A blank position with a seat for each of the entries."""
    if not hasattr(entries, "__len__"):
        raise PuzzlekitError(f"Give a list with an entry for each player, not {entries!r}.")
    players = whole("the number of players", len(entries), FEWEST_PLAYERS, MOST_PLAYERS)
    return layout.blank(players, rounds=1)
