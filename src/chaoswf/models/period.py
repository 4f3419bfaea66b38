"""Finding the period of a series."""

import numpy as np

from chaoswf.arrays import Booleans, Floats


def without_line(x: Floats) -> Floats:
    """The series less its least-squares line, with zeros in its gaps."""
    times = np.flatnonzero(~np.isnan(x))
    t, values = times - times.mean(), x[times] - x[times].mean()
    residuals = np.zeros(len(x))
    residuals[times] = values - t * (t @ values) / max(t @ t, 1)
    return residuals


def find_period(x: Floats, suggested: tuple[float, ...] = ()) -> int:
    """The lag at which the series best repeats itself; 1 if its autocorrelation has no peak.

    Only lags past the first trough of the autocorrelation count. Of those whose mean squared
    difference is nearly the least, a `suggested` one is taken, and otherwise the first dip.
    """
    differences = _mean_squared_differences(without_line(x), ~np.isnan(x))
    middle = differences[1:-1]
    dips = 1 + np.flatnonzero((middle < differences[:-2]) & (middle <= differences[2:]))
    whole = [round(period) for period in suggested if 2 <= period < len(differences)]
    # Dips before the series has once gone out of step are ripples on a slow rise.
    dips = dips[dips > np.argmax(differences >= differences.mean())]
    if dips.size == 0:
        return whole[0] if whole else 1
    least = differences[dips].min()
    good = least + 0.1 * min(least + 0.1 * differences.mean(), differences.mean() - least)
    if whole and differences[best := min(whole, key=differences.__getitem__)] <= 1.5 * good:
        return best
    first = dips[np.argmax(differences[dips] <= max(good, least))]
    nearby = dips[(dips >= first) & (dips < 1.25 * first)]
    return int(nearby[np.argmin(differences[nearby])])


def time_scale(x: Floats) -> int:
    """The first lag at which the autocorrelation, without the trend, is down to a half."""
    known = ~np.isnan(x)
    residuals = without_line(x)
    apart = _mean_squared_differences(residuals, known) >= np.mean(residuals[known] ** 2)
    return max(1, int(np.argmax(apart)))


def _mean_squared_differences(x: Floats, known: Booleans) -> Floats:
    """`mean((x[t + lag] - x[t])^2)` over known pairs, for lags up to half the length."""
    size = 1 << (3 * len(x) // 2 + 2).bit_length()
    values, squares, present = (np.fft.rfft(a, size) for a in (x, x * x, known.astype(float)))
    lags = len(x) // 2 + 2
    sums = np.fft.irfft(2 * (squares * present.conj()).real - 2 * np.abs(values) ** 2)[:lags]
    pairs = np.rint(np.fft.irfft(np.abs(present) ** 2)[:lags])
    return np.where(pairs > 0, np.maximum(sums, 0) / np.maximum(pairs, 1), 2 * np.mean(x * x))
