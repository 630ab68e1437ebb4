"""How keys and the mouse move the piece that a person is about to drop.

The piece is centred on a point, and turns about it. A wall pushes the piece aside but leaves the
point where it is, so a piece that is turned all the way round comes back to the same place.
"""

import math

from puzzlekit.games.tetris import drawing
from puzzlekit.games.tetris.rules import ROTATIONS, width_of
from puzzlekit.games.tetris.state import Stack

STEPS = {"left": -1, "right": 1}
FACING_LEFT = 3  # the rotation in which J, L and T have their long side on the right


class AimedPlacement(tuple[int, int]):
    """A (rotation, leftmost column) that remembers how it was aimed."""

    state: Stack
    centre: float  # in columns from the left wall
    by_mouse: bool


def steer(
    state: Stack, aimed: tuple[int, int] | None, control: str | float | None
) -> AimedPlacement:
    """The placement that a key, or the mouse's x, moves a person's aim to."""
    rotation, centre, by_mouse = _so_far(state, aimed)
    if isinstance(control, float):
        centre = drawing.columns_across(control)
        by_mouse = True
    elif control == "turn":
        rotation = (rotation + 1) % len(ROTATIONS[state.pieces[0]])
    elif control in STEPS:
        left = _leftmost_column(state, rotation, centre) + STEPS[control]
        centre = _centre(state, rotation, _within_walls(state, rotation, left))
        by_mouse = False

    placement = AimedPlacement((rotation, _leftmost_column(state, rotation, centre)))
    placement.state = state
    placement.centre = centre
    placement.by_mouse = by_mouse
    return placement


def _so_far(state: Stack, aimed: tuple[int, int] | None) -> tuple[int, float, bool]:
    """The rotation and the centre of an aim, and whether the mouse gave that centre."""
    middle = (len(state.column_bits) - 1) // 2 + 0.5
    if aimed is None:
        return 0, middle, False
    rotation, left = aimed
    if not isinstance(aimed, AimedPlacement):
        rotation %= len(ROTATIONS[state.pieces[0]])
        return rotation, _centre(state, rotation, left), False
    if aimed.state == state:
        return rotation, aimed.centre, aimed.by_mouse
    # That aim was for the last piece. A new one starts under the pointer, or in the middle.
    if aimed.by_mouse:
        return 0, aimed.centre, True
    return 0, middle, False


def _centre(state: Stack, rotation: int, left: int) -> float:
    """The middle of the column about which a piece in this place turns."""
    width = _piece_width(state, rotation)
    columns_before = width // 2 if rotation == FACING_LEFT else (width - 1) // 2
    return left + columns_before + 0.5


def _leftmost_column(state: Stack, rotation: int, centre: float) -> int:
    """The place that puts the middle of the piece nearest to `centre`."""
    exact = centre - _piece_width(state, rotation) / 2
    # A tie goes to the side that keeps the long side of the piece in the column of `centre`.
    nearest = math.ceil(exact - 0.5) if rotation == FACING_LEFT else math.floor(exact + 0.5)
    return _within_walls(state, rotation, nearest)


def _within_walls(state: Stack, rotation: int, left: int) -> int:
    return max(0, min(left, len(state.column_bits) - _piece_width(state, rotation)))


def _piece_width(state: Stack, rotation: int) -> int:
    return width_of(ROTATIONS[state.pieces[0]][rotation])
