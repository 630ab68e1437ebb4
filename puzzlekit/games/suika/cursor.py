"""The study's cursor learners. Each sees five yes-or-no features, so each is a table of 32 × 3.

    under       the circle under the cursor is a twin of the held one
    next left   so is the circle that is seen next, to the left of that one;   next right
    any left    a twin can be seen anywhere to the left of the cursor;         any right

A *sight* is the five as one number, with `under` as its highest bit.
"""

import dataclasses
import functools
import itertools
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from puzzlekit.agents.weights import Weights, vector
from puzzlekit.arena.episode import opening, training_seed
from puzzlekit.arena.trainer import Trainer
from puzzlekit.core.compiled import kernel
from puzzlekit.core.errors import PuzzlekitError, flag, number, whole
from puzzlekit.core.files import Arrays, PathLike, shipped
from puzzlekit.core.keys import DICE, MOVE, agent_generator, below, derive
from puzzlekit.game import Agent, Choice
from puzzlekit.games.suika.game import CURSOR_MOVES, Suika
from puzzlekit.games.suika.rules import WIDTH, Floats
from puzzlekit.games.suika.state import LONGEST_WAIT, Pile

LEFT, RIGHT, DROP = range(3)
OBSERVATIONS = np.array(list(itertools.product((0, 1), repeat=5)))
ENTRIES = [f"{sight:05b} {move}" for sight in range(32) for move in CURSOR_MOVES]
SAMPLES, OWN_DROPS = 5000, 1500
FIRST_EPSILON, LAST_EPSILON = 0.5, 0.1
MAX_GAMES = 1_000_000


@kernel
def _look(view: NDArray[np.int64], held: int, sights: NDArray[np.int64]) -> None:
    for x in range(len(view)):
        sights[x] = 16 * (view[x] == held)
    for start, stop, step in ((0, len(view), 1), (len(view) - 1, -1, -1)):
        neighbour, anywhere = 0, False
        for x in range(start, stop, step):
            if x != start and view[x] != view[x - step]:
                neighbour = view[x - step]
            sights[x] += (4 * (neighbour == held) + anywhere) * (2 if step == 1 else 1)
            anywhere |= view[x] == held


def sights_of(view: Sequence[int], held: int) -> NDArray[np.int64]:
    """The sight at each x."""
    sights = np.empty(len(view), np.int64)
    _look(np.array(view, np.int64), held, sights)
    return sights


@functools.lru_cache(16)
def _sights(circles: bytes, held: int, rule_set: str) -> NDArray[np.int64]:
    return sights_of(Pile(circles, held, held, rule_set, 0).top_view, held)


def _sights_in(state: Pile) -> NDArray[np.int64]:
    return _sights(state._circles, state.held, state._rules)


@dataclass
class TableAgent:
    table: Floats

    def __call__(self, game: Suika, state: Pile, rng: np.random.Generator) -> Choice:
        values = dict(
            zip(CURSOR_MOVES, self.table[_sights_in(state)[state.cursor]].tolist(), strict=True)
        )
        return Choice.best({move: values[str(move)] for move in game.actions(state)})


@dataclass
class Walker:
    """Steers the cursor to where an agent of the pixel game would drop."""

    pixels: Suika
    agent: Agent
    _plan: tuple[Pile, int] | None = None

    def __call__(self, game: Suika, state: Pile, rng: np.random.Generator) -> str:
        pile, plan = dataclasses.replace(state, cursor=None, _waited=0), self._plan
        if plan is None or plan[0] != pile:
            # Its luck comes from the pile, so that it wants the same at every step of the way.
            luck = agent_generator(zlib.crc32(str(pile).encode()))
            plan = self._plan = pile, self.agent(self.pixels, pile, luck).action
        way = plan[1] - (state.cursor or 0) if len(game.actions(state)) > 1 else 0
        return "drop" if way == 0 else "left" if way < 0 else "right"


def label_of(sight: NDArray[np.int64]) -> int:
    """Our rule for the generated samples, as the study does not give its own: drop on a twin;
    else go to one that is next door, or else anywhere, trying the left first; else drop."""
    return next(
        (m for m, seen in zip((DROP, *[LEFT, RIGHT] * 2), sight, strict=True) if seen), DROP
    )


