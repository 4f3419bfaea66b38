"""Dates that are written as numbers: in several columns, as 20240131, or as a count."""

import re

import numpy as np
import pandas as pd

from chaoswf.arrays import Floats
from chaoswf.series.reading.cells import MONTH_NAMES
from chaoswf.series.reading.dates import durations
from chaoswf.series.reading.numbers import to_numbers
from chaoswf.series.reading.table import Column, Table

# For each part: its names, and the range of its values.
_PARTS = {
    "year": ("years?|yr|yyyy|yy", 1000, 2999),
    "month": ("months?|mon|mo|mm", 1, 12),
    "quarter": ("quarter|qtr", 1, 4),
    "day": ("days?|dy|dd|da", 1, 31),
    "day of year": ("doy|day.?of.?year|yday|days?", 1, 366),
    "hour": ("hours?|hr|hh|time", 0, 24),
    "hour and minute": ("hours?|hhmm|time", 0, 2400),
    "minute": ("minutes?|min|mn|mm", 0, 59),
    "second": ("seconds?|sec|ss", 0, 59),
}
_SECONDS = {"hour": 3600, "minute": 60, "second": 1}
_COMPACT = {6: "%Y%m", 8: "%Y%m%d", 10: "%Y%m%d%H", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
_SPREADSHEET_EPOCH, _UNIX_EPOCH = np.datetime64("1899-12-30", "us"), np.datetime64(0, "us")


def dates_from_parts(
    year: Column, table: Table, free: list[Column]
) -> tuple[list[Column], np.ndarray] | None:
    """If `year` holds years that other columns subdivide: those columns, and the dates."""
    years = _values(year, "year", table)
    if years is None or not _repeats(years):
        return None
    dates = (years - 1970).astype("datetime64[Y]").astype("datetime64[M]")
    used = [year]
    for part, unit, size in (("month", "M", 1), ("quarter", "M", 3), ("day", "D", 1)):
        if _repeats(dates) and (part != "day" or len(used) > 1):
            dates = _add(dates, part, np.timedelta64(size, unit), used, table, free)  # type: ignore[call-overload]
    if len(used) == 1:
        dates = _add(dates, "day of year", np.timedelta64(1, "D"), used, table, free)
    return (used, dates.astype("datetime64[us]")) if len(used) > 1 else None


def hours_of(columns: list[Column], table: Table) -> tuple[list[Column], Floats]:
    """The columns that give hours, minutes and seconds, and the seconds that they add up to."""
    used: list[Column] = []
    total = np.zeros(len(columns[0].cells))
    joined = _find("hour and minute", [column for column in columns if column.name], table)
    if joined and joined[1].max() >= 100 and (joined[1] % 100 < 60).all():
        return [joined[0]], 3600.0 * (joined[1] // 100) + 60 * (joined[1] % 100)
    for part, size in _SECONDS.items():
        # Without a header, only the first column after the date can be taken for hours.
        named = [c for c in columns if c not in used and (c.name or (c is columns[0] and not used))]
        if not (found := _find(part, named, table)):
            break
        used.append(found[0])
        total += size * found[1]
    return used, total


def dates_from_numbers(values: Floats, name: str, named_as_time: bool) -> np.ndarray | None:
    """Dates for a time column of numbers like 20240131, spreadsheet days or Unix seconds."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    spelling = _COMPACT.get(len(f"{low:.0f}"))
    if spelling and re.match("1[5-9]|2[01]", f"{low:.0f}") and (values % 1 == 0).all():
        text = values.astype(np.int64).astype(str)
        if pd.to_datetime(text[:100], format=spelling, errors="coerce").notna().all():
            dates = pd.to_datetime(text, format=spelling, errors="coerce")
            if dates.notna().all():
                return dates.to_numpy().astype("datetime64[us]")
    if re.search("date|stamp", name, re.IGNORECASE) and 10_000 < low <= high < 80_000:
        return _SPREADSHEET_EPOCH + durations(np.round(values * 86400, 2))
    for per_second in (1, 1e3, 1e6, 1e9) if named_as_time else ():
        if 5e8 < low / per_second <= high / per_second < 4e9:
            return _UNIX_EPOCH + durations(values / per_second)
    return None


def year_by_month(table: Table) -> Table | None:
    """A table with a year a row and a month a column, as one column of dates and one of values."""
    columns = [column for column in table.columns if column.kind != "empty"]
    if len(columns) < 13 or (years := _values(columns[0], "year", table)) is None:
        return None
    names = tuple(column.name[:3].lower() for column in columns[1:13])
    numbered = names == tuple(str(month) for month in range(1, 13))
    if _repeats(years) or not (
        names == MONTH_NAMES or numbered or (len(columns) == 13 and not any(names))
    ):
        return None
    months = (12 * (years[:, None] - 1970) + np.arange(12)).astype("datetime64[M]")
    cells = np.column_stack([column.cells for column in columns[1:13]])
    rows = np.repeat(np.arange(1, len(years) + 1) if table.rows is None else table.rows, 12)
    order = np.argsort(months.ravel(), kind="stable")
    return Table(
        [
            Column(1, months.ravel()[order], "date", "month"),
            Column(2, cells.ravel()[order], "number", "value"),
        ],
        rows[order],
        table.row_word,
        table.decimal,
        table.separator,
        notes=["a year a row and a month a column", *table.notes],
    )


def _add(
    dates: np.ndarray,
    part: str,
    size: np.timedelta64,
    used: list[Column],
    table: Table,
    free: list[Column],
) -> np.ndarray:
    """The dates moved on by `part`, if a column has it. That column joins `used`."""
    following = used[-1].number + 1
    candidates = [c for c in free if c not in used and (c.name or c.number == following)]
    if not (found := _find(part, candidates, table)):
        return dates
    used.append(found[0])
    return dates + (found[1] - 1) * size


def _find(part: str, columns: list[Column], table: Table) -> tuple[Column, np.ndarray] | None:
    pairs = ((column, _values(column, part, table)) for column in columns)
    return next(((column, values) for column, values in pairs if values is not None), None)


def _values(column: Column, part: str, table: Table) -> np.ndarray | None:
    """The column as whole numbers, if its name and its range suit `part`."""
    names, low, high = _PARTS[part]
    if column.name and not re.fullmatch(names, column.name, re.IGNORECASE):
        return None
    if part == "month" and column.kind == "text":
        months = pd.Index(MONTH_NAMES).get_indexer([str(cell)[:3].lower() for cell in column.cells])
        return months + 1 if (months >= 0).all() else None
    if column.cells.dtype.kind in "iuf" and not low <= column.cells[0] <= high:
        return None
    try:
        values = to_numbers(column, table)
    except ValueError:
        return None
    if not (low <= values.min() and values.max() <= high and (values % 1 == 0).all()):
        return None
    # Unnamed, it must also behave as a part of a date: by counting up, nearly always.
    steps = np.diff(values)
    if not column.name and (steps.size == 0 or min((steps < 0).mean(), (steps > 0).mean()) > 0.26):
        return None
    if not column.name and part == "year" and (np.abs(steps) > 1).mean() > 0.1:
        return None
    return values.astype(np.int64)


def _repeats(values: np.ndarray) -> bool:
    return bool((values[1:] == values[:-1]).any())
