"""Effective rainfall: the share of rain that reaches the river grows as the catchment wets."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from chaoswf.arrays import Floats, Integers
from chaoswf.compiled import kernel
from chaoswf.series.checks import as_series, require_variation
from chaoswf.transfer.gaps import Bridge


class Stage(ABC):
    """`effective[t] = rain[t] wetness[t] ** power`, where wetness is about 1 on average.

    It is causal, and NaN exactly where the rain is. `free` holds the parameters that are fitted.
    """

    bounds: ClassVar[tuple[tuple[float, float], ...]]

    @classmethod
    @abstractmethod
    def first_guess(cls, y: Floats, rain: Floats, temperature: Floats | None) -> Self: ...

    @property
    @abstractmethod
    def free(self) -> Floats: ...

    @abstractmethod
    def with_free(self, free: Floats) -> Self: ...

    @abstractmethod
    def effective(
        self, rain: Floats, temperature: ArrayLike | None, y: ArrayLike | None
    ) -> Floats: ...

    def ahead(self, effective: Floats, rain: Floats, y: Floats, origins: Integers) -> Floats:
        """Rows of effective rain after each origin, as they would be if y ended there."""
        return effective


@dataclass(frozen=True)
class Wetness(Stage):
    """A store that rain fills and warmth dries: `s[t] = k[t] s[t-1] + rain[t]`.

    `k[t] = exp(-exp(sensitivity T[t]) / drying_time)`, with T the temperature in standard
    deviations from its fitted mean, or 0 if there is none. Wetness is s over its steady value at
    the mean rain and temperature, at which it also starts.
    """

    drying_time: float
    sensitivity: float
    power: float
    rain: Bridge = field(repr=False)
    temperature: Bridge | None = field(repr=False)
    temperature_scale: float = field(repr=False)

    bounds = ((-1.0, 8.0), (0.0, 4.0), (-3.0, 3.0))

    def __str__(self) -> str:
        warmth = f", sensitivity {self.sensitivity:.2g}" if self.temperature else ""
        return (
            f"a wetness index (drying time {self.drying_time:.3g}{warmth}, power {self.power:.2g})"
        )

    @classmethod
    def first_guess(cls, y: Floats, rain: Floats, temperature: Floats | None) -> Self:
        if temperature is None:
            return cls(20.0, 0.0, 1.0, Bridge.of(rain), None, 1.0)
        require_variation(temperature, "the temperature")
        scale = float(np.nanstd(temperature))
        return cls(20.0, 0.5, 1.0, Bridge.of(rain), Bridge.of(temperature), scale)

    @property
    def free(self) -> Floats:
        return np.array([np.log(self.drying_time), self.power, self.sensitivity])[
            : 3 if self.temperature else 2
        ]

    def with_free(self, free: Floats) -> Self:
        log_time, power, sensitivity = np.append(free, 0)[:3].tolist()
        time = float(np.exp(log_time))
        return replace(self, drying_time=time, power=power, sensitivity=sensitivity)

    def effective(self, rain: Floats, temperature: ArrayLike | None, y: ArrayLike | None) -> Floats:
        _require_not_negative(rain, "rain")
        warmth = np.zeros(len(rain))
        if self.temperature:
            known = _covering(temperature, "temperature", len(rain))
            anomaly = self.temperature.from_past(known) - self.temperature.mean
            warmth = np.minimum(self.sensitivity * anomaly / self.temperature_scale, 100)
        steady = self.rain.mean / -np.expm1(-1 / self.drying_time)
        kept = np.exp(-np.exp(warmth) / self.drying_time)
        return rain * _store(self.rain.from_past(rain) / steady, kept) ** self.power


@dataclass(frozen=True)
class FlowPower(Stage):
    """Wetness is the last flow measured before the rain, over the mean flow."""

    power: float
    flow: Bridge = field(repr=False)

    bounds = ((0.0, 3.0),)

    def __str__(self) -> str:
        return f"a power of recent flow ({self.power:.2g})"

    @classmethod
    def first_guess(cls, y: Floats, rain: Floats, temperature: Floats | None) -> Self:
        # A correlation of 1 holds the last flow through a gap.
        return cls(0.5, Bridge(float(np.nanmean(y)), 1.0))

    @property
    def free(self) -> Floats:
        return np.array([self.power])

    def with_free(self, free: Floats) -> Self:
        return replace(self, power=float(free[0]))

    def effective(self, rain: Floats, temperature: ArrayLike | None, y: ArrayLike | None) -> Floats:
        _require_not_negative(rain, "rain")
        return rain * np.append(1, self._shares(_covering(y, "y", len(rain) - 1)))

    def ahead(self, effective: Floats, rain: Floats, y: Floats, origins: Integers) -> Floats:
        return rain * self._shares(y)[origins, None]

    def _shares(self, y: Floats) -> Floats:
        """The factor that each flow sets for the rain after it."""
        _require_not_negative(y, "flow")
        return (np.maximum(self.flow.from_past(y), 0) / self.flow.mean) ** self.power


STAGES: dict[str, type[Stage]] = {"wetness": Wetness, "flow": FlowPower}


@kernel
def _store(inflow: Floats, kept: Floats) -> Floats:
    levels = np.empty(len(inflow))
    level = 1.0
    for t in range(len(inflow)):
        level = kept[t] * level + inflow[t]
        levels[t] = level
    return levels


def _covering(values: ArrayLike | None, name: str, length: int) -> Floats:
    if values is None:
        raise ValueError(f"this model's effective rainfall needs {name}")
    series = as_series(values, name)
    if len(series) < length:
        raise ValueError(f"{name} has {len(series):,} points, and the rain needs {length:,}")
    return series[:length]


def _require_not_negative(values: Floats, name: str) -> None:
    if (negative := np.flatnonzero(values < 0)).size:
        raise ValueError(
            f"effective rainfall needs {name} of at least 0, "
            f"and position {negative[0]} holds {values[negative[0]]:g}"
        )
