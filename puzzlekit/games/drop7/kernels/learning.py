"""TD(λ) on afterstates, with a reward of 1 for every drop (Sutton and Barto 2018, section 12.1).

    G = 0, as nothing follows the end of a game
    for each afterstate s of the game, from the last to the first:
        v = V(s)
        V(s) += α (G − v)
        G = 1 + γ [λ G + (1 − λ) v]

G is the λ-return: a blend of what really followed and of what V expected to follow.

`learn` does all that in one pass. A neural network learns better from afterstates in a random
order. So for it `fill_returns` works out each G, and `fit` then makes the updates.
"""

from puzzlekit.core.compiled import kernel
from puzzlekit.games.drop7.features import Vector
from puzzlekit.games.drop7.kernels.playouts import Records, recorded_afterstate
from puzzlekit.games.drop7.kernels.rules import LOST
from puzzlekit.games.drop7.kernels.values import ValueFunction, estimate, nudge, value

REWARD = 1


@kernel
def learn(
    V: ValueFunction, trajectory: Records, lost: bool, alpha: float, gamma: float, lambda_: float
) -> float:
    """Learn from one game, which was lost or else cut off. Returns its first afterstate's value."""
    last_move = len(trajectory) - 1
    target = 0.0
    after_value = 0.0
    for move in range(last_move, -1, -1):
        after = recorded_afterstate(trajectory, move)
        if not after[LOST]:  # only the last can be lost, and its value stays 0
            after_value = estimate(V, after)
            if move == last_move and not lost:
                target = after_value  # the game was cut off, so nothing is known of what follows
            nudge(V, alpha * (target - after_value))
        target = REWARD + gamma * (lambda_ * target + (1 - lambda_) * after_value)
    return after_value


@kernel
def fill_returns(
    V: ValueFunction, trajectory: Records, lost: bool, gamma: float, lambda_: float, returns: Vector
) -> None:
    """Work out the λ-return of each afterstate of a game, which was lost or else cut off."""
    last_move = len(trajectory) - 1
    target = 0.0
    for move in range(last_move, -1, -1):
        after_value = value(V, recorded_afterstate(trajectory, move))
        if move == last_move and not lost:
            target = after_value
        returns[move] = target
        target = REWARD + gamma * (lambda_ * target + (1 - lambda_) * after_value)


@kernel
def fit(V: ValueFunction, afterstates: Records, targets: Vector, alpha: float) -> None:
    """Move the value of each afterstate in turn towards its target."""
    for index in range(len(afterstates)):
        after = recorded_afterstate(afterstates, index)
        if not after[LOST]:
            nudge(V, alpha * (targets[index] - estimate(V, after)))
