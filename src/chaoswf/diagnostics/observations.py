"""A series as every measure sees it: free of its units and offset, and aware of its resolution."""

from dataclasses import dataclass

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.neighbours.embedding import delay_vectors
from chaoswf.neighbours.repeats import without_surplus_repeats
from chaoswf.neighbours.tree import Library
from chaoswf.series.checks import require_variation
from chaoswf.series.quantisation import grid_step

MIN_POINTS = 50
# More vectors than this would only slow a search down.
MAX_LIBRARY = 100_000
# Finer detail may be rounding: that of float32, or of a large offset.
_FINEST_RESOLUTION = 1e-6


@dataclass(frozen=True, eq=False)
class Observations:
    """Values of mean 0 and variance 1, NaN in gaps; no scale below `resolution` means anything."""

    values: Floats
    resolution: float
    count: int


def standardise(x: Floats) -> Observations:
    require_variation(x)
    count = int(np.count_nonzero(~np.isnan(x)))
    if count < MIN_POINTS:
        raise ValueError(f"x has {count} values; diagnostics need at least {MIN_POINTS}")
    step = grid_step(x)
    values = x - np.nanmin(x)
    # Whole steps are the same numbers in any units, so ties fall the same way.
    values = np.rint(values / step) if step else values / np.nanmax(values)
    spread = float(np.nanstd(values))
    resolution = max(1 / spread if step else 0.0, _FINEST_RESOLUTION)
    return Observations((values - np.nanmean(values)) / spread, resolution, count)


def thinned(times: Integers, count: int) -> Integers:
    """At most `count` of the times: one from each equal share, so as to beat with no period."""
    if len(times) <= count:
        return times
    edges = np.arange(count + 1) * len(times) // count
    return times[np.random.default_rng(0).integers(edges[:-1], edges[1:])]


def padded_vectors(values: Floats, times: Integers, lags: Integers) -> Floats:
    """Delay vectors in which a coordinate from before the series is NaN, like one in a gap."""
    return delay_vectors(np.r_[np.full(lags.max(), np.nan), values], times + lags.max(), lags)


def moving_average(values: Floats, width: int, least: int) -> Floats:
    """The mean of the known values among each `width` in a row; NaN if under `least` are known."""
    if width == 1:
        return values
    known = ~np.isnan(values)
    sums, counts = (np.cumsum(np.r_[0, part]) for part in (np.where(known, values, 0), known))
    counts = counts[width:] - counts[:-width]
    return (sums[width:] - sums[:-width]) / np.where(counts >= least, counts, np.nan)


def library_of(x: Floats, lags: Integers, times: Integers, k: int, theiler: int) -> Library:
    """A library in which to find k neighbours from outside the Theiler window.

    A search ranks every tie, so a vector keeps only as many repeats as could be needed.
    """
    needed, dependable = k + 2 * theiler + 1, np.ones(len(x), bool)
    return Library(x, lags, without_surplus_repeats(x, lags, times, needed, dependable))
