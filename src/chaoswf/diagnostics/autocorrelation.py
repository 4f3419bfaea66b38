"""The autocorrelation, and the lags at which it falls to a level."""

import numpy as np

from chaoswf.arrays import Floats
from chaoswf.diagnostics.estimate import Estimate, refusal


def largest_lag(length: int) -> int:
    return min(length // 4, max(1000, length // 20))


def autocorrelation(values: Floats, max_lag: int) -> Floats:
    """`(1 - lag / N) mean(x[t] x[t + lag])` of a standardised series, for lags 0 to `max_lag`.

    The mean is over the pairs that miss every gap; NaN at a lag that has none.
    """
    known = ~np.isnan(values)
    lags = np.arange(max_lag + 1)
    sums = _lagged_sums(np.where(known, values, 0), max_lag)
    if known.all():
        return sums / sums[0]
    pairs = np.rint(_lagged_sums(known.astype(float), max_lag))
    return (1 - lags / len(values)) * sums / np.where(pairs > 0, pairs, np.nan)


def first_lag_below(curve: Floats, level: float, count: int) -> Estimate:
    """The first lag at or below `level`, for a series of `count` values.

    The uncertainty is Bartlett's standard error over the curve's rate of fall, and at least half
    a sample.
    """
    below = np.flatnonzero(curve <= level + 1e-9)  # A sine meets zero exactly, but for rounding.
    if below.size == 0:
        return refusal(
            f"None found: the autocorrelation stays above {level:.2g} up to lag {len(curve) - 1}."
        )
    lag = int(below[0])
    error = np.sqrt((2 * np.nansum(curve[:lag] ** 2) - 1) / count)
    approach = np.flatnonzero(curve[:lag] > level + error)
    return Estimate(lag, max(0.5, float(lag - 1 - approach.max(initial=0))))


def _lagged_sums(values: Floats, max_lag: int) -> Floats:
    size = 1 << (len(values) + max_lag).bit_length()
    return np.fft.irfft(np.abs(np.fft.rfft(values, size)) ** 2)[: max_lag + 1]
