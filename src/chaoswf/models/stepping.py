"""Running a model forward: past gaps up to an origin, and on from there."""

from collections.abc import Callable

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.series.gaps import last_known, run_lengths

# Takes histories, one a row with the latest value last, to the next value or values of each.
Step = Callable[[Floats], Floats]

# A history with no gaps is looked for this many lengths before the last known value.
_LENGTHS_SEARCHED = 2


def plausible_range(x: Floats) -> tuple[float, float]:
    """The range of the series and a quarter more on each side; beyond it a model has diverged."""
    low, high = float(np.nanmin(x)), float(np.nanmax(x))
    return low - (high - low) / 4, high + (high - low) / 4


def histories(x: Floats, origins: Integers, length: int, step: Step) -> Floats:
    """The `length` values up to each origin, with gaps filled by the model's own forecasts."""
    rows = x[np.maximum(origins[:, None] + np.arange(1 - length, 1), 0)]
    gappy = np.isnan(rows).any(axis=1)
    if gappy.any():
        rows[gappy] = _catch_up(x, origins[gappy], length, step)
    return rows


def iterate(step: Step, rows: Floats, leads: Integers) -> Floats:
    """Forecast these leads by feeding the model its own forecasts."""
    length = rows.shape[1]
    path = np.empty((len(rows), length + leads[-1]))
    path[:, :length] = rows
    done = length
    while done < path.shape[1]:
        ahead = step(path[:, done - length : done])[:, : path.shape[1] - done]
        path[:, done : done + ahead.shape[1]] = ahead
        done += ahead.shape[1]
    return path[:, length - 1 + leads]


def _catch_up(x: Floats, origins: Integers, length: int, step: Step) -> Floats:
    """Start from an earlier history, and advance by what was measured or else by a forecast."""
    times, rows = _starting_histories(x, origins, length)
    while (behind := np.flatnonzero(times < origins)).size:
        times[behind] += 1
        latest = x[times[behind]]
        if (missing := np.isnan(latest)).any():
            latest[missing] = step(rows[behind[missing]])[:, 0]
        rows[behind] = np.column_stack([rows[behind, 1:], latest])
    return rows


def _starting_histories(x: Floats, origins: Integers, length: int) -> tuple[Integers, Floats]:
    """The latest complete history if there is one nearby, and otherwise an interpolated one."""
    times = np.arange(len(x))
    known = last_known(x)
    complete = np.maximum.accumulate(np.where(run_lengths(x) >= length, times, -1))[origins]
    earliest = np.maximum(known[origins] - _LENGTHS_SEARCHED * length, length - 1)
    # Each start has a value, so that interpolation before it reads nothing after it.
    starts = np.where(complete >= earliest, complete, known[origins])
    present = ~np.isnan(x)
    wanted = starts[:, None] + np.arange(1 - length, 1)
    return starts, np.interp(wanted, times[present], x[present])
