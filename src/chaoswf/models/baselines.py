"""The forecasts that any other must beat: the mean, the last value and the last cycle."""

from dataclasses import dataclass

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.models.base import Model, Predictor, Record, TooFewPoints
from chaoswf.models.period import find_period
from chaoswf.series.checks import whole_number
from chaoswf.series.gaps import last_known


@dataclass(frozen=True)
class Mean(Model):
    """The mean of the training data, at every horizon."""

    def fit(self, record: Record, leads: Integers) -> "FittedMean":
        return FittedMean(float(np.nanmean(record.x)))


@dataclass(frozen=True)
class FittedMean(Predictor):
    mean: float

    def predict(self, record: Record, origins: Integers, leads: Integers) -> Floats:
        return np.full((len(origins), len(leads)), self.mean)

    def describe(self) -> str:
        return "mean"


@dataclass(frozen=True)
class Persistence(Model):
    """The last known value, at every horizon."""

    def fit(self, record: Record, leads: Integers) -> "LastCycle":
        return LastCycle(1)


@dataclass(frozen=True)
class Seasonal(Model):
    """The last known value a whole number of periods earlier.

    Without `period`, it is the lag at which the training data best repeat themselves.
    """

    period: int | None = None

    def __post_init__(self) -> None:
        if self.period is not None:
            whole_number(self.period, "period")

    def fit(self, record: Record, leads: Integers) -> "LastCycle":
        period = int(self.period or find_period(record.x, record.seasons))
        if period > len(record.x):
            raise TooFewPoints(f"the period is {period}, but there are {len(record.x)} points")
        return LastCycle(period)


@dataclass(frozen=True)
class LastCycle(Predictor):
    period: int

    def predict(self, record: Record, origins: Integers, leads: Integers) -> Floats:
        x = record.x
        cycles = np.pad(x, (0, -len(x) % self.period), constant_values=np.nan)
        times = np.where(np.isnan(cycles), -1, np.arange(len(cycles))).reshape(-1, self.period)
        in_phase = np.maximum.accumulate(times).ravel()
        sources = in_phase[origins[:, None] - (-leads % self.period)]
        # A phase that was never measured takes the last known value.
        return x[np.where(sources >= 0, sources, last_known(x)[origins, None])]

    def describe(self) -> str:
        return "persistence" if self.period == 1 else f"seasonal (period {self.period})"
