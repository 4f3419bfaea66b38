"""The linear map from one delay vector to the next."""

from dataclasses import dataclass

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.models.base import Model, Predictor, Record, TooFewPoints
from chaoswf.models.stepping import histories, iterate, plausible_range
from chaoswf.neighbours.embedding import complete_times, delay_vectors, even_lags
from chaoswf.series.settings import check_counts


@dataclass(frozen=True)
class Linear(Model):
    """`x[t+1] = c + a · v(t)` by least squares: the one component of `v(t+1)` that is not known.

    Each step is held within `plausible_range`.
    """

    m: int
    tau: int

    def __post_init__(self) -> None:
        check_counts(self, m=(1, 256), tau=(1, 10**6))

    def fit(self, record: Record, leads: Integers) -> "FittedLinear":
        x, lags = record.x, even_lags(self.m, self.tau)
        times = complete_times(x, lags, stop=len(x) - 1)
        times = times[~np.isnan(x[times + 1])]
        if len(times) <= self.m:
            raise TooFewPoints(
                f"m={self.m} and tau={self.tau} need {lags[-1] + self.m + 2} points, "
                "and more if there are gaps"
            )
        vectors, targets = delay_vectors(x, times, lags), x[times + 1]
        centre, level = vectors.mean(axis=0), float(targets.mean())
        slopes = np.linalg.lstsq(vectors - centre, targets - level, rcond=1e-11)[0]
        return FittedLinear(self, centre, slopes, level, plausible_range(x))


@dataclass(frozen=True, eq=False)
class FittedLinear(Predictor):
    model: Linear
    centre: Floats
    slopes: Floats
    level: float
    limits: tuple[float, float]

    def predict(self, record: Record, origins: Integers, leads: Integers) -> Floats:
        length = (self.model.m - 1) * self.model.tau + 1
        return iterate(self._step, histories(record.x, origins, length, self._step), leads)

    def describe(self) -> str:
        return f"linear (m={self.model.m}, tau={self.model.tau})"

    def _step(self, rows: Floats) -> Floats:
        vectors = rows[:, :: -self.model.tau] - self.centre
        return (self.level + vectors @ self.slopes[:, None]).clip(*self.limits)
