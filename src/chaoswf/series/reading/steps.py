"""The step between samples: a number, a duration, or a count of calendar months."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from chaoswf.arrays import Integers

SECONDS = {"day": 86400.0, "h": 3600.0, "min": 60.0, "s": 1.0, "ms": 1e-3}
MONTHS = {"year": 12, "month": 1}
_UNITS = {
    name: unit
    for unit, names in {
        "ms": "ms msec milli millisecond",
        "s": "s sec second",
        "min": "min minute",
        "h": "h hr hour",
        "day": "d day mjd jd",
        "month": "month",
        "year": "y yr year",
    }.items()
    for name in names.split()
}


@dataclass(frozen=True)
class Step:
    """A step of `size` units. With dates, the unit is a key of SECONDS or MONTHS."""

    size: float
    unit: str = ""
    dated: bool = False

    def __str__(self) -> str:
        plural = "s" if self.unit in ("day", "month", "year") and self.size != 1 else ""
        return f"{self.size:.6g} {self.unit}{plural}".strip()

    def as_option(self) -> str:
        """A round step of about this size, as `resample` takes it."""
        return f"{float(f'{self.size:.2g}'):g}{self.unit if self.dated else ''}"


def unit_called(word: str) -> str:
    """The key of SECONDS or MONTHS that a word spells, in the singular or plural; else ""."""
    return _UNITS.get(word.lower()) or _UNITS.get(word.lower().removesuffix("s"), "")


def is_dated(times: np.ndarray) -> bool:
    """Whether times are dates, and not numbers."""
    return times.dtype.kind == "M"


def date_step(size: float, in_months: bool) -> Step:
    """A number of months or of seconds, in the largest unit that counts it simply."""
    units: dict = MONTHS if in_months else SECONDS
    for unit, length in units.items():
        count = size / length
        if count >= 1 and abs(count - round(count)) < 1e-9 * count and unit != "ms":
            return Step(float(round(count)), unit, dated=True)
    return Step(float(size), "s", dated=True)


def month_numbers(dates: np.ndarray) -> Integers | None:
    """The month of each date, if they keep to one place in the month, a month or more apart."""
    if len(dates) < 2 or np.diff(dates[:100]).min() < np.timedelta64(27, "D"):
        return None
    index = pd.DatetimeIndex(dates)
    # Mid-month stamps wander by a day or two, as does the 30th in February.
    if not (np.ptp(index.day) <= 3 or np.ptp(index.days_in_month - index.day) <= 3):
        return None
    if (
        np.ptp(index.day)
        and not index.is_month_end.all()
        and np.ptp(np.diff(dates)).astype(int) == 0
    ):
        return None  # Every 30 days, for a short while.
    return dates.astype("datetime64[M]").astype(np.int64)


def times_from(start: np.ndarray, step: Step, counts: Integers, pattern: np.ndarray) -> np.ndarray:
    """The times `counts` steps after `start`. If `pattern` is all month ends, so are they."""
    if not is_dated(start):
        return start + step.size * counts
    if step.unit not in MONTHS:
        return start + np.rint(counts * (step.size * SECONDS[step.unit] * 1e6)).astype("m8[us]")
    month, day = start.astype("datetime64[M]"), start.astype("datetime64[D]")
    months = month + (counts * round(step.size * MONTHS[step.unit])).astype("m8[M]")
    last_days = (months + np.timedelta64(1, "M")).astype("datetime64[D]") - np.timedelta64(1, "D")
    at_end = pd.DatetimeIndex(pattern).is_month_end.all()
    days = last_days if at_end else np.minimum(months + (day - month), last_days)
    return days + (start - day)


def show_time(time: np.generic) -> str:
    """A time as a message gives it."""
    if isinstance(time, np.datetime64):
        return str(pd.Timestamp(time)).removesuffix(" 00:00:00")
    return f"{time:.12g}"
