"""The exercises of 01_random_baselines."""

import numpy as np

from puzzlekit.course.checking.cases import Cases, both, positions, with_each
from puzzlekit.course.checking.exercise import (
    Answer,
    ByDistribution,
    Case,
    Exercise,
    Function,
    Part,
    action_of,
    game_of,
)
from puzzlekit.course.checking.fakes import shares


def with_legal_moves(*counts: int) -> Cases:
    return positions("2048", lambda game, state: len(game.actions(state)) in counts, 2)


def probe_random(agent: Function, case: Case) -> Answer:
    game = game_of(case)
    state = game.parse(case["state"])
    if "draws" in case:
        rng = np.random.default_rng(case["_key"])
        return shares(lambda: agent(game, state, rng), case["draws"])
    runs = [
        [game.legal(state, action_of(agent(game, state, rng))) for _ in range(40)]
        for rng in map(np.random.default_rng, [case["_key"], case["_key"], case["_key"] + 1])
    ]
    return {"equal seeds agree": runs[0] == runs[1], "other seeds differ": runs[0] != runs[2]}


def samples(*sizes: int) -> Cases:
    return lambda dice: [
        {"scores": [10 * n for n in dice.shuffled(range(1, 40))[:size]]} for size in sizes
    ]


def probe_scores(function: Function, case: Case) -> Answer:
    return function(list(case["scores"]))


def tile_samples(levels: list[int], *sizes: int) -> Cases:
    return lambda dice: [
        {
            "top_tiles": dice.shuffled([64, 128, *(32 << dice.below(4) for _ in range(size - 2))]),
            "levels": levels,
        }
        for size in sizes
    ]


EXERCISES = [
    Exercise(
        id="01.1",
        title="a random agent",
        function="random_agent",
        minutes=5,
        probe=probe_random,
        parts=[
            ByDistribution(
                "each legal move equally often",
                2,
                with_each(both(with_legal_moves(4), with_legal_moves(2, 3)), draws=[3000]),
                must_repeat=False,
            ),
            Part(
                "its luck comes from rng, in any game",
                1,
                both(with_legal_moves(4), positions("tetris:height=10", count=1)),
            ),
        ],
    ),
    Exercise(
        id="01.2",
        title="quartiles",
        function="quartiles",
        minutes=15,
        probe=probe_scores,
        parts=[
            Part("on a score", 1, samples(5, 5, 9, 13)),
            Part("between two scores", 2, samples(2, 4, 6, 7, 12)),
        ],
    ),
    Exercise(
        id="01.3",
        title="tile rates",
        function="tile_rates",
        minutes=10,
        probe=lambda function, case: function(list(case["top_tiles"]), list(case["levels"])),
        parts=[
            Part("common tiles", 2, tile_samples([64, 128], 4, 5, 10)),
            Part("a tile that no game reached", 1, tile_samples([32, 256, 512], 4, 8)),
        ],
    ),
    Exercise(
        id="01.4",
        title="how sure is the mean?",
        function="mean_interval",
        minutes=10,
        probe=probe_scores,
        parts=[Part("a few scores", 2, samples(3, 4, 5)), Part("more scores", 1, samples(12, 30))],
    ),
]
