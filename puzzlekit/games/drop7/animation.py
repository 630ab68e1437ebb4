"""A move of Drop7 in slow motion: the drop, each wave, the reveals and the rise."""

from puzzlekit.draw.markup import figure
from puzzlekit.draw.scene import Scene, Sprite
from puzzlekit.games.drop7 import drawing
from puzzlekit.games.drop7.drawing import HAND_ROW, Cell, Origins
from puzzlekit.games.drop7.kernels.bitboard import Grid, cells_of, columns_of, occupied, opened
from puzzlekit.games.drop7.kernels.rules import (
    GRID,
    LEVEL,
    WAVE,
    Board,
    advance,
    breaking,
    landed,
    reveal,
)
from puzzlekit.games.drop7.state import Position, contents_of

WAVE_SECONDS = 0.55
PAUSE_SECONDS = 0.35


def frames(
    rule_set: int, state: Position, column: int, key: int, next_state: Position
) -> list[Scene]:
    """A frame for each event of the move that leads to `next_state`, and then one of that.

    They call the same kernels as the move itself, one event at a time.
    """
    board = landed(state.board, state.disc_code, column)
    landing_row = len(state.columns[column])
    origins = {(column, landing_row): (column, HAND_ROW)}
    draws = 0
    scenes = []
    while True:
        if opened(board[GRID]):
            scenes.append(_frame(board, [drawing.caption("a grey opens")], origins, PAUSE_SECONDS))
            board, draws = reveal(board, key, draws)
            origins = {}
            continue
        broken = cells_of(breaking(board[GRID]))
        next_board, points, _ = advance(rule_set, board)
        if broken:
            marks = [drawing.burst(cell) for cell in broken]
            marks.append(drawing.caption(f"wave {next_board[WAVE]}: +{figure(points)}"))
            scenes.append(_frame(board, marks, origins, WAVE_SECONDS))
            origins = _origins_after_wave(board[GRID], broken)
        elif next_board[LEVEL] > board[LEVEL]:
            marks = [drawing.caption("the floor rises")]
            scenes.append(_frame(board, marks, origins, PAUSE_SECONDS))
            origins = _origins_after_rise(board[GRID])
        else:
            scenes.append(drawing.still(contents_of(next_state), origins=origins))
            return scenes
        board = next_board


def _frame(board: Board, marks: list[Sprite], origins: Origins, seconds: float) -> Scene:
    return drawing.scene(contents_of(Position(board)), marks, origins, seconds)


def _origins_after_wave(before: Grid, broken: list[Cell]) -> Origins:
    origins = {}
    for column, codes in enumerate(columns_of(before)):
        surviving_rows = [row for row in range(len(codes)) if (column, row) not in broken]
        for new_row, old_row in enumerate(surviving_rows):
            if new_row != old_row:
                origins[column, new_row] = (column, old_row)
    return origins


def _origins_after_rise(before: Grid) -> Origins:
    return {(column, row + 1): (column, row) for column, row in cells_of(occupied(before))}
