"""Reading series from a file: the steps in order, and the line that says what was understood."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from chaoswf.arrays import Floats
from chaoswf.series.limits import MAX_POINTS
from chaoswf.series.reading.axis import Axis, row_axis, time_axis
from chaoswf.series.reading.calendar_parts import year_by_month
from chaoswf.series.reading.choice import find_column, only_value_column
from chaoswf.series.reading.codes import suspected_code, with_gaps
from chaoswf.series.reading.continuity import require_unbroken
from chaoswf.series.reading.numbers import to_numbers
from chaoswf.series.reading.options import Options
from chaoswf.series.reading.steps import is_dated, show_time
from chaoswf.series.reading.stored_arrays import read_matlab, read_netcdf, read_numpy
from chaoswf.series.reading.table import Column, Table, counted, listing
from chaoswf.series.reading.text import read_text
from chaoswf.series.reading.time_columns import Times, find_time_column, read_times
from chaoswf.series.reading.workbooks import read_workbook

MAX_BYTES = 2 * 1024**3
_FEWEST_POINTS = 10

_READERS = {
    **dict.fromkeys((".xlsx", ".xlsm"), read_workbook),
    **dict.fromkeys((".npy", ".npz"), read_numpy),
    **dict.fromkeys((".nc", ".nc4", ".cdf", ".netcdf"), read_netcdf),
    ".mat": read_matlab,
}
_NOT_READ = {
    **dict.fromkeys((".xls", ".ods", ".numbers"), "save it as .xlsx or .csv"),
    **dict.fromkeys((".gz", ".bz2", ".xz", ".zip"), "unpack it first"),
    **dict.fromkeys((".json", ".parquet", ".h5", ".hdf5"), "save the series as .csv or .npy"),
}


def read_series(
    path: str | PathLike[str], column: str | int | None = None, missing: Any = None, **options: Any
) -> xr.DataArray:
    """One evenly sampled series from a text, xlsx, npy, NetCDF or MATLAB file; NaN marks a gap.

    `column` is a name, or a number from 1, and is needed if several could be meant. `missing` is
    a code for a missing value, or a list of them; "none" says that no value is a code.

    The other options settle what a file may leave open:

    - `time`: the time column, or "none" to take the rows as one evenly spaced series.
    - `dt`: the step, if the file has no time column or one in other units.
    - `dates`: "day-first" or "month-first".
    - `decimal`: "." or ",".
    - `resample`: a step to average uneven times onto, such as 0.5, "1h" or "1month".
    - `sheet`: a workbook's sheet, by name or number from 1.
    - `encoding`: of a text file that is not UTF-8.

    The result has the coordinate `time`, and the attributes `dt`, `dt_unit` and `summary`: one line
    on what was understood. What cannot be read with certainty raises ValueError.
    """
    return read_columns(path, [column], missing, **options)[0]


def read_columns(
    path: str | PathLike[str],
    columns: Sequence[str | int | None],
    missing: Any = None,
    **options: Any,
) -> list[xr.DataArray]:
    """Several series on one time axis, each as `read_series` gives it."""
    file = Path(path).expanduser()
    settings = Options(
        missing, **{key: value for key, value in options.items() if value is not None}
    )
    try:
        table = _load(file, settings)
        if list(columns) == [None] and settings.time is None:
            table = year_by_month(table) or table
        chosen, times = _choose(table, columns, settings)
        values = [_values(column, table, settings) for column in chosen]
        if not times and not settings.ignores_times:
            require_unbroken(table, chosen)
        axis = time_axis(times, values, table, settings) if times else row_axis(values, settings)
    except OSError as error:
        raise ValueError(f"{path}: {(error.strerror or str(error)).lower()}") from None
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    return [
        _labelled(axis.series(numbers), column, axis, times, file, table)
        for column, numbers in zip(chosen, values, strict=True)
    ]


def _load(file: Path, options: Options) -> Table:
    suffix = file.suffix.lower()
    reader = _READERS.get(suffix, read_text)
    if (size := file.stat().st_size) > MAX_BYTES and reader is not read_netcdf:
        raise ValueError(f"it takes {size / 1024**3:.1f} GB; the limit is {MAX_BYTES >> 30} GB")
    if suffix in _NOT_READ:
        raise ValueError(f"{suffix} files are not read; {_NOT_READ[suffix]}")
    return reader(file, options)


def _choose(
    table: Table, wanted: Sequence[str | int | None], options: Options
) -> tuple[list[Column], Times | None]:
    """The columns of values, and the times."""
    named = {key: find_column(table, key) for key in wanted if key is not None}
    ignored = options.ignores_times
    time = None if ignored or options.time is None else find_column(table, options.time)
    # The arrays of a MATLAB file need not be equally long.
    lengths = {len(column.cells) for column in named.values() or table.columns}
    lengths |= {len(time.cells)} if time else set()
    if not named and not time:  # Parameters and starting values are saved beside a series.
        lengths = {length for length in lengths if length >= _FEWEST_POINTS} or lengths
    if len(lengths) > 1:
        raise ValueError(
            f"its arrays differ in length; choose with `column` among {listing(table.columns)}"
        )
    table.columns = [column for column in table.columns if len(column.cells) in lengths]
    free = [column for column in table.columns if column not in named.values()]
    time = time or find_time_column(table, free)
    times = read_times(time, table, free, options.dates) if time and not ignored else None
    taken = [*(times.columns if times else [time] if time else []), *named.values()]
    return [only_value_column(table, taken) if key is None else named[key] for key in wanted], times


def _values(column: Column, table: Table, options: Options) -> Floats:
    if len(column.cells) > MAX_POINTS:
        raise ValueError(f"it has {len(column.cells):,} rows; the limit is {MAX_POINTS:,}")
    written = to_numbers(column, table, options.gap_words)
    values = with_gaps(written, options.gap_numbers)
    if options.gap_numbers and np.array_equal(values, written, equal_nan=True):
        codes = " or ".join(f"{code:g}" for code in options.gap_numbers)
        table.notes.append(f"{codes} does not occur in {column.label}")
    if np.isnan(values).all():
        raise ValueError(f"{column.label} has no values")
    if (infinite := np.isinf(values)).any():
        row = int(infinite.argmax())
        raise ValueError(
            f"{column.label} is infinite at {table.place(row)}; "
            f"to make that a gap, use `missing={values[row]}`"
        )
    if not options.trusts_values and (code := suspected_code(values)) is not None:
        rows = np.flatnonzero(values == code)
        shown = str(np.float32(code) if np.float32(min(abs(code), 1e38)) == abs(code) else code)
        shown = shown.removesuffix(".0")
        raise ValueError(
            f"{shown} in {column.label} looks like a code for a missing value "
            f"({counted(len(rows), 'time')}, first at {table.place(rows[0])}); "
            f"use `missing={shown}` to make it a gap, or `missing=none` if it is a measurement"
        )
    return values


def _labelled(
    series: Floats, column: Column, axis: Axis, times: Times | None, file: Path, table: Table
) -> xr.DataArray:
    step, stamps = axis.grid.step, axis.grid.times
    gaps = int(np.isnan(series).sum())
    span = f"from {show_time(stamps[0])} to {show_time(stamps[-1])}"
    facts = [
        column.label,
        f"{counted(len(series), 'point')} {span if times else 'with no time column'}",
        f"step {step}",
        counted(gaps, "gap") if gaps else "no gaps",
    ]
    notes = axis.notes + table.notes
    summary = f"{file.name}: {', '.join(facts)}" + (f" ({'; '.join(notes)})" if notes else "")
    attributes = {"dt": float(step.size), "dt_unit": step.unit, "summary": summary}
    time = ("time", stamps, {} if is_dated(stamps) or not step.unit else {"units": step.unit})
    return xr.DataArray(
        series,
        {"time": time},
        name=column.name or "x",
        attrs=attributes | ({"units": column.unit} if column.unit else {}),
    )
