"""What every value function offers to the other kernels, and the simplest one: a linear one.

The value of an afterstate is the number of drops that are still to come, discounted.

A value function is a NamedTuple of its weights and some scratch space. `estimate` leaves in the
scratch space what it found on the board, so that `nudge` need not find it again. Threads may
share the weights, but each needs its own scratch space.
"""

from typing import Any, NamedTuple, TypeAlias

from numpy.typing import NDArray

from puzzlekit.core.compiled import Polymorphic, inline_kernel, kernel
from puzzlekit.games.drop7.features import Vector
from puzzlekit.games.drop7.kernels.features import measure
from puzzlekit.games.drop7.kernels.rules import LOST, Board

ValueFunction: TypeAlias = Any  # a Linear, an ntuples.NTupleNetwork or a neural.NeuralNetwork

LEAST_VALUE = 0.01  # of an afterstate that is not lost, so that it always beats one that is


def estimate(V: ValueFunction, board: Board) -> float:
    """The value of a board, as the weights give it."""
    raise NotImplementedError("Only a kernel can call this.")


def nudge(V: ValueFunction, amount: float) -> None:
    """Move the weights behind the latest estimate by `amount`, along its gradient."""
    raise NotImplementedError("Only a kernel can call this.")


estimate_versions = Polymorphic(estimate)
nudge_versions = Polymorphic(nudge)


@kernel
def value(V: ValueFunction, after: Board) -> float:
    """The value that an agent plays by: 0 for a lost afterstate, and more for any other."""
    if after[LOST]:
        return 0.0
    return max(LEAST_VALUE, estimate(V, after))


class Linear(NamedTuple):
    """A weighted sum of the hand-written features."""

    weights: Vector
    features: Vector  # scratch space: those of the latest board


@estimate_versions.register(Linear)
def _estimate_linear(V: Linear, board: Board) -> float:
    return weigh_features(V.weights, V.features, board)


@nudge_versions.register(Linear)
def _nudge_linear(V: Linear, amount: float) -> None:
    nudge_feature_weights(V.weights, V.features, amount)


@inline_kernel
def weigh_features(weights: NDArray[Any], features: Vector, board: Board) -> float:
    """Measure the board into `features`, and return their sum under the first of the weights."""
    measure(board, features)
    total = 0.0
    for index in range(len(features)):
        total += weights[index] * features[index]
    return total


@inline_kernel
def nudge_feature_weights(weights: NDArray[Any], features: Vector, amount: float) -> None:
    """Move each feature's weight in proportion to that feature."""
    for index in range(len(features)):
        weights[index] += amount * features[index]
