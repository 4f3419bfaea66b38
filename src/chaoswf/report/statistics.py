"""Averages, quantiles and confidence intervals over samples, some of which may be NaN."""

from typing import NamedTuple

import numpy as np
import xarray as xr

from chaoswf.arrays import Floats
from chaoswf.series.gaps import known_mean

BAND = (0.1, 0.9)
CONFIDENCE = 0.95


class Spread(NamedTuple):
    """The centre of some samples, and the quantiles `BAND` around it."""

    mean: Floats
    median: Floats
    low: Floats
    high: Floats


class Interval(NamedTuple):
    """An estimate and its confidence interval, whose ends are NaN if there is none."""

    value: float
    low: float
    high: float


def spread(samples: Floats, axis: int) -> Spread:
    """Summarise along `axis`. One sort serves all quantiles, where `nanquantile` would loop."""
    ordered = np.sort(np.moveaxis(samples, axis, -1))
    last = np.maximum(np.count_nonzero(~np.isnan(ordered), -1, keepdims=True) - 1, 0)
    ranks = last * np.array([0.5, *BAND])
    below = np.take_along_axis(ordered, np.floor(ranks).astype(int), -1)
    above = np.take_along_axis(ordered, np.ceil(ranks).astype(int), -1)
    median, low, high = np.moveaxis(below + ranks % 1 * (above - below), -1, 0)
    return Spread(known_mean(samples, axis), median, low, high)


def mean_interval(samples: Floats) -> Interval:
    """The mean of independent samples, with Student's interval. That takes two or more."""
    from scipy.special import stdtrit

    known = samples[~np.isnan(samples)]
    mean = float(known_mean(known, 0))
    if len(known) < 2:
        return Interval(mean, np.nan, np.nan)
    factor = stdtrit(len(known) - 1, (1 + CONFIDENCE) / 2)
    margin = float(factor * known.std(ddof=1) / np.sqrt(len(known)))
    return Interval(mean, mean - margin, mean + margin)


def halves(count: int) -> tuple[slice, slice]:
    """The samples that make a choice, and the others, which score it."""
    return slice(0, count // 2), slice(count // 2, count)


def median(estimates: xr.DataArray) -> float:
    """The median over realisations; NaN unless most of them have an estimate."""
    values = estimates.values.ravel()
    known = values[~np.isnan(values)]
    return float(np.median(known)) if 2 * len(known) > len(values) else np.nan
