"""Temporal-difference learning, TD(0), on afterstates (Sutton and Barto 2018, sections 6.1, 6.8).

An *afterstate* is the position after the player's move and before chance acts. V(after) is the
reward still to come from there. The rules give each action's reward r and its afterstate, so V
is enough to choose a move, and no Q is needed.

    V(after) = 0 for every afterstate
    for each episode:
        play a game, always taking the action with the highest r + V(after)
        for each move of that game, the last first:
            after = its afterstate;  s' = the state that chance made of it
            target = the highest r + V(after') among the actions of s', or 0 if there are none
            V(after) += α [target − V(after)]

The target takes the best action, so this is like Q-learning, on afterstates. The book updates after
every move. Here the same rule is applied backwards through a finished game, so that late rewards
reach early positions at once. The discount is 1, and nothing explores: chance varies the games.
"""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

from puzzlekit.agents.expectimax import greedy
from puzzlekit.agents.table import Values
from puzzlekit.arena.episode import training_episodes
from puzzlekit.game import Agent, AnyGame

# A function like `td_update`.
Update: TypeAlias = Callable[[AnyGame, Values, Any, Any, float], None]


def td_update(game: AnyGame, V: Values, after: Any, next_state: Any, alpha: float) -> None:
    """Move V[after] a fraction alpha of the way to the value of the best move from `next_state`.

    It is not told of any reward that chance gave, so it suits games with none, such as 2048.
    """
    moves = game.afterstates(next_state)
    move_values = [reward + V[next_after] for _action, next_after, reward in moves]
    target = max(move_values, default=0.0)  # a finished game is worth 0
    td_error = target - V[after]
    V.nudge(after, alpha * td_error)  # V[after] += ...


def episodes(
    game: AnyGame,
    V: Values,
    update: Update = td_update,
    games: int = 1000,
    *,
    alpha: float,
    seed: int = 0,
) -> Iterator[float]:
    """Learn V in place, and yield the score of each game."""
    policy = agent(game, V)
    for episode in training_episodes(game, games, seed):
        trajectory = []
        while not episode.over:
            action = policy(game, episode.state, episode.rng).action
            after, _ = game.afterstate(episode.state, action)
            next_state, _ = episode.step(action)
            trajectory.append((after, next_state))
        for after, next_state in reversed(trajectory):
            update(game, V, after, next_state, alpha)
        yield episode.score


def agent(game: AnyGame, V: Values) -> Agent:
    """The greedy policy: the agent that takes the action with the highest reward + V[after]."""
    return greedy(game, evaluate=lambda after: V[after])
