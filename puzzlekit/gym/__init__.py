"""The games for Gymnasium and PettingZoo. Importing this registers `puzzlekit/NAME-v0`."""

from puzzlekit.core.extras import require

require("gym")

import gymnasium

from puzzlekit.game import GAMES, make
from puzzlekit.gym.parallel import parallel_env
from puzzlekit.gym.solo import agent

__all__ = ["agent", "parallel_env"]

MAX_STEPS = 100_000

for _name in GAMES:
    if (_game := make(_name)).encoding and _game.players == 1:
        gymnasium.register(
            f"puzzlekit/{_name}-v0",
            "puzzlekit.gym.solo:SoloEnv",
            max_episode_steps=MAX_STEPS,
            kwargs={"game": _name},
        )
