"""The study's players that steer a cursor. An *observation* is five yes-or-no features:

    under        the circle under the cursor is a twin of the held one
    next left    so is the circle that is seen next, to the left of that one
    next right   the same, to the right
    any left     a twin can be seen anywhere to the left of the cursor
    any right    the same, to the right

Read as a binary number, the five give an index from 0 to 31. So each player is only a table, with
a row for each of the 32 observations and a column for each of the three moves.
"""

import functools
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from puzzlekit.agents.weights import vector
from puzzlekit.core.errors import flag, unknown, whole
from puzzlekit.core.files import PathLike, shipped
from puzzlekit.core.keys import agent_generator
from puzzlekit.game import Agent, Choice, foreign_state
from puzzlekit.games.suika.game import Suika, needs_cursor
from puzzlekit.games.suika.kernels.study import observe
from puzzlekit.games.suika.rules import CURSOR_MOVES, Floats, Ints
from puzzlekit.games.suika.state import Pile, check_pile, types_from_above

FEATURE_COUNT = 5
OBSERVATIONS = np.array(list(itertools.product((0, 1), repeat=FEATURE_COUNT)))  # by index
TABLE_SHAPE = (len(OBSERVATIONS), len(CURSOR_MOVES))
# The names of a table's entries in a file of weights, such as "10011 drop".
ENTRIES = [f"{index:05b} {move}" for index in range(len(OBSERVATIONS)) for move in CURSOR_MOVES]
ONE_HOT = np.eye(len(CURSOR_MOVES))  # by move

LABELS = ("scores", "one_hot")
LABELLED_SAMPLES = 5000
RANDOM_MOVES = 4500  # of which about a third are drops


def observe_view(top_view: Sequence[int] | Ints, held: int) -> Ints:
    """For each x of a top view: the index of what a cursor would observe there."""
    observations = np.empty(len(top_view), np.int64)
    observe(np.array(top_view, np.int64), held, observations)
    return observations


def observe_pile(state: Pile) -> Ints:
    """For each x of the box: the index of what a cursor would observe there."""
    return _observe_packed(state.packed, state.rules, state.held)


@functools.lru_cache(16)  # the answer stays the same while the cursor walks
def _observe_packed(packed: bytes, rules: str, held: int) -> Ints:
    return observe_view(types_from_above(packed, rules), held)


def cursor_of(game: Suika, state: Pile) -> int:
    """The x of the cursor. A state that has none is refused."""
    check_pile(game, state)
    if state.cursor is None:
        raise foreign_state(game, state, "it has no cursor")
    return state.cursor


@dataclass
class TableAgent:
    """The agent that takes the legal move with the highest `table[observation, move]`."""

    table: Floats

    def __call__(self, game: Suika, state: Pile, rng: Generator) -> Choice:
        x = cursor_of(game, state)
        row = self.table[observe_pile(state)[x]].tolist()
        legal = game.actions(state)
        values = zip(CURSOR_MOVES, row, strict=True)
        return Choice.best({move: value for move, value in values if move in legal})


def q(game: Suika, weights: Mapping[str, float] | PathLike | None = None) -> Agent:
    """Play by a learned Q table: the shipped one, unless `weights` gives another."""
    needs_cursor(game, "q")
    if weights is None:
        weights = shipped("data") / "weights" / "suika_q.json"
    return TableAgent(vector(weights, ENTRIES).reshape(TABLE_SHAPE))


def regression(
    game: Suika, pretrained: bool = True, seed: int = 0, labels: str = "scores"
) -> Agent:
    """Play by scikit-learn's linear regression, from the five features to a value for each move.

    Pretrained, it fits the labels of 5,000 random observations. If not, it fits the points that
    each move earned while a cursor wandered at random.

    A label is the teacher's score for each move. With `labels="one_hot"` it is a 1 for the best
    move and 0 for the others, which no weighted sum can match: lesson 10 shows what goes wrong.
    """
    from sklearn.linear_model import LinearRegression

    needs_cursor(game, "regression")
    if labels not in LABELS:
        raise unknown("kind of labels called", labels, LABELS)
    rng = agent_generator(whole("seed", seed))
    if flag("pretrained", pretrained):
        inputs, outputs = _labelled_samples(labels, rng)
    else:
        inputs, outputs = _random_play(game.model(), rng)
    table = LinearRegression().fit(inputs, outputs).predict(OBSERVATIONS)
    return TableAgent(table.round(9))  # rounded, so that a tie is a tie on every processor


def scores_of(observation: Ints) -> list[float]:
    """The teacher's score for each move. The study gives no rule, so this one is ours.

    It drops on a twin; or else goes towards one that is next door, or else anywhere, trying the
    left first; or else drops. Each of those reasons outweighs all the later ones together.
    """
    under, next_left, next_right, any_left, any_right = observation
    left = 8 * next_left + 2 * any_left
    right = 4 * next_right + any_right
    drop = 16 * under + 0.5
    return [left, right, drop]


def label_of(observation: Ints) -> int:
    """The move to which the teacher gives the highest score."""
    return int(np.argmax(scores_of(observation)))


def _labelled_samples(labels: str, rng: Generator) -> tuple[Ints, Floats]:
    """Random observations, and for each a number for each move."""
    inputs = rng.integers(2, size=(LABELLED_SAMPLES, FEATURE_COUNT))
    if labels == "one_hot":
        return inputs, ONE_HOT[[label_of(observation) for observation in inputs]]
    return inputs, np.array([scores_of(observation) for observation in inputs])


def _random_play(model: Suika, rng: Generator) -> tuple[Ints, Floats]:
    """The observations of random play, and for each the points in the column of the move made."""
    inputs = []
    outputs = []
    state = model.start(rng)
    for _ in range(RANDOM_MOVES):
        move = int(rng.integers(len(CURSOR_MOVES)))
        inputs.append(OBSERVATIONS[observe_pile(state)[state.cursor]])
        state, points = model.step(state, CURSOR_MOVES[move], rng)
        outputs.append(points * ONE_HOT[move])
        if state.lost:
            state = model.start(rng)
    return np.array(inputs), np.array(outputs)
