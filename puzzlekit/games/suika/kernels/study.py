"""What the study's cursor observes: five yes-or-no features, as the bits of one number.

bit        16      8           4            2          1
feature    under   next left   next right   any left   any right
"""

from puzzlekit.core.compiled import kernel
from puzzlekit.games.suika.rules import NO_TYPE, Ints

UNDER, NEXT_LEFT, NEXT_RIGHT, ANY_LEFT, ANY_RIGHT = 16, 8, 4, 2, 1


@kernel
def observe(top_view: Ints, held: int, observations: Ints) -> None:
    """Fill in what a cursor would observe at each x."""
    for x in range(len(top_view)):
        observations[x] = UNDER if top_view[x] == held else 0
    _add_left_side(top_view, held, NEXT_LEFT, ANY_LEFT, observations)
    # The right side is the left side in a mirror.
    _add_left_side(top_view[::-1], held, NEXT_RIGHT, ANY_RIGHT, observations[::-1])


@kernel
def _add_left_side(
    top_view: Ints, held: int, next_bit: int, any_bit: int, observations: Ints
) -> None:
    neighbour = NO_TYPE  # the type that was seen before the one under the cursor
    passed_twin = False
    for x in range(1, len(top_view)):
        if top_view[x - 1] != top_view[x]:
            neighbour = top_view[x - 1]
        if top_view[x - 1] == held:
            passed_twin = True
        if neighbour == held:
            observations[x] += next_bit
        if passed_twin:
            observations[x] += any_bit