def regression(game: Suika, pretrained: bool = True, seed: int = 0) -> Agent:
    """scikit-learn's linear regression. Pretrained, it fits the labels of 5,000 random inputs.
    If not, it fits the points that each move earned while a cursor wandered at random."""
    from sklearn.linear_model import LinearRegression

    _needs_cursor(game, "regression")
    rng = agent_generator(whole("seed", seed))
    if flag("pretrained", pretrained):
        inputs = rng.integers(2, size=(SAMPLES, 5))
        outputs = np.eye(3)[list(map(label_of, inputs))]
    else:
        inputs, outputs = _own_play(game.model(), rng)
    # Rounded, so that a tie is a tie on every processor.
    return TableAgent(LinearRegression().fit(inputs, outputs).predict(OBSERVATIONS).round(9))


def _own_play(model: Suika, rng: np.random.Generator) -> tuple[NDArray[np.int64], Floats]:
    state, inputs, outputs = model.start(rng), [], []
    for _ in range(3 * OWN_DROPS):
        move = int(rng.integers(3))
        inputs.append(OBSERVATIONS[_sights_in(state)[state.cursor]])
        state, points = model.step(state, CURSOR_MOVES[move], rng)
        outputs.append(points * np.eye(3)[move])
        state = model.start(rng) if state.lost else state
    return np.array(inputs), np.array(outputs)


def q(game: Suika, weights: Mapping[str, float] | PathLike | None = None) -> Agent:
    """Play by a learned Q table: the shipped one, unless `weights` gives another."""
    _needs_cursor(game, "q")
    named = shipped("data") / "weights" / "suika_q.json" if weights is None else weights
    return TableAgent(vector(named, ENTRIES).reshape(32, 3))


@kernel
def _wander(
    table: Floats, sights: NDArray[np.int64], x: int, rates: tuple[float, float, float], key: int
) -> int:
    """Move ε-greedily, and learn from each move, until the cursor drops. Returns where."""
    alpha, gamma, epsilon = rates
    for waited in range(LONGEST_WAIT):
        luck, row = derive(key, DICE, waited), table[sights[x]]
        move = LEFT if row[LEFT] >= row[RIGHT] else RIGHT
        move = DROP if row[DROP] > row[move] else move
        if (luck >> 32) / 2**31 < epsilon:
            move = below(luck, 3)
        if move == DROP:
            break
        x = max(0, x - 1) if move == LEFT else min(WIDTH - 1, x + 1)
        later = table[sights[x]]
        row[move] += alpha * (gamma * max(later[LEFT], later[RIGHT], later[DROP]) - row[move])
    return x


class QLearning(Trainer):
    """The study's Q-learning, in the twin: a drop's reward is its points, and ε falls from 0.5 to
    0.1. The study gives neither its γ nor its number of games."""

    def __init__(
        self, game: Suika, seed: int, games: int = 200, alpha: float = 0.08, gamma: float = 0.9
    ) -> None:
        _needs_cursor(game, "q")
        self.game, self.seed, self.table = game.model(), seed, np.zeros((32, 3))
        self.steps = whole("games", games, 1, MAX_GAMES)
        self.alpha, self.gamma = number("alpha", alpha, 0, 1), number("gamma", gamma, 0, 1)
        self.settings = {"games": self.steps, "alpha": self.alpha, "gamma": self.gamma}

    @property
    def learned(self) -> Weights:
        return Weights(zip(ENTRIES, self.table.reshape(-1).tolist(), strict=True))

    def step(self, number: int) -> float:
        seed = training_seed(self.seed, number)
        epsilon = FIRST_EPSILON + (LAST_EPSILON - FIRST_EPSILON) * number / max(1, self.steps - 1)
        state, score, table = opening(self.game, seed), 0.0, self.table
        for key in (derive(seed, MOVE, drop) for drop in itertools.count()):
            sights = _sights_in(state)
            x = _wander(table, sights, state.cursor, (self.alpha, self.gamma, epsilon), key)
            state, points = self.game.step(dataclasses.replace(state, cursor=x), "drop", key)
            later = 0 if state.lost else table[_sights_in(state)[x]].max()
            table[sights[x], DROP] += self.alpha * (
                points + self.gamma * later - table[sights[x], DROP]
            )
            score += points
            if state.lost:
                break
        return score

    def agent(self) -> Agent:
        return TableAgent(self.table)

    def snapshot(self) -> Arrays:
        return {"table": self.table}

    def restore(self, arrays: Arrays) -> None:
        self.table[...] = arrays["table"].reshape(32, 3)


def _needs_cursor(game: Suika, what: str) -> None:
    if game.controls != "cursor":
        raise PuzzlekitError(f"{what} steers a cursor. Give the game the option controls=cursor.")
