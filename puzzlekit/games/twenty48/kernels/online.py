"""Afterstate TD(λ) that learns after every move, in several games at once.

A large network does not fit the processor's cache, so learning.py mostly waits for memory. Here
each game has a *lane*. While the weights that one lane needs are on their way, another lane makes
its move. Those weights are then updated while they are still in the cache.

The updates are *delayed*, as in Jaśkowski (2018). Each move gives a TD error,

    δ = r' + V(after') − V(after)

and an afterstate is updated only once, with the errors of its next few moves: δ + λ δ' + λ² δ''.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core.coherence import Errors, coherence_before, prefetch_sums
from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.core.keys import MOVE, START, derive
from puzzlekit.core.prefetching import prefetch_item
from puzzlekit.games.twenty48.kernels.bitboard import SYMMETRIES, Bits
from puzzlekit.games.twenty48.kernels.ntuples import Indices, Tuples, Weights, find_active
from puzzlekit.games.twenty48.kernels.rules import MOVE_COUNT, is_among, opening, spawn, try_moves

LANES = 2  # more are no quicker
DELAY = 4  # the moves whose errors go into an update
MOST_VISITS = 255  # a weight's count stops here
NONE_YET = -1


class Lanes(NamedTuple):
    """The games in play. Each array has an item for each lane."""

    seeds: NDArray[np.int64]
    boards: NDArray[np.int64]
    moves: NDArray[np.int64]
    scores: NDArray[np.int64]
    candidates: Indices  # [lane, move]: the weights of that move's afterstate
    recent: Indices  # [lane, turn % DELAY]: the weights of the afterstate chosen on that turn
    pending: NDArray[np.float64]  # [lane, turn % DELAY]: the error that it has gathered so far


class Rule(NamedTuple):
    """How the weights are updated."""

    alpha: float
    trace: float  # λ
    errors: Errors  # for temporal coherence; empty without it
    visits: NDArray[np.uint8]  # how often each weight has been updated; empty if not counted


def empty_lanes(network: Tuples) -> Lanes:
    """Lanes for this network, with no game in them yet."""
    active_count = SYMMETRIES * len(network.layout)
    return Lanes(
        seeds=np.zeros(LANES, np.int64),
        boards=np.zeros(LANES, np.int64),
        moves=np.zeros(LANES, np.int64),
        scores=np.zeros(LANES, np.int64),
        candidates=np.zeros((LANES, MOVE_COUNT, active_count), np.uint32),
        recent=np.zeros((LANES, DELAY, active_count), np.uint32),
        pending=np.zeros((LANES, DELAY)),
    )


@kernel
def start_game(network: Tuples, study_rules: bool, lanes: Lanes, lane: int, seed: int) -> None:
    """Put a new game into a lane."""
    lanes.seeds[lane] = seed
    lanes.moves[lane] = 0
    lanes.scores[lane] = 0
    _set_board(network, study_rules, lanes, lane, opening(derive(seed, START, 0)))


@kernel
def play_until_one_ends(network: Tuples, study_rules: bool, lanes: Lanes, rule: Rule) -> int:
    """Make a move in each lane in turn, and learn from it. Returns the lane whose game ended."""
    while True:
        for lane in range(LANES):
            if not _move_and_learn(network, study_rules, lanes, lane, rule):
                return lane


@inline_kernel
def _move_and_learn(
    network: Tuples, study_rules: bool, lanes: Lanes, lane: int, rule: Rule
) -> bool:
    """Make the greedy move in one lane. Returns whether there was one."""
    weights = network.weights
    turn = lanes.moves[lane]
    legal, afters, rewards = try_moves(lanes.boards[lane], study_rules)
    best_move = NONE_YET
    best_value = 0.0  # which is also the value of a finished game
    for move in range(MOVE_COUNT):
        if is_among(move, legal):
            value = rewards[move] + _sum_of(weights, lanes.candidates[lane, move])
            if best_move == NONE_YET or value > best_value:
                best_move = move
                best_value = value

    if turn > 0:
        error = best_value - _sum_of(weights, lanes.recent[lane, (turn - 1) % DELAY])
        _learn(weights, lanes, lane, rule, error, game_over=not legal)
    if not legal:
        return False

    _remember(lanes, lane, rule, best_move)
    lanes.moves[lane] += 1
    lanes.scores[lane] += rewards[best_move]
    board = spawn(afters[best_move], derive(lanes.seeds[lane], MOVE, turn))
    _set_board(network, study_rules, lanes, lane, board)
    return True


@inline_kernel
def _set_board(network: Tuples, study_rules: bool, lanes: Lanes, lane: int, board: Bits) -> None:
    """Put a board into a lane, and start to fetch the weights that its next move needs."""
    lanes.boards[lane] = board
    legal, afters, _ = try_moves(board, study_rules)
    for move in range(MOVE_COUNT):
        if is_among(move, legal):
            find_active(network, afters[move], lanes.candidates[lane, move])


@inline_kernel
def _remember(lanes: Lanes, lane: int, rule: Rule, move: int) -> None:
    """Keep the afterstate of this move until its update, and start to fetch what that needs."""
    slot = lanes.moves[lane] % DELAY
    lanes.pending[lane, slot] = 0
    chosen = lanes.candidates[lane, move]
    for number in range(len(chosen)):
        lanes.recent[lane, slot, number] = chosen[number]
    if len(rule.errors):
        for index in chosen:
            prefetch_sums(rule.errors, index)
    if len(rule.visits):
        for index in chosen:
            prefetch_item(rule.visits, np.int64(index))


@inline_kernel
def _learn(
    weights: Weights, lanes: Lanes, lane: int, rule: Rule, error: float, game_over: bool
) -> None:
    """Pass a TD error back to the recent afterstates, and update those that need wait no longer."""
    turn = lanes.moves[lane]
    delay = DELAY if rule.trace else 1
    for age in range(1, min(delay, turn) + 1):
        slot = (turn - age) % DELAY
        lanes.pending[lane, slot] += error
        error *= rule.trace
        if age == delay or game_over:
            _update(weights, lanes.recent[lane, slot], rule, lanes.pending[lane, slot])


@inline_kernel
def _update(weights: Weights, active: Indices, rule: Rule, error: float) -> None:
    """Share α times an error among the weights of an afterstate."""
    share = np.float32(rule.alpha * error / len(active))
    if len(rule.errors):
        for index in active:
            weights[index] += share * coherence_before(rule.errors, index, np.float32(error))
    else:
        for index in active:
            weights[index] += share
    if len(rule.visits):
        for index in active:
            rule.visits[index] = min(MOST_VISITS, rule.visits[index] + 1)


@inline_kernel
def _sum_of(weights: Weights, active: Indices) -> float:
    """The sum of these weights."""
    # There are two sums, so that each addition need not wait for the one before it.
    even = np.float32(0)
    odd = np.float32(0)
    for number in range(0, len(active), 2):
        even += weights[active[np.uint64(number)]]
        odd += weights[active[np.uint64(number + 1)]]
    return float(even + odd)
