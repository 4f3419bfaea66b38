"""From the time of each row to the even time axis of a series."""

from dataclasses import dataclass, field

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.series.reading.options import Options
from chaoswf.series.reading.resampling import averaged, resampling_grid
from chaoswf.series.reading.sampling import Grid, even_grid
from chaoswf.series.reading.steps import Step, show_time
from chaoswf.series.reading.table import Table
from chaoswf.series.reading.time_columns import Times


@dataclass
class Axis:
    """A grid, and the rows of the table that fill it, oldest first."""

    grid: Grid
    rows: Integers | slice
    resampled: bool = False
    notes: list[str] = field(default_factory=list)

    def series(self, values: Floats) -> Floats:
        """A column's values at every time of the grid."""
        ordered = values[self.rows]
        if self.resampled:
            return averaged(ordered, self.grid)
        if len(ordered) == len(self.grid.times):
            return np.array(ordered)
        series = np.full(len(self.grid.times), np.nan)
        series[self.grid.positions] = ordered
        return series


def row_axis(values: list[Floats], options: Options) -> Axis:
    """The axis of a file with no times: one step a row."""
    if options.resample is not None:
        raise ValueError("`resample` needs a time column, and there is none; name it with `time`")
    rows = np.arange(len(values[0]))
    return Axis(
        Grid(rows * options.dt if options.dt else rows, Step(options.dt or 1.0), rows), slice(None)
    )


def time_axis(times: Times, values: list[Floats], table: Table, options: Options) -> Axis:
    """The axis under the one reading of the times that makes sense."""
    axes, errors = {}, []
    for order, reading in times.readings.items():
        try:
            axes[order] = _axis_without_events(reading, times.unit, values, table, options)
        except ValueError as error:
            errors.append(error)
    if len(times.readings) == 1 and errors:
        raise errors[0]
    order = next(iter(axes)) if len(times.readings) == 1 else _likely_order(axes, times)
    axis = axes[order]
    axis.notes += [f"{order} dates"] if order else []
    if _lacks_weekends(axis.grid):
        axis.notes.append("weekends are gaps, unless times are ignored")
    if options.dt is not None and options.dt != axis.grid.step.size:
        axis.notes.append(f"the file's own step is {axis.grid.step}")
        counted = options.dt * np.arange(len(axis.grid.times))
        axis.grid = Grid(counted, Step(options.dt), axis.grid.positions)
    return axis


def _lacks_weekends(grid: Grid) -> bool:
    if not grid.step.dated or str(grid.step) != "1 day" or len(grid.times) < 14:
        return False
    return bool(np.is_busday(grid.times[grid.positions].astype("datetime64[D]")).all())


def _likely_order(axes: dict[str, Axis], times: Times) -> str:
    """With day and month swapped, a series is torn by long gaps; but not a very short one."""
    day_first, month_first = times.readings.values()
    differing = np.flatnonzero((day_first != month_first) & ~np.isnat(day_first))
    orders = sorted(axes, key=lambda order: len(axes[order].grid.times))
    sizes = [len(axes[order].grid.times) for order in orders] + [np.inf]
    if orders and (
        differing.size == 0 or (sizes[1] > 2 * sizes[0] and not axes[orders[0]].resampled)
    ):
        return orders[0]
    row = differing[0] if differing.size else 0
    raise ValueError(
        f"{str(times.columns[0].cells[row])!r} could be {show_time(day_first[row])} or "
        f"{show_time(month_first[row])}; say which with `dates=day-first` or `dates=month-first`"
    )


def _axis_without_events(
    times: np.ndarray, unit: str, values: list[Floats], table: Table, options: Options
) -> Axis:
    """A logger notes events between its samples, in rows that have a time but no value."""
    rows = _timed_rows(times, values, table)
    try:
        return _axis(times, rows, unit, table, options)
    except ValueError:
        valued = ~np.isnan(values).all(axis=0)
        if valued.all():
            raise
        return _axis(times, np.flatnonzero(valued), unit, table, options)


def _axis(
    times: np.ndarray, rows: Integers | slice, unit: str, table: Table, options: Options
) -> Axis:
    notes, timed = [], times[rows]
    if options.resample is not None:
        rows = np.arange(len(times))[rows][np.argsort(timed, kind="stable")]
    elif _runs_backwards(timed):
        rows, notes = np.arange(len(times))[rows][::-1], ["newest row first"]

    def place(index: int) -> str:
        return table.place(int(np.arange(len(times))[rows][index]))

    if options.resample is None:
        return Axis(even_grid(times[rows], unit, place), rows, notes=notes)
    grid = resampling_grid(times[rows], unit, options.resample, place)
    return Axis(grid, rows, resampled=True, notes=[f"averaged from {len(timed):,} rows"])


def _runs_backwards(times: np.ndarray) -> bool:
    steps = np.diff(times[:: max(1, len(times) // 1000)]).astype(float)
    return bool(np.sign(steps).sum() < 0)


def _timed_rows(times: np.ndarray, values: list[Floats], table: Table) -> Integers | slice:
    """The rows that have a time. One that has a value must."""
    timed = np.isfinite(times)
    if timed.all():
        return slice(None)
    for column in values:
        if (stray := ~timed & ~np.isnan(column)).any():
            raise ValueError(f"{table.place(int(stray.argmax()))} has a value but no time")
    return np.flatnonzero(timed)
