"""Delay vectors. An embedding is an array of lags: `v(t) = x[t - lags]`."""

import numpy as np

from chaoswf.arrays import Floats, Integers


def even_lags(m: int, tau: int) -> Integers:
    """The lags 0, tau, ..., (m - 1) tau."""
    return np.arange(m, dtype=np.int64) * tau


def delay_vectors(x: Floats, times: Integers, lags: Integers) -> Floats:
    """One row for each time, which must not come before the largest lag."""
    return x[times[:, None] - lags]


def complete_times(x: Floats, lags: Integers, start: int = 0, stop: int | None = None) -> Integers:
    """The times from `start` up to, but not including, `stop` whose vector touches no gap."""
    times = np.arange(max(start, lags.max()), len(x) if stop is None else stop)
    gaps = np.isnan(x)
    if gaps.any():
        for lag in lags:
            times = times[~gaps[times - lag]]
    return times
