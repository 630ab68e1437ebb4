"""A move of Drop7 in slow motion: the drop, each wave, the reveals and the rise."""

from collections.abc import Sequence

from puzzlekit.draw.markup import figure
from puzzlekit.draw.scene import Scene, Sprite
from puzzlekit.games.drop7 import drawing
from puzzlekit.games.drop7.drawing import HAND_ROW, Cell, Origins
from puzzlekit.games.drop7.kernels.bitboard import Grid, cells_of, columns_of, occupied, opened
from puzzlekit.games.drop7.kernels.rules import (
    GRID,
    LEVEL,
    LOST,
    UNTIL_RISE,
    WAVE,
    Board,
    advance,
    breaking,
    landed,
    reveal,
)
from puzzlekit.games.drop7.rules import SIZE
from puzzlekit.games.drop7.state import Position

WAVE_SECONDS = 0.7
PAUSE_SECONDS = 0.4

ACROSS = (1, 0)
UP = (0, 1)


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
            words = f"wave {next_board[WAVE]}: +{figure(points)}"
            marks.append(drawing.caption(words, drawing.GOLD))
            bands = [drawing.run_band(*run) for run in _matched_runs(board[GRID], broken)]
            scenes.append(_frame(board, marks, origins, WAVE_SECONDS, bands))
            origins = _origins_after_wave(board[GRID], broken)
        elif next_board[LEVEL] > board[LEVEL] or (next_board[LOST] and board[UNTIL_RISE] == 0):
            words = f"the floor rises: +{figure(points)}" if points else "the floor rises"
            scenes.append(_frame(board, [drawing.caption(words)], origins, PAUSE_SECONDS))
            origins = _origins_after_rise(board[GRID])
            if next_board[LOST]:
                break
        else:
            break
        board = next_board
    return [*scenes, drawing.still(next_state.contents(), origins)]


def _frame(
    board: Board,
    marks: list[Sprite],
    origins: Origins,
    seconds: float,
    beneath: Sequence[Sprite] = (),
) -> Scene:
    return drawing.scene(Position(board).contents(), marks, origins, seconds, beneath)


def _matched_runs(grid: Grid, broken: list[Cell]) -> list[tuple[Cell, Cell]]:
    """The two ends of each run that is as long as the number on one of its broken discs."""
    columns = columns_of(grid)
    discs = set(cells_of(occupied(grid)))
    runs = set()
    for column, row in broken:
        for direction in (ACROSS, UP):
            run = _run_through((column, row), direction, discs)
            if len(run) == columns[column][row]:
                runs.add((min(run), max(run)))
    return sorted(runs)


def _run_through(cell: Cell, direction: tuple[int, int], discs: set[Cell]) -> list[Cell]:
    """The cells of the unbroken line of discs that goes through this cell, in no order."""
    across, up = direction
    run = [cell]
    for sign in (-1, 1):
        column, row = cell
        while (column + sign * across, row + sign * up) in discs:
            column += sign * across
            row += sign * up
            run.append((column, row))
    return run


def _origins_after_wave(before: Grid, broken: list[Cell]) -> Origins:
    origins = {}
    for column, codes in enumerate(columns_of(before)):
        surviving_rows = [row for row in range(len(codes)) if (column, row) not in broken]
        for new_row, old_row in enumerate(surviving_rows):
            if new_row != old_row:
                origins[column, new_row] = (column, old_row)
    return origins


def _origins_after_rise(before: Grid) -> Origins:
    new_greys = [(column, -1) for column in range(SIZE)]
    risers = [*new_greys, *cells_of(occupied(before))]
    return {(column, row + 1): (column, row) for column, row in risers}
