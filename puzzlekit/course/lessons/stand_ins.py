"""What a lesson goes on with while an exercise is unsolved.

These bend the kit's general machinery to each exercise's signature. They are not the answers.
"""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from puzzlekit.agents import q_learning, td
from puzzlekit.agents.expectimax import Search, greedy
from puzzlekit.agents.table import Values
from puzzlekit.arena import statistics
from puzzlekit.arena.replay import play
from puzzlekit.core.keys import key_of
from puzzlekit.course.checking.exercise import Function
from puzzlekit.game import Agent, AnyGame, Choice
from puzzlekit.games.twenty48 import Board, Network, heuristic, learning
from puzzlekit.games.twenty48.agents import STUDY_LOST

Generator = np.random.Generator

_UNUSED_RNG = np.random.default_rng(0)


def built_in(spec: str) -> Agent:
    """One of the game's own agents, made when it is first asked for a move."""
    made = functools.cache(lambda game: game.agent(spec))

    def stand_in(game: AnyGame, state: Any, rng: Generator) -> Any:
        choice = made(game)(game, state, rng)
        return choice.action if isinstance(choice, Choice) else choice

    return stand_in


def play_game(game: AnyGame, agent: Agent, rng: Generator) -> float:
    return play(game, agent, key_of(rng)).score


def quartiles(scores: Sequence[float]) -> tuple[float, ...]:
    return tuple(np.percentile(scores, [25, 50, 75]).tolist())


def tile_rates(top_tiles: Sequence[int], levels: Sequence[int]) -> dict[int, float]:
    short_of = np.searchsorted(np.sort(top_tiles), levels).tolist()
    games = len(top_tiles)
    return {
        t: statistics.rate(games - n, games).value for t, n in zip(levels, short_of, strict=True)
    }


def mean_interval(scores: Sequence[float]) -> tuple[float, ...]:
    return statistics.mean(scores)[1:]


def discounted_return(rewards: Sequence[float], gamma: float) -> float:
    return float(np.polyval([0, *rewards[::-1]], gamma))


def backup(game: AnyGame, V: Values, state: Any, action: Any, gamma: float) -> float:
    after, reward = game.afterstate(state, action)
    return float(np.polyval([chance_value(game, after, V.__getitem__), reward], gamma))


def epsilon_greedy(values: dict[Any, float], epsilon: float, rng: Generator) -> Any:
    best = Choice.best(values).action
    odds = np.cumsum([epsilon / len(values) + (1 - epsilon) * (a == best) for a in values])
    return list(values)[int(np.searchsorted(odds[:-1], rng.random(), "right"))]


def q_update(
    game: AnyGame,
    Q: Values,
    state: Any,
    action: Any,
    reward: float,
    next_state: Any,
    alpha: float,
    gamma: float = 1,
) -> None:
    later = _opinion(q_learning.agent(Q), game, next_state, 0)
    _pull(Q, (state, action), alpha, reward, gamma * later)


def td_update(game: AnyGame, V: Values, after: Any, next_state: Any, alpha: float) -> None:
    _pull(V, after, alpha, max_value(game, next_state, V.__getitem__, 0))


def tuple_index(board: Board, cells: Sequence[int]) -> int:
    return int(np.ravel_multi_index(np.take(board.ranks, cells).tolist(), [16] * len(cells)))


def network_value(board: Board, tuples: Any, weights: Any, tuple_index: Function) -> float:
    network = Network(tuples)
    np.concatenate(weights, out=network._weights)
    return network[board]


def train_game(game: AnyGame, V: Values, update: Function, alpha: float, rng: Generator) -> float:
    if not isinstance(V, Network):
        return td.episode(game, V, update, alpha, key_of(rng))
    diary = learning.new_diary()
    score, moves, _ = learning.play_greedily(V._store(), False, False, key_of(rng), diary)
    learning.learn_afterstates(V._store(), diary, moves, float(alpha), False)
    return score


def line_features(line: Sequence[int]) -> tuple[int, ...]:
    return _line_terms(tuple(line))


@functools.cache
def _line_terms(line: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(heuristic.terms(np.array([line]))[0].tolist())


def chance_value(game: AnyGame, after: Any, state_value: Function) -> float:
    chances, states, rewards = zip(*game.outcomes(after) or (), strict=True)
    return float(np.average(np.add(rewards, list(map(state_value, states))), weights=chances))


def sampled_value(
    game: AnyGame, after: Any, state_value: Function, samples: int, rng: Generator
) -> float:
    futures = Search(game, state_value, 0, 0, samples, rng).futures(after)
    return float(np.dot(*np.transpose([(p, state_value(state)) for p, state, _ in futures])))


def max_value(game: AnyGame, state: Any, after_value: Function, lost: float = STUDY_LOST) -> float:
    return _opinion(greedy(game, after_value), game, state, lost)


def look_ahead(game: AnyGame, after: Any, depth: int, evaluate: Function, *_: Function) -> float:
    return pruned_look_ahead(game, after, depth, evaluate, max_value, 0)


def pruned_look_ahead(
    game: AnyGame,
    after: Any,
    depth: int,
    evaluate: Function,
    max_value: Function,
    cutoff: float,
    likelihood: float = 1,
) -> float:
    search = Search(game, evaluate, cutoff, STUDY_LOST, 1, _UNUSED_RNG)
    if not depth or likelihood < cutoff:
        return float(evaluate(after))
    return sum(node.probability * node.worth for node in search._luck(after, depth, likelihood))


def _opinion(agent: Agent, game: AnyGame, state: Any, if_over: float) -> float:
    """What an agent thinks of the move that it would make."""
    if not game.actions(state):
        return if_over
    action, values = agent(game, state, _UNUSED_RNG)
    return float(values[action])


def _pull(values: Values, key: Any, rate: float, *terms: float) -> None:
    values.nudge(key, rate * sum(terms, -values[key]))
