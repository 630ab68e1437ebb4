"""Running a PyTorch network: on which device, on how many threads, and on one position."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn

from puzzlekit.agents.deep.task import Inputs
from puzzlekit.core.errors import PuzzlekitError


@dataclass
class QValues:
    """A function from the inputs of one position to the network's values, both as NumPy arrays."""

    network: nn.Module
    device: str

    def __call__(self, inputs: Inputs) -> Inputs:
        batch_of_one = np.asarray(inputs, np.float32)[np.newaxis]
        with torch.inference_mode():
            outputs = self.network(torch.as_tensor(batch_of_one, device=self.device))
        values: Inputs = outputs.cpu().numpy()[0]
        return values


def device_for(wanted: str) -> str:
    """The device to train on. "auto" is a CUDA GPU if there is one, and otherwise the CPU."""
    present = {
        "cpu": True,
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available(),
    }
    if wanted == "auto":
        return "cuda" if present["cuda"] else "cpu"
    if not present[wanted]:
        raise PuzzlekitError(f"PyTorch finds no {wanted} device here. Try device=cpu.")
    return wanted


@contextlib.contextmanager
def one_thread() -> Iterator[None]:
    """Run PyTorch on one thread. That is faster for small networks, and repeats exactly."""
    usual = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(usual)
