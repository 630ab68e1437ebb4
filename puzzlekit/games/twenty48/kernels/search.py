"""Expectimax, over any value function of afterstates.

puzzlekit/agents/expectimax.py is the same search in plain Python, with a function for each kind of
node. Here both are in one function, because numba cannot load from its cache a kernel that calls
a recursive one. For the same reason, call it only from Python.
"""

from puzzlekit.core.compiled import kernel
from puzzlekit.games.twenty48.kernels.bitboard import Bits, count_cells, empty_cells
from puzzlekit.games.twenty48.kernels.rules import MOVE_COUNT, NEW_RANKS, is_among, try_moves
from puzzlekit.games.twenty48.kernels.values import NO_MOVE, ValueFunction, read

BELOW_ANY_VALUE = -1e300


@kernel
def chance_value(
    V: ValueFunction,
    after: Bits,
    depth: int,
    likelihood: float,
    cutoff: float,
    lost: float,
    study_rules: bool,
) -> float:
    """The value of an afterstate, with `depth` more moves to search.

    `likelihood` is the probability that chance leads here from the root. A node that is less
    likely than `cutoff` is not searched. `lost` is the value of a finished game.
    """
    if depth == 0 or likelihood < cutoff:
        return read(V, after, NO_MOVE)

    # The chance node: the average over every new tile, on every empty cell.
    empty = empty_cells(after)
    empty_count = count_cells(empty)
    expected_value = 0.0
    while empty:
        cell = empty & -empty  # its lowest set bit: a board with a 1 in one empty cell
        empty ^= cell
        for rank, probability_of_rank in NEW_RANKS:
            probability = probability_of_rank / empty_count
            next_likelihood = likelihood * probability
            state = after | (cell * rank)

            # The max node: the best of the legal moves.
            legal, afters, rewards = try_moves(state, study_rules)
            best = BELOW_ANY_VALUE if legal else lost
            for move in range(MOVE_COUNT):
                if not is_among(move, legal):
                    continue
                if depth == 1:  # most nodes are leaves, and this saves a call for each
                    value = read(V, afters[move], NO_MOVE)
                else:
                    value = chance_value(
                        V, afters[move], depth - 1, next_likelihood, cutoff, lost, study_rules
                    )
                # In this order, `max` gives NaN when every value is NaN.
                best = max(rewards[move] + value, best)

            expected_value += probability * best
    return expected_value
