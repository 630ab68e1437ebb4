"""The text diagram of a Drop7 position, written and read.

next 3 rise 4 level 2     the disc in hand, or ? in an afterstate; the notes may be left out
. . . . . . .             seven rows, of which this shows three
. . 5 . . . .             1 to 7 is a number, # a grey, and + a cracked one
# + 6 . . 2 .             ? is a grey that has just opened, in an afterstate only
"""

import itertools

from puzzlekit.core import diagrams
from puzzlekit.games.drop7.kernels.bitboard import columns_of, grid_of
from puzzlekit.games.drop7.kernels.rules import Board, drops_in_level
from puzzlekit.games.drop7.rules import EMPTY, LAST_WAVE, NO_DISC, OPENED, RULE_SETS, SIZE

SIGNS = ".1234567#+?"  # by code
UNKNOWN = "?"


def write(board: Board, disc: int) -> str:
    """The diagram of a board and the disc in hand."""
    grid, until_rise, level, wave, lost = board
    cells = [[SIGNS[EMPTY]] * SIZE for _ in range(SIZE)]
    for column, codes in enumerate(columns_of(grid)):
        for row, code in enumerate(codes):
            cells[row][column] = SIGNS[code]
    lines = [" ".join(row) for row in reversed(cells)]

    notes = {"rise": until_rise, "level": level}
    if wave:
        notes["wave"] = wave
    coming = UNKNOWN if disc == NO_DISC else SIGNS[disc]
    return diagrams.write(coming, notes, lost, lines)


def read(text: str, rule_set: int) -> tuple[Board, int]:
    """The board and the disc in hand that a diagram shows."""
    diagram = diagrams.Diagram(text, "next 3", notes=("rise", "level", "wave"))
    disc = _read_disc(diagram, rule_set)
    columns = _read_columns(diagram, is_afterstate=disc == NO_DISC)
    in_a_chain = any(OPENED in codes for codes in columns)

    level = diagram.number("level", default=1, least=1)
    drops = drops_in_level(rule_set, level)
    least_drops = 0 if diagram.over or in_a_chain else 1
    until_rise = diagram.number("rise", default=drops, least=least_drops, most=drops)
    if in_a_chain:
        wave = diagram.number("wave", default=1, least=1, most=LAST_WAVE)
        lost = False
    else:
        wave = diagram.number("wave", default=0, least=0, most=0)
        is_full = all(EMPTY not in codes for codes in columns)
        lost = diagram.over or is_full
    return (grid_of(columns), until_rise, level, wave, lost), disc


def _read_disc(diagram: diagrams.Diagram, rule_set: int) -> int:
    if diagram.coming == [UNKNOWN]:
        return NO_DISC
    dealt = SIGNS[1 : 1 + RULE_SETS[rule_set].disc_kinds]
    for sign in dealt:
        if diagram.coming == [sign]:
            return SIGNS.index(sign)
    raise diagram.error(0, f"needs one disc after 'next', out of {' '.join(dealt)}")


def _read_columns(diagram: diagrams.Diagram, is_afterstate: bool) -> list[list[int]]:
    """The code of every cell of each column, from the floor up."""
    allowed = SIGNS if is_afterstate else SIGNS[:OPENED]
    rows = diagram.grid(SIZE, SIZE, allowed)
    for line, (upper, lower) in enumerate(itertools.pairwise(rows), start=1):
        for column in range(SIZE):
            if upper[column] != SIGNS[EMPTY] and lower[column] == SIGNS[EMPTY]:
                raise diagram.error(line, f"has a disc in column {column} with nothing under it")
    return [[SIGNS.index(row[column]) for row in reversed(rows)] for column in range(SIZE)]
