"""A game that plays itself while a person changes the agent's weights.

panel.js sends {"moves": n} when it is ready for more moves, and {"restart": true} for a new game.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import traitlets

from puzzlekit.arena.episode import Episode
from puzzlekit.core.errors import PuzzlekitError, number, whole
from puzzlekit.draw.markup import figure
from puzzlekit.draw.scene import Atlas, Scene, picture
from puzzlekit.game import Agent, AnyGame
from puzzlekit.widgets.live import LiveWidget, action_of, next_move_key, script, style

MOST_MOVES_AT_ONCE = 50
GAMES_LISTED = 6


class SliderPanel(LiveWidget):
    """A game beside a slider for each weight. `.weights` follows the sliders, and moves them."""

    _esm = script("panel.js")
    _css = style("panel.css")
    _still_note = "Run the cell to move the sliders and watch the agent play."

    weights = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        game: AnyGame,
        weights: Mapping[str, float],
        agent: Callable[[dict[str, float]], Agent] | None,
        seed: int,
    ) -> None:
        if not isinstance(weights, Mapping) or not weights:
            raise PuzzlekitError("Give a starting weight for each slider, such as {'holes': -1}.")
        if agent is not None and not callable(agent):
            raise PuzzlekitError(f"agent must be a function of the weights, not {agent!r}.")
        if game.players > 1:
            raise PuzzlekitError(f"Sliders are for one player, and {game.name} has {game.players}.")
        checked = {
            str(name): number(f"The weight of {name}", weight) for name, weight in weights.items()
        }
        self._game = game
        self._agent_for = agent or self._weighted_agent
        self._agent_for(dict(checked))  # so that a misspelt feature is refused in the cell
        seed = whole("seed", seed)

        super().__init__(weights=checked)
        self._finished: list[str] = []  # the headline of each finished game
        self._start(seed)
        self.on_msg(self._receive)

    @property
    def state(self) -> Any:
        """The position that is on show."""
        return self._decorated

    def _weighted_agent(self, weights: dict[str, float]) -> Agent:
        return self._game.agent("weighted", weights=weights)

    def _start(self, seed: int) -> None:
        self._episode = Episode(self._game, seed, max_moves=0)
        self._decorated = self._episode.state  # the agent is given only the episode's plain state
        self._show()

    def _receive(self, widget: object, message: dict[str, Any], buffers: object) -> None:
        if message.get("restart") or self._episode.over:
            self._start(self._episode.seed + 1)
            return
        try:
            self._play(min(MOST_MOVES_AT_ONCE, message["moves"]))
        except Exception as error:  # a widget's errors would otherwise go only to a hidden log
            self._show(problem=f"The agent raised {type(error).__name__}: {error}")

    def _play(self, moves: int) -> None:
        """Play some moves by the present weights. Only a single move is shown in motion."""
        game = self._game
        episode = self._episode
        agent = self._agent_for(dict(self.weights))
        frames: Sequence[Scene] = ()
        for _ in range(moves):
            choice = agent(game, episode.state, episode.rng)
            action = game.legal(episode.state, action_of(choice))
            key = next_move_key(episode)
            if moves == 1:
                frames = game.frames(self._decorated, action, key)
            episode.step(action)
            self._decorated = game.decorated(self._decorated, action, key, episode.state)
            if episode.over:
                self._finished.append(figure(episode.headline()))
                break
        self._show(frames)

    def _show(self, frames: Sequence[Scene] = (), problem: str = "") -> None:
        """Have the browser play `frames`; or, if there are none, show the position."""
        frames = frames or [picture(self.state)]
        status = problem
        if self._episode.over:
            status = f"Game over. {self._game.why_over(self.state)}".strip()
        finished = ""
        if self._finished:
            listed = " · ".join(self._finished[-GAMES_LISTED:])
            finished = f"{self._game.headline.capitalize()} in the last games: {listed}"
        atlas = Atlas()
        self.view = {
            "frames": [atlas.add(frame) for frame in frames],
            "atlas": atlas.data(),
            "text": frames[-1].text,
            "headline": f"{self._game.headline.capitalize()} {figure(self._episode.headline())}",
            "moves": self._episode.moves,
            "over": self._episode.over,
            "status": status,
            "finished": finished,
            "failed": bool(problem),
            "serial": self.view.get("serial", 0) + 1,  # a view that is unchanged is not sent
        }
