"""A caller's series on an even grid of times, and the times that follow it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from chaoswf.arrays import Floats, Integers
from chaoswf.series.checks import as_series
from chaoswf.series.reading.sampling import even_grid
from chaoswf.series.reading.steps import is_dated, times_from

_CALENDAR_DAYS = (1, 7, 365.25)


@dataclass(frozen=True, eq=False)
class Timeline:
    """`values` has a gap for each skipped time; the caller's row i is `values[positions[i]]`."""

    values: Floats
    positions: Integers
    times: pd.Index
    # The times so many steps after the last: all of them positive, or none.
    after: Callable[[Integers], pd.Index]

    @classmethod
    def of(cls, x: Any, name: str = "x") -> "Timeline":
        values, index = as_series(x, name), _index(x)
        rows = np.arange(len(values))
        if index is None:
            return cls(values, rows, pd.Index(rows), lambda leads: pd.Index(rows[-1] + leads))
        if frequency := _frequency(index):
            return cls(values, rows, index, lambda leads: _continued(index, frequency, leads))
        zone = getattr(index, "tz", None)
        try:
            stamps = in_utc(index)
            grid = even_grid(stamps, "", lambda row: f"position {row}")
        except ValueError as error:
            cause = str(error).split(";")[0]
            raise ValueError(
                f"{name}: {cause}; resample it, or pass its values alone to take them as even"
            ) from None
        spaced = np.full(len(grid.times), np.nan)
        spaced[grid.positions] = values

        def labels(times: np.ndarray) -> pd.Index:
            if zone:
                return pd.DatetimeIndex(times, tz="UTC").tz_convert(zone)
            return pd.Index(times if is_dated(times) else times.astype(stamps.dtype))

        def after(leads: Integers) -> pd.Index:
            return labels(times_from(grid.times[-1:], grid.step, leads, grid.times[-24:]))

        return cls(spaced, grid.positions, labels(grid.times), after)

    def seasons(self) -> tuple[float, ...]:
        """The day, week and year in samples, where the series covers them twice."""
        if not isinstance(self.times, pd.DatetimeIndex) or len(self.times) < 2:
            return ()
        step = (self.times[-1] - self.times[0]) / pd.Timedelta(days=1) / (len(self.times) - 1)
        periods = [days / step for days in _CALENDAR_DAYS]
        # Months and quarters differ a little in length, but a year holds a whole number of them.
        tidy = [round(p) if abs(p - round(p)) < 0.1 else p for p in periods]
        return tuple(period for period in tidy if 2 <= period <= len(self.times) / 2)

    def aligned(self, other: Any, name: str) -> Floats:
        """A second series with the same rows, on this grid. It may run on past the end."""
        values = as_series(other, name)
        if len(values) < len(self.positions):
            raise ValueError(f"{name} has {len(values):,} points, and x {len(self.positions):,}")
        own, times = _index(other), self.times[self.positions]
        dated = isinstance(own, pd.DatetimeIndex) and isinstance(times, pd.DatetimeIndex)
        if dated and (own[: len(times)] != times).any():
            raise ValueError(f"the series and {name} have different dates; align them first")
        spaced = np.full(len(self.values), np.nan)
        spaced[self.positions] = values[: len(self.positions)]
        return np.concatenate([spaced, values[len(self.positions) :]])


def in_utc(times: pd.Index) -> np.ndarray:
    """The times as a plain array; in UTC, if they have a time zone."""
    return (times.tz_convert(None) if getattr(times, "tz", None) else times).to_numpy()


def _index(x: Any) -> Any:
    """The times of a Series or DataArray. Other labels must be rising numbers to count."""
    if isinstance(x, xr.DataArray):
        index = x.indexes.get(x.dims[0])
    else:
        index = x.index if isinstance(x, pd.Series) else None
    if index is None:
        return None
    if isinstance(index, pd.PeriodIndex):
        return index.to_timestamp()
    if isinstance(index, pd.DatetimeIndex) or index.inferred_type in ("date", "datetime"):
        if index.hasnans:
            raise ValueError("the series has a value with no date")
        return pd.DatetimeIndex(index)
    if isinstance(index, pd.TimedeltaIndex):
        index = index.total_seconds()
    rising = index.dtype.kind in "iuf" and index.is_monotonic_increasing and index.is_unique
    if rising and _spells_months(index):
        return pd.to_datetime(index.astype(str), format="%Y%m")
    return index if rising else None


def _spells_months(index: pd.Index) -> bool:
    """Such as 199912, 200001: as numbers, each new year would be a gap."""
    if index.dtype.kind == "f" or not 100_000 < index[0] < index[-1] < 1_000_000:
        return False
    return bool((index % 100).isin(range(1, 13)).all() and index[0] // 100 < index[-1] // 100)


def _frequency(index: pd.Index) -> Any:
    """The rule that rising dates follow, such as business days, if pandas knows one."""
    if not isinstance(index, pd.DatetimeIndex) or not index.is_monotonic_increasing:
        return None
    return index.freq or pd.DatetimeIndex(index, freq="infer").freq


def _continued(index: pd.Index, frequency: Any, leads: Integers) -> pd.Index:
    if leads[-1] <= 0:
        return pd.date_range(end=index[-1], periods=1 - leads[0], freq=frequency)[leads - 1]
    return pd.date_range(index[-1], periods=leads[-1] + 1, freq=frequency)[leads]
