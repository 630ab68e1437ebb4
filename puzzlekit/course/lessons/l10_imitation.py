"""The exercises of 10_imitation."""

import itertools
from typing import Any

import numpy as np

from puzzlekit.core.keys import Dice
from puzzlekit.course.checking.exercise import Answer, Case, Exercise, Function, Part
from puzzlekit.course.lessons.cases import Cases, made_up, new_key
from puzzlekit.course.lessons.tensors import RATE, descent, layer, listed, numbers, tensor

Generator = np.random.Generator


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


def kits_set(teacher: Function, count: int, rng: Generator) -> tuple[Any, Any]:
    bits = rng.integers(32, size=(count, 1)) >> np.arange(5) & 1
    return bits, np.equal.outer(list(map(teacher, bits)), range(3)).astype(float)


def kits_regression(X: Any, Y: Any) -> Any:
    from sklearn.linear_model import LinearRegression

    fitted = LinearRegression().fit(X, Y)
    return np.vstack([fitted.coef_.T, fitted.intercept_])


def kits_network(inputs: int, hidden: int, outputs: int) -> Any:
    from puzzlekit.agents.deep.networks import Network
    from puzzlekit.agents.deep.settings import Layout

    return Network((inputs,), outputs, Layout(hidden, depth=1, shared=False, dueling=False))


def kits_step(network: Any, optimizer: Any, X: Any, Y: Any) -> float:
    from torch.nn.functional import mse_loss

    from puzzlekit.agents.deep.pieces import descend

    return descend(optimizer, mse_loss(network(X), Y))


def kits_epoch(step: Function, X: Any, Y: Any, size: int, rng: Generator) -> list[Any]:
    batches = np.split(np.argsort(rng.random(len(X))), range(size, len(X), size))
    return [step(*(data[batch] for data in (X, Y))) for batch in batches]


EXERCISES = [
    Exercise(
        "10.1",
        "a labelled set",
        "labelled_set",
        10,
        probe_set,
        [
            Part("the inputs", 1, set_sizes(900, "inputs")),
            Part("the labels", 1, set_sizes(60, "labels")),
        ],
        kits_set,
    ),
    Exercise(
        "10.2",
        "a regression",
        "regression",
        10,
        probe_regression,
        [Part("an exact fit", 1, fits(2, 1, False)), Part("the closest fit", 1, fits(3, 3, True))],
        kits_regression,
    ),
    Exercise(
        "10.3",
        "a first network",
        "make_network",
        5,
        probe_network,
        [Part("its layers", 1, sizes), Part("its outputs", 1, weights_to_try)],
        kits_network,
    ),
    Exercise(
        "10.4",
        "a training step",
        "training_step",
        10,
        probe_step,
        [Part("one step", 2, examples(1)), Part("a second step", 1, examples(2))],
        kits_step,
    ),
    Exercise(
        "10.5",
        "an epoch",
        "epoch",
        10,
        probe_epoch,
        [Part("whole batches", 2, passes(0)), Part("a smaller last batch", 1, passes(3))],
        kits_epoch,
    ),
]
