"""The rolling-origin backtest, which serves the choice of model, intervals and benchmarks."""

from dataclasses import dataclass

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.models.base import Model, Predictor, Record, TooFewPoints
from chaoswf.series.gaps import known_mean
from chaoswf.series.subsets import thinned

MIN_POINTS = 12
_LONGEST_CHECKED_LEAD = 2000
# The share of the series that origins are taken from: less of a long one, which needs no more.
_LENGTHS, _SHARES = (1000, 3000), (0.4, 0.25)


@dataclass(frozen=True, eq=False)
class Backtest:
    """Forecasts (origin, lead) beside what happened, which is NaN in a gap or past the end."""

    origins: Integers
    leads: Integers
    forecasts: Floats
    actual: Floats
    # How far the members of an ensemble lay apart, if it was one.
    spread: Floats | None = None

    @property
    def errors(self) -> Floats:
        return self.actual - self.forecasts

    def rmse(self) -> Floats:
        """The root mean squared error at each lead; NaN where no forecast could be checked."""
        return np.sqrt(known_mean(self.errors**2))


class Backtested(Predictor):
    """A predictor that was chosen by a backtest, and so brings its own."""

    backtest: Backtest


def plan(x: Floats, leads: Integers, count: int) -> tuple[Integers, Integers]:
    """Up to `count` origins from the last part of x, and the leads that they can check.

    A lead that too few origins could check is replaced by the longest that they can.
    """
    known = np.flatnonzero(~np.isnan(x))
    if len(known) < MIN_POINTS:
        raise TooFewPoints(f"a backtest needs {MIN_POINTS} values; the series has {len(known)}")
    held = known[-1 - round(len(known) * np.interp(len(known), _LENGTHS, _SHARES)) :]
    leads = np.unique(np.minimum(leads, 2 * len(held) // 3))
    candidates = held[held + leads[0] <= held[-1]]
    origins = candidates[thinned(len(candidates), count)]
    checked = np.count_nonzero(~np.isnan(outcomes(x, origins, leads)), axis=0) >= 2
    if not checked.any():
        raise TooFewPoints("the series has too many gaps for a backtest at this horizon")
    return origins, leads[checked]


def full_plan(x: Floats, leads: Integers) -> tuple[Integers, Integers]:
    """A plan with enough origins for intervals, within a bounded number of forecast steps."""
    # A forecast from the end must also cross any final gap.
    further = leads + int(np.argmax(~np.isnan(x[::-1])))
    leads = np.unique(np.minimum([leads, further], _LONGEST_CHECKED_LEAD))
    steps = int(np.clip(8 * len(x), 8000, 40_000))
    return plan(x, leads, int(np.clip(steps // leads[-1], 40, steps // 20)))


def backtest(model: Model, record: Record, origins: Integers, leads: Integers) -> Backtest:
    """Forecast from each of the rising origins with a fit that saw nothing after it."""
    forecasts = model.rolling_forecasts(record, origins, leads)
    return Backtest(origins, leads, forecasts, outcomes(record.x, origins, leads))


def span_of(origins: Integers) -> int:
    """How many points lie from the first origin to the last."""
    return int(origins[-1] - origins[0]) + 1


def outcomes(x: Floats, origins: Integers, leads: Integers) -> Floats:
    """`x[origin + lead]`, or NaN past the end."""
    times = origins[:, None] + leads
    return np.where(times < len(x), x[np.minimum(times, len(x) - 1)], np.nan)
