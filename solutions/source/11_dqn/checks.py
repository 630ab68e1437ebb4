"""The exercises of 11_dqn."""

from collections import Counter
from typing import Any

import numpy as np

from puzzlekit.core.keys import Dice
from puzzlekit.course.checking.cases import Cases, new_key, with_each
from puzzlekit.course.checking.exercise import Answer, Case, Exercise, Function, Part, game_of
from puzzlekit.games.suika import Pile

from ..common import tensors
from ..common.suika_piles import GAME, heap, pile_of

SAME = np.eye(3).tolist()
SAMPLES = 300


def fillings(extra: int) -> Cases:
    def one(dice: Dice) -> Case:
        capacity = 6 + dice.below(5)
        added = capacity + extra + dice.below(3)
        return {"capacity": capacity, "moves added": added, "count": 3, "_key": new_key(dice)}

    return lambda dice: [one(dice), one(dice)]


def probe_buffer(make: Function, case: Case) -> Answer:
    from puzzlekit.agents.dqn import Transition  # which loads PyTorch

    buffer, rng = make(case["capacity"]), np.random.default_rng(case["_key"])
    for number in range(1, case["moves added"] + 1):
        buffer.add(Transition(np.zeros(2), 0, number, np.zeros(2), False))
    samples = [buffer.sample(case["count"], rng) for _ in range(SAMPLES)]
    drawn = [s.reward if isinstance(s, Transition) else [move[2] for move in s] for s in samples]
    return {
        "length": len(buffer),
        "sizes of the samples": sorted(set(map(len, drawn))),
        "moves ever drawn, numbered from 1": sorted({int(n) for sample in drawn for n in sample}),
    }


def batches(done: list[int], **more: Any) -> Cases:
    def one(dice: Dice, gamma: float) -> Case:
        moves = tensors.some_moves(dice, len(done), done)
        return {"the network": "returns its inputs", **moves, "gamma": gamma, **more}

    return lambda dice: [one(dice, 0.5), one(dice, 0.25), one(dice, 0.75)]


def probe_targets(targets: Function, case: Case) -> Answer:
    result = targets(tensors.layer(SAME), tensors.batch_of(case), case["gamma"])
    return None if result is None else tensors.labels(result, case)


def steps(moves: int, count: int) -> Cases:
    def one(dice: Dice) -> Case:
        drawn = tensors.some_moves(dice, moves)
        goals = [10 + 2 * number + dice.below(2) for number in range(moves)]
        shown = {"inputs": drawn.pop("inputs"), "action": drawn.pop("action"), "targets": goals}
        about = {
            "the network": "starts by returning its inputs",
            "the loss": "half the mean squared error",
        }
        return about | shown | {"rate": tensors.RATE, "steps": count, "_rest": drawn}

    return lambda dice: [one(dice) for _ in range(4)]


def probe_step(training_step: Function, case: Case) -> Answer:
    network, batch = tensors.layer(SAME), tensors.batch_of(case | case["_rest"])
    data = tensors.descent(network), lambda a, b: ((a - b) ** 2).mean() / 2, batch
    goals = tensors.tensor(case["targets"])
    losses = [training_step(network, *data, goals) for _ in range(case["steps"])]
    return {"loss": losses[-1], "weights": network.weight.tolist()}


def views(simple: bool) -> Cases:
    """Piles on which no slice has a tie, and a slice shows the held type."""

    def fits(pile: Pile, slices: int) -> bool:
        view = np.array(pile.top_view)
        parts = (view * (view == pile.held) if simple else view).reshape(slices, -1)
        tops = [Counter(part.tolist()).most_common(2) for part in parts]
        tied = any(len(top) == 2 and top[0][1] - top[1][1] < 3 for top in tops)
        return not tied and any(top[0][0] == pile.held for top in tops)

    def one(dice: Dice, slices: int) -> Case:
        while not fits(pile := pile_of(heap(dice, 4 + slices // 5), 3 + dice.below(3)), slices):
            pass
        return {"_game": GAME, "state": str(pile), "slices": slices}

    return with_each(lambda dice: [one(dice, n) for n in (5, 10, 10, 20)], simple=[simple])


def probe_view(top_view: Function, case: Case) -> Answer:
    return top_view(game_of(case).parse(case["state"]), case["slices"], case["simple"])


EXERCISES = [
    Exercise(
        id="11.1",
        title="a replay buffer",
        function="ReplayBuffer",
        minutes=10,
        probe=probe_buffer,
        parts=[
            Part("with room to spare", 1, fillings(-3)),
            Part("once it is full", 2, fillings(3)),
        ],
    ),
    Exercise(
        id="11.2",
        title="the targets",
        function="targets",
        minutes=10,
        probe=probe_targets,
        parts=[
            Part("games that go on", 2, batches([0, 0])),
            Part("games that end", 1, batches([1, 0, 1, 0])),
            Part("right, and with no slopes", 1, batches([0], _slopes=True)),
        ],
    ),
    Exercise(
        id="11.3",
        title="a DQN's training step",
        function="training_step",
        minutes=15,
        probe=probe_step,
        parts=[Part("a batch", 2, steps(2, 1)), Part("a second step", 1, steps(1, 2))],
    ),
    Exercise(
        id="11.4",
        title="the view from above",
        function="top_view",
        minutes=10,
        probe=probe_view,
        parts=[Part("the normal view", 2, views(False)), Part("the simple view", 1, views(True))],
    ),
]
