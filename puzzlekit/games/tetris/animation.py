"""A move of Tetris in motion: the piece falls, full rows flash, and the rows above move down."""

from puzzlekit.draw.scene import Scene, Sprite
from puzzlekit.games.tetris import drawing, fragments
from puzzlekit.games.tetris.decorated import DecoratedStack
from puzzlekit.games.tetris.fragments import Fragment
from puzzlekit.games.tetris.state import Stack

FLASH_SECONDS = 0.42


def frames(state: Stack, piece: Fragment, next_state: DecoratedStack) -> list[Scene]:
    """The frames of the move that lands this piece. The last is the picture of `next_state`."""
    height = state.height
    width = len(state.column_bits)
    backdrop = state.backdrop()
    next_backdrop = next_state.backdrop()
    falling = _sliding(drawing.placed(piece, height), start=drawing.held(piece))

    if next_state.losing_piece:
        _, *marks = next_state.in_play()
        return [drawing.scene(next_backdrop, [falling, *map(_popping, marks)])]

    next_piece = [_popping(sprite) for sprite in next_state.in_play()]
    rows = fragments.rows_filled(state.column_bits, piece)
    if not rows:
        old_stack = next_backdrop._replace(fragments=backdrop.fragments)
        return [drawing.scene(old_stack, [falling, *next_piece])]

    flashes = [drawing.flash(row, width, height) for row in rows]
    caption = drawing.clear_caption(len(rows), width)
    flashing = drawing.scene(backdrop, [falling, *flashes, caption], FLASH_SECONDS)

    remains = fragments.without_rows([*backdrop.fragments, piece], rows)
    sinking = [
        _sliding(drawing.placed(lowered, height), start=drawing.placed(fragment, height))
        for fragment, lowered in zip(remains, next_backdrop.fragments, strict=True)
    ]
    no_stack = next_backdrop._replace(fragments=())
    return [flashing, drawing.scene(no_stack, [*sinking, *next_piece])]


def _sliding(sprite: Sprite, start: Sprite) -> Sprite:
    """The sprite, which comes from the place of `start`."""
    if start == sprite:
        return sprite
    return sprite._replace(origin=(start.x, start.y))


def _popping(sprite: Sprite) -> Sprite:
    return sprite._replace(pops=True)
