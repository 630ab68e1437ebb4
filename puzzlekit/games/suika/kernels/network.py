"""The value network's forward pass. One small network reads each circle, and its outputs are added.

a circle's inputs --> 32 ReLU units --> 32 ReLU units --> one number
"""

from typing import NamedTuple

import numpy as np

from puzzlekit.core.compiled import kernel
from puzzlekit.games.suika.kernels import circle_inputs
from puzzlekit.games.suika.kernels.geometry import Floats32
from puzzlekit.games.suika.rules import CircleArray, Floats

UNITS = 32


class Layer(NamedTuple):
    """A hidden layer, with room for its outputs."""

    weights: Floats32  # [input, unit]
    biases: Floats32
    outputs: Floats32


class Network(NamedTuple):
    """A value network as kernels take it. They write in it, so threads may not share one."""

    inputs: Floats32  # room for a row for each circle
    first: Layer
    second: Layer
    output_weights: Floats32


# Stands for no network. With None, numba would compile the planner's kernels a second time.
_MATRIX = np.empty((0, 0), np.float32)
_VECTOR = np.empty(0, np.float32)
_LAYER = Layer(_MATRIX, _VECTOR, _VECTOR)
EMPTY_NETWORK = Network(_MATRIX, _LAYER, _LAYER, _VECTOR)


@kernel
def value(network: Network, circles: CircleArray, radii: Floats, height: int, held: int) -> float:
    """The network's value of a pile. `held` is the type to drop next, or NO_TYPE if unknown."""
    circle_inputs.describe(circles, radii, height, held, network.inputs)
    total = 0.0
    for index in range(len(circles)):
        _forward(network.first, network.inputs[index])
        _forward(network.second, network.first.outputs)
        for unit in range(UNITS):
            total += network.second.outputs[unit] * network.output_weights[unit]
    return total


@kernel
def _forward(layer: Layer, inputs: Floats32) -> None:
    """outputs = ReLU(inputs @ weights + biases)"""
    outputs = layer.outputs
    for unit in range(UNITS):
        outputs[unit] = layer.biases[unit]
    for index in range(len(inputs)):
        activation = inputs[index]
        if activation != 0:  # about half are 0
            for unit in range(UNITS):
                outputs[unit] += activation * layer.weights[index, unit]
    for unit in range(UNITS):
        outputs[unit] = max(outputs[unit], np.float32(0))
