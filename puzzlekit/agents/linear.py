"""TD(λ) with linear function approximation (Sutton and Barto 2018, sections 9.4 and 12.1).

An afterstate is described by a vector x of features, and its value is w · x. So what is learned
about one afterstate carries over to all that have similar features. `td.py` explains afterstates.

    for each episode:
        play a game, always taking the action with the highest r + γ w · x
        for each step from one afterstate x to the next x', the last first:
            G = r + γ [λ G' + (1 − λ) w · x']      the λ-return; G' is that of the next step
            w += α (G − w · x) x                   a gradient step on the squared error

λ, from 0 to 1, blends what really followed with the next estimate. The last step of a game has no
G', and uses the estimate alone.

*Points* are what the game gives. The *reward* r is what the agent is paid, which you choose: for
instance 1 for each move that does not lose, whatever its points.
An afterstate whose `.lost` is true is worth 0.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from puzzlekit.arena.episode import Episode, training_episodes
from puzzlekit.core.errors import PuzzlekitError, number
from puzzlekit.game import AnyGame, Choice

Vector: TypeAlias = NDArray[np.float64]
# A function like `gradient_step`.
Update: TypeAlias = Callable[[Vector, Vector, float, float], ArrayLike]

LAMBDA = 0.7  # how much of a target is what really followed, rather than the next estimate


def gradient_step(weights: Vector, x: Vector, target: float, alpha: float) -> Vector:
    """The new weights, which value the features x closer to the target."""
    error = target - float(weights @ x)
    return weights + alpha * error * x


class Move(NamedTuple):
    """A legal move, as the agent sees it."""

    action: Any
    points: float  # the game's own reward
    x: Vector | None  # the features of its afterstate; None if the move loses
    value: float


class Step(NamedTuple):
    """From one afterstate to the next."""

    x: Vector
    reward: float
    next_x: Vector | None  # None if the game ended


@dataclass
class LinearTD:
    """An agent that learns. `reward(points, lost)` is what it is paid for one move."""

    features: Callable[[Any], ArrayLike]
    weights: Vector
    reward: Callable[[float, bool], float]
    gamma: float

    def __post_init__(self) -> None:
        weights = _as_floats(self.weights)
        if weights is None or weights.ndim != 1:
            raise PuzzlekitError(f"weights must be a list of numbers, not {self.weights!r:.100}")
        self.weights = weights.copy()
        self.gamma = number("gamma", self.gamma, 0, 1)

    def __call__(self, game: AnyGame, state: Any, rng: np.random.Generator) -> Choice:
        return Choice.best({move.action: move.value for move in self._moves(game, state)})

    def episodes(
        self,
        game: AnyGame,
        update: Update = gradient_step,
        games: int = 1000,
        *,
        alpha: float,
        seed: int = 0,
    ) -> Iterator[float]:
        """Learn, and yield the result of each game. Alpha decays to 0 over the second half."""
        alpha = number("alpha", alpha, 0)
        for played, episode in enumerate(training_episodes(game, games, seed)):
            share_left = 1 - played / games
            trajectory = self._play(episode)
            with np.errstate(all="ignore"):  # an overflow gets the message below
                self._learn(trajectory, update, alpha * min(1, 2 * share_left))
            if not np.isfinite(self.weights).all():
                raise PuzzlekitError(f"The weights blew up in game {played + 1}. Lower alpha.")
            yield episode.headline()

    def _learn(self, trajectory: list[Step], update: Update, alpha: float) -> None:
        next_target = None
        for x, reward, next_x in reversed(trajectory):
            future = self._value(next_x)
            if next_target is not None:
                future = LAMBDA * next_target + (1 - LAMBDA) * future
            target = reward + self.gamma * future
            self.weights = self._checked("update", update(self.weights, x, target, alpha))
            next_target = target

    def _play(self, episode: Episode) -> list[Step]:
        """Play greedily to the end, and return the steps between the afterstates."""
        trajectory = []
        x = None
        chance_points = 0.0  # what chance gave after the last move; it counts towards the next
        while not episode.over:
            best = max(self._moves(episode.game, episode.state), key=lambda move: move.value)
            if x is not None:
                lost = best.x is None
                trajectory.append(Step(x, self.reward(chance_points + best.points, lost), best.x))
            _, points = episode.step(best.action)
            chance_points = points - best.points
            x = best.x
        if episode.terminal and x is not None:  # chance ended the game
            trajectory.append(Step(x, self.reward(chance_points, True), None))
        return trajectory

    def _moves(self, game: AnyGame, state: Any) -> Iterator[Move]:
        for action, after, points in game.afterstates(state):
            lost = getattr(after, "lost", False)
            x = None if lost else self._checked("features", self.features(after))
            value = self.reward(points, lost) + self.gamma * self._value(x)
            yield Move(action, points, x, value)

    def _value(self, x: Vector | None) -> float:
        return 0.0 if x is None else float(self.weights.dot(x))

    def _checked(self, function: str, returned: ArrayLike) -> Vector:
        """What a learner's function returned, if that is one number for each weight."""
        vector = _as_floats(returned)
        if vector is None or vector.shape != self.weights.shape:
            raise PuzzlekitError(
                f"{function} must return {len(self.weights)} numbers, one for each weight, "
                f"not {returned!r:.100}"
            )
        return vector


def _as_floats(numbers: ArrayLike) -> Vector | None:
    try:
        return np.asarray(numbers, float)
    except (TypeError, ValueError):
        return None
