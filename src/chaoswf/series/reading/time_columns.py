"""Finding the columns that hold the time."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from chaoswf.arrays import Floats
from chaoswf.series.reading.calendar_parts import dates_from_numbers, dates_from_parts, hours_of
from chaoswf.series.reading.dates import clock_times, date_readings, durations
from chaoswf.series.reading.numbers import to_numbers
from chaoswf.series.reading.steps import unit_called
from chaoswf.series.reading.table import TIME_NAME, Column, Table

# These name other things too, such as a temperature, so the values must run one way as well.
_POSSIBLE_TIME_NAME = re.compile(
    r"(?:t|(?:.*[ _.])?time|(?:decimal.?)?years?|yr|months?|days?|hours?|minutes?|seconds?|secs?"
    r"|millis|elapsed|epoch|age|depth|mjd|jd)(?:[ _/(\[].*)?",
    re.IGNORECASE,
)
# Times in a spelling that is not known must not pass for labels: skipped rows would go unseen.
_TIME_WITHIN_TEXT = re.compile(r"\d:\d\d|\b\d{4}-W?\d\d\b")
_AMOUNT_AND_UNIT = re.compile(r"^(-?[\d.]+(?:e[-+]?\d+)?) ?([a-z]+)$")
_MIN_ROWS_TO_TELL = 5
_ROWS_TO_JUDGE = 50_000


@dataclass
class Times:
    """The time of each row: as numbers or datetime64, under each reading that is possible."""

    columns: list[Column]
    readings: dict[str, np.ndarray]
    unit: str = ""


def find_time_column(table: Table, free: list[Column]) -> Column | None:
    """Among the columns that are not wanted as values, the one that is or starts the time."""
    if table.time in free:
        return table.time
    for kind in ("date", "clock"):
        if found := [column for column in free if column.kind == kind]:
            return next((column for column in found if not column.is_constant), found[0])
    if found := [column for column in free if column.kind == "text" and _holds_times(column)]:
        return found[0]
    numeric = [column for column in free if column.kind == "number"]
    if not numeric or sum(bool(c.name) or c.kind != "empty" for c in table.columns) < 2:
        return None
    for column in numeric:
        if TIME_NAME.fullmatch(column.name):
            return column
    for column in numeric:
        if dates_from_parts(column, table, free):
            return column
        if _POSSIBLE_TIME_NAME.fullmatch(column.name) and _runs_one_way(column, table, 0.0):
            return column
    first = next(column for column in table.columns if column.kind == "number")
    if sum(column.kind == "number" for column in table.columns) < 2:
        # Beside a column with no numbers, a row number must not pass for the series.
        return first if first is table.columns[0] and is_counter(first) else None
    if first in numeric and _runs_one_way(first, table, 0.3):
        return first
    return next((column for column in numeric if is_counter(column)), None)


def read_times(column: Column, table: Table, free: list[Column], order: str | None) -> Times:
    """The times that start in `column`, completed from the other `free` columns."""
    if column.kind == "clock":
        return Times([column], {"": _across_midnight(clock_times(column, table))}, "s")
    if column.kind == "text" and (amounts := _amounts(column)):
        return amounts
    if column.kind in ("date", "text"):
        times = Times([column], date_readings(column, table, order))
    elif parts := dates_from_parts(column, table, free):
        times = Times(parts[0], {"": parts[1]})
    else:
        values = to_numbers(column, table)
        dates = dates_from_numbers(values, column.name, bool(TIME_NAME.fullmatch(column.name)))
        if dates is None:
            return Times([column], {"": values}, _unit(column))
        times = Times([column], {"": dates})
    return _with_time_of_day(times, table, free)


def is_counter(column: Column) -> bool:
    """Whether a column rises or falls in equal steps, as a row number or a second clock does."""
    if column.cells.dtype.kind not in "iuf" or len(column.cells) < _MIN_ROWS_TO_TELL:
        return False
    for values in (column.cells[:100], column.cells):  # The first few settle it for most.
        with np.errstate(invalid="ignore"):
            steps = np.diff(values.astype(float))
            if steps[0] == 0 or not (np.abs(steps / steps[0] - 1) < 0.1).all():
                return False
    return True


def _holds_times(column: Column) -> bool:
    """Whether a column of text is named as the time, or has a different time in each row."""
    first = [str(cell) for cell in column.cells[:20]]
    differ = len(set(first)) == len(first)
    if TIME_NAME.fullmatch(column.name):
        return differ or column.name.isalpha()  # Not "time zone" or "time_flag".
    return differ and all(map(_TIME_WITHIN_TEXT.search, first))


def _amounts(column: Column) -> Times | None:
    """Times such as "0.5 sec", as in MATLAB's timetables, if all have one unit."""
    parts = pd.Series(column.cells, dtype=str).str.extract(_AMOUNT_AND_UNIT)
    values = pd.to_numeric(parts[0], errors="coerce").to_numpy(float)
    units = {unit_called(str(word)) for word in parts[1].unique()}
    if np.isnan(values).any() or len(units) > 1 or "" in units:
        return None
    return Times([column], {"": values}, units.pop())


def _runs_one_way(column: Column, table: Table, strictly: float) -> bool:
    """Whether hardly any step goes back, and the fraction `strictly` of them go forward."""
    try:
        values = to_numbers(column, table)
    except ValueError:  # A faulty time is reported when the times are read.
        values = pd.to_numeric(column.cells[:_ROWS_TO_JUDGE], errors="coerce").astype(float)
    first = values[:_ROWS_TO_JUDGE]
    steps = np.diff(first[np.isfinite(first)])
    back, forward = sorted((np.count_nonzero(steps < 0), np.count_nonzero(steps > 0)))
    enough = len(steps) >= (_MIN_ROWS_TO_TELL if strictly else 1)
    return bool(enough and forward > strictly * len(steps) and back <= forward / 50)


def _with_time_of_day(times: Times, table: Table, free: list[Column]) -> Times:
    """Add a column of times of day, or of hours and minutes, to dates that have none."""
    others = [column for column in free if column not in times.columns]
    dates = next(iter(times.readings.values()))
    if not others or (dates[:100] > dates[:100].astype("datetime64[D]")).any():
        return times
    # With one row a day, a time may be an attribute of the day, such as sunrise.
    several_a_day = bool((dates[1:] == dates[:-1]).any())
    clocks = [
        column
        for column in others
        if (column.kind == "clock" and (several_a_day or not column.name))
        or (column.kind in ("clock", "date") and column.name.lower() == "time")
    ]
    if not (clocks or several_a_day):
        return times
    if clocks:
        used, offsets = clocks[:1], clock_times(clocks[0], table)
    else:
        used, seconds = hours_of(others, table)
        offsets = durations(seconds)
    readings = {order: dates + offsets for order, dates in times.readings.items()}
    return Times(times.columns + used, readings)


def _across_midnight(clock: np.ndarray) -> Floats:
    """Seconds from the first midnight: a clock that jumps by over half a day has wrapped."""
    seconds = clock / np.timedelta64(1, "s")
    known = ~np.isnan(seconds)
    if seconds[known].max() <= 86400:
        seconds[known] = np.unwrap(seconds[known], period=86400)
    return seconds


def _unit(column: Column) -> str:
    last_word = re.split(r"[ _/]", column.name)[-1] if len(column.name) > 1 else ""
    return unit_called(column.unit) or unit_called(last_word) or column.unit
