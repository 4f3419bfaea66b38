"""The hybrid: one model of the series, and a second one of what the first gets wrong."""

from dataclasses import dataclass, field, fields

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.models.base import Model, Predictor, Record, TooFewPoints
from chaoswf.models.linear import Linear
from chaoswf.models.neural.elman import Elman
from chaoswf.models.neural.schedule import Trained
from chaoswf.models.stepping import histories, iterate, plausible_range
from chaoswf.neighbours.embedding import complete_times
from chaoswf.series.settings import check_counts

_ONE_STEP = np.array([1])
_LONGEST_MEMORY, _PROBES = 4096, 16
# A change of this share of the series' spread in a forecast counts as none.
_UNMOVED = 1e-7
_TRAINING = tuple(setting.name for setting in fields(Trained))
_REPLACED_BY = {
    "linear": ("m", "tau"),
    "residual": ("residual_m", "residual_tau", "units", "context", *_TRAINING),
}


@dataclass(frozen=True, kw_only=True)
class Hybrid(Trained):
    """A linear map of the delay vector (`m`, `tau`), plus an Elman network on its residuals.

    The one-step residuals are a series of their own, embedded by `residual_m` and `residual_tau`.
    Each step adds the two forecasts, and later steps feed on the sum and on predicted residuals.
    `linear` and `residual` put any other model in the place of either part.
    """

    m: int = 3
    tau: int = 1
    residual_m: int = 3
    residual_tau: int = 1
    units: int = 10
    context: int = 3
    optimiser: str = "swarm+lm"
    linear: Model | None = field(default=None, metadata={"model": True})
    residual: Model | None = field(default=None, metadata={"model": True})

    def __post_init__(self) -> None:
        super().__post_init__()
        check_counts(self, residual_m=(1, 256), residual_tau=(1, 10**6))
        for part, replaced in _REPLACED_BY.items():
            if (given := getattr(self, part)) is None:
                continue
            if not isinstance(given, Model) or (given.takes_input and not given.input_is_optional):
                raise ValueError(f"{part} must be a model that needs no input, not {given!r}")
            for name in replaced:
                if name != "seed" and getattr(self, name) != getattr(Hybrid, name):
                    raise ValueError(f"{name} is a setting of the part that {part} replaces")
        self.parts()

    def parts(self) -> tuple[Model, Model]:
        network = Elman(
            m=self.residual_m,
            tau=self.residual_tau,
            units=self.units,
            context=self.context,
            **{name: getattr(self, name) for name in _TRAINING},
        )
        return self.linear or Linear(self.m, self.tau), self.residual or network

    def fit(self, record: Record, leads: Integers) -> "FittedHybrid":
        first, second = self.parts()
        linear = Part.fit(first, Record(record.x, seasons=record.seasons))
        residual = Part.fit(second, Record(linear.residuals(record.x), seasons=record.seasons))
        return FittedHybrid(linear, residual, plausible_range(record.x))


@dataclass(frozen=True)
class Part:
    """A one-step predictor, and how many of the latest values are enough for it."""

    predictor: Predictor
    memory: int

    @classmethod
    def fit(cls, model: Model, record: Record) -> "Part":
        predictor = model.fit(record, _ONE_STEP)
        return cls(predictor, _memory(predictor, record.x))

    def residuals(self, x: Floats) -> Floats:
        """Each value less its forecast; NaN where either touches a gap."""
        origins = complete_times(x, np.arange(self.memory), stop=len(x) - 1)
        if np.isnan(x[origins + 1]).all():
            raise TooFewPoints(f"the hybrid needs runs of over {self.memory} points without a gap")
        residuals = np.full(len(x), np.nan)
        forecasts = self.predictor.predict(Record(x), origins, _ONE_STEP)[:, 0]
        residuals[origins + 1] = x[origins + 1] - forecasts
        return residuals

    def latest_forecasts(self, rows: Floats, count: int) -> Floats:
        """Forecasts from each of the last `count` values of each history.

        Laid end to end, the histories are one series, and so any predictor takes them at once.
        """
        origins = np.arange(rows.size).reshape(rows.shape)[:, -count:]
        forecasts = self.predictor.predict(Record(rows.ravel()), origins.ravel(), _ONE_STEP)
        return forecasts.reshape(origins.shape)


@dataclass(frozen=True)
class FittedHybrid(Predictor):
    linear: Part
    residual: Part
    limits: tuple[float, float]

    def predict(self, record: Record, origins: Integers, leads: Integers) -> Floats:
        # In order of time, so that whatever lies before a history belongs to its past.
        rising, places = np.unique(origins, return_inverse=True)
        rows = histories(record.x, rising, self.linear.memory + self.residual.memory, self._step)
        return iterate(self._step, rows, leads)[places]

    def describe(self) -> str:
        return f"{self.linear.predictor.describe()} + {self.residual.predictor.describe()}"

    def _step(self, rows: Floats) -> Floats:
        """A value that was itself forecast leaves, as its residual, the one that was predicted."""
        count = self.residual.memory
        linear = self.linear.latest_forecasts(rows, count + 1)
        residual = self.residual.latest_forecasts(rows[:, -count:] - linear[:, :-1], 1)
        return (linear[:, -1:] + residual).clip(*self.limits)


def _memory(predictor: Predictor, x: Floats) -> int:
    """The least power of two such that neither older values nor the date move a forecast.

    It is found by trial, which asks no more of a model than its interface: all but the latest
    values before an origin are replaced by noise, and by more of it.
    """
    values, random = x[~np.isnan(x)], np.random.default_rng(0)

    def forecast(series: Floats) -> float:
        return predictor.predict(Record(series), np.array([len(series) - 1]), _ONE_STEP).item()

    def is_enough(count: int) -> bool:
        real = values[: random.integers(len(values) // 2, len(values)) + 1]
        noise = random.uniform(values.min(), values.max(), len(x) + random.integers(len(x)))
        change = forecast(np.concatenate([noise, real[-count:]])) - forecast(real)
        return bool(abs(change) <= _UNMOVED * values.std())

    count, longest = 1, min(_LONGEST_MEMORY, len(values) // 2)
    while count <= longest:
        if all(is_enough(count) for _ in range(_PROBES)):
            return count
        count *= 2
    raise TooFewPoints(
        f"{predictor.describe()} cannot be part of this hybrid: its forecast depends on the date, "
        f"or on more than the latest {count // 2:,} values"
    )
