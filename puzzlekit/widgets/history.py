"""The moves of a game that is played by hand, and how they are stored and brought back."""

from typing import Any, NamedTuple

from puzzlekit.arena.episode import opening
from puzzlekit.core.keys import MOVE, derive
from puzzlekit.game import GAMES, AnyGame
from puzzlekit.widgets.saved_games import SavedMove


class Step(NamedTuple):
    """One seat's move. Its states are decorated, and whole, so they may hold hidden cards."""

    seat: int
    before: Any
    action: Any
    key: int
    reward: float
    after: Any


class History:
    """A seeded game so far. It deals the same luck as an `Episode` of that seed.

    The rules are given only plain states. The decorated ones are for display.
    """

    def __init__(self, game: AnyGame, seed: int) -> None:
        self.game = game
        self.seed = seed
        self.states = [opening(game, seed)]
        self.steps: list[Step] = []
        self._saved_moves: list[SavedMove] = []

    @property
    def state(self) -> Any:
        return self.states[-1]

    @property
    def decorated_state(self) -> Any:
        return self.steps[-1].after if self.steps else self.state

    def play(self, action: Any) -> Step:
        """Make a move for the seat whose turn it is."""
        action = self.game.legal(self.state, action)
        next_state, reward = self.game.step(self.state, action, self._next_key())
        return self._add(action, reward, next_state)

    def saved_moves(self) -> list[SavedMove]:
        for index in range(len(self._saved_moves), len(self.steps)):
            step = self.steps[index]
            diagram = _exact_diagram(self.game, self.states[index + 1])
            self._saved_moves.append(SavedMove(step.seat, str(step.action), step.reward, diagram))
        return self._saved_moves

    def restore(self, move: SavedMove) -> None:
        """Add a stored move. Raises ValueError if today's rules do not allow it."""
        game = self.game
        number = len(self.steps) + 1
        legal = {str(action): action for action in game.actions(self.state)}
        if move.action not in legal or move.seat != game.player(self.state):
            raise ValueError(f"move {number} is not legal")
        action = legal[move.action]
        if move.diagram is not None:
            self._add(action, move.reward, game.parse(move.diagram))
        elif self.play(action).reward != move.reward:
            raise ValueError(f"move {number} now gives another reward")
        self._saved_moves.append(move)

    def _next_key(self) -> int:
        return derive(self.seed, MOVE, len(self.steps))

    def _add(self, action: Any, reward: float, next_state: Any) -> Step:
        seat = self.game.player(self.state)
        before = self.decorated_state
        key = self._next_key()
        after = self.game.decorated(before, action, key, next_state)
        step = Step(seat, before, action, key, reward, after)
        self.steps.append(step)
        self.states.append(next_state)
        return step


def _exact_diagram(game: AnyGame, state: Any) -> str | None:
    """The text that gives this state back, which saves simulating its move again.

    A learner's own game is always played again, as its rules may have been edited meanwhile.
    """
    is_built_in = game.name in GAMES and type(game).__module__.startswith("puzzlekit.")
    if not is_built_in:
        return None
    diagram = str(state)
    return diagram if game.parse(diagram) == state else None
