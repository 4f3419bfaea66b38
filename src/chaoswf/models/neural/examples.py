"""The rows that a network learns from."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.models.neural.cells import Array


class Examples(NamedTuple):
    """Windows (row, step, input) and their targets (row, output). A NaN target is not scored."""

    windows: Array
    targets: Array

    def take(self, rows: Integers | slice) -> "Examples":
        return Examples(self.windows[rows], self.targets[rows])

    def stacked(self, size: int) -> "Examples":
        """As batches along a new first axis. Rows with no target fill up the last."""
        spare = -len(self.targets) % size
        windows = np.pad(self.windows, [(0, spare), (0, 0), (0, 0)])
        targets = np.pad(self.targets, [(0, spare), (0, 0)], constant_values=np.nan)
        return Examples(*(a.reshape(-1, size, *a.shape[1:]) for a in (windows, targets)))

    def batches(self, size: int) -> Iterator["Examples"]:
        """Batches of one shape, so that one compiled function serves any amount of data."""
        return map(Examples, *self.stacked(size))

    def astype(self, dtype: type) -> "Examples":
        return Examples(self.windows.astype(dtype), self.targets.astype(dtype))


class Scale(NamedTuple):
    """The map that takes the range of some values to [0, 1]."""

    low: float
    span: float

    @classmethod
    def of(cls, values: Floats) -> "Scale":
        low, high = float(np.nanmin(values)), float(np.nanmax(values))
        return cls(low, high - low)

    def apply(self, values: Floats) -> Floats:
        return (values - self.low) / (self.span or 1.0)

    def undo(self, values: Floats) -> Floats:
        return self.low + self.span * values
