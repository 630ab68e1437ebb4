"""Tetris on one core, beside Tetris Gymnasium.

pip install -e ".[bench]"
python benchmarks/speed_tetris.py
"""

import tracemalloc

import gymnasium
import numpy as np
import tetris_gymnasium.envs  # noqa: F401 (it registers the environment)
from tetris_gymnasium.wrappers.grouped import GroupedActionsObservations
from tetris_gymnasium.wrappers.observation import FeatureVectorObservation
from timing import evaluation_rate, rate, report

import puzzlekit as pk

PIECES = 300


def gymnasium_pieces() -> int:
    """Do our agents' work in Tetris Gymnasium: weigh the features of every placement."""
    plain = gymnasium.make("tetris_gymnasium/Tetris", gravity=False)
    env = GroupedActionsObservations(plain, observation_wrappers=[FeatureVectorObservation(plain)])
    features, info = env.reset(seed=0)
    weights = np.array([-0.5] * 10 + [0, -0.4, -0.2])  # heights, greatest height, holes, bumps
    for _ in range(PIECES):
        values = np.where(info["action_mask"], features @ weights, -np.inf)
        action = int(np.argmax(values))
        features, _, over, _, info = env.step(action)
        if over:
            features, info = env.reset()
    return PIECES


def main() -> None:
    game = pk.make("tetris")
    theirs = rate(gymnasium_pieces)
    for agent in ("study", "dellacherie", "bcts", "best"):
        ours = evaluation_rate(game, agent, games=20, max_moves=20_000)
        report(agent, ours, "Tetris Gymnasium", theirs)
    for moves in (10_000, 1_000_000):
        tracemalloc.start()  # it sees NumPy's arrays, and kernels allocate nothing
        lines = pk.evaluate(game, "best", 1, max_moves=moves, jobs=1).mean_of("lines").value
        _, peak_bytes = tracemalloc.get_traced_memory()
        print(f"a game of {lines:,.0f} lines: {peak_bytes / 1000:.0f} kB")
        tracemalloc.stop()


if __name__ == "__main__":
    main()
