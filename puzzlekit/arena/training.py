"""Run a game's training method: with a live curve, checkpoints, and a safe Ctrl-C."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlekit.arena import statistics
from puzzlekit.core.errors import FileError, PuzzlekitError, whole
from puzzlekit.core.files import Arrays, Format, PathLike, writable
from puzzlekit.core.interrupts import held_interrupt
from puzzlekit.core.keys import TRAINING_GAME, game_seeds
from puzzlekit.core.settings import build, parse_spec, spec_of
from puzzlekit.draw import plots
from puzzlekit.draw.live import Progress, announce
from puzzlekit.draw.markup import Html, Shown, paragraph
from puzzlekit.game import Agent, AnyGame, as_game

CHECKPOINT = Format("checkpoint", 1)
CHECKPOINT_SECONDS = 120


def training_seed(seed: int, number: int) -> int:
    """The seed of one game of a training run."""
    return int(game_seeds(seed, 1, TRAINING_GAME, number)[0])


class Trainer(ABC):
    """A training method, made as Trainer(game, seed, **settings), that works in short steps."""

    unit = "games"
    measure = "score"  # what `step` returns
    steps: int
    settings: dict[str, Any]  # all of them: a checkpoint resumes only under the same ones
    learned: Any  # what training changes; it has save(path)

    @abstractmethod
    def step(self, number: int) -> float:
        """Do this step, and return its score for the learning curve."""

    @abstractmethod
    def agent(self) -> Agent:
        """An agent that plays by what has been learned."""

    @abstractmethod
    def snapshot(self) -> Arrays:
        """All that `restore` needs to go on exactly as if there had been no break."""

    @abstractmethod
    def restore(self, arrays: Arrays) -> None: ...

    def save(self, path: PathLike) -> None:
        self.learned.save(path)


@dataclass(frozen=True, repr=False, eq=False)
class Training(Shown):
    """`.agent` plays by `.learned`; `.scores` holds the score of each training game."""

    agent: Agent
    learned: Any
    scores: NDArray[np.float64]
    interrupted: bool
    _name: str
    _unit: str
    _measure: str

    def plot(self) -> plots.Plot:
        y = f"mean {self._measure}"
        return plots.curves({self._name: self.scores}, f"training {self._unit}", y)

    def summary(self) -> Html:
        last = self.scores[-max(1, len(self.scores) // 10) :]
        how = "was interrupted after" if self.interrupted else "trained for"
        return paragraph(
            f"{self._name} {how} {len(self.scores):,} {self._unit}. "
            f"Mean {self._measure} in the last {len(last):,}: {statistics.mean(last)}."
        )

    def _ipython_display_(self) -> None:
        announce(self.summary())
        announce(self.plot())


def train(
    game: AnyGame | str, method: str, *, seed: int = 0, out: PathLike | None = None, **settings: Any
) -> Training:
    """Train with one of the game's methods. Ctrl-C stops it and keeps what it has learned.

    With `out`, the result is saved there, and the same call resumes an interrupted run.
    """
    game = as_game(game)
    name, written = parse_spec(method)
    what, seed = f"{game.name} training method", whole("seed", seed)
    trainer: Trainer = build(what, game.trainers, name, written | settings, game, seed)
    run = f"{spec_of(game.name, game.options)} {spec_of(name, trainer.settings)} --seed {seed}"
    keeper = _Keeper(Path(out), run, trainer) if out is not None else None
    scores = keeper.resume() if keeper else []

    def curve() -> plots.Plot:
        x, y = f"training {trainer.unit}", f"mean {trainer.measure}"
        return plots.curves({name: scores}, x, y, total=trainer.steps)

    with (
        Progress(name, trainer.steps, trainer.unit, len(scores), curve) as progress,
        held_interrupt() as interrupted,
    ):
        while len(scores) < trainer.steps and not interrupted():
            scores.append(trainer.step(len(scores)))
            progress.advance()
            if keeper and time.monotonic() > keeper.due:
                keeper.checkpoint(scores)
        finished = len(scores) == trainer.steps
        if keeper:
            keeper.finish(scores) if finished else keeper.checkpoint(scores)
    played, labels = np.array(scores, float), (name, trainer.unit, trainer.measure)
    return Training(trainer.agent(), trainer.learned, played, not finished, *labels)


class _Keeper:
    """The output file, and the checkpoint that stands beside it until the run is complete."""

    def __init__(self, out: Path, run: str, trainer: Trainer) -> None:
        if out.exists():
            raise PuzzlekitError(f"{out} already exists. Choose another name, or remove it first.")
        self.out, self.run, self.trainer = out, run, trainer
        self.path = out.with_name(f"{out.name}.checkpoint")
        self.due = time.monotonic() + CHECKPOINT_SECONDS

    def resume(self) -> list[float]:
        if not self.path.exists():
            if not writable(self.out.parent):  # better to find out now than in an hour
                raise PuzzlekitError(f"Cannot write to the folder of {self.out}.")
            return []
        fields, arrays = CHECKPOINT.read_arrays(self.path)
        with CHECKPOINT.reading(self.path):
            if fields["run"] != self.run:
                raise FileError(
                    f"{self.path} is from another run: {fields['run']}. "
                    "Repeat those settings to resume it, or choose another output file."
                )
            scores: list[float] = arrays.pop("scores").tolist()
            self.trainer.restore(arrays)
        return scores

    def checkpoint(self, scores: list[float]) -> None:
        arrays = self.trainer.snapshot() | {"scores": np.array(scores, float)}
        CHECKPOINT.write_arrays(self.path, {"run": self.run}, arrays, compress=False)
        self.due = time.monotonic() + CHECKPOINT_SECONDS

    def finish(self, scores: list[float]) -> None:
        try:
            self.trainer.save(self.out)
        except PuzzlekitError:
            self.checkpoint(scores)  # so that the run is not lost
            raise
        self.path.unlink(missing_ok=True)


def track(
    scores: Iterable[float], games: int, name: str = "training", measure: str = "score"
) -> list[float]:
    """Collect the scores of your own training loop, with a live curve. Ctrl-C keeps them."""
    seen: list[float] = []

    def curve() -> plots.Plot:
        return plots.curves({name: seen}, y=f"mean {measure}", total=games)

    with Progress(name, whole("games", games, 1), "games", plot=curve) as progress:
        try:
            for score in scores:
                seen.append(score)
                progress.advance()
        except KeyboardInterrupt:
            announce(paragraph(f"Interrupted after {len(seen):,} of {games:,} games."))
    return seen
