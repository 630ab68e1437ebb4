"""The exercises of 12_fixing_dqn."""

from collections.abc import Callable
from typing import Any

import numpy as np

from puzzlekit.core.keys import Dice
from puzzlekit.course.checking.cases import Cases, both
from puzzlekit.course.checking.exercise import Answer, Case, Exercise, Function, Part, game_of
from puzzlekit.course.checking.stand_ins import worked_answer
from puzzlekit.games.suika import landings
from puzzlekit.games.suika.rules import TENTHS

from ..common import tensors
from ..common.suika_piles import GAME, HEIGHT, RADII, heap, pile_of

SAME, REVERSED = np.eye(3).tolist(), np.eye(3)[::-1].tolist()


relative_inputs = worked_answer("12.1")


def falls(wanted: Callable[[Any, list[float]], object], count: int = 3) -> Cases:
    """`wanted` gets the kit's answer, and how far aside each circle in the way is, in radii."""

    def one(dice: Dice) -> Case:
        while True:
            pile = pile_of(dice.shuffled(heap(dice, 3 + dice.below(7))), 1 + dice.below(5))
            radius = round(RADII[pile.held] / TENTHS, 1)
            for x in dice.shuffled(range(40, 460, 20)):
                gaps = [(abs(c.x - x), c.radius) for c in pile.circles]
                grazes = any(abs(gap - r - radius) < 0.5 for gap, r in gaps)
                in_the_way = [gap / r for gap, r in gaps if gap < r + radius]
                if not grazes and wanted(relative_inputs(pile, x, radius, HEIGHT), in_the_way):
                    drawn = {"_game": GAME, "state": str(pile)}
                    return drawn | {"x": x, "radius": radius, "rim": HEIGHT}

    return lambda dice: sorted((one(dice) for _ in range(count)), key=lambda c: len(c["state"]))


def hits(column: int) -> Cases:
    return falls(lambda row, ways: len(ways) == 1 and row[column], 2)


GLANCES = falls(lambda row, ways: len(ways) == 1 and ways[0] > 1 and row[landings.HITS_SMALLER], 2)


def probe_inputs(relative_inputs: Function, case: Case) -> Answer:
    row = relative_inputs(
        game_of(case).parse(case["state"]), case["x"], case["radius"], case["rim"]
    )
    return None if row is None else list(map(float, row))


def positions(dueling: bool) -> Cases:
    def one(dice: Dice, count: int) -> Case:
        layers = {"body": "doubles each input", "advantage": "the first unit less the second"}
        head = {"value": "the sum of the units" if dueling else None}
        return layers | head | {"inputs": tensors.numbers(dice, count, 4, 2, most=5)}

    return lambda dice: [one(dice, 1), one(dice, 2), one(dice, 4)]


def probe_values(q_values: Function, case: Case) -> Answer:
    body, advantage = tensors.layer([[2, 0], [0, 2]]), tensors.layer([[1, -1]])
    value = tensors.layer([[1, 1]]) if case["value"] else None
    result = q_values(body, advantage, value, tensors.tensor(case["inputs"]))
    return None if result is None else tensors.listed(result)


def pairs(layers: int) -> Cases:
    def one(dice: Dice, tau: float) -> Case:
        slow = tensors.numbers(dice, layers, 2)
        quick = (np.array(tensors.numbers(dice, layers, 2)) + 16).tolist()
        return {"the target's weights": slow, "the network's weights": quick, "tau": tau}

    return lambda dice: [one(dice, 0.25), one(dice, 0.125)]


def probe_follow(follow: Function, case: Case) -> Answer:
    import torch

    names = "the target's weights", "the network's weights"
    models = [torch.nn.ModuleList(tensors.layer([row]) for row in case[name]) for name in names]
    follow(*models, case["tau"])
    after = ([p.flatten().tolist() for p in model.parameters()] for model in models)
    return dict(zip(names, after, strict=True))


def disagreements(done: list[int], **more: Any) -> Cases:
    """The best next action is never the middle one, so the two networks pick differently."""

    def one(dice: Dice, gamma: float) -> Case:
        moves = tensors.some_moves(dice, len(done), done)
        rows = [sorted(row) for row in moves["next_inputs"]]
        moves["next_inputs"] = [[a, b, c][:: 1 - 2 * dice.below(2)] for a, b, c in rows]
        about = {"network": "returns its inputs", "target": "returns them reversed and doubled"}
        return about | moves | {"gamma": gamma, **more}

    return lambda dice: [one(dice, 0.5), one(dice, 0.25), one(dice, 0.75)]


def probe_double(double_targets: Function, case: Case) -> Answer:
    networks = tensors.layer(SAME), tensors.layer((2 * np.array(REVERSED)).tolist())
    result = double_targets(*networks, tensors.batch_of(case), case["gamma"])
    return None if result is None else tensors.labels(result, case)


EXERCISES = [
    Exercise(
        id="12.1",
        title="relative inputs",
        function="relative_inputs",
        minutes=20,
        probe=probe_inputs,
        parts=[
            Part("the floor", 1, falls(lambda row, ways: not ways, 2)),
            Part(
                "one circle in the way",
                2,
                both(both(hits(landings.HITS_TWIN), hits(landings.HITS_LARGER)), GLANCES),
            ),
            Part("several", 1, falls(lambda row, ways: len(ways) > 2, 6)),
        ],
    ),
    Exercise(
        id="12.2",
        title="one network for every place",
        function="q_values",
        minutes=15,
        probe=probe_values,
        parts=[
            Part("shared weights", 1, positions(False)),
            Part("a dueling head", 2, positions(True)),
        ],
    ),
    Exercise(
        id="12.3",
        title="a target network",
        function="follow",
        minutes=10,
        probe=probe_follow,
        parts=[Part("one layer", 1, pairs(1)), Part("every layer", 1, pairs(3))],
    ),
    Exercise(
        id="12.4",
        title="double Q",
        function="double_targets",
        minutes=10,
        probe=probe_double,
        parts=[
            Part("games that go on", 2, disagreements([0, 0])),
            Part("games that end", 1, disagreements([1, 0, 1, 0])),
            Part("right, and with no slopes", 1, disagreements([0], _slopes=True)),
        ],
    ),
]
