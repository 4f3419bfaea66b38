"""Models of a series that is first made easier: differenced, detrended or square-rooted."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.models.base import Model, Predictor, Record, TooFewPoints
from chaoswf.models.period import find_period
from chaoswf.series.gaps import last_known

_MAX_HARMONICS = 12


@dataclass(frozen=True)
class SquareRoot(Model):
    """A model of the root of the height above the series' floor, which tames tall, rare peaks."""

    model: Model

    def fit(self, record: Record, leads: Integers) -> "FittedSquareRoot":
        floor = _floor(record.x)
        return FittedSquareRoot(floor, self.model.fit(_rooted(record, floor), leads))

    def rolling_forecasts(self, record: Record, origins: Integers, leads: Integers) -> Floats:
        floor = _floor(record.x[: origins[0] + 1])
        return _squared(self.model.rolling_forecasts(_rooted(record, floor), origins, leads), floor)


@dataclass(frozen=True)
class FittedSquareRoot(Predictor):
    floor: float
    predictor: Predictor

    def predict(self, record: Record, origins: Integers, leads: Integers) -> Floats:
        roots = self.predictor.predict(_rooted(record, self.floor), origins, leads)
        return _squared(roots, self.floor)

    def describe(self) -> str:
        return f"{self.predictor.describe()} on square roots"


def _floor(x: Floats) -> float:
    """A little under the least value, where the root is not yet too steep."""
    return float(np.nanmin(x) - 0.05 * np.nanstd(x))


def _rooted(record: Record, floor: float) -> Record:
    heights = record.x - floor
    return replace(record, x=np.sign(heights) * np.sqrt(np.abs(heights)))


def _squared(roots: Floats, floor: float) -> Floats:
    return floor + roots * np.abs(roots)


@dataclass(frozen=True)
class Differenced(Model):
    """An iterated model of `x[t] - x[t-1]`, for a series whose level wanders."""

    model: Model

    def fit(self, record: Record, leads: Integers) -> "FittedDifferenced":
        return FittedDifferenced(self.model.fit(_changes(record), leads))

    def rolling_forecasts(self, record: Record, origins: Integers, leads: Integers) -> Floats:
        _changes(record.first(origins[0] + 1))  # The first fit must have something to learn from.
        return _summed(self.model.rolling_forecasts, record, origins, leads)


@dataclass(frozen=True)
class FittedDifferenced(Predictor):
    predictor: Predictor

    def predict(self, record: Record, origins: Integers, leads: Integers) -> Floats:
        return _summed(self.predictor.predict, record, origins, leads)

    def describe(self) -> str:
        return f"{self.predictor.describe()} on differences"


def _changes(record: Record) -> Record:
    changes = np.diff(record.x, prepend=np.nan)
    if np.isnan(changes).all():
        raise TooFewPoints("no two successive points have values")
    return replace(record, x=changes)


def _summed(
    forecast: Callable[[Record, Integers, Integers], Floats],
    record: Record,
    origins: Integers,
    leads: Integers,
) -> Floats:
    """Add the forecast changes to the last known value."""
    starts = last_known(record.x)[origins]
    steps = (origins - starts)[:, None] + leads
    changes = forecast(_changes(record), starts, np.arange(1, steps.max() + 1))
    return record.x[starts, None] + np.take_along_axis(changes.cumsum(axis=1), steps - 1, axis=1)


@dataclass(frozen=True)
class Detrended(Model):
    """A model of what is left after a straight line, a repeating cycle, or both.

    The cycle is a sum of harmonics of the series' period, as many as BIC allows.
    """

    model: Model
    line: bool = True
    cycle: bool = False

    @property
    def refits(self) -> int:  # type: ignore[override]
        return self.model.refits

    def fit(self, record: Record, leads: Integers) -> "FittedDetrended":
        pattern = _fit_pattern(record.x, self.line, _period(record) if self.cycle else 1)
        return FittedDetrended(pattern, self.model.fit(pattern.remove(record), leads))


@dataclass(frozen=True, eq=False)
class Pattern:
    """The part of a series that depends on the time alone."""

    line: bool
    period: float
    coefficients: Floats

    @property
    def harmonics(self) -> int:
        return (len(self.coefficients) - 1 - self.line) // 2

    def at(self, times: Integers) -> Floats:
        distinct, places = np.unique(times, return_inverse=True)
        terms = _terms(distinct, self.line, self.period, self.harmonics)
        return (terms @ self.coefficients)[places]

    def remove(self, record: Record) -> Record:
        return replace(record, x=record.x - self.at(np.arange(len(record.x))))


@dataclass(frozen=True)
class FittedDetrended(Predictor):
    pattern: Pattern
    predictor: Predictor

    def predict(self, record: Record, origins: Integers, leads: Integers) -> Floats:
        remainder = self.predictor.predict(self.pattern.remove(record), origins, leads)
        return remainder + self.pattern.at(origins[:, None] + leads)

    def describe(self) -> str:
        parts = ["a trend"] * self.pattern.line
        parts += [f"a cycle of {self.pattern.period:g}"] * (self.pattern.harmonics > 0)
        return self.predictor.describe() + (f" around {' and '.join(parts)}" if parts else "")


def _period(record: Record) -> float:
    """The calendar's period where the series bears it out, since a year is no whole number."""
    found = find_period(record.x, record.seasons)
    return next((season for season in record.seasons if abs(found / season - 1) < 0.05), found)


def _fit_pattern(x: Floats, line: bool, period: float) -> Pattern:
    times = np.flatnonzero(~np.isnan(x))
    most = max(0, min(_MAX_HARMONICS, int(period / 2), len(times) // 4 - 1))
    terms, centre = _terms(times, line, period, most), x[times].mean()
    triangle = np.asarray(np.linalg.qr(np.column_stack([terms, x[times] - centre]), mode="r"))
    best, least = np.zeros(1 + line), np.inf
    for size in range(1 + line, terms.shape[1] + 1, 2):
        # At an even period the last sine is zero at every sample, so the rank may fall short.
        coefficients = np.linalg.lstsq(triangle[:, :size], triangle[:, -1], rcond=1e-11)[0]
        misfit = np.sum((triangle[:, :size] @ coefficients - triangle[:, -1]) ** 2)
        bic = len(times) * np.log(misfit + np.finfo(float).tiny) + size * np.log(len(times))
        if bic < least:
            best, least = coefficients, bic
    best[0] += centre
    return Pattern(line, period, best)


def _terms(times: Integers, line: bool, period: float, harmonics: int) -> Floats:
    """Columns: 1, the time if there is a line, then a cosine and a sine for each harmonic."""
    turns = np.outer(times % period / period, np.arange(1, harmonics + 1))
    waves = np.exp(2j * np.pi * turns).view(float)
    return np.column_stack([np.ones(len(times)), *[times] * line, waves])
