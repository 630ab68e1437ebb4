"""A game of one player, as a Gymnasium environment."""

from typing import Any, TypeAlias

import gymnasium
import numpy as np
from numpy.typing import NDArray

from puzzlekit.game import make
from puzzlekit.gym.adapter import Adapter, new_episode
from puzzlekit.gym.rendering import RENDER_MODES, check_render_mode, render

Info: TypeAlias = dict[str, Any]


class SoloEnv(gymnasium.Env[Any, Any]):
    """A Gymnasium environment for the game of this name and options.

    An illegal action changes nothing and earns nothing, and `info["illegal"]` says so.
    `info["action_mask"]` has a 1 for each action that is legal next.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 4}  # noqa: RUF012

    def __init__(self, game: str, render_mode: str | None = None, **options: Any) -> None:
        self.game = make(game, **options)
        self.render_mode = check_render_mode(render_mode)
        self._adapter = Adapter(self.game)
        self.observation_space = self._adapter.observation_space()
        self.action_space = gymnasium.spaces.Discrete(len(self._adapter.actions))

    @property
    def state(self) -> Any:
        """The position, as the game's own state. Set it to go on from another position."""
        return self._episode.state

    @state.setter
    def state(self, state: Any) -> None:
        self._episode.state = state

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        """Start a new game, and return (observation, info)."""
        super().reset(seed=seed)
        self._episode = new_episode(self.game, self.np_random)
        return self._adapter.observation(self.state), self._info(illegal=False)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        """Make a move, and return (observation, reward, terminated, truncated, info)."""
        move = self._adapter.action(action)
        illegal = move not in self.game.actions(self.state)
        reward = 0.0
        if not illegal:
            _, reward = self._episode.step(move)
        observation = self._adapter.observation(self.state)
        terminated = not self.game.actions(self.state)
        truncated = False
        return observation, float(reward), terminated, truncated, self._info(illegal)

    def action_masks(self) -> NDArray[np.bool_]:
        """Whether each action is legal. Stable-Baselines3's MaskablePPO calls this."""
        return self._adapter.mask(self.state).astype(bool)

    def render(self) -> Any:
        """The position as text or as pixels, by the `render_mode`."""
        return render(self.game, self.state, self.render_mode)

    def _info(self, illegal: bool) -> Info:
        return {"action_mask": self._adapter.mask(self.state), "illegal": illegal}
