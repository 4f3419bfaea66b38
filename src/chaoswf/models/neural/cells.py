"""What a network computes. The same lines run on JAX in training and on NumPy in forecasting."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import prod
from operator import matmul
from typing import Any, NamedTuple

import numpy as np

from chaoswf.arrays import Floats

Array = Any  # NumPy's or JAX's
State = tuple[Array, Array]  # a layer's output, and its memory
# As `jax.lax.scan`: (advance, state, drives) -> the last state, and what each step gave out.
Scan = Callable[[Callable[[State, Array], tuple[State, Array]], State, Array], tuple[State, Array]]
Product = Callable[[Array, Array], Array]  # of signals and a matrix of weights


class Layer(NamedTuple):
    """The drive of the units is `input @ incoming + previous output @ recurrent + bias`."""

    incoming: Array
    recurrent: Array
    bias: Array


class Weights(NamedTuple):
    layers: tuple[Layer, ...]
    readout: Array
    offset: Array


@dataclass(frozen=True)
class Architecture:
    """Recurrent layers, whose last output feeds a linear readout."""

    cell: str  # "tanh" or "lstm"
    inputs: int
    units: int
    layers: int
    outputs: int

    @property
    def drives(self) -> int:
        """Values that drive a layer at each step. An LSTM's four gates lie side by side."""
        return self.units * (4 if self.cell == "lstm" else 1)

    @property
    def shapes(self) -> list[tuple[int, ...]]:
        """The arrays of `Weights`, in the order in which a flat vector holds them."""
        shapes: list[tuple[int, ...]] = []
        for width in [self.inputs] + [self.units] * (self.layers - 1):
            shapes += [(width, self.drives), (self.units, self.drives), (self.drives,)]
        return [*shapes, (self.units, self.outputs), (self.outputs,)]

    @property
    def size(self) -> int:
        return sum(map(prod, self.shapes))

    def unpack(self, flat: Array) -> Weights:
        bounds = pairwise(accumulate(map(prod, self.shapes), initial=0))
        parts = [flat[a:b].reshape(s) for (a, b), s in zip(bounds, self.shapes, strict=True)]
        layers = tuple(Layer(*parts[i : i + 3]) for i in range(0, 3 * self.layers, 3))
        return Weights(layers, *parts[-2:])

    def initial_weights(self, random: np.random.Generator) -> Floats:
        """Keras's defaults: Glorot's uniform, orthogonal recurrence, and forget gates ajar."""
        flat = np.zeros(self.size)
        weights = self.unpack(flat)
        for matrix in [*(layer.incoming for layer in weights.layers), weights.readout]:
            matrix[:] = random.uniform(-1, 1, matrix.shape) * np.sqrt(6 / sum(matrix.shape))
        for layer in weights.layers:
            q, r = np.linalg.qr(random.normal(size=layer.recurrent.T.shape))
            layer.recurrent[:] = (q * np.sign(np.diag(r))).T
            if self.cell == "lstm":
                layer.bias[self.units : 2 * self.units] = 1
        return flat


def plain_scan(advance: Any, state: State, drives: Array) -> tuple[State, Array]:
    """`jax.lax.scan` as a Python loop."""
    outputs = []
    for drive in drives:
        state, output = advance(state, drive)
        outputs.append(output)
    return state, drives.__array_namespace__().stack(outputs)


def forward(
    cell: str,
    weights: Weights,
    windows: Array,
    scan: Scan = plain_scan,
    nudges: list[Array] | None = None,
    product: Product = matmul,
) -> tuple[Array, list[Array]]:
    """Outputs (row, output) for windows (row, step, input), each started from a state of zero.

    Also gives the signals (step, row, unit) that enter the first layer and leave each one. A nudge
    is added to its layer's drive; the derivatives by the nudges give those by all the weights.
    """
    signals = [windows.swapaxes(0, 1)]
    for depth, layer in enumerate(weights.layers):
        drives = product(signals[-1], layer.incoming) + layer.bias
        if nudges is not None:
            drives = drives + nudges[depth]
        signals.append(_run_layer(_CELLS[cell], layer.recurrent, drives, scan, product))
    return product(signals[-1][-1], weights.readout) + weights.offset, signals


def _run_layer(cell: Any, recurrent: Array, drives: Array, scan: Scan, product: Product) -> Array:
    def advance(state: State, drive: Array) -> tuple[State, Array]:
        state = cell(drive + product(state[0], recurrent), state[1])
        return state, state[0]

    # The first step has no previous output to multiply.
    first = cell(drives[0], 0.0)
    if len(drives) == 1:
        return first[0][None]
    _, later = scan(advance, first, drives[1:])
    return drives.__array_namespace__().concat([first[0][None], later])


def _tanh_cell(drive: Array, _: Array) -> State:
    output = drive.__array_namespace__().tanh(drive)
    return output, output


def _lstm_cell(drive: Array, memory: Array) -> State:
    xp = drive.__array_namespace__()
    admit, keep, candidate, emit = xp.split(drive, 4, axis=1)

    def gate(z: Array) -> Array:
        return 0.5 + 0.5 * xp.tanh(0.5 * z)  # the logistic function, which cannot overflow so

    memory = gate(keep) * memory + gate(admit) * xp.tanh(candidate)
    return gate(emit) * xp.tanh(memory), memory


_CELLS = {"tanh": _tanh_cell, "lstm": _lstm_cell}
