"""Placing rows on an even grid of times, on which a skipped row is a gap."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.series.limits import MAX_POINTS
from chaoswf.series.reading.steps import (
    Step,
    date_step,
    is_dated,
    month_numbers,
    show_time,
    times_from,
)

# A time may miss the grid by this fraction of a step, as a logger's clock or a decimal year does.
_TOLERANCE = 0.05
# A grid with more points than this for each row comes from a mistyped time.
_MAX_POINTS_A_ROW = 20

Place = Callable[[int], str]


@dataclass(frozen=True)
class Grid:
    """Even times, and the index among them of each row."""

    times: np.ndarray
    step: Step
    positions: Integers


def even_grid(times: np.ndarray, unit: str, place: Place) -> Grid:
    """The grid that rising `times` lie on. Raises ValueError if there is none."""
    if len(times) == 1:
        return Grid(times, Step(1.0, unit), np.zeros(1, dtype=np.int64))
    months = month_numbers(times) if is_dated(times) else None

    def step_of(size: float) -> Step:
        return date_step(size, months is not None) if is_dated(times) else Step(size, unit)

    # Microseconds are differenced as whole numbers, which is exact and much quicker.
    ticks = months if months is not None else times.view(np.int64) if is_dated(times) else times
    tick = 1e-6 if is_dated(times) and months is None else 1.0
    spacings = np.diff(ticks)
    shortest = spacings.min()
    if shortest <= 0:
        raise ValueError(_disorder(spacings, times, place))
    if spacings.max() - shortest <= 1e-6 * shortest:
        size = _tidy(tick * (ticks[-1] - ticks[0]) / len(spacings), 1e-9)
        return Grid(times, step_of(size), np.arange(len(times)))
    if not (fit := _fit(tick * (ticks - ticks[0]), tick * spacings)):
        raise ValueError(_uneven(tick * spacings, step_of, place))
    size, positions = fit
    require_mostly_filled(times, positions, place)
    if positions[-1] + 1 == len(times):
        return Grid(times, step_of(size), positions)
    filled = times_from(times[:1], step_of(size), np.arange(positions[-1] + 1), pattern=times)
    filled[positions] = times
    return Grid(filled, step_of(size), positions)


def require_mostly_filled(times: np.ndarray, positions: Integers, place: Place) -> None:
    """Refuse a grid that would be nearly all gaps, before any memory is spent on it."""
    if positions[-1] >= min(MAX_POINTS, _MAX_POINTS_A_ROW * len(times) + 100):
        row = int(np.diff(positions).argmax()) + 1
        raise ValueError(
            f"{len(times):,} rows span {positions[-1]:,} steps, so nearly all would be gaps; the "
            f"time jumps from {show_time(times[row - 1])} to {show_time(times[row])} "
            f"at {place(row)}"
        )


def _disorder(spacings: np.ndarray, times: np.ndarray, place: Place) -> str:
    row = int(np.argmax(spacings <= 0)) + 1
    fault = "repeats" if spacings[row - 1] == 0 else "is out of order"
    return (
        f"the time {show_time(times[row])} {fault} at {place(row)}; use `resample` with a step to "
        "sort and average the rows, or `time=none` to take them as they come"
    )


def _fit(elapsed: Floats, spacings: Floats) -> tuple[float, Integers] | None:
    """The step, and each time in whole steps, if most spacings are one step and all are whole."""
    usual = np.quantile(spacings[:: max(1, len(spacings) // 9973)], 0.4, method="lower")
    size = spacings[np.abs(spacings / usual - 1) < 0.45].mean()
    counts = np.rint(spacings / size)
    if counts.min() < 1 or counts.sum() > 2**62:
        return None
    positions = np.concatenate([[0], np.cumsum(counts)])
    centred = positions - positions.mean()
    size = centred @ elapsed / (centred @ centred)
    scatter = np.ptp(elapsed - size * positions)
    if scatter > 2 * _TOLERANCE * size and scatter > 1.1 * _rounding(elapsed, size):
        return None
    return _tidy(size, max(1e-9, scatter / elapsed[-1])), positions.astype(np.int64)


def _rounding(elapsed: Floats, size: float) -> float:
    """The last decimal place of times that were printed with few: 256 Hz in milliseconds."""
    for places in range(1, 10):
        scaled = elapsed * 10**places
        if np.abs(scaled - np.rint(scaled)).max() < 1e-3:
            whole = places == 1 and np.abs(elapsed - np.rint(elapsed)).max() < 1e-4
            return 0.0 if whole or 10.0**-places > 0.4 * size else 10.0**-places
    return 0.0


def _tidy(size: float, doubt: float) -> float:
    """The simplest step, or one over the simplest rate, within the relative `doubt` of `size`."""
    for digits in range(1, 16):
        for simple in (float(f"{size:.{digits}g}"), 1 / float(f"{1 / size:.{digits}g}")):
            if abs(simple / size - 1) <= doubt:
                return simple
    return size


def _uneven(spacings: Floats, step_of: Callable[[float], Step], place: Place) -> str:
    usual = np.median(spacings)
    misses = np.abs(spacings / usual - np.maximum(1, np.rint(spacings / usual)))
    row = int(np.argmax(misses >= min(2 * _TOLERANCE, misses.max()))) + 1
    wide = step_of(np.quantile(spacings, 0.99, method="higher"))
    return (
        f"the sampling is uneven: steps run from {step_of(spacings.min())} to "
        f"{step_of(spacings.max())} (see {place(row)}); average onto an even step with, say, "
        f"`resample={wide.as_option()}`, or take the rows as even with `time=none`"
    )
