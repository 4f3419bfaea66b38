"""Local models: what followed the nearest states of the past, averaged or regressed."""

from dataclasses import dataclass, fields
from typing import ClassVar

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.models.base import Model, Predictor, Record, TooFewPoints
from chaoswf.models.neighbourhood import Neighbourhoods, Rule
from chaoswf.models.stepping import histories, iterate
from chaoswf.neighbours.embedding import complete_times, even_lags
from chaoswf.series.settings import check_choice, check_counts, check_number

_MAX_FEATURES = 1000


@dataclass(frozen=True)
class Local(Model):
    """The mean of the k nearest neighbours' futures (`q=0`), or their regression on q components.

    With the other settings at their defaults this is the model that a sweep scores.

    - `strategy`: "direct" fits every lead on one set of neighbours; "iterated" repeats one step.
    - `weighted`: a neighbour at distance d counts `(1 - d^2 / (1.1 d_k^2))^2`.
    - `fade`: coordinates shrink with the lag, until the oldest counts this times the newest.
    - `separate`: keep only the nearest point of each trajectory that passes by.
    - `ridge`: this times the series' variance is added to each squared singular value.
    - `quadratic`: regress on products of coordinates too, so that q may reach `m (m + 3) / 2`.
    """

    m: int
    tau: int
    k: int
    q: int
    strategy: str = "direct"
    weighted: bool = False
    fade: float = 1.0
    separate: bool = False
    ridge: float = 0.0
    quadratic: bool = False

    refits: ClassVar[int] = 2

    def __post_init__(self) -> None:
        check_counts(self, m=(1, 1000), tau=(1, 10**6), k=(1, 10_000), q=(0, _MAX_FEATURES))
        check_choice(self.strategy, "strategy", ("direct", "iterated"))
        check_number(self.fade, "fade", 1e-6, 1)
        check_number(self.ridge, "ridge", 0, 1e6)
        for name in ("weighted", "separate", "quadratic"):
            check_choice(getattr(self, name), name, (False, True))
        features = feature_count(self.m, self.quadratic)
        if features > _MAX_FEATURES:
            raise ValueError(f"m={self.m} gives {features} terms; the limit is {_MAX_FEATURES}")
        if self.q > min(features, self.k - 1):
            raise ValueError(
                f"q is {self.q}, but m={self.m} and k={self.k} allow {min(features, self.k - 1)}"
            )

    def fit(self, record: Record, leads: Integers) -> "FittedLocal":
        x, lags = record.x, even_lags(self.m, self.tau)
        reach = int(leads[-1]) if self.strategy == "direct" else 1
        times = complete_times(x, lags, stop=len(x) - reach)
        if reach == 1:
            times = times[~np.isnan(x[times + 1])]
        if len(times) < self.k:
            raise TooFewPoints(
                f"m={self.m}, tau={self.tau} and k={self.k} need {lags[-1] + reach + self.k} "
                "points at this horizon, and more if there are gaps"
            )
        rule = Rule(**{field.name: getattr(self, field.name) for field in fields(Rule)})
        neighbourhoods = Neighbourhoods(x, lags, times, rule)
        low, high = neighbourhoods.units.working(np.array([np.nanmin(x), np.nanmax(x)]))
        return FittedLocal(self, neighbourhoods, (2 * low - high, 2 * high - low))


@dataclass(frozen=True)
class FittedLocal(Predictor):
    model: Local
    neighbourhoods: Neighbourhoods
    limits: tuple[float, float]

    def predict(self, record: Record, origins: Integers, leads: Integers) -> Floats:
        units, length = self.neighbourhoods.units, (self.model.m - 1) * self.model.tau + 1
        rows = histories(units.working(record.x), origins, length, self._step)
        if self.model.strategy == "direct":
            return units.centre + units.size * self.neighbourhoods.ahead(rows, leads)
        return units.centre + units.size * iterate(self._step, rows, leads)

    def describe(self) -> str:
        shown = [
            f"{field.name}={value}"
            for field in fields(Local)
            if (value := getattr(self.model, field.name)) != field.default
        ]
        return f"local ({', '.join(shown)})"

    def _step(self, rows: Floats) -> Floats:
        """Held within the training range, widened by itself on each side, so as to stay finite."""
        return self.neighbourhoods.ahead(rows, np.array([1])).clip(*self.limits)


def feature_count(m: int, quadratic: bool) -> int:
    """How many terms a local regression has, besides its constant."""
    return m * (m + 3) // 2 if quadratic else m
