"""A move of Drop7 in slow motion: the drop, each wave, the reveals and the rise."""

from collections.abc import Iterator

from puzzlekit.draw.markup import figure
from puzzlekit.draw.scene import Scene
from puzzlekit.games.drop7 import drawing, grid, rules
from puzzlekit.games.drop7.drawing import Cell
from puzzlekit.games.drop7.grid import ACROSS, SIZE
from puzzlekit.games.drop7.state import Position

WAVE_SECONDS = 0.55
PAUSE_SECONDS = 0.35


def frames(rule_set: int, state: Position, column: int, key: int) -> Iterator[Scene]:
    """The last is the next position without its disc. They follow the very kernels of a step."""
    board, drawn = rules.landed(state._board, state._disc, column), 0
    origins = {(column, len(state.columns[column])): (column, SIZE)}
    while True:
        shown = Position(board)
        if grid.opened(board[0]):
            note = drawing.caption("a grey opens")
            yield drawing.scene(shown, [note], origins, PAUSE_SECONDS)
            board, drawn = rules.revealed(board, key, drawn)
            origins = {}
            continue
        broken = _cells(grid.breaking(board[0]))
        following, points, _ = rules.advanced(rule_set, board)
        if broken:
            note = drawing.caption(f"wave {following[3]}: +{figure(points)}")
            yield drawing.scene(shown, [*map(drawing.burst, broken), note], origins, WAVE_SECONDS)
            origins = _falls(shown, broken)
        elif following[2] > board[2]:
            yield drawing.scene(shown, [drawing.caption("the floor rises")], origins, PAUSE_SECONDS)
            origins = {(x, y): (x, y - 1) for x, y in _cells(grid.occupied(following[0])) if y}
        else:
            yield drawing.scene(Position(following), origins=origins)
            return
        board = following


def _cells(mask: int) -> list[Cell]:
    return [(x, y) for x in range(SIZE) for y in range(SIZE) if mask >> ACROSS * x + y & 1]


def _falls(before: Position, broken: list[Cell]) -> dict[Cell, Cell]:
    origins: dict[Cell, Cell] = {}
    for x, column in enumerate(before.columns):
        staying = [y for y in range(len(column)) if (x, y) not in broken]
        origins |= {(x, new): (x, old) for new, old in enumerate(staying) if new != old}
    return origins
