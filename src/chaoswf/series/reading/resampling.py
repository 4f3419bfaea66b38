"""Averaging unevenly timed rows onto an even grid. No value is interpolated."""

import re

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.series.reading.sampling import Grid, Place, require_mostly_filled
from chaoswf.series.reading.steps import MONTHS, SECONDS, Step, is_dated, times_from, unit_called

_STEP = re.compile(r"((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)? *([a-z]*)")
_LONGEST_SECONDS = 1000 * 365 * SECONDS["day"]


def resampling_grid(times: np.ndarray, unit: str, wanted: str | float, place: Place) -> Grid:
    """A grid of the `wanted` step over sorted `times`. Each row goes to the step that holds it."""
    step = _parse(wanted, unit, is_dated(times))
    if is_dated(times) and step.unit in MONTHS:
        months = times.astype("datetime64[M]").astype(np.int64)
        size = round(step.size * MONTHS[step.unit])
        first = months[:1] // size * size
        start, positions = first.astype("M8[M]").astype(times.dtype), (months - first) // size
    elif is_dated(times):
        size = round(step.size * SECONDS[step.unit] * 1e6)
        midnight = times[:1].astype("datetime64[D]")
        steps = _whole_steps((times - midnight) / np.timedelta64(size, "us"))
        start, positions = midnight + steps[0] * np.timedelta64(size, "us"), steps - steps[0]
    else:
        start, positions = times[:1], _whole_steps((times - times[0]) / step.size)
    require_mostly_filled(times, positions, place)
    return Grid(times_from(start, step, np.arange(positions[-1] + 1), start), step, positions)


def averaged(values: Floats, grid: Grid) -> Floats:
    """The mean of the values in each step of the grid; NaN where it holds none."""
    known = ~np.isnan(values)
    sums = np.bincount(grid.positions[known], values[known], len(grid.times))
    counts = np.bincount(grid.positions[known], minlength=len(grid.times))
    return np.divide(sums, counts, out=np.full(len(sums), np.nan), where=counts > 0)


def _whole_steps(steps: Floats) -> Integers:
    # Times that only jitter about the grid would fall on either side of each boundary.
    jittered = len(steps) > 1 and np.quantile(np.abs(steps - np.rint(steps)), 0.9) < 0.3
    return np.floor(np.minimum(steps, 2**53) + (0.5 if jittered else 1e-9)).astype(np.int64)


def _parse(wanted: str | float, unit: str, dated: bool) -> Step:
    match = _STEP.fullmatch(str(wanted).strip().lower())
    count, word = (float(match[1] or 1), match[2]) if match else (0.0, "")
    if not dated:
        if count > 0 and (not word or (unit_called(word) or word) == unit):
            return Step(count, unit)
        raise ValueError("`resample` must be a number above zero, in the time column's unit")
    count, unit = (
        (7 * count, "day") if word in ("w", "week", "weeks") else (count, unit_called(word))
    )
    seconds = count * (SECONDS.get(unit) or MONTHS.get(unit, 0) * 30 * SECONDS["day"])
    if not 1e-6 <= seconds <= _LONGEST_SECONDS or (unit in MONTHS and count % 1):
        raise ValueError(
            f"`resample` is {wanted!r}; expected a step such as 10s, 15min, 1h, 1day or 1month"
        )
    return Step(count, unit, dated=True)
