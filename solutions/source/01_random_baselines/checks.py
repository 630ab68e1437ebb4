"""The exercises of 01_random_baselines."""

from functools import partial
from typing import Any

import numpy as np

from puzzlekit.core.keys import Dice
from puzzlekit.course.checking.cases import one_of, random_positions, with_entries
from puzzlekit.course.checking.exercise import (
    Answer,
    Case,
    Exercise,
    Function,
    Part,
    action_of,
    game_of,
)
from puzzlekit.course.checking.probing import action_shares, rng_of, state_of
from puzzlekit.course.checking.statistical_parts import ByDistribution

# 01.1: a random agent


def boards(dice: Dice, legal_moves: list[int]) -> list[Case]:
    """Two boards of 2048, each with one of these numbers of legal moves."""
    return random_positions(
        dice, "2048", where=lambda game, state: len(game.actions(state)) in legal_moves, count=2
    )


def many_draws(dice: Dice) -> list[Case]:
    """Boards on which the agent is asked many times: with every move legal, and with fewer."""
    cases = boards(dice, legal_moves=[4]) + boards(dice, legal_moves=[2, 3])
    return with_entries(cases, draws=3000)


def two_games(dice: Dice) -> list[Case]:
    """Positions of 2048, and one of Tetris, whose actions are pairs."""
    return boards(dice, legal_moves=[4]) + random_positions(dice, "tetris:height=10", count=1)


def probe_random_agent(agent: Function, case: Case) -> Answer:
    """Each action's share, if the case has "draws"; or else whether the seed decides the luck."""
    game = game_of(case)
    state = state_of(case)
    if "draws" in case:
        rng = rng_of(case)
        return action_shares(lambda: agent(game, state, rng), case["draws"])

    def actions_from(seed: int) -> list[Any]:
        rng = np.random.default_rng(seed)
        return [game.legal(state, action_of(agent(game, state, rng))) for _ in range(40)]

    first = actions_from(case["_key"])
    return {
        "equal seeds agree": first == actions_from(case["_key"]),
        "other seeds differ": first != actions_from(case["_key"] + 1),
    }


# 01.2: quartiles, and 01.4: how sure is the mean?


def score_lists(dice: Dice, sizes: list[int]) -> list[Case]:
    """For each size, so many different scores, in no order."""
    return [{"scores": dice.shuffled(range(10, 400, 10))[:size]} for size in sizes]


def probe_scores(function: Function, case: Case) -> Answer:
    """What a function returns for a copy of the case's scores."""
    return function(list(case["scores"]))


# 01.3: tile rates


def top_tile_lists(dice: Dice, levels: list[int], sizes: list[int]) -> list[Case]:
    """For each size, the top tiles of so many games: a 64, a 128, and others from 32 to 256."""
    cases = []
    for size in sizes:
        others = [one_of(dice, [32, 64, 128, 256]) for _ in range(size - 2)]
        cases.append({"top_tiles": dice.shuffled([64, 128, *others]), "levels": levels})
    return cases


def probe_tile_rates(tile_rates: Function, case: Case) -> Answer:
    """The rates for copies of the case's tiles and levels."""
    return tile_rates(list(case["top_tiles"]), list(case["levels"]))


EXERCISES = [
    Exercise(
        id="01.1",
        title="a random agent",
        function="random_agent",
        minutes=5,
        probe=probe_random_agent,
        parts=[
            ByDistribution(
                "each legal move equally often",
                points=2,
                cases=many_draws,
                must_repeat=False,  # the other part marks that
            ),
            Part("its luck comes from rng, in any game", points=1, cases=two_games),
        ],
        kit_versions=[
            "puzzlekit.agents.baselines:CompiledRandom.__call__",
            "puzzlekit.agents.baselines:at_random",
        ],
    ),
    Exercise(
        id="01.2",
        title="quartiles",
        function="quartiles",
        minutes=15,
        probe=probe_scores,
        parts=[
            Part("on a score", points=1, cases=partial(score_lists, sizes=[5, 5, 9, 13])),
            Part(
                "between two scores", points=2, cases=partial(score_lists, sizes=[2, 4, 6, 7, 12])
            ),
        ],
    ),
    Exercise(
        id="01.3",
        title="tile rates",
        function="tile_rates",
        minutes=10,
        probe=probe_tile_rates,
        parts=[
            Part(
                "common tiles",
                points=2,
                cases=partial(top_tile_lists, levels=[64, 128], sizes=[4, 5, 10]),
            ),
            Part(
                "a tile that no game reached",
                points=1,
                cases=partial(top_tile_lists, levels=[32, 256, 512], sizes=[4, 8]),
            ),
        ],
        kit_versions=["puzzlekit.arena.results:Results.rate"],
    ),
    Exercise(
        id="01.4",
        title="how sure is the mean?",
        function="mean_interval",
        minutes=10,
        probe=probe_scores,
        parts=[
            Part("a few scores", points=2, cases=partial(score_lists, sizes=[3, 4, 5])),
            Part("more scores", points=1, cases=partial(score_lists, sizes=[12, 30])),
        ],
        kit_versions=["puzzlekit.arena.statistics:mean"],
    ),
]
