"""What the compiled learning and search ask of a value function.

A value function, `V`, is a NamedTuple of arrays: the heuristic, a hash table or an n-tuple network.
The file of each registers its own `read` and `nudge`, and numba picks them by the type of `V`.

`move` is the move whose Q-value is meant. For the value of an afterstate, it is NO_MOVE.
"""

from typing import Any, TypeAlias

from puzzlekit.core.compiled import Polymorphic, kernel
from puzzlekit.games.twenty48.kernels.bitboard import Bits

ValueFunction: TypeAlias = Any

NO_MOVE = 0


def read(V: ValueFunction, board: Bits, move: int) -> float:
    """The value of an afterstate, or of a move from a state."""
    raise TypeError("read can only be called from a kernel")


def nudge(V: ValueFunction, board: Bits, move: int, error: float, alpha: float) -> float:
    """Change a value by about alpha * error, and return about the new value."""
    raise TypeError("nudge can only be called from a kernel")


def prefetch(V: ValueFunction, board: Bits) -> None:
    """Start to fetch from memory what `read` will need for an afterstate. It may do nothing."""
    raise TypeError("prefetch can only be called from a kernel")


def _fetch_nothing(V: ValueFunction, board: Bits) -> None:
    pass


prefetches = Polymorphic(prefetch, default=_fetch_nothing)
reads = Polymorphic(read)
nudges = Polymorphic(nudge)


@kernel
def read_from_python(V: ValueFunction, board: Bits, move: int) -> float:
    """The value that `read` gives, for a caller that is not a kernel."""
    return read(V, board, move)


@kernel
def nudge_from_python(V: ValueFunction, board: Bits, move: int, amount: float) -> None:
    """Add about `amount` to a value, for a caller that is not a kernel."""
    nudge(V, board, move, amount, 1.0)
