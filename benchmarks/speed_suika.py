"""Suika's fast engine beside pymunk: speed on one core, agreement, and the size of a replay.

python benchmarks/speed_suika.py
"""

import tempfile
from pathlib import Path
from typing import TypeAlias

import numpy as np
from timing import rate, report

import puzzlekit as pk
from puzzlekit.arena import statistics
from puzzlekit.game import AnyGame
from puzzlekit.games.suika import Pile

Drop: TypeAlias = tuple[Pile, int, int]  # the state, the x and the key

SEED = 2026
GAMES = 4  # of each agent
OPENING = 50  # drops, which are left out


def main() -> None:
    in_pymunk = pk.make("suika")
    in_fast_engine = in_pymunk.model()
    drops = mid_game_drops(in_pymunk)

    timed = drops[::8]
    ours = rate(lambda: len(points(in_fast_engine, timed)))
    theirs = rate(lambda: len(points(in_pymunk, timed)))
    report("a drop from a stored state, in the fast engine", ours, "pymunk", theirs)

    same = int(np.sum(np.equal(points(in_pymunk, drops), points(in_fast_engine, drops))))
    print(f"the same points on {len(drops):,} drops:", statistics.rate(same, len(drops)))
    report_replay_size()


def mid_game_drops(game: AnyGame) -> list[Drop]:
    """The drops of a few games, after the opening and before the one that loses."""
    rng = np.random.default_rng(SEED)
    drops = []
    for agent in ("random", "type_matching"):
        for number in range(GAMES):
            replay = pk.play(game, agent, SEED + number)
            for move in range(OPENING, len(replay.actions) - 1):
                key = int(rng.integers(2**32))
                drops.append((replay.states[move], replay.actions[move], key))
    return drops


def points(game: AnyGame, drops: list[Drop]) -> list[float]:
    """The points that each drop earns in this game."""
    earned = []
    for state, x, key in drops:
        _, reward = game.step(state, x, key)
        earned.append(reward)
    return earned


def report_replay_size() -> None:
    # The planner keeps a box going for 1,000 drops, and the replay stores 50 values for each.
    tall = pk.make("suika", height=800)
    replay = pk.play(tall, "weighted:simulations=50", SEED, max_moves=1000)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "replay.json"
        replay.save(path)
        stored = path.stat().st_size
    embedded = len(replay._repr_html_())
    print(f"{len(replay.actions):,} drops: {stored / 1e6:.2f} MB, {embedded / 1e3:.0f} KB embedded")


if __name__ == "__main__":
    main()
