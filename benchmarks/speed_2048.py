"""2048 on one core, beside OpenSpiel and TDL2048.

pip install -e ".[bench]"
python benchmarks/speed_2048.py [--tdl2048 PATH_TO_ITS_PROGRAM]
"""

import argparse
import random
import re
import subprocess
from collections.abc import Callable
from typing import Any

import numpy as np
import pyspiel
from timing import evaluation_rate, rate, report

from puzzlekit.games.twenty48 import Twenty48
from puzzlekit.games.twenty48.kernels.learning import ACTION
from puzzlekit.games.twenty48.training import AfterstateTD

GAME = Twenty48()
SPIEL = pyspiel.load_game("2048", {"max_tile": 65536})
TRAINING_GAMES = 8000
LONGEST_TRAINING_GAME = 8000  # moves
UNUSED = -1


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


def training_moves() -> int:
    """Train the small network, and return the number of moves that it played."""
    trainer = AfterstateTD(GAME, seed=0, games=TRAINING_GAMES)
    actions = trainer.trajectory[:LONGEST_TRAINING_GAME, ACTION]
    moves = 0
    for number in range(TRAINING_GAMES):
        actions[:] = UNUSED  # a game overwrites one for each move
        trainer.step(number)
        moves += int(np.count_nonzero(actions != UNUSED))
    return moves


def tdl2048_rate(program: str) -> float:
    """The moves a second that TDL2048 reports on the same tuples, in its best 1,000 games."""
    command = [program, "-n", "5x4patt", "-t", str(TRAINING_GAMES // 1000)]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return max(map(float, re.findall(r"([\d.]+)ops", output)))


def main() -> None:
    parser = argparse.ArgumentParser(description="2048 on one core, beside its peers.")
    parser.add_argument("--tdl2048", help="The program built from moporgic/TDL2048.")
    program = parser.parse_args().tdl2048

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

    theirs = tdl2048_rate(program) if program else 0
    report("TD on the small network", rate(training_moves), "TDL2048", theirs)

    report("expectimax at depth 3", evaluation_rate(GAME, "expectimax:depth=3", 3))


if __name__ == "__main__":
    main()
