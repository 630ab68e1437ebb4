"""Whole games of random play, in a kernel. They are the very games that Python would play."""

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core.compiled import kernel
from puzzlekit.core.keys import MOVE, START, agent_stream, derive, next_key
from puzzlekit.games.sushigo import rules, scoring
from puzzlekit.games.sushigo.cards import MOVER, OVER, PLAYERS, Cells, Floats, Picks, copy

COLUMNS = ("score", "moves", "cut_off", "seat", "win", "top_score")


@kernel
def play_randomly(
    blank: Cells,
    seeds: NDArray[np.int64],
    first: int,
    max_moves: int,
    work: tuple[Cells, Picks, NDArray[np.uint64]],
    rows: Floats,
) -> None:
    """A row of COLUMNS for each seed. `first` is the number of the first game."""
    cells, picks, streams = work
    for number in range(len(seeds)):
        seed, seat, moves = seeds[number], (first + number) % blank[PLAYERS], 0
        copy(blank, cells)
        rules.deal(cells, derive(seed, START, 0))
        for other in range(cells[PLAYERS]):
            s = streams[other]
            s[0], s[1], s[2], s[3] = agent_stream(seed, other)
        while not cells[OVER] and (moves < max_moves or not max_moves):
            s = streams[cells[MOVER]]
            key, (s[0], s[1], s[2], s[3]) = next_key((s[0], s[1], s[2], s[3]))
            rules.choose(cells, rules.random_pick(cells, cells[MOVER], key, picks))
            if cells[MOVER] == cells[PLAYERS]:
                rules.settle(cells, derive(seed, MOVE, moves))
            moves += 1
        row, top = rows[number], scoring.score_of(cells, 0)
        for other in range(cells[PLAYERS]):
            top = max(top, scoring.score_of(cells, other))
        row[0], row[1], row[2] = scoring.score_of(cells, seat), moves, not cells[OVER]
        row[3], row[4], row[5] = seat, scoring.win_share(cells, seat), top
