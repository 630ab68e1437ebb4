"""How the work spreads over two cores: a tournament, and `evaluate`.

python benchmarks/scaling.py
"""

import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from grading import timed
from joblib.externals.loky import get_reusable_executor

import puzzlekit as pk
from puzzlekit.game import AnyGame

ENTRIES, SECONDS, ROUNDS = 30, 20, 3
ENTRY = """
def agent(game, state, rng):
    return max(game.afterstates(state), key=lambda move: move[2] + {} * rng.random())[0]
"""


def greedy(game: AnyGame, state: Any, rng: Any) -> Any:
    return max(game.afterstates(state), key=lambda move: move[2])[0]


def seconds(agent: Any, games: int, jobs: int) -> float:
    started = time.perf_counter()
    pk.evaluate("2048", agent, games, jobs=jobs)
    return time.perf_counter() - started


def round_of(agent: Any, games: int) -> list[float]:
    get_reusable_executor().shutdown()
    return [seconds(agent, games, jobs) for jobs in (1, 2, 2)]


if __name__ == "__main__":
    for name, agent, trial in (
        ("a Python agent", greedy, 500),
        ("expectimax", "expectimax:depth=2", 20),
    ):
        seconds(agent, 1, 1)
        games = round(trial * SECONDS / seconds(agent, trial, 1))
        one, cold, warm = np.median([round_of(agent, games) for _ in range(ROUNDS)], axis=0)
        print(f"{name}, {games:,} games: {one:.1f} s on one core")
        for workers, two in (("yet to start", cold), ("running", warm)):
            print(f"  on two, with the workers {workers}: {two:.1f} s, {one / two:.2f}×")
    with tempfile.TemporaryDirectory() as work, tempfile.TemporaryDirectory() as out:
        for number in range(ENTRIES):
            (Path(work) / f"entry {number}.py").write_text(
                ENTRY.format(number / 10), encoding="utf-8"
            )
        print(
            f"{ENTRIES} entries × 100 games:",
            timed("tournament", work, "--game", "2048", "--out", out),
        )
