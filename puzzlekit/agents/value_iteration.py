"""Value iteration: solve a small game exactly (Sutton and Barto 2018, section 4.4).

    V(s) = 0 for every state s
    repeat until V no longer changes:
        for each state s:
            V(s) = the maximum, over the actions a, of the sum of p(s' | s, a) [r + γ V(s')]

It needs the rules of the game, with the probability of each outcome, and a list of every state.
Here the reward r is in two parts, as a move is: one for the action, and one from chance.
One pass over the states is a *sweep*. Here each sweep reads only the values of the one before.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

from puzzlekit.agents.table import Table
from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.game import AnyGame

# A function like `bellman_backup`.
Backup: TypeAlias = Callable[[AnyGame, Table, Any, Any, float], float]

MAX_STATES = 20_000
MAX_SWEEPS = 1000
TOLERANCE = 1e-9  # a value that changes by less than this has settled


def bellman_backup(game: AnyGame, V: Table, state: Any, action: Any, gamma: float) -> float:
    """Q(state, action): its reward, plus gamma times the expected value of what follows."""
    after, expected_reward = game.afterstate(state, action)
    expected_value = 0.0
    for probability, next_state, chance_reward in _outcomes(game, after):
        expected_reward += probability * chance_reward
        expected_value += probability * V[next_state]
    return expected_reward + gamma * expected_value


def sweeps(game: AnyGame, backup: Backup = bellman_backup, gamma: float = 1) -> Iterator[Table]:
    """Run value iteration, and yield the table V after each sweep. The last is the solution."""
    states = all_states(game)
    V = Table()
    for sweep in range(MAX_SWEEPS):
        new_V = Table()
        for state in states:
            action_values = [backup(game, V, state, a, gamma) for a in game.actions(state)]
            new_V[state] = max(action_values, default=0.0)  # a finished game is worth 0
        settled = all(abs(new_V[state] - V[state]) < TOLERANCE for state in states)
        if settled and sweep > 0:  # even a table of zeros is yielded once
            return
        V = new_V
        yield V
    raise PuzzlekitError(f"The values have not settled after {MAX_SWEEPS:,} sweeps.")


def all_states(game: AnyGame, openings: int = 1000) -> list[Any]:
    """Every state that play can reach. A game may start at random, so many openings are tried."""
    found = dict.fromkeys(game.start(seed) for seed in range(openings))  # a set that keeps order
    frontier = list(found)
    while frontier:
        for _, after, _ in game.afterstates(frontier.pop()):
            if len(found) > MAX_STATES:
                raise _too_large(game)
            for _, next_state, _ in _outcomes(game, after):
                if next_state not in found:
                    found[next_state] = None
                    frontier.append(next_state)
    return list(found)


def _outcomes(game: AnyGame, after: Any) -> Sequence[tuple[float, Any, float]]:
    outcomes = game.outcomes(after)
    if outcomes is None:
        raise _too_large(game)
    return outcomes


def _too_large(game: AnyGame) -> PuzzlekitError:
    return PuzzlekitError(
        f"{game.name} is too large to solve exactly. That needs a game that lists "
        f"its outcomes and has at most {MAX_STATES:,} states."
    )
