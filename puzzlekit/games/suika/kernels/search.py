"""The planner's inner loop: simulate many drops in the fast engine, and evaluate each pile."""

from typing import NamedTuple

from puzzlekit.core.compiled import kernel
from puzzlekit.core.keys import DICE, derive
from puzzlekit.games.suika.kernels import physics
from puzzlekit.games.suika.kernels.features import measure
from puzzlekit.games.suika.kernels.network import Network, value
from puzzlekit.games.suika.kernels.rules import free_fall, is_lost
from puzzlekit.games.suika.rules import NO_TYPE, CircleArray, Floats, Ints, RuleSet

LOST = -1e15  # the value of a drop that loses


class Evaluator(NamedTuple):
    """What a pile is evaluated by. Kernels write in it, so threads may not share one."""

    weights: Floats  # of the heuristic's features
    features: Floats  # room to measure them in
    network: Network  # or EMPTY_NETWORK


@kernel
def evaluate(
    evaluator: Evaluator, circles: CircleArray, radii: Floats, height: int, held: int
) -> float:
    """The heuristic's value of a pile, plus the value network's if there is one."""
    total = 0.0
    has_network = len(evaluator.network.inputs) > 0
    if has_network:
        total = value(evaluator.network, circles, radii, height, held)
        held = NO_TYPE  # the network has allowed for the held circle, so the features must not
    measure(circles, radii, height, held, evaluator.features)
    for feature in range(len(evaluator.weights)):
        total += evaluator.weights[feature] * evaluator.features[feature]
    return total


@kernel
def evaluate_drops(
    evaluator: Evaluator,
    space: physics.Space,
    rule_set: RuleSet,
    circles: CircleArray,
    height: int,
    held: int,
    following: int,
    drops: Ints,
    key: int,
    values: Floats,
) -> None:
    """Simulate the drop at each x once, and fill in the value of the pile that it leaves.

    `following` is the type that is dropped after `held`, or NO_TYPE if that is unknown.
    """
    radii = rule_set.radii
    for index in range(len(drops)):
        values[index] = LOST
        fall = free_fall(circles, radii, height, held, drops[index], derive(key, DICE, index))
        if fall.circle.y > height:
            continue
        count, _ = physics.simulate(space, circles, rule_set, fall, physics.ROUGH)
        pile = space.result[:count]
        if not is_lost(pile, height, rule_set.resting_above_rim_loses):
            values[index] = evaluate(evaluator, pile, radii, height, following)
