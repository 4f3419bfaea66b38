"""A regression whose parameters may drift, as plain arrays for the recursion."""

from typing import NamedTuple

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.transfer.recursion import run
from chaoswf.transfer.smoother import smooth

# A regressor's size is judged by its first values, so that later data change no earlier estimate.
SIZING_VALUES = 32
MAX_PARAMETERS = 100


class Walks(NamedTuple):
    """How each parameter moves.

    With `memory` 0, it takes a random step. Otherwise its slope does, and it becomes
    `memory * parameter + slope`. `nvr` is the step's variance over that of the noise.
    """

    memory: Floats
    nvr: Floats

    @classmethod
    def constant(cls, count: int) -> "Walks":
        return cls(np.zeros(count), np.zeros(count))


class Paths(NamedTuple):
    """Estimates (time, parameter), and their variances as multiples of the noise variance."""

    estimates: Floats
    variances: Floats


class Pass(NamedTuple):
    """What one run through the data gives. Paths that were not asked for are empty."""

    filtered: Paths
    smoothed: Paths
    innovations: Floats  # y minus its prediction from earlier data; NaN in gaps.
    spreads: Floats  # Each innovation's standard deviation over that of the noise.
    variance: float  # Of the noise.
    log_likelihood: float  # Diffuse, with the noise variance concentrated out; up to a constant.


class Regression:
    """`y[t] = regressors[t] · theta[t] + noise`. A time with a NaN anywhere is skipped."""

    def __init__(self, y: Floats, regressors: Floats, instruments: Floats | None = None) -> None:
        self.count = regressors.shape[1]
        if self.count > MAX_PARAMETERS:
            raise ValueError(f"there are {self.count} regressors; the limit is {MAX_PARAMETERS}")
        blocks = [regressors] if instruments is None else [instruments, regressors]
        self.equations = np.ascontiguousarray(np.column_stack([*blocks, y]))
        self.known = ~np.isnan(self.equations @ np.ones(self.equations.shape[1]))
        self.sizes = np.array([self._size(column) for column in regressors.T])
        self.equations /= np.concatenate([*[self.sizes] * len(blocks), [1.0]])

    def filter(self, walks: Walks, forgetting: float = 1.0) -> Pass:
        return self._run(walks, forgetting, filtered=True, smoothed=False)

    def smooth(self, walks: Walks) -> Pass:
        return self._run(walks, 1.0, filtered=True, smoothed=True)

    def log_likelihood(self, walks: Walks) -> float:
        return self._run(walks, 1.0, filtered=False, smoothed=False).log_likelihood

    def _run(self, walks: Walks, forgetting: float, filtered: bool, smoothed: bool) -> Pass:
        length, width = self.equations.shape
        # Without noise a smoothed walk comes to rest, and the information about it overflows.
        memory = np.where((walks.nvr == 0) & (walks.memory < 1), 0.0, walks.memory)
        levels, size = _state_layout(memory)
        freedom = int(self.known.sum()) - size
        if freedom < 1:
            raise ValueError(f"{size} states need more than {freedom + size} points without gaps")
        nvr = walks.nvr * self.sizes**2
        forward, backward = self._paths(length * filtered), self._paths(length * smoothed)
        steps = np.zeros((length * smoothed, self.count, size + 2))
        innovations = np.tile([0.0, 1.0], (length, 1))
        rows = np.zeros((size + 1, size + width - self.count))
        model = levels, memory, nvr
        run(self.equations, self.known, *model, forgetting, *forward, steps, innovations, rows)
        if smoothed:
            root = np.linalg.inv(rows[:size, :size])
            smooth(root @ rows[:size, size], root @ root.T, steps, *model, *backward)

        for paths in (forward, backward):
            np.divide(paths.estimates, self.sizes, out=paths.estimates)
            np.divide(paths.variances, self.sizes**2, out=paths.variances)
        scaled, spreads = innovations.T
        variance = max(float(scaled @ scaled) / freedom, np.finfo(float).tiny.item())
        log_likelihood = -freedom * (np.log(2 * np.pi * variance) + 1) / 2 - np.log(spreads).sum()
        errors = np.where(self.known, scaled * spreads, np.nan)
        return Pass(forward, backward, errors, spreads, variance, float(log_likelihood))

    def _paths(self, length: int) -> Paths:
        return Paths(np.empty((length, self.count)), np.empty((length, self.count)))

    def _size(self, column: Floats) -> float:
        first = column[np.flatnonzero(self.known & (column != 0))[:SIZING_VALUES]]
        return float(np.abs(first).max()) if len(first) else 1.0


def _state_layout(memory: Floats) -> tuple[Integers, int]:
    """Where each parameter stands in the state, and the state's size."""
    widths = 1 + (memory > 0).astype(np.int64)
    return np.cumsum(widths) - widths, int(widths.sum())
