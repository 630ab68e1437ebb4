"""The stack as a picture needs it: what is left of each piece that has been placed."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from puzzlekit.games.tetris.piece_drawing import NEUTRAL
from puzzlekit.games.tetris.rules import Cells, height_of


class Fragment(NamedTuple):
    """A piece on the board, or a part of one that cleared rows have left."""

    name: str  # of the piece, which gives it its colour
    cells: Cells  # counted from `left` and `row`
    left: int
    row: int

    def cells_from(self, lowest_row: int) -> Cells:
        """Those of its cells that are in this row of the board, or higher."""
        return tuple((x, y) for x, y in self.cells if self.row + y >= lowest_row)


def neutral_fragments(column_bits: Sequence[int]) -> tuple[Fragment, ...]:
    """A stack whose pieces are not known, as a fragment for each run of full cells in a column."""
    fragments = []
    for column, bits in enumerate(column_bits):
        from_the_floor = f"{bits:b}"[::-1]
        for run in re.finditer("1+", from_the_floor):
            cells = tuple((0, y) for y in range(len(run.group())))
            fragments.append(Fragment(NEUTRAL, cells, column, run.start()))
    return tuple(fragments)


def rows_filled(column_bits: Sequence[int], piece: Fragment) -> list[int]:
    """The rows that become full when this piece is added to the stack."""
    columns = list(column_bits)
    for x, y in piece.cells:
        columns[piece.left + x] |= 1 << (piece.row + y)
    rows = range(piece.row, piece.row + height_of(piece.cells))
    return [row for row in rows if all((bits >> row) & 1 for bits in columns)]


def without_rows(fragments: Iterable[Fragment], rows: Sequence[int]) -> Iterator[Fragment]:
    """What is left when these rows are cleared, before anything has moved down."""
    for fragment in fragments:
        own_rows = range(fragment.row, fragment.row + height_of(fragment.cells))
        if not any(row in own_rows for row in rows):
            yield fragment
            continue
        for is_cleared, run in itertools.groupby(own_rows, key=rows.__contains__):
            if not is_cleared:
                yield _slice(fragment, list(run))


def moved_down(fragment: Fragment, cleared_rows: Sequence[int]) -> Fragment:
    """The fragment, one row lower for each cleared row that was under it."""
    distance = sum(row < fragment.row for row in cleared_rows)
    return Fragment(fragment.name, fragment.cells, fragment.left, fragment.row - distance)


def _slice(fragment: Fragment, rows: Sequence[int]) -> Fragment:
    """The part of a fragment that is in these rows of the board, which are next to each other."""
    kept = [(x, fragment.row + y) for x, y in fragment.cells if fragment.row + y in rows]
    shift = min(x for x, _ in kept)
    cells = tuple((x - shift, row - rows[0]) for x, row in kept)
    return Fragment(fragment.name, cells, fragment.left + shift, rows[0])
