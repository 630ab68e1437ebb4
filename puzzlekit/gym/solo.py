"""A solo game as a Gymnasium environment, and a policy for one as an agent."""

import inspect
from collections.abc import Callable, Iterator
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from puzzlekit.arena.episode import opening
from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.core.keys import TRAINING_GAME, game_seeds, key_of, move_keys
from puzzlekit.game import Agent, AnyGame, make
from puzzlekit.gym.adapter import RENDER_MODES, Adapter

Info = dict[str, Any]


class SoloEnv(gymnasium.Env[Any, Any]):
    """An illegal action changes nothing and earns nothing. `info["action_mask"]` has the legal."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 4}  # noqa: RUF012

    def __init__(self, game: str, render_mode: str | None = None, **options: Any) -> None:
        self.game, self.render_mode = make(game, **options), render_mode
        self._adapter = Adapter(self.game, render_mode)
        self.observation_space = self._adapter.box()
        self.action_space = gymnasium.spaces.Discrete(len(self._adapter.actions))

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        """These are training games, so `pk.evaluate` never meets them."""
        super().reset(seed=seed)
        game_seed = int(game_seeds(key_of(self.np_random), 1, TRAINING_GAME)[0])
        self.state = opening(self.game, game_seed)
        self._keys: Iterator[int] = move_keys(game_seed)
        return self._adapter.observation(self.state), self._info(False)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        move, reward = self._adapter.action(self.state, action), 0.0
        if move is not None:
            self.state, reward = self.game.step(self.state, move, next(self._keys))
        over = not self.game.actions(self.state)
        return (
            self._adapter.observation(self.state),
            float(reward),
            over,
            False,
            self._info(move is None),
        )

    def action_masks(self) -> NDArray[np.bool_]:
        return self._adapter.mask(self.state).astype(bool)

    def render(self) -> Any:
        return self._adapter.render(self.state)

    def _info(self, illegal: bool) -> Info:
        return {"action_mask": self._adapter.mask(self.state), "illegal": illegal}


def agent(policy: Any) -> Agent:
    """`policy(observation)` or `policy(observation, mask)`, or a Stable-Baselines3 model.

    It gives an action's number, or a value for each. An illegal number becomes a random legal one.
    """
    ask, adapters = _asker(policy), dict[AnyGame, Adapter]()

    def policy_agent(game: AnyGame, state: Any, rng: np.random.Generator) -> Any:
        adapter = adapters.get(game) or adapters.setdefault(game, Adapter(game))
        mask = adapter.mask(state)
        answer: Any = np.asarray(ask(adapter.observation(state), mask.astype(bool)))
        if answer.size == len(mask):
            answer = np.where(mask, answer.reshape(-1), -np.inf).argmax()
        action = adapter.action(state, answer)
        return adapter.actions[rng.choice(np.flatnonzero(mask))] if action is None else action

    return policy_agent


def _asker(policy: Any) -> Callable[[Any, Any], Any]:
    if hasattr(policy, "predict"):
        masks = "action_masks" in inspect.signature(policy.predict).parameters
        return lambda seen, mask: policy.predict(
            seen, deterministic=True, **{"action_masks": mask} if masks else {}
        )[0]
    if not callable(policy):
        raise PuzzlekitError(f"A policy is a function of the observation, not {policy!r}.")
    needed = [p for p in inspect.signature(policy).parameters.values() if p.default is p.empty]
    return policy if len(needed) > 1 else lambda seen, mask: policy(seen)
