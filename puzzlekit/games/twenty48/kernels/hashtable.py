"""A value for each whole board: a hash table with open addressing and linear probing.

The study's longest run meets some 50 million boards, which a Python dict could not hold.
Here a slot takes 13 bytes.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.core.keys import derive
from puzzlekit.games.twenty48.kernels.bitboard import Bits
from puzzlekit.games.twenty48.kernels.values import nudges, reads

FREE = 0  # the empty board never comes up in play, so it marks a free slot
MAX_LOAD = 0.85  # the share of the slots that may be in use


class HashTable(NamedTuple):
    """Slot i holds the key (boards[i], moves[i]), and its value, values[i]."""

    boards: NDArray[np.int64]
    moves: NDArray[np.uint8]
    values: NDArray[np.float32]
    used: NDArray[np.int64]  # the number of slots in use; an array, so that a kernel can change it


def new_table(entries: int) -> HashTable:
    """An empty table with room for this many entries. Its size is a power of two."""
    fewest_slots = int(entries / MAX_LOAD + 1)
    size = 2 ** fewest_slots.bit_length()
    return HashTable(
        boards=np.zeros(size, np.int64),
        moves=np.zeros(size, np.uint8),
        values=np.zeros(size, np.float32),
        used=np.zeros(1, np.int64),
    )


def with_room(table: HashTable, more: int) -> HashTable:
    """This table, or a larger copy if `more` entries would crowd it. Kernels cannot grow it."""
    needed = table.used.item() + more
    if needed <= MAX_LOAD * len(table.boards):
        return table
    larger = new_table(needed)
    fill(larger, table.boards, table.moves, table.values)
    return larger


@inline_kernel
def _find(table: HashTable, board: Bits, move: int) -> int:
    """The slot that holds this key, or the free one where it belongs."""
    wrap = len(table.boards) - 1  # `& wrap` is a quick remainder, as the size is a power of two
    slot = derive(board, 0, move) & wrap  # `derive` serves as the hash function
    while table.boards[slot] != FREE:
        if table.boards[slot] == board and table.moves[slot] == move:
            break
        slot = (slot + 1) & wrap
    return slot


@inline_kernel
def _add(table: HashTable, board: Bits, move: int, amount: float) -> float:
    """Add `amount` to a value, which starts at 0, and return the new value."""
    slot = _find(table, board, move)
    if table.boards[slot] == FREE:
        table.boards[slot] = board
        table.moves[slot] = move
        table.used[0] += 1
    table.values[slot] += amount
    return float(table.values[slot])


@kernel
def fill(
    table: HashTable,
    boards: NDArray[np.int64],
    moves: NDArray[np.uint8],
    values: NDArray[np.float32],
) -> None:
    """Put these entries into a table that has room for them."""
    for entry in range(len(boards)):
        if boards[entry] != FREE:
            move = int(np.int64(moves[entry]))  # numba's `int` alone would leave it unsigned
            _add(table, boards[entry], move, values[entry])


@reads.register(HashTable)
def _read(table: HashTable, board: Bits, move: int) -> float:
    return float(table.values[_find(table, board, move)])


@nudges.register(HashTable)
def _nudge(table: HashTable, board: Bits, move: int, error: float, alpha: float) -> float:
    return _add(table, board, move, alpha * error)
