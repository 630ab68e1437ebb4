"""N-tuple networks for 2048 on one core, beside TDL2048 with the same tuples.

python benchmarks/speed_ntuples.py PATH_TO_TDL2048

Both programs train from nothing, by TD(0) at a learning rate of 0.1, for the same number of games.
Each then searches over the large network that it has trained.
"""

import argparse
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from timing import ROUNDS, evaluation_rate, rate, report

import puzzlekit as pk
from puzzlekit.games.twenty48 import Twenty48
from puzzlekit.games.twenty48.kernels.learning import ACTION
from puzzlekit.games.twenty48.online_training import OnlineTD
from puzzlekit.games.twenty48.training import AfterstateTD

GAME = Twenty48()
TRAINING_GAMES = 20_000
SEARCHED_GAMES = 4
LONGEST_TRAINING_GAME = 8000  # moves
UNUSED = -1
# TDL2048 is given the best of these: no transposition table, a small one, and a large one.
TABLE_FLAGS: tuple[list[str], ...] = ([], ["-c", "1M"], ["-c", "64M"])


class CountingOnlineTD(OnlineTD):
    """The method online_td, which also counts the moves of the games that have ended."""

    moves = 0

    def _start_game(self, lane: int, number: int) -> None:
        self.moves += int(self.lanes.moves[lane])
        super()._start_game(lane, number)


def train_online() -> int:
    """Train the large network by online_td, and return the number of moves that it played."""
    trainer = CountingOnlineTD(GAME, seed=0, games=TRAINING_GAMES, network="large")
    for number in range(TRAINING_GAMES):
        trainer.step(number)
    return trainer.moves


def train_game_by_game(network: str) -> int:
    """Train a network by td, and return the number of moves that it played."""
    trainer = AfterstateTD(GAME, seed=0, games=TRAINING_GAMES, network=network)
    actions = trainer.trajectory[:LONGEST_TRAINING_GAME, ACTION]
    moves = 0
    for number in range(TRAINING_GAMES):
        actions[:] = UNUSED  # a game overwrites one for each move
        trainer.step(number)
        moves += int(np.count_nonzero(actions != UNUSED))
    return moves


def their_rate(command: list[str]) -> float:
    """TDL2048's moves a second over a whole run, by its own reports: the best of a few rounds."""
    rates = []
    for _ in range(ROUNDS):
        output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        blocks = np.array(re.findall(r"^\d+/\d+ (\d+)ms ([\d.]+)ops", output, re.MULTILINE), float)
        milliseconds, moves_a_second = blocks.T
        rates.append(float(np.average(moves_a_second, weights=milliseconds)))
    return max(rates)


def main(program: str, weights: Path) -> None:
    training = ["-t", str(TRAINING_GAMES // 1000)]
    theirs = their_rate([program, "-n", "5x4patt", *training])
    report("td, small network", rate(lambda: train_game_by_game("small")), "TDL2048", theirs)

    large = [program, "-n", "4x6patt"]
    theirs = their_rate([*large, *training, "-o", str(weights)])
    report("online_td, large network", rate(train_online), "TDL2048", theirs)
    report("td, large network", rate(lambda: train_game_by_game("large")), "TDL2048", theirs)

    search = [*large, "-i", str(weights), "-e", f"1x{SEARCHED_GAMES}", "-d", "3p"]
    theirs = max(their_rate([*search, *flags]) for flags in TABLE_FLAGS)
    network = pk.train(GAME, "online_td", games=TRAINING_GAMES).learned
    ours = evaluation_rate(GAME, GAME.agent("td", weights=network, depth=3), SEARCHED_GAMES)
    report("depth 3, large network", ours, "TDL2048", theirs)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="N-tuple networks on one core, beside TDL2048.")
    parser.add_argument("program", help="The program built from moporgic/TDL2048.")
    with tempfile.TemporaryDirectory() as folder:
        main(parser.parse_args().program, Path(folder) / "4x6patt.w")
