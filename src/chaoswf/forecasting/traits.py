"""Plain facts about a series that decide which forecasts make sense for it."""

import numpy as np

from chaoswf.arrays import Floats
from chaoswf.models.period import without_line


def line_share(x: Floats) -> float:
    """The share of the variance that a straight line explains."""
    return float(1 - np.var(without_line(x)[~np.isnan(x)]) / np.nanvar(x))


def has_trend(x: Floats) -> bool:
    """Whether a line explains enough to be worth the risk of extending it."""
    return line_share(x) > 0.15


def is_peaked(x: Floats) -> bool:
    """Whether the series rests on a floor and rises from it in peaks, as its skewness shows."""
    return bool(np.nanmean((x - np.nanmean(x)) ** 3) > 0.4 * np.nanstd(x) ** 3)


def lower_limit(x: Floats) -> float:
    """The least credible value: above zero for a positive quantity, and zero for a count.

    There is none for a series with negative values, or for one on a straight line down to them.
    """
    known = x[~np.isnan(x)]
    if known.min() < 0 or (known[-1] < known[0] and line_share(x) > 0.95):
        return -np.inf
    return float(known.min() / 10)
