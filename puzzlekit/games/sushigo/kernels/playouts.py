"""Whole games of random play. They are the games that Python would play from the same seeds."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.core.keys import MOVE, START, Stream, agent_stream, derive, next_key
from puzzlekit.games.sushigo.kernels import layout, rules, scoring
from puzzlekit.games.sushigo.kernels.layout import MOVER, OVER, PLAYERS, Floats, Picks, Position

Integers: TypeAlias = NDArray[np.int64]
Streams: TypeAlias = NDArray[np.uint64]  # a row for each seat: the state of its generator

STREAM_SIZE = 4


class Results(NamedTuple):
    """The columns of `evaluate`'s table, each with an entry for every game."""

    seed: Integers
    score: Integers
    moves: Integers
    cut_off: NDArray[np.bool_]
    seat: Integers
    win: Floats
    top_score: Integers


def play_randomly(
    players: int, rounds: int, seeds: Integers, first: int, max_moves: int
) -> Results:
    """Play the game of each seed. `first` is the number of the first game in its run."""
    games = len(seeds)
    results = Results(
        seed=seeds,
        score=np.empty(games, np.int64),
        moves=np.empty(games, np.int64),
        cut_off=np.empty(games, bool),
        seat=np.arange(first, first + games, dtype=np.int64) % players,
        win=np.empty(games),
        top_score=np.empty(games, np.int64),
    )
    blank = layout.blank(players, rounds)
    streams = np.empty((players, STREAM_SIZE), np.uint64)
    _play_games(results, max_moves, blank, blank.copy(), layout.pick_buffer(), streams)
    return results


@kernel
def _play_games(
    results: Results,
    max_moves: int,
    blank: Position,
    position: Position,
    picks: Picks,
    streams: Streams,
) -> None:
    """Fill in the results, whose seeds and seats are given. The last three arrays are buffers."""
    for game in range(len(results.seed)):
        layout.copy(blank, position)
        results.moves[game] = _play_game(position, results.seed[game], max_moves, picks, streams)
        seat = results.seat[game]
        _, top_score = scoring.score_range(position)
        results.score[game] = scoring.score_of(position, seat)
        results.cut_off[game] = not position[OVER]
        results.win[game] = scoring.win_share(position, seat)
        results.top_score[game] = top_score


@inline_kernel
def _play_game(
    position: Position, seed: int, max_moves: int, picks: Picks, streams: Streams
) -> int:
    """Play from a blank position, and return the number of moves. `max_moves=0` sets no limit."""
    rules.deal(position, derive(seed, START, 0))
    for seat in range(position[PLAYERS]):
        _save_stream(streams, seat, agent_stream(seed, seat))
    moves = 0
    while not position[OVER] and (moves < max_moves or max_moves == 0):
        mover = position[MOVER]
        key, stream = next_key(_load_stream(streams, mover))
        _save_stream(streams, mover, stream)
        rules.choose(position, rules.random_pick(position, mover, key, picks))
        if position[MOVER] == position[PLAYERS]:  # any earlier, the key would be made for nothing
            rules.settle(position, derive(seed, MOVE, moves))
        moves += 1
    return moves


@inline_kernel
def _load_stream(streams: Streams, seat: int) -> Stream:
    a, b, c, counter = streams[seat]
    return a, b, c, counter


@inline_kernel
def _save_stream(streams: Streams, seat: int, stream: Stream) -> None:
    for index in range(STREAM_SIZE):
        streams[seat, index] = stream[index]
