"""The cards, the picks, and where everything lies in the array that kernels work on.

    a position   | header | pool: 12 counts, and their sum | seat 0 | seat 1 | ...
    a seat       | table: 12 counts | wasabi | puddings, score, pick | a hand: 13 counts, returned |

The *pool* is all that is not in sight: the undealt deck and, in a view, the hidden hands. It has no
order, so a position holds no card to come. Hands are not moved as they pass: SHIFT says whose is
where. A *pick* is a card's number; or, with chopsticks, 12 + 12 × the first + the second.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core.compiled import inline_kernel

Cells: TypeAlias = NDArray[np.int16]
Floats: TypeAlias = NDArray[np.float64]
Picks: TypeAlias = NDArray[np.int64]

DECK = {
    **{"tempura": 14, "sashimi": 14, "dumpling": 14, "maki1": 6, "maki2": 12, "maki3": 8},
    **{"egg": 5, "salmon": 10, "squid": 5, "wasabi": 6, "pudding": 10, "chopsticks": 4},
}
CARDS = tuple(DECK)
COPIES = np.array(list(DECK.values()))
TEMPURA, SASHIMI, DUMPLING, MAKI1, MAKI2, MAKI3 = range(6)
EGG, SALMON, SQUID, WASABI, PUDDING, CHOPSTICKS = range(6, 12)
KINDS = UNKNOWN = 12
PICKS = (*CARDS, *(f"{first}+{second}" for first in CARDS for second in CARDS))
NO_PICK, FACE_DOWN = -1, -2
MOST_PICKS = 64  # that one hand can offer

PLAYERS, ROUNDS, ROUND, LEFT, MOVER, SHIFT, VIEWER, OVER, POOL = range(9)  # LEFT: cards in a hand
POOL_SIZE, SEATS, SEAT_SIZE = POOL + KINDS, 24, 40
NOBODY = -1  # the viewer of a whole position

SPARE_WASABI, DIPPED = 12, 13  # DIPPED + 0, 1, 2: the eggs, salmon and squid that lie on wasabi
PUDDINGS, SCORE, PICK = 16, 17, 18  # the first two are from earlier rounds
HAND, RETURNED = 24, 13  # hand + RETURNED: chopsticks that everyone saw go back into it


@inline_kernel
def table_of(seat: int) -> int:
    return SEATS + SEAT_SIZE * seat


@inline_kernel
def hand_of(cells: Cells, seat: int) -> int:
    slot = seat + int(cells[SHIFT])
    return table_of(slot - int(cells[PLAYERS]) if slot >= cells[PLAYERS] else slot) + HAND


@inline_kernel
def hand_size(players: int) -> int:
    return 12 - players


@inline_kernel
def is_nigiri(card: int) -> bool:
    return EGG <= card <= SQUID


@inline_kernel
def icons(card: int) -> int:
    return card - MAKI1 + 1 if MAKI1 <= card <= MAKI3 else 0


@inline_kernel
def pair(first: int, second: int) -> int:
    return KINDS + KINDS * first + second


@inline_kernel
def cards_of(pick: int) -> tuple[int, int]:
    """The second is NO_PICK without chopsticks."""
    return (pick, NO_PICK) if pick < KINDS else (pick // KINDS - 1, pick % KINDS)


@inline_kernel
def copy(cells: Cells, out: Cells) -> None:
    for at in range(len(cells)):
        out[at] = cells[at]


def blank(players: int, rounds: int) -> Cells:
    """A position before the first deal."""
    cells = np.zeros(SEATS + SEAT_SIZE * players, np.int16)
    cells[[PLAYERS, ROUNDS, ROUND, VIEWER]] = players, rounds, 1, NOBODY
    cells[POOL:POOL_SIZE], cells[POOL_SIZE] = COPIES, COPIES.sum()
    cells[SEATS + PICK :: SEAT_SIZE] = NO_PICK
    return cells
