"""Q-learning while the cursor walks. It may take hundreds of steps for each drop."""

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.core.keys import DICE, below, derive
from puzzlekit.games.suika.rules import (
    CURSOR_MOVES,
    DROP,
    LEFT,
    LONGEST_WAIT,
    RIGHT,
    WIDTH,
    Floats,
    Ints,
)


@kernel
def walk_and_learn(
    Q: Floats, observations: Ints, x: int, alpha: float, gamma: float, epsilon: float, key: int
) -> int:
    """Move the cursor from x until it is to drop, and learn from each step. Returns where it is.

    Q is indexed by [observation, move], and `observations` holds the one at each x.
    """
    for waited in range(LONGEST_WAIT):
        values = Q[observations[x]]
        move = _epsilon_greedy(values, epsilon, derive(key, DICE, waited))
        if move == DROP:
            break
        x = max(0, x - 1) if move == LEFT else min(WIDTH - 1, x + 1)
        next_values = Q[observations[x]]
        target = gamma * next_values[_greedy(next_values)]  # a step earns no reward
        values[move] += alpha * (target - values[move])
    return x


@inline_kernel
def _epsilon_greedy(values: Floats, epsilon: float, key: int) -> int:
    uniform = (key >> 32) / 2**31  # from the key's high 31 bits, as `below` uses the low 32
    if uniform < epsilon:
        return below(key, len(CURSOR_MOVES))
    return _greedy(values)


@inline_kernel
def _greedy(values: Floats) -> int:
    """The first of the moves with the highest value."""
    sideways = LEFT if values[LEFT] >= values[RIGHT] else RIGHT
    return DROP if values[DROP] > values[sideways] else sideways
