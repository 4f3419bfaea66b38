"""Parsing rows of text into columns, once their layout is known."""

from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from chaoswf.arrays import Integers
from chaoswf.series.reading.cells import NO_VALUE, usual_kind
from chaoswf.series.reading.layout import Layout, is_blank
from chaoswf.series.reading.options import Options
from chaoswf.series.reading.separators import SPACES, split
from chaoswf.series.reading.table import Column, Table, counted

_CELLS_TO_JUDGE = 100


def parse_frame(source: Path | IO[bytes], layout: Layout, width: int, **how: Any) -> pd.DataFrame:
    """`width` columns, numbered from 0. Empty lines are kept, so rows keep their line numbers."""
    # Where marks are in doubt, cells stay text until one column has been asked for.
    in_doubt = layout.decimal is None and layout.separator == ";"
    types: dict[int, type] = {
        i: object
        for i, kind in enumerate(layout.kinds)
        if (kind != "number" or in_doubt) and i not in layout.iso_dates and kind != "empty"
    }
    return pd.read_csv(
        source,
        sep=r"\s+" if layout.separator == SPACES else layout.separator,
        names=range(width),
        dtype=how.pop("dtype", {}) | types,
        decimal="," if layout.decimal == "," and layout.separator != "," else ".",
        parse_dates=list(layout.iso_dates) or None,
        date_format="ISO8601",
        na_values=NO_VALUE,
        skipinitialspace=True,
        skip_blank_lines=False,
        **how,
    )


def table_of(
    frame: pd.DataFrame,
    body: Callable[[], bytes],
    first_line: int,
    layout: Layout,
    options: Options,
) -> Table:
    """The frame's columns, without its empty lines. `body()` is what the frame was parsed from."""
    rows = range(first_line, first_line + len(frame))
    table = Table([], rows, "line", layout.decimal, layout.separator)
    blank = _blank_rows(frame, body, layout, table)
    if blank.size and "" not in options.gap_words:
        frame, table.rows = frame.drop(blank), np.delete(first_line + np.arange(len(frame)), blank)
        table.notes.append(f"{counted(blank.size, 'empty line')} skipped")
    if any(isinstance(dtype, pd.DatetimeTZDtype) for dtype in frame.dtypes):
        table.notes.append("times in UTC")
    table.columns = [_column(i + 1, frame[i]) for i in frame]
    return table


def _blank_rows(
    frame: pd.DataFrame, body: Callable[[], bytes], layout: Layout, table: Table
) -> Integers:
    """Which rows are empty lines, and not "NaN". Rows too short to be placed are refused."""
    suspects = np.flatnonzero(frame[layout.used_width - 1].isna())
    empty = suspects[frame.iloc[suspects].isna().all(axis=1).to_numpy()]
    can_shift = layout.separator == SPACES and layout.kinds.count("number") > 1
    if (suspects if can_shift else empty).size == 0:
        return empty
    data = body()
    breaks = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n"))
    if len(breaks) + 1 != len(frame):  # A quoted cell spans lines.
        return empty
    edges = np.concatenate([[-1], breaks, [len(data)]])
    blank = []
    for row in suspects if can_shift else empty:
        line = data[edges[row] + 1 : edges[row + 1]].decode().rstrip("\r")
        if is_blank(line, layout.separator):
            blank.append(row)
        elif can_shift and len(split(line, SPACES)) < layout.used_width:
            raise ValueError(
                f"{table.place(int(row))} has too few values, and spaces do not show which is "
                "missing; write NaN in its place"
            )
    return np.array(blank, dtype=np.int64)


def _column(number: int, cells: pd.Series) -> Column:
    if cells.dtype.kind == "M":
        return Column(number, cells.to_numpy(dtype="datetime64[us]"), "date")
    if cells.dtype.kind in "biuf":
        values = cells.to_numpy(dtype=float)
        is_empty = np.isnan(values[0]) and np.isnan(values).all()
        return Column(number, values, "empty" if is_empty else "number")
    text = cells.to_numpy(dtype=object)
    spread = text[:: max(1, len(text) // _CELLS_TO_JUDGE)]
    sample = [cell for cell in spread if pd.notna(cell)] or cells.dropna()[:_CELLS_TO_JUDGE]
    return Column(number, text, usual_kind(map(str, sample)))
