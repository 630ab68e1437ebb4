"""The files of a training run: its output, and the checkpoint that stands in until it is done."""

import re
import time
from pathlib import Path

import numpy as np

from puzzlekit.arena.trainer import Trainer
from puzzlekit.core import moved
from puzzlekit.core.errors import FileError, PuzzlekitError
from puzzlekit.core.files import Format, writable

FORMAT = Format("checkpoint", 1)
SECONDS_BETWEEN = 120


class Checkpoints:
    """`run` is a text that names the game, the method, its settings and the seed."""

    def __init__(self, out: Path, run: str, trainer: Trainer) -> None:
        if out.exists():
            raise PuzzlekitError(f"{out} already exists. Choose another name, or remove it first.")
        self.out = out
        self.run = run
        self.trainer = trainer
        self.path = out.with_name(f"{out.name}.checkpoint")
        self._saved_at = time.monotonic()

    def resume(self) -> list[float]:
        """Restore the trainer from the checkpoint, if there is one. Returns the scores so far."""
        if not self.path.exists():
            if not writable(self.out.parent):  # better to find out now than in an hour
                raise PuzzlekitError(f"Cannot write to the folder of {self.out}.")
            return []
        fields, arrays = FORMAT.read_arrays(self.path)
        with FORMAT.reading(self.path):
            if _with_present_names(fields["run"]) != _with_present_names(self.run):
                raise FileError(
                    f"{self.path} is from another run: {fields['run']}. "
                    "Repeat those settings to resume it, or choose another output file."
                )
            scores: list[float] = arrays.pop("scores").tolist()
            self.trainer.restore(arrays)
        return scores

    def save(self, scores: list[float]) -> None:
        arrays = self.trainer.snapshot() | {"scores": np.array(scores, float)}
        FORMAT.write_arrays(self.path, {"run": self.run}, arrays, compress=False)
        self._saved_at = time.monotonic()

    def save_if_due(self, scores: list[float]) -> None:
        if time.monotonic() - self._saved_at > SECONDS_BETWEEN:
            self.save(scores)

    def finish(self, scores: list[float]) -> None:
        """Write the output, and remove the checkpoint."""
        try:
            self.trainer.save(self.out)
        except PuzzlekitError:
            self.save(scores)  # so that the run is not lost
            raise
        self.path.unlink(missing_ok=True)


def _with_present_names(run: str) -> str:
    """A checkpoint from an earlier release may name a setting that has since been renamed."""
    return re.sub(r"\w+", lambda word: moved.SETTINGS.get(word[0], word[0]), run)
