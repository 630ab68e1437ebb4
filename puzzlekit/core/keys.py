"""Keyed chance: every random event is a hash of (key, purpose, index).

    run's seed --GAME, game number--> game's seed --MOVE, move number--> that move's key
                                           |------START----------------> the opening's key
                                           '------one way, seat--------> an agent's generator

So a seed deals the same luck whatever an agent does, on any number of workers, under any NumPy.
A key is a whole number from 0 to 2**63 - 1.
"""

import itertools
from collections.abc import Iterable, Iterator
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.core.errors import whole

T = TypeVar("T")
Rng: TypeAlias = np.random.Generator | int
Stream: TypeAlias = tuple[np.uint64, np.uint64, np.uint64, np.uint64]

KEY_MASK = 2**63 - 1
# A game's seed stays below 2**48, so that JavaScript and spreadsheets keep every digit of it.
SEED_MASK = 2**48 - 1
KEYS_AT_ONCE = 128  # a call of a kernel costs as much as making dozens of keys

# The purposes for which keys are derived.
GAME, TRAINING_GAME, START, MOVE, AGENT, DICE, WORLD = range(1, 8)

U64 = np.uint64


@inline_kernel
def _scramble(bits: np.uint64) -> np.uint64:
    """The finaliser of SplitMix64 (Steele, Lea and Flood 2014; Stafford's constants)."""
    bits = (bits ^ (bits >> U64(30))) * U64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> U64(27))) * U64(0x94D049BB133111EB)
    return bits ^ (bits >> U64(31))


@inline_kernel
def derive(key: int, purpose: int, index: int) -> int:
    """The key of the `index`th event of one purpose."""
    base = _scramble(U64(key) + U64(purpose) * U64(0xD1B54A32D192ED03))
    return int(np.int64(_scramble(base + U64(index) * U64(0x9E3779B97F4A7C15)) >> U64(1)))


@inline_kernel
def below(key: int, count: int) -> int:
    """A number from 0 to count - 1, from the low 32 bits of a key."""
    return ((key & 0xFFFFFFFF) * count) >> 32


@kernel
def _fill(keys: NDArray[np.int64], key: int, purpose: int, first: int) -> None:
    for number in range(len(keys)):
        keys[number] = derive(key, purpose, first + number)


def game_seeds(seed: int, games: int, purpose: int = GAME, first: int = 0) -> NDArray[np.int64]:
    """The seeds of a run's games. Training has its own purpose, so it never meets a test game."""
    seeds = np.empty(whole("games", games), np.int64)
    _fill(seeds, key_of(seed), purpose, first)
    return seeds & SEED_MASK


def some_move_keys(seed: int, first: int) -> list[int]:
    """The keys of KEYS_AT_ONCE moves of the game with this seed, from move number `first` on."""
    keys = np.empty(KEYS_AT_ONCE, np.int64)
    _fill(keys, seed, MOVE, first)
    return keys.tolist()


def move_keys(seed: int) -> Iterator[int]:
    """The key of each move of the game with this seed, without end."""
    for first in itertools.count(0, KEYS_AT_ONCE):
        yield from some_move_keys(seed, first)


@kernel
def agent_stream(seed: int, seat: int) -> Stream:
    """The state of a seat's generator. Feeding the seed back in makes the hash one-way."""
    secret = seed
    for turn in range(4):
        secret = derive(secret, AGENT, 4 * seat + turn) ^ seed
    a = derive(secret, AGENT, -1)
    b = derive(secret, AGENT, -2)
    c = derive(secret, AGENT, -3)
    return U64(a), U64(b), U64(c), U64(1)


@inline_kernel
def next_key(stream: Stream) -> tuple[int, Stream]:
    """One step of SFC64: the key that `key_of` would draw from `agent_generator`."""
    a, b, c, counter = stream
    bits = a + b + counter
    turned = (c << U64(24)) | (c >> U64(40))
    stream = b ^ (b >> U64(11)), c + (c << U64(3)), turned + bits, counter + U64(1)
    return int(np.int64(bits >> U64(1))), stream


def agent_generator(seed: int, seat: int = 0) -> np.random.Generator:
    """The generator that the agent in `seat` gets in the game with this seed."""
    bits = np.random.SFC64(0)
    words = np.array(agent_stream(seed, seat), np.uint64)
    bits.state = {**bits.state, "state": {"state": words}}
    return np.random.Generator(bits)


def key_of(rng: Rng) -> int:
    """One key: a whole number is its own key, and a Generator draws one."""
    if isinstance(rng, (int, np.integer)):
        return int(rng) & KEY_MASK
    if isinstance(rng, np.random.Generator):
        if type(rng.bit_generator) is np.random.MT19937:  # its raw words have only 32 bits
            return int(rng.integers(2**63))
        return int(rng.bit_generator.random_raw()) >> 1
    raise TypeError(f"Chance needs a whole number or np.random.default_rng(...), not {rng!r}.")


class Dice:
    """Any amount of chance from one key, for games written in plain Python."""

    def __init__(self, rng: Rng) -> None:
        self._key = key_of(rng)
        self._rolls = 0

    def uniform(self) -> float:
        """A number from 0 up to, but not including, 1."""
        self._rolls += 1
        return (derive(self._key, DICE, self._rolls) >> 10) / 2**53

    def below(self, count: int) -> int:
        """A whole number from 0 to count - 1."""
        return int(self.uniform() * count)

    def shuffled(self, items: Iterable[T]) -> list[T]:
        """A list of the items, in random order."""
        return sorted(items, key=lambda _: self.uniform())
