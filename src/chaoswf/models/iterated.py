"""Iterated local forecasts: one step at a time, each from the forecasts before it."""

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.models.neighbourhood import Neighbourhoods, Rule
from chaoswf.models.stepping import Step, histories, iterate, plausible_range

_NEXT = np.array([1])


def single_step(neighbourhoods: Neighbourhoods, training: Floats) -> Step:
    """One step ahead, held within `plausible_range` so that iterating it cannot overflow."""
    limits = plausible_range(training)
    return lambda rows: neighbourhoods.ahead(rows, _NEXT).clip(*limits)


def iterated_forecasts(
    x: Floats,
    training: int,
    lags: Integers,
    times: Integers,
    origins: Integers,
    *,
    k: int,
    q: int,
    horizon: int,
) -> Floats:
    """Forecasts (origin, 1..horizon) from the library `times` within `x[:training]`.

    Library times whose vector or next value touches a gap are left out, and if fewer than k
    remain every forecast is NaN. Gaps before an origin are filled by forecasts.
    """
    touched = x[times[:, None] - np.append(lags, -1)]
    times = times[~np.isnan(touched).any(axis=1)]
    if len(times) < k or len(origins) == 0:
        return np.full((len(origins), horizon), np.nan)
    step = single_step(Neighbourhoods(x[:training], lags, times, Rule(k, q)), x[:training])
    rows = histories(x, origins, int(lags.max()) + 1, step)
    return iterate(step, rows, np.arange(1, horizon + 1))
