"""Run a game's training method: with a live curve, checkpoints, and a safe Ctrl-C."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlekit.arena import partial, statistics, stopping
from puzzlekit.arena.checkpoints import Checkpoints
from puzzlekit.arena.trainer import Trainer
from puzzlekit.core import interrupts
from puzzlekit.core.errors import PuzzlekitError, whole
from puzzlekit.core.files import PathLike
from puzzlekit.core.interrupts import held_ending, held_interrupt
from puzzlekit.core.settings import build, parse_spec, spec_of
from puzzlekit.draw import plots
from puzzlekit.draw.live import Progress, announce
from puzzlekit.draw.markup import Html, Shown, paragraph
from puzzlekit.game import Agent, AnyGame, as_game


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
        plot = plots.curves({self._name: self.scores}, f"training {self._unit}", y)
        return partial.plot(plot) if self.interrupted else plot

    def summary(self) -> Html:
        last = self.scores[-max(1, len(self.scores) // 10) :]
        how = "was interrupted after" if self.interrupted else "trained for"
        caveat = ", so this result is partial" if self.interrupted else ""
        mean = statistics.mean_of(self._measure, last)
        return paragraph(
            f"{self._name} {how} {len(self.scores):,} {self._unit}{caveat}. "
            f"Mean {self._measure} in the last {len(last):,}: {mean}."
        )

    def _ipython_display_(self) -> None:
        announce(self.summary())
        announce(self.plot())


class Scores(list[float]):
    """What `track` returns: a list of the score of each game."""

    interrupted = False


class PartialScores(Scores):
    """The scores of a loop that was stopped. They say so when they are printed or plotted."""

    interrupted = True

    def __repr__(self) -> str:
        return f"{super().__repr__()}, from a partial run"


@stopping.stoppable()
def train(
    game: AnyGame | str, method: str, *, seed: int = 0, out: PathLike | None = None, **settings: Any
) -> Training:
    """Train with one of the game's methods. Ctrl-C stops it and keeps what it has learned.

    With `out`, the result is saved there, and the same call resumes a run that was interrupted,
    or whose terminal was closed.
    """
    game = as_game(game)
    seed = whole("seed", seed)
    name, written = parse_spec(method)
    what = f"{game.name} training method"
    trainer: Trainer = build(what, game.trainers, name, written | settings, game, seed)
    scores: list[float] = []
    try:
        with interrupts.unwrapped():
            if out is None:
                stopped = _train_in_memory(name, trainer, scores)
            else:
                method = spec_of(name, trainer.settings)
                run = f"{spec_of(game.name, game.options)} {method} --seed {seed}"
                stopped = _train_to_file(
                    name, trainer, scores, Checkpoints(Path(out), run, trainer)
                )
    except KeyboardInterrupt:
        # A second press breaks off a step. That is not fit for a checkpoint, but it can play.
        if not stopping.in_cell() or len(scores) in (0, trainer.steps):
            raise
        stopped = True
    if stopped:
        how_far = f"{len(scores):,} of {trainer.steps:,} {trainer.unit}"
        stopping.end_cell(how_far, is_partial=len(scores) < trainer.steps)
    return Training(
        trainer.agent(),
        trainer.learned,
        np.array(scores, float),
        interrupted=len(scores) < trainer.steps,
        _name=name,
        _unit=trainer.unit,
        _measure=trainer.measure,
    )


def _train_in_memory(name: str, trainer: Trainer, scores: list[float]) -> bool:
    """Train, and add to `scores`. Returns whether Ctrl-C came."""
    with held_interrupt() as interrupted:
        _take_steps(name, trainer, scores, interrupted)
    return interrupted()


def _train_to_file(
    name: str, trainer: Trainer, scores: list[float], checkpoints: Checkpoints
) -> bool:
    """Train with checkpoints, and add to `scores`. Returns whether Ctrl-C came."""
    scores += checkpoints.resume()
    with held_ending() as ending, held_interrupt() as interrupted:
        try:
            _take_steps(name, trainer, scores, lambda: interrupted() or ending(), checkpoints)
        except (PuzzlekitError, OSError):
            # A terminal that closes takes the workers and the progress bar with it.
            if not ending():
                raise
        if len(scores) == trainer.steps:
            checkpoints.finish(scores)
        else:
            checkpoints.save(scores)
    return interrupted()


def _take_steps(
    name: str,
    trainer: Trainer,
    scores: list[float],
    must_stop: Callable[[], bool],
    checkpoints: Checkpoints | None = None,
) -> None:
    """Train, with a live curve, and add the score of each step to `scores`."""

    def curve() -> plots.Plot:
        x = f"training {trainer.unit}"
        return plots.curves({name: scores}, x, f"mean {trainer.measure}", total=trainer.steps)

    with Progress(name, trainer.steps, trainer.unit, len(scores), curve) as progress:
        while len(scores) < trainer.steps and not must_stop():
            scores.append(trainer.step(len(scores)))
            progress.advance()
            if checkpoints:
                checkpoints.save_if_due(scores)


@stopping.stoppable()
def track(
    scores: Iterable[float], games: int, name: str = "training", measure: str = "score"
) -> Scores:
    """Collect the scores of your own training loop, with a live curve. Ctrl-C keeps them."""
    seen: list[float] = []

    def curve() -> plots.Plot:
        return plots.curves({name: seen}, y=f"mean {measure}", total=games)

    try:
        with (
            interrupts.unwrapped(),
            Progress(name, whole("games", games, 1), "games", plot=curve) as progress,
        ):
            for score in scores:
                stopping.raise_if_stopped()  # as when the loop itself calls `evaluate`
                seen.append(score)
                progress.advance()
    except KeyboardInterrupt:
        stopping.report_partial(f"{len(seen):,} of {games:,} games")
        return PartialScores(seen)
    return Scores(seen)
