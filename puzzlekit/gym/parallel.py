"""A game whose seats all pick in each turn, as a PettingZoo parallel environment."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv

from puzzlekit.arena.episode import opening
from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.core.keys import TRAINING_GAME, game_seeds, key_of, move_keys
from puzzlekit.game import make
from puzzlekit.gym.adapter import RENDER_MODES, Adapter

BySeat = dict[str, Any]


class TableEnv(ParallelEnv):  # type: ignore[misc]
    """A reward is the change in a seat's score. An illegal pick becomes its first legal one."""

    def __init__(self, game: str, render_mode: str | None = None, **options: Any) -> None:
        self.game, self.render_mode = make(game, **options), render_mode
        if self.game.players == 1:
            raise PuzzlekitError(
                f'{game} has one player. Try gymnasium.make("puzzlekit/{game}-v0").'
            )
        self.metadata = {"name": f"{game}_v0", "render_modes": RENDER_MODES, "render_fps": 1}
        self._adapter, self._rng = Adapter(self.game, render_mode), np.random.default_rng()
        self.possible_agents = [f"player_{seat}" for seat in range(self.game.players)]
        count = len(self._adapter.actions)
        self.action_spaces = {name: spaces.Discrete(count) for name in self.possible_agents}
        self.observation_spaces = {
            name: spaces.Dict(
                observation=self._adapter.box(), action_mask=spaces.Box(0, 1, (count,), np.int8)
            )
            for name in self.possible_agents
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[BySeat, BySeat]:
        self._rng = self._rng if seed is None else np.random.default_rng(seed)
        game_seed = int(game_seeds(key_of(self._rng), 1, TRAINING_GAME)[0])
        self._state, self._keys = opening(self.game, game_seed), move_keys(game_seed)
        self.agents = list(self.possible_agents)
        return self._observations(), {name: {} for name in self.agents}

    def step(self, actions: BySeat) -> tuple[BySeat, BySeat, BySeat, BySeat, BySeat]:
        game, names, state, infos = self.game, self.agents, self._state, {}
        if not names or set(actions) != set(names):
            raise PuzzlekitError(
                f"Give an action for each of {names}, or reset a game that is over."
            )
        for name in names:
            action = self._adapter.action(state, actions[name])
            infos[name] = {"illegal": action is None}
            state, _ = game.step(
                state, game.actions(state)[0] if action is None else action, next(self._keys)
            )
        gains = np.subtract(game.scores(state) or 0, game.scores(self._state) or 0).astype(float)
        self._state, over = state, not game.actions(state)
        for seat, name in enumerate(names if over else ()):
            infos[name]["won"] = seat in game.winners(state)
        self.agents, rewards = [] if over else names, dict(zip(names, gains.tolist(), strict=True))
        return (
            self._observations(),
            rewards,
            dict.fromkeys(names, over),
            dict.fromkeys(names, False),
            infos,
        )

    def render(self) -> Any:
        return self._adapter.render(self._state)

    def _observations(self) -> BySeat:
        """A seat's legal picks do not depend on the earlier seats', so any will do to reach it."""
        game, state, seen = self.game, self._state, {}
        for seat, name in enumerate(self.possible_agents):
            observation = self._adapter.observation(game.view(self._state, seat))
            seen[name] = {"observation": observation, "action_mask": self._adapter.mask(state)}
            if actions := game.actions(state):
                state, _ = game.afterstate(state, actions[0])
        return seen


def parallel_env(game: str, render_mode: str | None = None, **options: Any) -> TableEnv:
    return TableEnv(game, render_mode, **options)
