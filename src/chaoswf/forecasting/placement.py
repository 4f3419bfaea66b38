"""Where a model's training data lie in the series that it is asked to forecast."""

from dataclasses import replace

import numpy as np
import pandas as pd

from chaoswf.arrays import Floats, Integers
from chaoswf.models.base import Predictor, Record
from chaoswf.series.limits import MAX_POINTS
from chaoswf.series.timeline import Timeline, in_utc

SEEN_FUTURE = "the model has seen its future"
# Several, so that no cycle divides them all.
_SHIFTS = (3, 38, 1009)
_MATERIAL_CHANGE, _ROUNDING = 0.05, 1e-3  # In standard deviations.
_OPENING, _MOST = 16, 0.8


def first_and_last_dates(timeline: Timeline) -> np.ndarray | None:
    return in_utc(timeline.times[[0, -1]]) if isinstance(timeline.times, pd.DatetimeIndex) else None


def start_by_dates(dates: np.ndarray, length: int, timeline: Timeline) -> int:
    """The position of the first training point. It is negative if x starts later."""
    times = in_utc(timeline.times)
    if times[-1] < dates[1]:
        raise ValueError(f"x ends before the training data do: {SEEN_FUTURE}")
    if len(times) == 1:
        raise ValueError("x has one dated value, which shows no step; pass earlier ones too")
    # Months and business days are uneven, so this only bounds the number of earlier steps.
    earlier = max(int(2 * length * ((times[0] - dates[0]) / (dates[1] - dates[0]))) + 2, 0)
    if earlier > MAX_POINTS:
        raise ValueError("x starts too long after the training data; fit the model again")
    grid = pd.Index(in_utc(timeline.after(np.arange(1 - len(times) - earlier, 1))))
    first, last = grid.get_indexer(dates, "nearest")
    if last - first != length - 1:
        raise ValueError("the dates of x do not have the same step as those of the training data")
    return int(first) - earlier


def start_by_values(training: Floats, x: Floats) -> int | None:
    """Where x holds the training data, which may be cut short, rounded or revised in places."""
    # NaNs differ in their bits, and no series holds an infinity.
    part, whole = (np.nan_to_num(values, nan=np.inf).tobytes() for values in (training, x))
    # The commonest value, such as a dry day's 0, would match by chance.
    levels, counts = np.unique(training[~np.isnan(training)], return_counts=True)
    telling = np.flatnonzero(np.abs(training - levels[counts.argmax()]) > 0)
    tolerance = _ROUNDING * np.nanstd(training)
    for found in (whole.find(part), 0, whole.find(part[: _OPENING * x.itemsize])):
        start = max(found, 0) // x.itemsize
        shared = telling[start + telling < len(x)]
        agree = np.abs(x[start + shared] - training[shared]) <= tolerance
        if agree.sum() > _MOST * len(shared):
            return start
    return None


def from_start(values: Floats, start: int, training: Floats) -> Floats:
    """The values from the first training point on. Training values, then a gap, fill any lack."""
    if start >= 0:
        return values[start:]
    before = training[:-start]
    return np.concatenate([before, np.full(-start - len(before), np.nan), values])


def reads_the_clock(predictor: Predictor, record: Record, leads: Integers) -> bool:
    """Whether a forecast depends on when the values came, as with a fitted cycle or trend."""

    def forecast(shift: int) -> Floats:
        later = replace(record, x=np.pad(record.x, (shift, 0), constant_values=np.nan))
        return predictor.predict(later, np.array([len(later.x) - 1]), leads)

    changes = np.ptp([forecast(shift) for shift in (0, *_SHIFTS)], axis=0)
    return bool(changes.max() > _MATERIAL_CHANGE * np.nanstd(record.x))
