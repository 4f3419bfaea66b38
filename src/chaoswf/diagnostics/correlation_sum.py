"""The correlation sum of Grassberger and Procaccia, for every dimension in one pass."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.compiled import kernel
from chaoswf.diagnostics.false_neighbours import MAX_M
from chaoswf.diagnostics.observations import Observations, padded_vectors, thinned
from chaoswf.neighbours.embedding import even_lags

PER_OCTAVE = 4
_SMALLEST_POWER = -12
RADII = 2.0 ** (_SMALLEST_POWER + np.arange(15 * PER_OCTAVE + 1) / PER_OCTAVE)
# Small radii need many vectors and large ones few, so each band of radii has a sample of its own.
_BAND_EDGES = (0.0, 1 / 32, 1 / 8, 1 / 2, RADII[-1])
_PAIRS_BY_BAND = (4e6, 4e6, 3e6, 5e5)
# A radius' index is the binary exponent of its fourth power, which the bits of a float hold.
_FIRST_EXPONENT = 1023 + PER_OCTAVE * _SMALLEST_POWER - 1


@dataclass(frozen=True, eq=False)
class CorrelationSum:
    """Arrays (m, radius): the share of pairs closer than the radius, and how many were counted."""

    shares: Floats
    pairs: Floats


def correlation_sum(series: Observations, tau: int, theiler: int) -> CorrelationSum:
    """`C(r)`: the share of pairs of vectors, over `theiler` apart in time, that are closer than r.

    Distances are Euclidean. NaN below the resolution, and where no pair is that close.
    """
    times = np.flatnonzero(~np.isnan(series.values))
    shells, pairs = np.zeros((2, MAX_M, len(RADII)))
    for (inner, outer), budget in zip(pairwise(_BAND_EDGES), _PAIRS_BY_BAND, strict=True):
        sample = thinned(times, _affordable_points(series.values[times], outer, budget))
        counts, total = _count_sample(series.values, sample, tau, theiler, outer)
        band = (inner < RADII) & (outer >= RADII)
        shells[:, band] = counts[:, band] / np.maximum(total, 1)[:, None]
        pairs[:, band] = counts.cumsum(axis=1)[:, band]
    shares = shells.cumsum(axis=1)
    return CorrelationSum(
        np.where((shares > 0) & (series.resolution <= RADII), shares, np.nan), pairs
    )


def _affordable_points(values: Floats, radius: float, budget: float) -> int:
    """How many points have about `budget` pairs that lie within `radius` in one coordinate."""
    sample = np.sort(values[thinned(np.arange(len(values)), 2000)])
    within = np.searchsorted(sample, sample + radius) - np.arange(len(sample))
    return int(np.sqrt(budget * len(sample) / within.mean()))


def _count_sample(
    x: Floats, times: Integers, tau: int, theiler: int, reach: float
) -> tuple[Integers, Integers]:
    """The pairs (m, radius) between each radius and the one before, and all pairs by m."""
    vectors = padded_vectors(x, times, even_lags(MAX_M, tau))
    complete = np.logical_and.accumulate(~np.isnan(vectors), axis=1)
    total = np.array([_pairs_apart(times[kept], theiler) for kept in complete.T])
    order = np.argsort(vectors[:, 0])
    columns = np.ascontiguousarray(vectors[order].T)
    ends = np.searchsorted(columns[0], columns[0] + reach)
    counts = np.zeros((MAX_M, len(RADII)), np.int64)
    partners, squares = np.empty(len(times), np.uint64), np.empty(len(times))
    _count_pairs(columns, times[order], ends, theiler, reach**2, partners, squares, counts)
    return counts, total


def _pairs_apart(times: Integers, theiler: int) -> int:
    return int(np.sum(len(times) - np.searchsorted(times, times + theiler, side="right")))


@kernel
def _count_pairs(
    columns: Floats, times: Integers, ends: Integers, theiler: int, limit: float,
    partners: Any, squares: Floats, counts: Integers,
) -> None:  # fmt: skip
    """Sorted by first coordinate, a point's partners follow it; each further one thins them out.

    A partner is always written and only sometimes kept, since a branch here would be a coin toss.
    """
    for i in range(len(times)):
        kept = 0
        for j in range(i + 1, ends[i]):
            partners[np.uint64(kept)], squares[np.uint64(kept)] = j, 0.0
            kept += abs(times[np.uint64(j)] - times[i]) > theiler
        for m in range(len(columns)):
            alive, kept, own = kept, 0, columns[m, i]
            for p in range(alive):
                partner = partners[np.uint64(p)]
                square = squares[np.uint64(p)] + (columns[m, partner] - own) ** 2
                partners[np.uint64(kept)], squares[np.uint64(kept)] = partner, square
                kept += square < limit  # False for NaN: an incomplete vector drops out here.
            for p in range(kept):
                exponent = np.float64(squares[np.uint64(p)] ** 2).view(np.int64) >> 52
                counts[m, max(int(exponent) - _FIRST_EXPONENT, 0)] += 1
