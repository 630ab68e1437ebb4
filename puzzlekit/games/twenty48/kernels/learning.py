"""Afterstate TD and Q-learning, on any value function.

Both play a whole game greedily, record it as a *trajectory*, and then learn from each of its moves:

    afterstate TD:   V(after) += α [r' + V(after') − V(after)]
    Q-learning:      Q(s, a)  += α [r + max over a' of Q(s', a') − Q(s, a)]

A prime marks what belongs to the next move. Neither needs random exploration: the new tiles
supply enough. `per_move` says that a value function holds Q-values, one for each state and move.
"""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.core.keys import MOVE, START, derive
from puzzlekit.games.twenty48.kernels.bitboard import Bits
from puzzlekit.games.twenty48.kernels.rules import (
    MOVE_COUNT,
    ByMove,
    is_among,
    opening,
    spawn,
    try_moves,
)
from puzzlekit.games.twenty48.kernels.values import NO_MOVE, ValueFunction, nudge, prefetch, read
from puzzlekit.games.twenty48.rules import CELLS, MAX_TILE

# A row for each move. BOARD is what is being valued: the afterstate for TD, the state for Q.
Trajectory: TypeAlias = NDArray[np.int64]
TRAJECTORY_COLUMNS = 3
BOARD, ACTION, REWARD = range(TRAJECTORY_COLUMNS)

LONGEST_GAME = CELLS * MAX_TILE // 2  # every move adds at least 2 to the sum of the tiles
NONE_YET = -1


def new_trajectory(max_moves: int = 0) -> Trajectory:
    """Room for a game of up to `max_moves` moves; with 0, for any game."""
    rows = min(max_moves, LONGEST_GAME) if max_moves else LONGEST_GAME
    return np.empty((rows, TRAJECTORY_COLUMNS), np.int64)


@inline_kernel
def _best_move(
    V: ValueFunction, per_move: bool, board: Bits, legal: int, afters: ByMove, rewards: ByMove
) -> tuple[int, float]:
    """The first of the best legal moves, and its value."""
    for move in range(MOVE_COUNT):
        if is_among(move, legal):
            prefetch(V, afters[move])
    best_move = NONE_YET
    best_value = 0.0
    for move in range(MOVE_COUNT):
        if not is_among(move, legal):
            continue
        if per_move:
            value = read(V, board, move)
        else:
            after_value = read(V, afters[move], NO_MOVE)
            value = rewards[move] + after_value
        if best_move == NONE_YET or value > best_value:
            best_move = move
            best_value = value
    return best_move, best_value


@kernel
def play_greedily(
    V: ValueFunction, per_move: bool, study_rules: bool, seed: int, trajectory: Trajectory
) -> tuple[int, int, Bits, bool]:
    """Play until the game ends, the trajectory is full, or a value is NaN.

    Returns the score, the number of moves, the last board, and whether a NaN stopped the game.
    """
    board = opening(derive(seed, START, 0))
    score = 0
    moves = 0
    while True:
        legal, afters, rewards = try_moves(board, study_rules)
        if not legal or moves == len(trajectory):
            return score, moves, board, False
        move, value = _best_move(V, per_move, board, legal, afters, rewards)
        if math.isnan(value):
            return score, moves, board, True
        trajectory[moves, BOARD] = board if per_move else afters[move]
        trajectory[moves, ACTION] = move
        trajectory[moves, REWARD] = rewards[move]
        score += rewards[move]
        board = spawn(afters[move], derive(seed, MOVE, moves))
        moves += 1


@kernel
def td_updates(
    V: ValueFunction, trajectory: Trajectory, moves: int, alpha: float, backward: bool
) -> None:
    """Move the value of each afterstate towards the next reward plus the next afterstate's."""
    last = moves - 1
    just_learned = 0.0
    for count in range(moves):
        turn = last - count if backward else count
        if turn == last:
            target = 0.0
        elif backward:  # the next afterstate was the last to be updated, so its value is at hand
            target = trajectory[turn + 1, REWARD] + just_learned
        else:
            next_after = trajectory[turn + 1, BOARD]
            target = trajectory[turn + 1, REWARD] + read(V, next_after, NO_MOVE)
        after = trajectory[turn, BOARD]
        error = target - read(V, after, NO_MOVE)
        just_learned = nudge(V, after, NO_MOVE, error, alpha)


@kernel
def q_updates(
    Q: ValueFunction,
    trajectory: Trajectory,
    moves: int,
    alpha: float,
    backward: bool,
    study_rules: bool,
) -> None:
    """Move the value of each move towards its reward plus the best Q of the next state."""
    last = moves - 1
    for count in range(moves):
        turn = last - count if backward else count
        target = float(trajectory[turn, REWARD])
        if turn < last:
            target += _max_q(Q, trajectory[turn + 1, BOARD], study_rules)
        state = trajectory[turn, BOARD]
        move = trajectory[turn, ACTION]
        error = target - read(Q, state, move)
        nudge(Q, state, move, error, alpha)


@inline_kernel
def _max_q(Q: ValueFunction, state: Bits, study_rules: bool) -> float:
    """The Q-value of the best legal move."""
    legal, afters, rewards = try_moves(state, study_rules)
    _, value = _best_move(Q, True, state, legal, afters, rewards)
    return value
