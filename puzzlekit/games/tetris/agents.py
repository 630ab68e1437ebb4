"""The agents of Tetris. Each takes the placement whose weighted features add up to the most."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from puzzlekit.agents.weights import Weights, vector
from puzzlekit.arena.batches import CompiledAgent
from puzzlekit.arena.episode import opening
from puzzlekit.arena.runner import Stop
from puzzlekit.core.errors import PuzzlekitError, flag
from puzzlekit.core.files import Arrays, PathLike, shipped
from puzzlekit.game import Agent, Choice
from puzzlekit.games.tetris import features, search
from puzzlekit.games.tetris.features import FEATURES, Vector
from puzzlekit.games.tetris.game import Tetris
from puzzlekit.games.tetris.pieces import NAMES
from puzzlekit.games.tetris.search import LINES, LOST, MOVES, NO_PIECE, SCORE
from puzzlekit.games.tetris.state import Stack

# From Sahu (2018); Dellacherie, as given by Thiery and Scherrer (2009); and their own BCTS.
PUBLISHED = {
    "study": (0.410682, -0.086795, -0.615273, 0.028340, -0.174377, -0.177204),
    "dellacherie": (-1, 1, -1, -1, -4, -1),
    "bcts": (-12.63, 6.60, -9.22, -19.77, -13.08, -10.49, -1.61, -24.04),
}
SLICE = 5000  # moves in one call of the kernel, which cannot be interrupted


@dataclass
class Weighted(CompiledAgent):
    _vector: Vector
    look_ahead: bool
    games_per_batch = 4

    @property
    def weights(self) -> Weights:
        named = zip(features.ALL, self._vector.tolist(), strict=True)
        return Weights({name: weight for name, weight in named if weight})

    def __call__(self, game: Tetris, state: Stack, rng: np.random.Generator) -> Choice:
        judge, actions = self._judge(game), game.actions(state)
        if actions:
            piece, then = _numbers(state)
            then = then if self.look_ahead else NO_PIECE
            search.choose(judge, game._board(state), game.height, piece, then)
        return Choice.best(dict(zip(actions, judge.values.tolist(), strict=False)))

    def play_batch(
        self, game: Tetris, seeds: NDArray[np.int64], max_moves: int, stop: Stop
    ) -> Arrays | None:
        if type(game) is not Tetris:
            return None
        judge, rows = self._judge(game), np.zeros((len(seeds), 7), np.int64)
        for seed, now in zip(seeds.tolist(), rows, strict=True):
            state = opening(game, seed)
            columns, now[:3] = game._board(state), (*_numbers(state), state._bag)
            while not (now[LOST] or stop.asked or 0 < max_moves <= now[MOVES]):
                until = int(min(now[MOVES] + SLICE, max_moves or np.inf))
                search.play(judge, columns, game.height, self.look_ahead, seed, until, now)
        score, moves, lost, lines = rows.T[[SCORE, MOVES, LOST, LINES]]
        return {"seed": seeds, "score": score, "moves": moves, "cut_off": lost == 0, "lines": lines}

    def _judge(self, game: Tetris) -> search.Judge:
        return search.new_judge(self._vector, features.groups_of(self._vector), game.width)


def weighted(
    game: Tetris,
    weights: Mapping[str, float] | PathLike | None = None,
    look_ahead: bool | None = None,
) -> Agent:
    """Play by {feature: weight}, or by a file of them. It uses a preview, if the game has one."""
    if weights is None:
        raise PuzzlekitError(
            "weighted needs weights: a dict such as {'holes': -1}, or a file. "
            "Make one with: puzzlekit train tetris cross_entropy --out FILE"
        )
    looks = game.preview if look_ahead is None else flag("look_ahead", look_ahead)
    if looks and not game.preview:
        raise PuzzlekitError("To look ahead, the game must show a piece: give it preview=true.")
    return Weighted(vector(weights, features.ALL), looks)


def study(game: Tetris, look_ahead: bool | None = None) -> Agent:
    return weighted(game, _published("study"), look_ahead)


def dellacherie(game: Tetris, look_ahead: bool | None = None) -> Agent:
    return weighted(game, _published("dellacherie"), look_ahead)


def bcts(game: Tetris, look_ahead: bool | None = None) -> Agent:
    return weighted(game, _published("bcts"), look_ahead)


def best(game: Tetris, look_ahead: bool | None = None) -> Agent:
    """Our own weights, found by the cross-entropy method."""
    return weighted(game, shipped("data") / "weights" / "tetris_best.json", look_ahead)


def _published(name: str) -> dict[str, float]:
    return dict(zip(FEATURES[name], PUBLISHED[name], strict=True))


def _numbers(state: Stack) -> tuple[int, int]:
    piece, then, *_ = *map(NAMES.index, state.pieces), NO_PIECE
    return piece, then
