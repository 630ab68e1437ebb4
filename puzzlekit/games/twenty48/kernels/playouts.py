"""Whole random games, several at a time.

Each move must wait for the one before it, which leaves most of a processor idle. So several
games are played side by side, each in a *lane*, and a lane whose game is over takes the next.

The lanes are one flat array, field by field, so that one vector instruction serves many lanes:

    | GAME of lanes 0 to 15 | SEED of lanes 0 to 15 | BOARD of lanes 0 to 15 | ...
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.core.keys import MOVE, START, U64, Stream, agent_stream, below, derive, next_key
from puzzlekit.games.twenty48.kernels.bitboard import Bits, max_tile
from puzzlekit.games.twenty48.kernels.rules import (
    ByMove,
    is_among,
    legal_moves,
    opening,
    spawn,
    try_moves,
)
from puzzlekit.games.twenty48.rules import DOWN, LEFT, RIGHT, UP

Lanes: TypeAlias = NDArray[np.int64]
LANES = 16
# A lane's fields. GAME is the index of its game's seed. The last four are the agent's generator.
FIELDS = 10
GAME, SEED, BOARD, SCORE, MOVES, ENDED, RNG_A, RNG_B, RNG_C, RNG_COUNTER = range(FIELDS)
IDLE = -1  # the GAME of a lane that has none

Results: TypeAlias = NDArray[np.int64]  # a row for each game
RESULT_COLUMNS = 4
FINAL_SCORE, MOVES_MADE, CUT_OFF, LARGEST_TILE = range(RESULT_COLUMNS)

NEW_GAME = 0  # in place of an afterstate to go on from
NO_LIMIT = -1


def play_randomly(
    seeds: NDArray[np.int64], afters: list[Bits], study_rules: bool, max_moves: int
) -> Results:
    """Play a random game for each seed. The games go on from each of `afters` in turn."""
    lanes = np.zeros(FIELDS * LANES, np.int64)
    results = np.empty((len(seeds), RESULT_COLUMNS), np.int64)
    starts = np.array(afters, np.int64)
    _play_in_lanes(seeds, starts, study_rules, max_moves or NO_LIMIT, lanes, results)
    return results


@inline_kernel
def _index(field: int, lane: int) -> np.uint64:
    """Where a lane keeps a field. It is unsigned, so numba need not test for a negative index."""
    return U64(field * LANES + lane)


@kernel
def _play_in_lanes(
    seeds: NDArray[np.int64],
    afters: NDArray[np.int64],
    study_rules: bool,
    max_moves: int,
    lanes: Lanes,
    results: Results,
) -> None:
    for lane in range(LANES):
        lanes[_index(GAME, lane)] = IDLE
    started = 0
    finished = 0
    while finished < len(seeds):
        for lane in range(LANES):
            if lanes[_index(GAME, lane)] != IDLE:
                if not lanes[_index(ENDED, lane)]:
                    continue
                _finish(lanes, lane, study_rules, results)
                finished += 1
            if started < len(seeds):
                _start(lanes, lane, started, seeds[started], afters[started % len(afters)])
                started += 1
        _move_every_lane(lanes, study_rules, max_moves)


@inline_kernel
def _start(lanes: Lanes, lane: int, game: int, seed: int, after: Bits) -> None:
    """Set up a game in an idle lane."""
    key = derive(seed, START, 0)
    lanes[_index(GAME, lane)] = game
    lanes[_index(SEED, lane)] = seed
    lanes[_index(BOARD, lane)] = opening(key) if after == NEW_GAME else spawn(after, key)
    lanes[_index(SCORE, lane)] = 0
    lanes[_index(MOVES, lane)] = 0
    _set_stream(lanes, lane, agent_stream(seed, seat=0))


@inline_kernel
def _finish(lanes: Lanes, lane: int, study_rules: bool, results: Results) -> None:
    """Record the result of a lane's game, and leave the lane idle."""
    game = lanes[_index(GAME, lane)]
    board = lanes[_index(BOARD, lane)]
    results[game, FINAL_SCORE] = lanes[_index(SCORE, lane)]
    results[game, MOVES_MADE] = lanes[_index(MOVES, lane)]
    results[game, CUT_OFF] = legal_moves(board, study_rules) != 0
    results[game, LARGEST_TILE] = max_tile(board)
    lanes[_index(GAME, lane)] = IDLE


@kernel
def _move_every_lane(lanes: Lanes, study_rules: bool, max_moves: int) -> None:
    """Make one move in each lane.

    Every lane does all the work, even if its game has ended, and only then keeps or drops the
    result. With no branch between them, the compiler can work on several lanes at once.
    """
    for lane in range(LANES):
        key, stream = next_key(_get_stream(lanes, lane))
        _set_stream(lanes, lane, stream)

        board = lanes[_index(BOARD, lane)]
        moves = lanes[_index(MOVES, lane)]
        legal, afters, rewards = try_moves(board, study_rules)
        after, reward = _random_move(key, legal, afters, rewards)
        next_board = spawn(after, derive(lanes[_index(SEED, lane)], MOVE, moves))

        ended = (legal == 0) | (moves == max_moves)
        lanes[_index(BOARD, lane)] = board if ended else next_board
        lanes[_index(SCORE, lane)] += 0 if ended else reward
        lanes[_index(MOVES, lane)] = moves if ended else moves + 1
        lanes[_index(ENDED, lane)] = ended


@inline_kernel
def _random_move(key: int, legal: int, afters: ByMove, rewards: ByMove) -> tuple[Bits, int]:
    """The afterstate and the reward of the move that the random agent picks with this key."""
    legal_before_left = is_among(UP, legal)
    legal_before_right = legal_before_left + is_among(LEFT, legal)
    legal_before_down = legal_before_right + is_among(RIGHT, legal)
    legal_count = legal_before_down + is_among(DOWN, legal)
    drawn = below(key, legal_count)
    after, reward = afters[UP], rewards[UP]
    if drawn >= legal_before_left:
        after, reward = afters[LEFT], rewards[LEFT]
    if drawn >= legal_before_right:
        after, reward = afters[RIGHT], rewards[RIGHT]
    if drawn >= legal_before_down:
        after, reward = afters[DOWN], rewards[DOWN]
    return after, reward


@inline_kernel
def _get_stream(lanes: Lanes, lane: int) -> Stream:
    return (
        U64(lanes[_index(RNG_A, lane)]),
        U64(lanes[_index(RNG_B, lane)]),
        U64(lanes[_index(RNG_C, lane)]),
        U64(lanes[_index(RNG_COUNTER, lane)]),
    )


@inline_kernel
def _set_stream(lanes: Lanes, lane: int, stream: Stream) -> None:
    a, b, c, counter = stream
    lanes[_index(RNG_A, lane)] = a
    lanes[_index(RNG_B, lane)] = b
    lanes[_index(RNG_C, lane)] = c
    lanes[_index(RNG_COUNTER, lane)] = counter
