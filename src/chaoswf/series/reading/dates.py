"""Converting dates and times of day, in their common spellings."""

import re
from contextlib import suppress
from datetime import datetime

import numpy as np
import pandas as pd

from chaoswf.series.reading.cells import DATE, ELAPSED, ISO_DATE, NO_VALUE, WEEKDAY, plain_time
from chaoswf.series.reading.table import Column, Table

_YEAR_LAST = re.compile(r"\d\d?([-/.])\d\d?\1(\d\d|\d{4})")
_END_OF_DAY = re.compile(r"(?<=[ T])24(?=:00)")
_CTIME = re.compile(r"^([A-Za-z]{3}) +(\d\d?) ([\d:]{8}) (\d{4})$")  # The year follows the clock.
_PERIOD = re.compile(r"^(\d{4}-\d\d-\d\d)/\d{4}-\d\d-\d\d$")  # As pandas writes a week.
_OTHER_DAYS = (
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d", "%Y-%m", "%Y/%m", "%YM%m", "%m/%Y", "%m-%Y"),
    *(
        pattern.replace("%b", month).replace("%Y", year)
        for year in ("%Y", "%y")
        for month in ("%b", "%B")
        for pattern in (
            *("%d %b %Y", "%d-%b-%Y", "%d/%b/%Y", "%d%b%Y", "%d. %b %Y", "%b %d, %Y", "%b %d %Y"),
            *("%b. %d, %Y", "%b %Y", "%b-%Y", "%Y %b", "%Y-%b", "%Y-%b-%d"),
        )
    ),
)
# Midnight may lack its time, and whole seconds their fraction, so a column can need a few formats.
_MAX_FORMATS = 4
_CELLS_TO_TRY = 200


