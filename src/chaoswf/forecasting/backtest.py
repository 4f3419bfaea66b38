"""The rolling-origin backtest, which serves the choice of model, intervals and benchmarks."""

from dataclasses import dataclass

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.models.base import Model, Record


@dataclass(frozen=True, eq=False)
class Backtest:
    """Forecasts (origin, lead) beside what happened, which is NaN in a gap or past the end."""

    origins: Integers
    leads: Integers
    forecasts: Floats
    actual: Floats

    @property
    def errors(self) -> Floats:
        return self.actual - self.forecasts

    def rmse(self) -> Floats:
        """The root mean squared error at each lead; NaN where no forecast could be checked."""
        return np.sqrt(known_mean(self.errors**2))


def backtest(model: Model, record: Record, origins: Integers, leads: Integers) -> Backtest:
    """Forecast from each of the rising origins with a fit that saw nothing after it."""
    forecasts = model.rolling_forecasts(record, origins, leads)
    return Backtest(origins, leads, forecasts, outcomes(record.x, origins, leads))


def outcomes(x: Floats, origins: Integers, leads: Integers) -> Floats:
    """`x[origin + lead]`, or NaN past the end."""
    times = origins[:, None] + leads
    return np.where(times < len(x), x[np.minimum(times, len(x) - 1)], np.nan)


def known_mean(values: Floats, axis: int = 0) -> Floats:
    """The mean of the values that are not NaN; NaN, with no warning, where there are none."""
    counts = np.count_nonzero(~np.isnan(values), axis=axis)
    return np.nansum(values, axis=axis) / np.where(counts > 0, counts, np.nan)
