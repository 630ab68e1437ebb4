"""How a position lies in the one array of 16-bit numbers that kernels work on.

    a position   | header | pool: a count of each card, and their sum | seat 0 | seat 1 | ...
    a seat       | table: a count of each card | wasabi | puddings | score | pick | a hand |
    a hand       | a count of each card | unknown cards | returned chopsticks |

The *pool* is all that is out of sight: the undealt deck and, in a view, the hidden hands. It has no
order, so a position never says which card will be dealt next.

Hands are not moved as they pass. SHIFT says where each seat's hand lies, and `hand_of` finds it.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core.compiled import inline_kernel
from puzzlekit.games.sushigo.rules import DECK, DECK_SIZE, EGG, KINDS

Position: TypeAlias = NDArray[np.int16]
Picks: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]

# Indices in a position.
PLAYERS = 0
ROUNDS = 1
ROUND = 2  # counted from 1
CARDS_LEFT = 3  # in each hand
MOVER = 4  # the seat that is to pick. It equals the number of players once all have picked.
SHIFT = 5
VIEWER = 6  # the seat whose view this is, or NOBODY
OVER = 7
POOL = 8  # position[POOL + card] counts a card
POOL_SIZE = POOL + KINDS
FIRST_SEAT = 24
SEAT_SIZE = 40

# Offsets from `table_of(seat)`. An offset below KINDS is a card, and counts it on the table.
SPARE_WASABI = 12  # those that have no nigiri yet
DIPPED = 13  # three counts, of the nigiri that lie on wasabi: see `dipped_of`
PUDDINGS = 16  # from earlier rounds
SCORE = 17  # from earlier rounds
PICK = 18  # of this turn: an index in PICKS, NO_PICK or FACE_DOWN
HAND = 24
TABLE_SIZE = PUDDINGS  # all before that is cleared between rounds

# Offsets from `hand_of(position, seat)`. An offset below KINDS is a card, and counts it.
UNKNOWN = 12  # the cards that the viewer does not know
RETURNED = 13  # the chopsticks that everyone saw go back into this hand

NOBODY = -1
NO_CARD = -1
NO_PICK = -1
FACE_DOWN = -2  # a pick that the viewer cannot see
MOST_PICKS = 64  # that one hand can offer


def blank(players: int, rounds: int) -> Position:
    """A position before the first deal."""
    position = np.zeros(FIRST_SEAT + SEAT_SIZE * players, np.int16)
    position[PLAYERS] = players
    position[ROUNDS] = rounds
    position[ROUND] = 1
    position[VIEWER] = NOBODY
    position[POOL : POOL + KINDS] = list(DECK.values())
    position[POOL_SIZE] = DECK_SIZE
    position[FIRST_SEAT + PICK :: SEAT_SIZE] = NO_PICK  # in every seat
    return position


def pick_buffer() -> Picks:
    """An array for a kernel to list picks in, since a kernel cannot make its own."""
    return np.empty(MOST_PICKS, np.int64)


@inline_kernel
def table_of(seat: int) -> int:
    """The index at which a seat's table starts."""
    return FIRST_SEAT + SEAT_SIZE * seat


@inline_kernel
def dipped_of(seat: int, nigiri: int) -> int:
    """The index that counts how many of this nigiri the seat has laid on wasabi."""
    return table_of(seat) + DIPPED + nigiri - EGG


@inline_kernel
def hand_of(position: Position, seat: int) -> int:
    """The index at which the hand that a seat holds starts."""
    slot = seat + int(position[SHIFT])
    if slot >= position[PLAYERS]:  # quicker than a remainder
        slot -= int(position[PLAYERS])
    return table_of(slot) + HAND


@inline_kernel
def pair(first: int, second: int) -> int:
    """The pick that takes these two cards with chopsticks."""
    return KINDS + KINDS * first + second


@inline_kernel
def cards_of(pick: int) -> tuple[int, int]:
    """The two cards of a pick. Without chopsticks, the second is NO_CARD."""
    if pick < KINDS:
        return pick, NO_CARD
    return divmod(pick - KINDS, KINDS)


@inline_kernel
def copy(source: Position, target: Position) -> None:
    """Overwrite `target` with `source`."""
    for index in range(len(source)):
        target[index] = source[index]
