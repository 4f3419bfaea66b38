"""Counting the boxes that the attractor occupies, and the dimension that follows."""

from dataclasses import dataclass

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.diagnostics.correlation_dimension import slope_uncertainty
from chaoswf.diagnostics.estimate import Estimate, Range, refusal
from chaoswf.diagnostics.observations import Observations, thinned
from chaoswf.neighbours.embedding import complete_times, delay_vectors, even_lags

_DIVISIONS = np.rint(2 ** np.arange(10, 0.9, -0.5)).astype(np.int64)
BOX_SIZES = 1 / _DIVISIONS
_MAX_VECTORS = 200_000
_LARGEST_SIZE = 1 / 6
_REVISITED = 0.8
_MIN_SIZES = 5
_SHORTFALL, _EXCESS = 0.03, 0.1


@dataclass(frozen=True, eq=False)
class BoxCounts:
    """By size: the occupied boxes, and the share of them that both halves of the series visit."""

    occupied: Floats
    revisited: Floats
    span: float  # The range of the series, in standard deviations.
    m: int
    tau: int


def count_boxes(series: Observations, m: int, tau: int) -> BoxCounts:
    """Cut the range of each coordinate into equal parts. NaN for boxes below the resolution."""
    x, lags = series.values, even_lags(m, tau)
    low, span = np.nanmin(x), np.nanmax(x) - np.nanmin(x)
    vectors = (delay_vectors(x, thinned(complete_times(x, lags), _MAX_VECTORS), lags) - low) / span
    counts = np.full((2, len(BOX_SIZES)), np.nan)
    for i in np.flatnonzero((BOX_SIZES * span >= series.resolution) & (len(vectors) > 1)):
        boxes = _box_numbers(vectors, _DIVISIONS[i])
        occupied, *halves = (_distinct(part) for part in (boxes, *np.array_split(boxes, 2)))
        counts[:, i] = occupied, sum(halves) / occupied - 1
    return BoxCounts(counts[0], counts[1], span, m, tau)


def box_dimension(counts: BoxCounts, correlation: Estimate, sizes: Range | None) -> Estimate:
    """`-d log N / d log size`, over small boxes of which four in five are visited again.

    Counts converge slowly, and from below. So the sizes must lie where the correlation sum scales,
    and the slope must reach the correlation dimension, its lower bound. Noise inflates counts long
    before it bends that sum, so a slope over 10 % above it is refused too. Given `sizes` are used
    as they are.
    """
    if sizes is None and not correlation.found:
        return refusal("The correlation sum, which needs fewer points, shows no scaling region.")
    low, high = sizes or (correlation.fit_start / counts.span, _LARGEST_SIZE)
    usable = (counts.revisited >= (0 if sizes else _REVISITED)) & (low <= BOX_SIZES)
    usable &= high >= BOX_SIZES
    if usable.sum() < (3 if sizes else _MIN_SIZES):
        return refusal(
            "The given range holds fewer than three sizes of box."
            if sizes
            else "Too few points: they do not fill the boxes over two octaves of size."
        )
    x, y = -np.log(BOX_SIZES[usable]), np.log(counts.occupied[usable])
    slope = np.polyfit(x, y, 1)[0]
    if sizes is None and slope < (1 - _SHORTFALL) * correlation.value:
        return refusal(
            f"Too few points: the count's slope, {slope:.2f}, is still below the correlation "
            "dimension, its lower bound."
        )
    if sizes is None and slope > (1 + _EXCESS) * correlation.value:
        return refusal(
            f"The count's slope, {slope:.2f}, is far above the correlation dimension, "
            "as when noise fills the boxes."
        )
    by_octave = (y[2:] - y[:-2]) / (x[2:] - x[:-2])
    return Estimate(
        slope,
        slope_uncertainty(slope, np.std(by_octave), np.exp(np.ptp(x))),
        fit_start=BOX_SIZES[usable][0],
        fit_stop=BOX_SIZES[usable][-1],
        m=counts.m,
        tau=counts.tau,
    )


def _box_numbers(vectors: Floats, divisions: int) -> Integers:
    """A number for each vector's box; the series' maximum falls in the last box."""
    indices = np.minimum((vectors * divisions).astype(np.int64), divisions - 1)
    # Exact up to six coordinates. Beyond, the odd base wraps round and serves as a hash.
    return indices @ (1031 ** np.arange(vectors.shape[1]))


def _distinct(numbers: Integers) -> int:
    return 1 + int(np.count_nonzero(np.diff(np.sort(numbers))))
