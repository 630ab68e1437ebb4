"""Whole games, played by weighted features.

A good agent's game can last for days, and a kernel cannot be interrupted. So a game is played a
stretch at a time. Between two stretches it is kept in two arrays: its board, and its *progress*.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core.compiled import kernel
from puzzlekit.core.keys import MOVE, derive
from puzzlekit.games.tetris.kernels.rules import OVERFLOW, Columns, deal, place, points
from puzzlekit.games.tetris.kernels.search import NO_PIECE, Evaluator, best_placement

Progress: TypeAlias = NDArray[np.int64]
PROGRESS_FIELDS = 7
PIECE, PREVIEW, BAG, SCORE, MOVES, LINES, LOST = range(PROGRESS_FIELDS)


@kernel
def play(
    evaluator: Evaluator,
    columns: Columns,
    height: int,
    look_ahead: bool,
    seed: int,
    until: int,
    progress: Progress,
) -> None:
    """Go on with a game, until it is lost or has made `until` moves in all."""
    while progress[MOVES] < until and not progress[LOST]:
        piece = progress[PIECE]
        preview = progress[PREVIEW]
        next_piece = preview if look_ahead else NO_PIECE
        rotation, left = best_placement(evaluator, columns, height, piece, next_piece)

        row, cleared, _ = place(columns, height, piece, rotation, left, columns)
        progress[SCORE] += points(height, piece, rotation, row, cleared)
        if cleared == OVERFLOW:
            progress[LOST] = True
        else:
            progress[LINES] += cleared

        key = derive(seed, MOVE, progress[MOVES])
        dealt, progress[BAG] = deal(progress[BAG], key, index=0)
        if preview == NO_PIECE:
            progress[PIECE] = dealt
        else:
            progress[PIECE] = preview
            progress[PREVIEW] = dealt
        progress[MOVES] += 1
