"""The exercises of 10_imitation."""

import itertools
from typing import Any

import numpy as np

from puzzlekit.core.keys import Dice
from puzzlekit.course.checking.cases import Cases, made_up, new_key
from puzzlekit.course.checking.exercise import Answer, Case, Exercise, Function, Part

from ..common.tensors import RATE, descent, layer, listed, numbers, tensor


def set_sizes(least: int, about: str) -> Cases:
    return lambda dice: [
        {"count": least + dice.below(50), "_key": new_key(dice), "_about": about} for _ in range(2)
    ]


def probe_set(labelled_set: Function, case: Case) -> Answer:
    def teacher(sight: Any) -> int:
        return made_up(case, [int(bit) for bit in sight], below=3)

    X, Y = map(
        np.asarray, labelled_set(teacher, case["count"], np.random.default_rng(case["_key"]))
    )
    if case["_about"] == "inputs":
        return {
            "shape of X": X.shape,
            "its values": np.unique(X).astype(float),
            "different rows": len(np.unique(X, axis=0)),
            "about half are 1": abs(X.mean() - 0.5) < 0.05,
        }
    one_hot = Y.ndim == 2 and (np.sort(Y) == [0, 0, 1]).all()
    agree = one_hot and Y.argmax(1).tolist() == list(map(teacher, X))
    return {"shape of Y": Y.shape, "each row is one-hot": one_hot, "all are the teacher's": agree}


def fits(inputs: int, outputs: int, noisy: bool) -> Cases:
    def one(dice: Dice) -> Case:
        X = np.array(list(itertools.product((0, 1), repeat=inputs)))
        Y = X @ numbers(dice, inputs, outputs) + 4 + dice.below(4)
        return {"X": X.tolist(), "Y": (Y + noisy * np.array(numbers(dice, *Y.shape))).tolist()}

    return lambda dice: [one(dice), one(dice)]


def probe_regression(regression: Function, case: Case) -> Answer:
    weights = regression(np.array(case["X"]), np.array(case["Y"], float))
    return None if weights is None else np.round(weights, 9)


def sizes(dice: Dice) -> list[Case]:
    return [
        {"inputs": 2 + dice.below(4), "hidden": 6 + dice.below(5), "outputs": n} for n in (1, 3)
    ]


def weights_to_try(dice: Dice) -> list[Case]:
    """The hidden unit is off for one input; and the output is below 0 for the other."""
    return [
        {
            "inputs": 1,
            "hidden": 1,
            "outputs": 1,
            "weights put in": [w, 1, -2, 1],
            "tried on": [-2, 3],
        }
        for w in (1 + dice.below(4), 5 + dice.below(4))
    ]


def probe_network(make_network: Function, case: Case) -> Answer:
    network = make_network(case["inputs"], case["hidden"], case["outputs"])
    if network is None:
        return None
    if "tried on" not in case:
        return {
            "shapes of the weights and constants": [list(p.shape) for p in network.parameters()]
        }
    for parameter, value in zip(network.parameters(), case["weights put in"], strict=False):
        parameter.data.fill_(value)
    return {"outputs": listed(network(tensor(case["tried on"])[:, None]).flatten())}


def examples(steps: int) -> Cases:
    def one(dice: Dice, rows: int) -> Case:
        X = [[1 + dice.below(2), dice.below(3) - 1] for _ in range(rows)]
        Y = (np.array(numbers(dice, rows, 2)) + 20).tolist()
        return {"weights": numbers(dice, 2, 2), "X": X, "Y": Y, "rate": RATE, "steps": steps}

    return lambda dice: [one(dice, 1), one(dice, 4)]


def probe_step(training_step: Function, case: Case) -> Answer:
    network = layer(case["weights"])
    data = descent(network), tensor(case["X"]), tensor(case["Y"])
    losses = [training_step(network, *data) for _ in range(case["steps"])]
    return {"loss": losses[-1], "weights": network.weight.tolist()}


def passes(left_over: int) -> Cases:
    def one(dice: Dice) -> Case:
        size = 4 + dice.below(9)
        return {"rows": size * (5 + dice.below(4)) + left_over, "size": size, "_key": new_key(dice)}

    return lambda dice: [one(dice), one(dice)]


def probe_epoch(epoch: Function, case: Case) -> Answer:
    X, seen, paired = tensor([[row] for row in range(case["rows"])]), list[float](), list[bool]()

    def step(x: Any, y: Any) -> int:
        seen.extend(x.flatten().tolist())
        paired.append(y.tolist() == (-x).tolist())
        return len(x)

    returned = epoch(step, X, -X, case["size"], np.random.default_rng(case["_key"]))
    return {
        "returned, where a step returns its batch's size": returned,
        "each row is used once": sorted(seen) == list(range(case["rows"])),
        "shuffled": seen != sorted(seen),
        "each input has its own label": all(paired),
    }


EXERCISES = [
    Exercise(
        id="10.1",
        title="a labelled set",
        function="labelled_set",
        minutes=10,
        probe=probe_set,
        parts=[
            Part("the inputs", 1, set_sizes(900, "inputs")),
            Part("the labels", 1, set_sizes(60, "labels")),
        ],
    ),
    Exercise(
        id="10.2",
        title="a regression",
        function="regression",
        minutes=10,
        probe=probe_regression,
        parts=[
            Part("an exact fit", 1, fits(2, 1, False)),
            Part("the closest fit", 1, fits(3, 3, True)),
        ],
    ),
    Exercise(
        id="10.3",
        title="a first network",
        function="make_network",
        minutes=5,
        probe=probe_network,
        parts=[Part("its layers", 1, sizes), Part("its outputs", 1, weights_to_try)],
    ),
    Exercise(
        id="10.4",
        title="a training step",
        function="training_step",
        minutes=10,
        probe=probe_step,
        parts=[Part("one step", 2, examples(1)), Part("a second step", 1, examples(2))],
    ),
    Exercise(
        id="10.5",
        title="an epoch",
        function="epoch",
        minutes=10,
        probe=probe_epoch,
        parts=[Part("whole batches", 2, passes(0)), Part("a smaller last batch", 1, passes(3))],
    ),
]
