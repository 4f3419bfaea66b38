"""A regression whose parameters may drift, as plain arrays for the recursion."""

from typing import NamedTuple

import numpy as np

from chaoswf.arrays import Floats
from chaoswf.transfer.recursion import Dynamics, Knowledge, Trace, run
from chaoswf.transfer.smoother import smooth

# Of each parameter at the start, for a regressor of unit size, as a multiple of the noise variance.
PRIOR_VARIANCE = 1e10
# A regressor's size is judged by its first values, so that later data change no earlier estimate.
SIZING_VALUES = 32
MAX_PARAMETERS = 100
MAX_VALUES = 500_000_000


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
    variance: float  # Of the noise.
    log_likelihood: float  # Diffuse, with the noise variance concentrated out; up to a constant.


class Regression:
    """`y[t] = regressors[t] · theta[t] + noise`. A time with a NaN anywhere is skipped.

    Instruments and forgetting are for constant parameters only.
    """

    def __init__(self, y: Floats, regressors: Floats, instruments: Floats | None = None) -> None:
        self.y, self.regressors = np.ascontiguousarray(y), np.ascontiguousarray(regressors)
        self.instruments = None if instruments is None else np.ascontiguousarray(instruments)
        self.count = regressors.shape[1]
        self.usable = ~np.isnan(self.regressors @ np.ones(self.count) + y)
        self.sizes = np.array([self._size(column) for column in regressors.T])

    def filter(self, walks: Walks, forgetting: float = 1.0) -> Pass:
        return self._run(walks, forgetting, filtered=True, smoothed=False)

    def smooth(self, walks: Walks) -> Pass:
        return self._run(walks, 1.0, filtered=True, smoothed=True)

    def log_likelihood(self, walks: Walks) -> float:
        return self._run(walks, 1.0, filtered=False, smoothed=False).log_likelihood

    def _run(self, walks: Walks, forgetting: float, filtered: bool, smoothed: bool) -> Pass:
        model, length = self._dynamics(walks, forgetting), len(self.y)
        size = len(model.priors)
        freedom = np.count_nonzero(self.usable) - size
        if freedom < 1:
            raise ValueError(f"{size} states need more than {freedom + size} points without gaps")
        if (values := length * self.count * (4 + smoothed * size)) > MAX_VALUES:
            raise ValueError(f"the paths would take {values:,} values; the limit is {MAX_VALUES:,}")
        forward, backward = self._paths(length * filtered), self._paths(length * smoothed)
        steps = np.zeros((length * smoothed, self.count, size + 2))
        trace = Trace(np.zeros(length), np.ones(length), *forward, steps)
        known, work = _prior(model, 1 + (self.instruments is not None)), np.zeros((2, size))
        instruments = self.regressors if self.instruments is None else self.instruments
        data = self.y, self.regressors, instruments, self.usable
        run(*data, model, known, trace, _prior(model, 1), work)
        if smoothed:
            inverse = np.linalg.inv(known.rows[:size, :size])
            covariance = inverse * known.variances[:size] @ inverse.T
            smooth(inverse @ known.rows[:size, size], covariance, steps, model, *backward, work)

        innovations, spreads = trace.innovations, trace.spreads
        variance = float(innovations / spreads @ innovations / freedom + np.finfo(float).tiny)
        deviance = freedom * (np.log(2 * np.pi * variance) + 1) + np.log(spreads).sum()
        innovations[~self.usable] = np.nan
        return Pass(forward, backward, innovations, variance, float(-deviance / 2))

    def _dynamics(self, walks: Walks, forgetting: float) -> Dynamics:
        # Without noise a smoothed walk comes to rest, and the variance about it underflows.
        memory = np.where((walks.nvr == 0) & (walks.memory < 1), 0.0, walks.memory)
        widths = 1 + (memory > 0).astype(np.int64)
        priors = np.repeat(PRIOR_VARIANCE / self.sizes**2, widths)
        return Dynamics(np.cumsum(widths) - widths, memory, walks.nvr, priors, float(forgetting))

    def _paths(self, length: int) -> Paths:
        return Paths(np.empty((length, self.count)), np.empty((length, self.count)))

    def _size(self, column: Floats) -> float:
        for stop in (4 * SIZING_VALUES, len(column)):  # Seldom need the whole column be read.
            values = column[:stop][self.usable[:stop] & (column[:stop] != 0)]
            if len(values) >= SIZING_VALUES:
                break
        return float(np.abs(values[:SIZING_VALUES]).max()) if len(values) else 1.0


def _prior(model: Dynamics, blocks: int) -> Knowledge:
    """`s = 0`, very weakly; in two blocks of columns if there are instruments."""
    size = len(model.priors)
    rows = np.hstack([*[np.eye(size + 1, size)] * blocks, np.zeros((size + 1, 1))])
    return Knowledge(rows, np.append(model.priors, 1.0))