def date_readings(column: Column, table: Table, order: str | None) -> dict[str, np.ndarray]:
    """The column as datetime64, under each order of day and month that fits all of it."""
    if column.cells.dtype.kind == "M":
        return {"": column.cells.astype("datetime64[us]", copy=False)}
    first = next(filter(None, map(_tidied, column.cells)), "")
    if (stamp := DATE.fullmatch(first)) and stamp["zone"]:
        table.notes.append("times in UTC")
    if not (match := _YEAR_LAST.match(first)):
        return {"": _parse(column, table, "")}
    orders = [order] if order else ["day-first", "month-first"]
    spread = column.cells[:: max(1, len(column.cells) // _CELLS_TO_TRY)]
    misfits = {order: _convert(spread, order)[1].sum() for order in orders}
    orders = [order for order in orders if misfits[order] == min(misfits.values())]
    readings, errors = {}, []
    for order in orders[:1] if match[1] == "." else orders:  # Dots go with day first.
        try:
            readings[order] = _parse(column, table, order)
        except ValueError as error:
            errors.append(error)
    if not readings:
        raise errors[0]
    return readings


def clock_times(column: Column, table: Table) -> np.ndarray:
    """Times of day, or times elapsed, as timedelta64."""
    codes, distinct = pd.factorize(column.cells)
    seconds = np.full(len(distinct) + 1, np.nan)
    for code, cell in enumerate(distinct):
        text = re.sub(r"^(\d\d?)\.(\d\d)\.(\d\d)$", r"\1:\2:\3", plain_time(str(cell)))
        if not (match := ELAPSED.fullmatch(text)):
            place = table.place(int(np.argmax(codes == code)))
            raise ValueError(f"{text[:40]!r} in {column.label}, {place}, is not a time of day")
        seconds[code] = _seconds(match)
    return durations(seconds[codes])


def durations(seconds: np.ndarray) -> np.ndarray:
    """Seconds as timedelta64, with NaT for NaN."""
    return np.rint(seconds * 1e6).astype("timedelta64[us]")


def _seconds(clock: re.Match[str]) -> float:
    hour, minute = int(clock["hour"]), int(clock["minute"])
    fraction = float((clock["fraction"] or "0").replace(",", "."))
    if clock["fraction"] and not clock["second"]:
        return 60 * hour + minute + fraction  # A stopwatch: minutes and seconds.
    if clock["half"]:
        hour = hour % 12 + 12 * ("p" in clock["half"].lower())
    hour += 24 * int(clock["days"] or 0)
    return 3600 * hour + 60 * minute + int(clock["second"] or 0) + fraction


def _parse(column: Column, table: Table, order: str) -> np.ndarray:
    dates, unread = _convert(column.cells, order)
    if unread.any():
        row = int(unread.argmax())
        raise ValueError(
            f"{str(column.cells[row])[:40]!r} in {column.label}, {table.place(row)}, is not a "
            f"{order + ' ' if order else ''}date; correct it, or ignore times with `time=none`"
        )
    return dates


def _convert(cells: np.ndarray, order: str) -> tuple[np.ndarray, np.ndarray]:
    """The dates, in UTC if they name a zone, and which cells could not be read."""
    dates = np.full(len(cells), "NaT", dtype="datetime64[us]")
    pending, text, late = np.arange(len(cells)), cells, []
    for attempt in range(_MAX_FORMATS):
        if spelling := next(filter(None, (_format(cell, order) for cell in text[:20])), None):
            parsed = pd.to_datetime(text, format=spelling, errors="coerce", utc=True, cache=False)
            dates[pending] = parsed.tz_localize(None).to_numpy()
            if "%y" in spelling:
                dates = _in_one_run_of_years(dates)
        pending = np.flatnonzero(np.isnat(dates))
        if pending.size == 0:
            break
        if attempt == 0:  # Only what has failed is worth a pass in Python.
            cells = cells.copy()
            late = [row for row in pending if _END_OF_DAY.search(str(cells[row]))]
            cells[pending] = [_tidied(cell) for cell in cells[pending]]
        pending = pending[pd.notna(cells[pending])]
        text = cells[pending]
    dates[late] += np.timedelta64(1, "D")
    unread = np.zeros(len(cells), dtype=bool)
    unread[pending] = True
    return dates, unread


def _tidied(cell: object) -> str | None:
    if pd.isna(cell) or (text := plain_time(str(cell))).lower() in NO_VALUE:
        return None
    text = re.sub(r"(?i)^(\d{4})[- ]?q([1-4])$", lambda q: f"{q[1]}-{3 * int(q[2]) - 2:02}", text)
    text = _END_OF_DAY.sub("00", re.sub(f"(?i)^{WEEKDAY}", "", text))
    text = _PERIOD.sub(r"\1", _CTIME.sub(r"\1 \2 \4 \3", text))
    return re.sub(r"(?i) ?(?:utc|gmt)$", "Z", text).replace("Sept ", "Sep ")


def _format(cell: object, order: str) -> str | None:
    """The format of one cell, as `strptime` writes it."""
    if ISO_DATE.fullmatch(text := str(cell)):
        return "ISO8601"
    if not (match := DATE.fullmatch(text)) or not (day := _day_format(match["day"], order)):
        return None
    if not match["clock"]:
        return day
    half, zone = match["half"] or "", match["zone"] or ""
    return "".join(
        (
            day + match["joint"] + ("%I:%M" if half else "%H:%M"),
            ":%S" if match["second"] else "",
            match["fraction"][0] + "%f" if match["fraction"] else "",
            half and half[:-2] + "%p",
            zone and " " * zone.startswith(" ") + "%z",
        )
    )


def _day_format(day: str, order: str) -> str | None:
    if match := _YEAR_LAST.fullmatch(day):
        parts = ("%d", "%m") if order == "day-first" else ("%m", "%d")
        return match[1].join((*parts, "%Y" if len(match[2]) == 4 else "%y")) if order else None
    for spelling in _OTHER_DAYS:
        with suppress(ValueError):
            datetime.strptime(day, spelling)
            return spelling
    return None


def _in_one_run_of_years(dates: np.ndarray) -> np.ndarray:
    """Years of two digits are read as 1969 to 2068, which breaks a series that starts earlier."""
    index = pd.DatetimeIndex(dates)
    years = np.unique(index.year.dropna())
    if not {1969, 2068} <= set(years):
        return dates
    last = years[np.diff(years).argmax()]
    return np.where(index.year > last, (index - pd.DateOffset(years=100)).to_numpy(), dates)
