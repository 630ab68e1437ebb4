"""A board on which a person chooses the moves, while their own `update` learns Q from them."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from puzzlekit.agents.table import Table
from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.draw.markup import figure
from puzzlekit.draw.scene import Scene
from puzzlekit.game import AnyGame
from puzzlekit.widgets.board import BoardWidget
from puzzlekit.widgets.failures import explain
from puzzlekit.widgets.hand_game import HandGame
from puzzlekit.widgets.history import Step

Update: TypeAlias = Callable[[Any, Any, float, Any], object]

SIGNATURE = "update(state, action, reward, next_state)"


class SteeringWidget(BoardWidget):
    """Calls `update` after each move, and draws Q. When a game ends, the next one starts."""

    offers_advice = False
    _still_note = "Run the cell to steer through this maze."

    def __init__(
        self, game: AnyGame, Q: Mapping[Any, float], update: Update, seed: int | None
    ) -> None:
        draw_q = getattr(game, "draw_q", None)
        if draw_q is None:
            raise PuzzlekitError(f"{game.name} cannot draw its Q-values. Steering needs a maze.")
        _check_update(update)
        self._draw_q: Callable[[Mapping[Any, float], Any], Scene] = draw_q
        self._draw_q(Q, None)  # which refuses a table that it cannot draw
        self._q = Q
        self._learn = update
        super().__init__(HandGame(game, seed))

    def _picture(self) -> Scene:
        try:
            return self._draw_q(self._q, self.state)
        except PuzzlekitError as error:
            self._note = f"Q cannot be drawn. {error}"
            return self._draw_q({}, self.state)

    def _new_frames(self) -> list[Scene]:
        return []  # the game's own frames would hide Q

    def _play(self, action: Any) -> list[Step]:
        steps = super()._play(action)
        if steps:
            self._learn_from(steps[0])
        return steps

    def _learn_from(self, step: Step) -> None:
        state, next_state = self.hand.states[-2:]
        action = step.action
        reward = step.reward
        old_value = self._value(state, action)

        self._status = f"{action}: reward {figure(reward)}"
        if self.hand.over:
            self._status = f"That episode scored {figure(self.hand.score)}. A new one begins."
            self.hand.restart(self.hand.seed + 1)

        name = _name_of(self._learn)
        call = f"{name}({state!r}, {action!r}, {figure(reward)}, {next_state!r})"
        try:
            self._learn(state, action, reward, next_state)
        except Exception as error:
            self._status = "Your update raised an error."
            self._note = f"{explain(error)}\n\nThe call was:\n{call}"
        else:
            change = _change(old_value, self._value(state, action))
            self._note = f"{call}\n\n{self._luck(state, action, next_state)}{change}"

    def _value(self, state: Any, action: Any) -> float:
        """Q[state, action], read in a way that adds no key to a defaultdict."""
        if isinstance(self._q, Table):
            return self._q[state, action]
        return self._q.get((state, action), 0)

    def _luck(self, state: Any, action: Any, next_state: Any) -> str:
        """A line that says how likely the move's outcome was, unless it was certain."""
        after, _ = self._game.afterstate(state, action)
        outcomes = self._game.outcomes(after) or []
        for probability, outcome, _ in outcomes:
            if outcome == next_state and len(outcomes) > 1:
                return f"This outcome had probability {figure(probability)}.\n"
        return ""


def _check_update(update: Update) -> None:
    if not callable(update):
        raise PuzzlekitError(
            f"update must be a function {SIGNATURE}, not {update!r}. "
            "Pass the function itself, without calling it."
        )
    try:
        inspect.signature(update).bind("state", "action", "reward", "next_state")
    except TypeError as error:
        raise PuzzlekitError(
            f"The board calls {SIGNATURE}, which does not fit your function: {error}."
        ) from None


def _name_of(update: Update) -> str:
    """The name of the learner's function. A lambda has none."""
    name = getattr(update, "__name__", "")
    return name if name.isidentifier() else "update"


def _change(old_value: float, new_value: float) -> str:
    if new_value == old_value:
        return f"Q[state, action] stays at {figure(old_value)}."
    return f"Q[state, action] went from {figure(old_value)} to {figure(new_value)}."
