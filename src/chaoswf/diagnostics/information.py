"""The mutual information between a series and its own future, and its first minimum."""

from dataclasses import dataclass

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.compiled import kernel
from chaoswf.diagnostics.estimate import Estimate, refusal
from chaoswf.diagnostics.observations import Observations, thinned

_MAX_BINS = 32
_MAX_PAIRS = 40_000
_FIRST_LAGS, _LAST_LAG = 200, 10_000
# This share of the values at each end goes to the outer bins, or a spike would empty the rest.
_TAIL = 0.001
_CLEAR_IN_ERRORS = 10


@dataclass(frozen=True, eq=False)
class Information:
    """Nats by lag, NaN past the lags that were needed; `error` is the scatter of independence."""

    curve: Floats
    error: float


def mutual_information(series: Observations, max_lag: int, needed: int) -> Information:
    """`sum(p_ij ln(p_ij / (p_i p_j)))` over bins of equal width, up to lag `needed` or so."""
    bins = int(np.clip(np.sqrt(series.count / 10), 4, _MAX_BINS))
    labels = bin_labels(series, bins)
    times = thinned(np.flatnonzero(labels < bins), _MAX_PAIRS)
    curve = np.full(max_lag + 1, np.nan)
    for lag in range(min(max(needed, _FIRST_LAGS), max_lag, _LAST_LAG) + 1):
        starts = times[: np.searchsorted(times, len(labels) - lag)]
        curve[lag] = _information(_joint_counts(labels, starts, lag, bins + 1)[:bins, :bins])
    # For independent values, 2 n I is chi-squared with (bins - 1)^2 degrees of freedom.
    return Information(curve, (bins - 1) / (np.sqrt(2) * len(times)))


def bin_labels(series: Observations, bins: int) -> Integers:
    """The bin of each value, from 0 to `bins - 1`; a gap is labelled `bins`."""
    low, high = np.nanquantile(series.values, [_TAIL, 1 - _TAIL], method="nearest")
    # Half a step beyond the outer levels, so that a coarse grid's levels sit inside bins.
    position = (series.values - low + series.resolution / 2) / (high - low + series.resolution)
    labels = np.clip(np.floor(position * bins), 0, bins - 1)
    return np.where(np.isnan(labels), bins, labels).astype(np.int64)


def first_minimum(information: Information) -> Estimate:
    """The first local minimum from which the curve clearly rises before it clearly falls.

    The rise must come within four times the lag, so a curve that only sinks to its floor, as a
    map's does, has no minimum. The uncertainty is half the width of the dip.
    """
    curve, clear = information.curve, _CLEAR_IN_ERRORS * information.error
    for lag in 1 + np.flatnonzero((curve[1:-1] < curve[:-2]) & (curve[1:-1] <= curve[2:])):
        change = curve[: 4 * lag + 1] - curve[lag]
        rises = lag + np.flatnonzero(change[lag:] > clear)
        # Bins leave ripples on the way down, so the dip must hold for a quarter of its lag too.
        if rises.size and not (change[lag : max(rises[0], 5 * lag // 4 + 2)] < -clear).any():
            return Estimate(int(lag), np.count_nonzero(change[: rises[0]] <= clear) / 2)
    last = np.flatnonzero(~np.isnan(curve))[-1]
    return refusal(f"None found: the mutual information has no clear minimum up to lag {last}.")


def _information(counts: Integers) -> float:
    total = counts.sum()
    if total == 0:
        return np.nan
    seen = counts > 0
    independent = np.outer(counts.sum(axis=1), counts.sum(axis=0))[seen] / total
    return counts[seen] @ np.log(counts[seen] / independent) / total


@kernel
def _joint_counts(labels: Integers, times: Integers, lag: int, size: int) -> Integers:
    counts = np.zeros((size, size), np.int64)
    for t in times:
        counts[labels[t], labels[t + lag]] += 1
    return counts
