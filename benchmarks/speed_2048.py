"""2048 on one core, beside OpenSpiel.

pip install -e ".[bench]"
python benchmarks/speed_2048.py
"""

import random
from collections.abc import Callable
from typing import Any

import numpy as np
import pyspiel
from timing import evaluation_rate, rate, report

from puzzlekit.games.twenty48 import Twenty48

GAME = Twenty48()
SPIEL = pyspiel.load_game("2048", {"max_tile": 65536})


def spiel_games(choose: Callable[[Any], int], games: int) -> int:
    """Play OpenSpiel's game in a Python loop, and return the number of moves."""
    moves = 0
    for _ in range(games):
        state = SPIEL.new_initial_state()
        while not state.is_terminal():
            if state.is_chance_node():
                outcomes, probabilities = zip(*state.chance_outcomes(), strict=True)
                [outcome] = random.choices(outcomes, probabilities)
                state.apply_action(outcome)
            else:
                state.apply_action(choose(state))
                moves += 1
    return moves


def spiel_random_in_cpp(games: int) -> int:
    """Let OpenSpiel play random games in its own loop, and return the number of moves."""
    moves = 0
    for seed in range(games):
        state = SPIEL.new_initial_state()
        pyspiel.evaluate_bots(state, [pyspiel.make_uniform_random_bot(0, seed)], seed)
        moves += len(state.history()) // 2 - 1  # two opening tiles, then a tile after each move
    return moves


def spiel_random(state: Any) -> int:
    return int(random.choice(state.legal_actions()))


def spiel_greedy(state: Any) -> int:
    return int(max(state.legal_actions(), key=lambda action: state.child(action).returns()[0]))


def our_random(game: Any, state: Any, rng: np.random.Generator) -> Any:
    return random.choice(game.actions(state))


def our_greedy(game: Any, state: Any, rng: np.random.Generator) -> Any:
    return max(game.actions(state), key=lambda action: game.afterstate(state, action)[1])


def main() -> None:
    in_cpp = rate(lambda: spiel_random_in_cpp(1000))
    in_python = rate(lambda: spiel_games(spiel_random, 300))
    ours = evaluation_rate(GAME, "random", 200_000)
    report("compiled random play", ours, "OpenSpiel, looping in C++", in_cpp)
    report("compiled random play", ours, "OpenSpiel, looping in Python", in_python)

    ours = evaluation_rate(GAME, our_random, 300)
    report("a random agent in Python", ours, "OpenSpiel", in_python)

    theirs = rate(lambda: spiel_games(spiel_greedy, 100))
    ours = evaluation_rate(GAME, our_greedy, 100)
    report("a greedy agent in Python", ours, "OpenSpiel", theirs)

    report("expectimax at depth 3", evaluation_rate(GAME, "expectimax:depth=3", 3))


if __name__ == "__main__":
    main()
