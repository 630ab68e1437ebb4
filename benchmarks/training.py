"""The time of each probe game, and the memory of DQN once its replay buffer is full.

python benchmarks/training.py
"""

import tempfile
import time
from pathlib import Path

from grading import timed

from puzzlekit.agents import dqn
from puzzlekit.agents.deep import probes

if __name__ == "__main__":
    for name in probes.PROBES:
        started = time.perf_counter()
        failed = probes.run(dqn.Components(), name).failed
        print(f"{name}: {'fails' if failed else 'passes'} in {time.perf_counter() - started:.1f} s")
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "network.npz"
        print("long_dqn, 55 games:", timed("train", "suika", "long_dqn:games=55", "--out", out))
