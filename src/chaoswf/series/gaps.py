"""Where a series has values, and where it has gaps, which NaN marks."""

import numpy as np

from chaoswf.arrays import Floats, Integers


def last_known(x: Floats) -> Integers:
    """For each time, the latest time up to it that has a value; -1 if there is none."""
    return np.maximum.accumulate(np.where(np.isnan(x), -1, np.arange(len(x))))


def run_lengths(x: Floats) -> Integers:
    """For each time, how many values in a row end there; 0 in a gap."""
    times = np.arange(len(x))
    return times - np.maximum.accumulate(np.where(np.isnan(x), times, -1))


def stretches(values: Floats) -> Integers:
    """The start and stop of each run of values without a gap, a row each."""
    return np.flatnonzero(np.diff(np.isnan(values), prepend=True, append=True)).reshape(-1, 2)


def known_mean(values: Floats, axis: int = 0) -> Floats:
    """The mean of the values that are not NaN; NaN, with no warning, where there are none."""
    counts = np.count_nonzero(~np.isnan(values), axis=axis)
    return np.nansum(values, axis=axis) / np.where(counts > 0, counts, np.nan)
