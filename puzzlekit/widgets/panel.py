"""A game that plays itself while a person changes the agent's weights."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import traitlets

from puzzlekit.arena.episode import opening, result_row
from puzzlekit.core.errors import PuzzlekitError, number, whole
from puzzlekit.core.keys import MOVE, agent_generator, derive
from puzzlekit.draw.markup import figure
from puzzlekit.draw.scene import Atlas, Scene, picture
from puzzlekit.game import Agent, AnyGame, Choice
from puzzlekit.widgets.live import LiveWidget, script

MOST_MOVES_AT_ONCE = 50
GAMES_REMEMBERED = 6


class SliderPanel(LiveWidget):
    """`.weights` follows the sliders, and moves them if it is set. `.state` is the position."""

    _esm = script("panel.js")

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
        if not (agent is None or callable(agent)):
            raise PuzzlekitError(f"agent must be a function of the weights, not {agent!r}.")
        if game.players > 1:
            raise PuzzlekitError(f"Sliders are for one player, and {game.name} has {game.players}.")
        named = {str(n): number(f"The weight of {n}", weight) for n, weight in weights.items()}
        self._game, self._agent = game, agent or (lambda w: game.agent("weighted", weights=w))
        self._agent(dict(named))  # a misspelt feature is refused now, in the cell
        self._seed, self._finished = whole("seed", seed), list[str]()
        super().__init__(weights=named)
        self._start()
        self.on_msg(self._receive)

    def _start(self) -> None:
        self.state, self._rng = opening(self._game, self._seed), agent_generator(self._seed)
        self._moves = 0
        self._score: float = 0
        self._show([picture(self.state)])

    def _receive(self, _: object, message: dict[str, Any], buffers: object) -> None:
        if message.get("restart") or not self._game.actions(self.state):
            self._seed += 1
            return self._start()
        try:
            self._play(min(MOST_MOVES_AT_ONCE, message["moves"]))
        except Exception as error:  # a widget's errors would otherwise go only to a hidden log
            self._show([picture(self.state)], f"The agent raised {type(error).__name__}: {error}")

    def _play(self, moves: int) -> None:
        game, agent, frames = self._game, self._agent(dict(self.weights)), None
        for _ in range(moves):
            choice, key = agent(game, self.state, self._rng), derive(self._seed, MOVE, self._moves)
            action = choice.action if isinstance(choice, Choice) else choice
            frames = game.frames(self.state, action, key) if moves == 1 else None
            self.state, reward = game.step(self.state, action, key)
            self._score, self._moves = self._score + reward, self._moves + 1
            if not game.actions(self.state):
                self._finished.append(self._headline())
                break
        self._show(frames or [picture(self.state)])

    def _headline(self) -> str:
        row = result_row(self._game, self.state, self._seed, 0, self._score, self._moves)
        return figure(row[self._game.headline])

    def _show(self, frames: Sequence[Scene], problem: str = "") -> None:
        atlas, latest = Atlas(), " · ".join(self._finished[-GAMES_REMEMBERED:])
        self.view = {
            "frames": [atlas.add(frame) for frame in frames],
            "atlas": atlas.data(),
            "text": frames[-1].text,
            "headline": f"{self._game.headline.capitalize()} {self._headline()}",
            "moves": self._moves,
            "over": not self._game.actions(self.state),
            "status": problem or (latest and f"Finished games: {latest}"),
            "failed": bool(problem),
            "serial": self.view.get("serial", 0) + 1,  # so that every request gets an answer
        }

    def _still(self) -> Scene:
        return picture(self.state)
