"""What Suika pays for dropping every circle on one spot, as the study's DQN learns to do.

python benchmarks/suika_one_spot.py
"""

from dataclasses import dataclass
from typing import Any

import puzzlekit as pk
from puzzlekit.arena import statistics
from puzzlekit.studies.measuring import SEED

GAMES = 100
SPOTS = (0, 25, 50, 75, 100, 150, 200, 250)  # the right half of the box mirrors these


@dataclass
class OneSpot:
    x: int

    def __call__(self, game: Any, state: Any, rng: Any) -> int:
        return self.x


if __name__ == "__main__":
    game = pk.make("suika", physics="fast")
    for x in SPOTS:
        results = pk.evaluate(game, OneSpot(x), GAMES, SEED, jobs=1)
        print(f"always at x = {x}: median score {statistics.median(results.scores)}", flush=True)
